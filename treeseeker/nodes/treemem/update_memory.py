"""TreeMem's one way in: each observation becomes a node, facts and evidence.

They are merged in the order of their decisions, whichever branch finished first.
"""

from collections.abc import Sequence

from treeseeker.state import trees
from treeseeker.state.facts import USER, BoundEvidence, Fact
from treeseeker.state.goals import Answer, Check, Goal, hypotheses
from treeseeker.state.jobs import Change, JobRules
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision, Finding, Observation, Reading, Support
from treeseeker.state.trees import Intent, Node
from treeseeker.text.values import compatible, same_value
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

    node = _node_for(run, goal, decision)
    node.trace, node.leads, node.read = observation.trace, observation.leads, reading.read
    node.progress, node.uncertainty = reading.progress, reading.uncertainty
    node.error = observation.error
    if not node.error:
        node.seen, node.depth = observation.seen, observation.depth
        node.has_more = observation.has_more
    known = len(run.evidence)
    facts = [add_finding(run, goal, node, finding, rules) for finding in reading.findings]
    learned = len(run.evidence) > known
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
        text = f"Could not {node.action} again: {node.error or 'part of it failed'}"
        run.note(Change(kind="unchecked", text=text, uri="", evidence=[]))
    if decision.operation != "challenge":
        propose(goal, reading, facts)
    assess(run, goal, reading, facts)


def _node_for(run: Run, goal: Goal, decision: Decision) -> Node:
    target = goal.tree.get(decision.node or "")
    if target and target.status == "untried":
        node = target
    else:
        assert decision.action
        intent = decision.intent or Intent(kind="query", text=decision.action.text)
        node = Node(id=run.next_node_id(), parent=decision.node, intent=intent)
        goal.tree[node.id] = node
        if target:
            target.trace, target.again = [], False
    node.action, node.premises = decision.action, decision.premises
    node.status, node.round = "live", max(run.rounds, 1)
    return node


def add_finding(run: Run, goal: Goal, node: Node, finding: Finding, rules: JobRules) -> str | None:
    """The id of the fact that a finding adds or supports."""
    related = [fact for fact in run.facts.values() if fact.same_subject(finding)]
    if rules.fact_scope == "goal":
        related = [fact for fact in related if run.evidence[fact.evidence[0]].node in goal.tree]
    if any(_was_outweighed(run, fact, finding) for fact in related):
        return None
    agreeing = (f for f in related if f.status == "active" and same_value(f.value, finding.value))
    fact = next(agreeing, None)
    if fact is None:
        fact = Fact(id=f"F{len(run.facts) + 1}", **finding.model_dump(exclude={"quote"}))
        run.facts[fact.id] = fact

    quote = finding.quote
    for evidence in run.evidence_for(fact.id):
        if (evidence.quote.text, evidence.quote.source.uri) == (quote.text, quote.source.uri):
            node.evidence = unique([*node.evidence, evidence.id])
            return fact.id
    evidence = BoundEvidence(
        id=f"E{len(run.evidence) + 1}", fact=fact.id, node=node.id, quote=quote
    )
    run.evidence[evidence.id] = evidence
    for ids in (fact.evidence, node.evidence, run.fresh):
        ids.append(evidence.id)
    run.log(
        "finding",
        goal=goal.id,
        node=node.id,
        evidence=evidence.id,
        statement=fact.statement,
        quote=quote.text,
        source=quote.source.model_dump(),
        agrees=len(fact.evidence) > 1,
    )
    return fact.id


def _was_outweighed(run: Run, fact: Fact, finding: Finding) -> bool:
    """A superseded value returns only with a new source, so that repairs cannot oscillate."""
    if finding.quote.source.kind == USER or not compatible(fact.value, finding.value):
        return False
    return fact.fell_to == "user" or (
        fact.fell_to == "conflict"
        and any(finding.quote.is_copy_of(old.quote) for old in run.evidence_for(fact.id))
    )


def _supporting(support: Support, facts: list[str | None]) -> list[str]:
    """The facts behind a proposal, or none if any of its findings was turned away."""
    found = [facts[number] for number in support.findings]
    return [] if None in found else unique([*filter(None, found), *support.facts])


def propose(goal: Goal, reading: Reading, facts: list[str | None]) -> None:
    is_cut = goal.kind == "list" and not reading.list_is_whole
    unknowns = [goal.may_lack] if is_cut else []
    for proposal in reading.proposals:
        if support := _supporting(proposal, facts):
            goal.proposals.append(Answer(value=proposal.value, facts=support, unknowns=unknowns))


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
