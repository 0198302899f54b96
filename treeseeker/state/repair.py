"""Backtracking: replace a wrong fact where it came in, and withdraw what rested on it.

What survives is worked out from the ground up, as in a truth maintenance system: a node stands
if its premises do, and a fact stands if a standing node holds evidence for it. So a fact that
independent work also found survives, and one that only supports itself does not.
"""

from collections.abc import Sequence

from treeseeker.state.facts import BoundEvidence, Correction, Fact, FactRevision, Standing
from treeseeker.state.goals import Answer, Goal
from treeseeker.state.run import Run
from treeseeker.state.trees import Node, descendants
from treeseeker.text.values import compatible, members
from treeseeker.text.words import unique, within


def repair(run: Run, corrections: Sequence[Correction]) -> Run:
    """The run with these corrections carried out, in dependency order."""
    run = run.copied()
    depth = {fact: place for place, fact in enumerate(_standing(run)[1])}
    due = sorted((c for c in corrections if c.old in depth), key=lambda c: depth[c.old])
    # Every correction moves first, so that one repair cannot withdraw another's.
    for correction in due:
        if correction.new:
            moved = [evidence.id for evidence in run.evidence_for(correction.new)]
            for node in _holders(run, correction.old):
                node.take_over(run.facts[correction.old].evidence, moved)
    for correction in due:
        if run.stands([correction.old]):
            _carry_out(run, correction)
    return run


def retract(run: Run, lost: Sequence[BoundEvidence], reason: str) -> list[Correction]:
    """Take quotes away. A fact that has others stands on those; the rest are due for repair."""
    ids = {evidence.id for evidence in lost}
    corrections = []
    for fact in unique(evidence.fact for evidence in lost):
        left = [e.id for e in run.evidence_for(fact) if e.id not in ids]
        if not left:
            corrections.append(Correction(old=fact, new=None, reason=reason, cause="source"))
            continue
        gone = ids & set(run.facts[fact].evidence)
        for _, node in run.nodes():
            # What is left may have been found by a challenge, which itself rests on the fact.
            if gone & set(node.evidence):
                node.take_over(gone, [id for id in left if id not in node.evidence])
        for id in gone:
            run.evidence[id].status = "withdrawn"
        _reopen_aimed(run, fact)
    return corrections


def _reopen_aimed(run: Run, fact: str) -> None:
    """A goal that aims at some sources is not answered by what only others still say."""
    for goal in run.goals.values():
        stale = [answer for answer in goal.answers if fact in answer.facts]
        if stale and not any(goal.admits(e.quote.source) for e in run.evidence_for(fact)):
            goal.answers = [answer for answer in goal.answers if answer not in stale]
            goal.status, goal.stalls = "open" if goal.in_plan else goal.status, 0
            look_again(
                goal, {n.id for n in goal.tree.values() if run.facts[fact] in run.held_by([n])}
            )


def _holders(run: Run, fact: str) -> list[Node]:
    held = set(run.facts[fact].evidence)
    return [node for _, node in run.nodes() if held & set(node.evidence)]


def _standing(run: Run, cut: frozenset[str] = frozenset()) -> tuple[set[str], list[str]]:
    """The nodes and facts that rest on nothing wrong, each fact after those that it rests on."""
    nodes: set[str] = set()
    facts: dict[str, None] = {}
    waiting = [node for _, node in run.nodes() if node.id not in cut]
    held: list[tuple[str, list[str]]] = []
    needs_parent = run.repair_mode == "subtree"
    while True:
        ready = [
            node
            for node in waiting
            if all(premise in facts for premise in node.premises)
            and not (needs_parent and node.parent and node.parent not in nodes)
        ]
        nodes.update(node.id for node in ready)
        waiting = [node for node in waiting if node.id not in nodes]
        held += [
            (run.evidence[id].fact, node.rests_on.get(id, []))
            for node in ready
            for id in node.evidence
            if run.evidence[id].status == "active"
        ]
        founded = [fact for fact, premises in held if all(id in facts for id in premises)]
        if not ready and not founded:
            return nodes, list(facts)
        facts.update(dict.fromkeys(founded))
        held = [(fact, premises) for fact, premises in held if fact not in facts]


def _carry_out(run: Run, correction: Correction) -> None:
    old = run.facts[correction.old]
    repaired = {node.id for node in _holders(run, old.id)}
    revision = FactRevision(**dict(correction))
    status: Standing = "replaced" if correction.new else "withdrawn"
    for evidence in run.evidence_for(old.id):
        evidence.status = status
    old.status, old.replaced_by, old.fell_to = status, correction.new, correction.cause
    for loser in run.facts.values():
        if not correction.new and (loser.replaced_by, loser.fell_to) == (old.id, "conflict"):
            loser.fell_to = "source"  # What outweighed it is gone, so it may be found again.

    _withdraw_unfounded(run, repaired, revision)
    for goal, node in run.nodes():
        if node.id in repaired:
            node.revisions.append(len(run.revisions))
            node.trace, node.read, node.status = [], [], "live"
            node.progress = node.uncertainty = node.failure = ""
            goal.stalls = 0
        if node.pruned_on and not run.stands([node.pruned_on]):
            node.status = "live" if node.round else "untried"
            node.failure, node.pruned_on = "", None
    for goal in run.goals.values():
        if goal.status != "withdrawn":
            _reconsider(run, goal, old, revision)
        if goal.status == "open" and not correction.new and repaired & goal.tree.keys():
            look_again(goal, repaired)

    run.revisions.append(revision)
    run.log(
        "repair",
        old=old.statement,
        new=run.facts[correction.new].statement if correction.new else None,
        reason=correction.reason,
        withdrawn=[run.facts[id].statement for id in revision.withdrawn_facts],
        nodes=revision.withdrawn_nodes,
        reopened=revision.reopened_goals,
        dropped=revision.withdrawn_goals,
    )


def look_again(goal: Goal, repaired: set[str]) -> None:
    """With nothing in the fact's place, what its search passed over is worth reading."""
    for node in goal.tree.values():
        node.read = []
        if node.id in repaired or not node.reach.scanned:  # Other verdicts of a sweep still hold.
            node.seen = []
        node.again = node.again or (node.id in repaired and node.status != "withdrawn")


def _withdraw_unfounded(run: Run, repaired: set[str], revision: FactRevision) -> None:
    cut = frozenset(
        below.id
        for goal, node in run.nodes()
        if run.repair_mode == "subtree" and node.id in repaired
        for below in descendants(goal.tree, node)
    )
    nodes, facts = _standing(run, cut)
    for _, node in run.nodes():
        if node.id not in nodes:
            node.status, node.trace = "withdrawn", []
            revision.withdrawn_nodes.append(node.id)
    standing = set(facts)
    for _, node in run.nodes():
        for id in [id for id, premises in node.rests_on.items() if not standing >= set(premises)]:
            node.evidence.remove(id)
            del node.rests_on[id]
    held = {id for _, node in run.nodes() for id in node.evidence}
    for evidence in run.evidence.values():
        if evidence.status == "active" and evidence.id not in held:
            evidence.status = "withdrawn"
    for fact in run.active_facts():
        if fact.id not in standing:
            fact.status = "withdrawn"
            revision.withdrawn_facts.append(fact.id)


def _reconsider(run: Run, goal: Goal, old: Fact, revision: FactRevision) -> None:
    """Bring a goal in line with the facts that are left."""
    before, proposed = goal.status, goal.proposals
    new = run.facts[old.replaced_by] if old.replaced_by else None
    corrected = substituted(run, goal, old, new) if new else []
    for answer in goal.answers:
        answer.facts = next(filter(run.stands, [answer.facts, *answer.other_support]), answer.facts)
    lost = any(not run.stands(answer.facts) for answer in goal.answers)
    if goal.kind == "list" and any(
        set(a.facts) & set(revision.withdrawn_facts) for a in goal.answers
    ):
        for answer in corrected:  # Other members went too, so this one must not close the list.
            answer.unknowns = [goal.may_lack]
    goal.answers = [answer for answer in goal.answers if run.stands(answer.facts)]
    goal.proposals = [a for a in goal.proposals + corrected if run.stands(a.facts)]
    goal.checks = [check for check in goal.checks if run.stands([check.fact])]
    lost_steps = any(id in goal.tree for id in revision.withdrawn_nodes)
    if lost_steps or (goal.is_done and not all(run.stands(a.facts) for a in proposed)):
        goal.is_done = False

    if not run.stands(goal.premises):
        goal.status, goal.answers, goal.proposals = "withdrawn", [], []
        revision.withdrawn_goals.append(goal.id)
        return
    if not run.stands(goal.grounds):
        goal.case, goal.answers, goal.proposals, goal.checks = None, [], [], []
        goal.status = "waiting"
    elif (lost and (goal.kind == "list" or not goal.answers)) or (
        before == "exhausted" and lost_steps
    ):
        goal.status = "open"
    if before == "shelved":
        is_back = not run.stands(goal.shelved_on)
        goal.status = ("open" if goal.case else "waiting") if is_back else "shelved"
    if goal.status != before:
        goal.stalls, goal.refused, goal.replanned, goal.shelved_on = 0, "", False, []
        revision.reopened_goals.append(goal.id)


def substituted(run: Run, goal: Goal, old: Fact, new: Fact) -> list[Answer]:
    """The answers that `new` gives, where the goal's were simply the value of `old`."""
    if not within(old.entity, new.entity):
        return []
    values = members(new.value) if goal.kind == "list" else [new.value]
    found = []
    for answer in goal.answers + goal.proposals:
        if old.id in answer.facts and compatible(answer.value, old.value) and not answer.derivation:
            others = [id for id in answer.facts if not compatible(run.facts[id].value, old.value)]
            facts = unique([new.id, *others])
            found += [
                answer.model_copy(update={"value": v, "facts": facts}, deep=True) for v in values
            ]
    return found
