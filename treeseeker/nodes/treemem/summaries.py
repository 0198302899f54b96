"""What a branch remembers: its summary and its facts, within a bound however long the run."""

from collections.abc import Collection, Sequence
from itertools import accumulate

from treeseeker.state.coverage import since_settled
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.trees import Node, path
from treeseeker.state.views import KnownFact
from treeseeker.text.words import clip, coverage, most_relevant, unique

MAX_WORDS = 140
_MAX_CHARACTERS = 1100  # The bound for scripts that have no spaces.
_RECENT_STEPS = 8
_OTHER_FACTS = 8
_FACT_CHARACTERS = 14_000


def bounded(text: str) -> str:
    return clip(" ".join(text.split()[:MAX_WORDS]), _MAX_CHARACTERS)


def summary(run: Run, goal: Goal, node: Node | None) -> str:
    """The reader's notes, and what is in dispute. Notes from before a repair may hold the error."""
    if node is None:
        return ""
    is_fresh = node.repairs_before == len(run.revisions)
    slots = {
        "": node.progress * is_fresh,
        "Open: ": node.uncertainty * is_fresh,
        "In doubt: ": "; ".join(in_doubt(run, _own(run, goal, node))),
    }
    return " | ".join(slot + text for slot, text in slots.items() if text)


def in_doubt(run: Run, facts: Collection[str]) -> list[str]:
    return [
        " AGAINST ".join(clip(run.facts[id].statement, 160) for id in dispute.facts)
        for dispute in run.open_disputes()
        if any(id in facts for id in dispute.facts)
    ][-3:]


def known_facts(
    run: Run, goal: Goal, node: Node | None, premises: Sequence[str] = ()
) -> list[KnownFact]:
    """The premises, what the branch found lately, and the other facts that bear most on it."""
    own = unique([*premises, *_own(run, goal, node)])
    rest = [
        fact
        for fact in ([] if goal.is_aimed else run.active_facts())
        if fact.id not in own and coverage(goal.asked, fact.entity) and fact.value != "no"
    ]
    others = most_relevant(goal.asked, rest, lambda fact: fact.statement, _OTHER_FACTS)
    settled = since_settled(run)
    ids = [*own, *(fact.id for fact in others)]
    facts = [KnownFact.of(run.facts[id]) for id in ids if id not in settled]
    sizes = accumulate(len(str(fact)) for fact in facts)
    kept = facts[: sum(size <= _FACT_CHARACTERS for size in sizes)]
    return sorted(kept, key=lambda fact: int(fact.id[1:]))


def _own(run: Run, goal: Goal, node: Node | None) -> list[str]:
    """The newest first. The documents that a sweep turned down would only crowd the rest out."""
    steps = path(goal.tree, node)[: -_RECENT_STEPS - 1 : -1] if node else []
    ids = [*goal.grounds]
    for step in steps:
        found = [f.id for f in run.held_by([step]) if not (step.reach.scanned and f.value == "no")]
        ids += found + step.premises
    return [id for id in unique(ids) if run.stands([id])]
