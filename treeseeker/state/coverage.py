"""What a goal's sweeps left out. "All" and "none" are said only where that is nothing."""

from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.trees import taken

UNCLEAR = "unclear"
"""A reader's verdict on a document whose lines do not decide the question."""


def gaps(run: Run, goal: Goal) -> list[str]:
    if not _speaks_of_all(run, goal):
        return []
    counts = {
        "files could not be read": max((n.reach.unreadable for n in taken(goal.tree)), default=0),
        "matches were not read": not_reached(run, goal),
        "documents could not be judged": _undecided(run, goal),
    }
    return [f"{count} of the {gap}: {goal.asked}" for gap, count in counts.items() if count]


def not_reached(run: Run, goal: Goal) -> int:
    """Of a sweep that was cut off, and of the requests from which the answer comes."""
    used = {id for answer in goal.answers for id in answer.facts}
    if goal.kind != "list" and _is_computed(run, goal):
        used = set()  # Code went through every row, whatever the model was shown.
    left: dict[str, int] = {}
    counted: set[str] = set()
    for node in taken(goal.tree):
        left |= node.reach.left
        if node.has_more or any(run.evidence[id].fact in used for id in node.evidence):
            counted |= node.reach.left.keys()
    return sum(left[request] for request in counted) if _speaks_of_all(run, goal) else 0


def _speaks_of_all(run: Run, goal: Goal) -> bool:
    denies = any(answer.value.casefold() in ("no", "none") for answer in goal.answers)
    adds_up = any((a.derivation or "").startswith(("count", "sum", "mean")) for a in goal.answers)
    return goal.kind == "list" or denies or adds_up or _is_computed(run, goal)


def _is_computed(run: Run, goal: Goal) -> bool:
    facts = (id for answer in goal.answers for id in answer.facts)
    return any(evidence.quote.computation for id in facts for evidence in run.evidence_for(id))


def _undecided(run: Run, goal: Goal) -> int:
    held = {fact.id for fact in run.held_by(taken(goal.tree)) if fact.value == UNCLEAR}
    return len({_source(run, id) for id in held - since_settled(run)})


def since_settled(run: Run) -> set[str]:
    """The "unclear" verdicts on documents of which more is known. Later steps may rest on them."""
    unclear = {fact.id for fact in run.active_facts() if fact.value == UNCLEAR}
    others = [fact for fact in run.active_facts() if fact.id not in unclear] if unclear else []
    sources = {e.quote.source.uri for fact in others for e in run.evidence_for(fact.id)}
    return {
        id
        for id in unclear
        if _source(run, id) in sources or any(map(run.facts[id].same_subject, others))
    }


def _source(run: Run, fact: str) -> str:
    return run.evidence_for(fact)[0].quote.source.uri
