"""Branch summaries: computed from the state each time, so that a repair leaves none stale."""

from collections.abc import Sequence

from treeseeker.state.facts import Fact
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.trees import Node, path
from treeseeker.text.words import clip, fingerprint, most_relevant, unique

MAX_WORDS = 140
_MAX_CHARACTERS = 1100  # The bound for scripts that have no spaces.
_MAX_FACTS = 24


def visible(run: Run, goal: Goal, node: Node | None) -> list[Fact]:
    """The active facts on a node's path, and those that support the goals it depends on."""
    steps = path(goal.tree, node) if node else []
    premises = [id for step in steps for id in step.premises]
    ids = unique([*goal.grounds, *premises, *(fact.id for fact in run.held_by(steps))])
    return [run.facts[id] for id in ids if run.stands([id])]


def in_doubt(run: Run, facts: Sequence[Fact]) -> list[str]:
    ids = {fact.id for fact in facts}
    return [
        " AGAINST ".join(clip(run.facts[id].statement, 160) for id in dispute.facts)
        for dispute in run.open_disputes()
        if ids & set(dispute.facts)
    ][-3:]


def full_summary(run: Run, goal: Goal, node: Node | None) -> str:
    facts = visible(run, goal, node)
    best = most_relevant(goal.asked, facts, lambda fact: fact.statement, _MAX_FACTS)
    slots = {
        "Sought": clip(goal.asked, 200),
        "Open": clip(node.uncertainty, 200) if node else "",
        "In doubt": "; ".join(in_doubt(run, facts)),
        # Last, and the most relevant first, so that a cut loses the least.
        "Resolved": "; ".join(clip(f"{f.entity}, {f.attribute}: {f.value}", 200) for f in best),
    }
    return " | ".join(f"{slot}: {text}" for slot, text in slots.items() if text)


def bounded(text: str) -> str:
    return clip(" ".join(text.split()[:MAX_WORDS]), _MAX_CHARACTERS)


def is_too_long(text: str) -> bool:
    return bounded(text) != text


def summary(run: Run, goal: Goal, node: Node | None) -> str:
    text = full_summary(run, goal, node)
    return bounded(run.condensed.get(fingerprint(text), text))
