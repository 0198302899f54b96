"""TreeMem's one way in: each observation becomes a node, facts and evidence.

They are merged in the order of their decisions, whichever branch finished first.
"""

from collections.abc import Sequence

from treeseeker.nodes.treemem.findings import add_finding
from treeseeker.nodes.treemem.premises import narrow_premises, with_premises
from treeseeker.nodes.treemem.recomputed import deselect, supersede
from treeseeker.state import trees
from treeseeker.state.goals import Answer, Check, Goal, hypotheses
from treeseeker.state.jobs import Change, JobRules
from treeseeker.state.run import Run
from treeseeker.state.steps import Observation, Reading, Support
from treeseeker.state.trees import Intent, Node, described
from treeseeker.text.words import unique, within


def update_memory(run: Run, observations: Sequence[Observation], rules: JobRules) -> Run:
    started = run.usage.seconds
    for observation in sorted(observations, key=lambda seen: run.decisions.index(seen.decision)):
        run.usage += observation.usage
        run.warn(*observation.warnings)
        remember(run, observation, rules)
        if observation.search_is_down:
            run.stop_reason = "search_failed"
        if observation.decision.operation not in ("challenge", "renew"):
            run.stop_reason = run.stop_reason or observation.ran_out
    # The branches ran side by side.
    run.usage.seconds = started + max((seen.usage.seconds for seen in observations), default=0)
    run.decisions = []
    return run


def remember(run: Run, observation: Observation, rules: JobRules) -> None:
    decision, reading = observation.decision, observation.reading
    goal = run.goals[decision.goal]
    if decision.operation == "prune":
        trees.prune(goal.tree, goal.tree[decision.node or ""], decision.cue)
        return

    node = _node_for(run, goal, observation)
    known = len(run.evidence)
    facts = [add_finding(run, goal, node, finding, rules) for finding in reading.findings]
    learned = len(run.evidence) > known or bool(observation.remarks)
    narrow_premises(run, node, reading.findings, facts)
    node.next = with_premises(run, reading.next, _supporting(reading.relies_on, facts, whole=False))
    pairs = (_supporting(conflict, facts) for conflict in reading.conflicts)
    run.suspects += [(pair[0], pair[1]) for pair in pairs if len(pair) == 2]
    if not observation.error:
        supersede(run, observation, facts)
        deselect(run, goal, observation)
    for remark in observation.remarks:
        run.log("remark", goal=goal.id, node=node.id, text=remark)
    if not learned:
        node.failure = node.error or ("nothing new in it" if node.trace else "no unread results")
        run.log("nothing_new", goal=goal.id, node=node.id, reason=node.failure)
    if decision.operation == "challenge":
        # A search that could not be made or read has tested nothing.
        run.facts[decision.premises[0]].challenged = not observation.error
    elif decision.operation != "renew":
        goal.impaired = goal.impaired or observation.failed or bool(observation.ran_out)
        goal.stalls, goal.refused = 0 if learned else goal.stalls + 1, ""
    elif node.error or observation.failed:
        text = f"Could not {described(node.actions)} again: {node.error or 'part of it failed'}"
        run.note(Change(kind="unchecked", text=text, uri="", evidence=[]))
    if decision.operation == "renew" and node.has_more and node.reach.scanned:
        node.again = learned
        if not learned:
            text = f"{sum(node.reach.left.values())} new or changed documents got no verdict."
            run.note(Change(kind="unchecked", text=text, uri="", evidence=[]))
    if decision.operation != "challenge":
        propose(goal, reading, facts)
    assess(run, goal, reading, facts)


def _node_for(run: Run, goal: Goal, observation: Observation) -> Node:
    decision, reading = observation.decision, observation.reading
    target = goal.tree.get(decision.node or "")
    if target and target.status == "untried":
        node = target
    else:
        intent = decision.intent or Intent(kind="query", text=decision.actions[0].text)
        node = Node(id=run.next_node_id(), parent=decision.node, intent=intent)
        goal.tree[node.id] = node
        if target:
            target.trace, target.next, target.again = [], [], False
    node.actions, node.premises = decision.actions, decision.premises
    node.status, node.round, node.repairs_before = "live", max(run.rounds, 1), len(run.revisions)
    node.trace, node.leads, node.read = observation.trace, observation.leads, reading.read
    node.progress, node.uncertainty = reading.progress, reading.uncertainty
    if target and not node.progress and target.repairs_before == node.repairs_before:
        node.progress = target.progress
    node.error, node.errors = observation.error, observation.errors
    if not node.error:
        node.seen, node.depth = observation.seen, observation.depth
        node.has_more, node.reach = observation.has_more, observation.reach
    return node


def _supporting(support: Support, facts: list[str | None], *, whole: bool = True) -> list[str]:
    """The facts that it names, or none if it must be whole and a finding was turned away."""
    found = [facts[number] for number in support.findings]
    return [] if whole and None in found else unique([*filter(None, found), *support.facts])


def propose(goal: Goal, reading: Reading, facts: list[str | None]) -> None:
    goal.is_done = reading.is_done
    for proposal in reading.proposals:
        if support := _supporting(proposal, facts):
            said = proposal.model_dump(include={"value", "derivation", "assumption"})
            unknowns = [] if reading.is_done else [goal.may_lack]
            goal.proposals.append(Answer(facts=support, unknowns=unknowns, **said))


def assess(run: Run, goal: Goal, reading: Reading, facts: list[str | None]) -> None:
    """Fill in the table. A candidate seen for the first time becomes a path of its own."""
    for assessment in reading.assessments if goal.kind == "identification" else []:
        support = _supporting(assessment, facts)
        if not support or not 0 <= assessment.constraint < len(goal.constraints):
            continue
        names = [check.candidate for check in goal.checks]
        candidate = next((n for n in names if within(n, assessment.candidate)), None)
        candidate = candidate or assessment.candidate
        cell = assessment.model_dump(include={"constraint", "holds"})
        checks = [Check(candidate=candidate, fact=fact, **cell) for fact in support]
        goal.checks += [check for check in checks if check not in goal.checks]
        if assessment.holds and not hypotheses(goal, candidate):
            intent = Intent(kind="hypothesis", text=candidate)
            node = Node(id=run.next_node_id(), intent=intent, premises=goal.grounds + support)
            goal.tree[node.id] = node
