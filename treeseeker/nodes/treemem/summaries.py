"""Branch summaries: computed from the state each time, so that a repair leaves none stale."""

from collections.abc import Sequence

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import ask
from treeseeker.nodes.deps import Deps
from treeseeker.prompts.condense import CONDENSE, CondenseReply
from treeseeker.state.facts import Fact
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.trees import Node, path
from treeseeker.state.usage import Meter
from treeseeker.state.views import KnownFact
from treeseeker.text.words import clip, fingerprint, most_relevant, unique

MAX_WORDS = 140
_MAX_CHARACTERS = 1100  # The bound for scripts that have no spaces.
_MAX_FACTS = 24
_TOP_FACTS = 5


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


def top_facts(run: Run, goal: Goal, node: Node | None, first: str | None = None) -> list[KnownFact]:
    """The most relevant visible facts. Direct premises go first, so a correction is noticed."""
    facts = visible(run, goal, node)
    ranked = most_relevant(goal.asked, facts, lambda fact: fact.statement, _TOP_FACTS)
    ids = unique([*filter(None, [first]), *goal.grounds[-3:], *(fact.id for fact in ranked)])
    return [KnownFact.of(run.facts[id]) for id in ids[:_TOP_FACTS]]


async def condense(run: Run, leaves: Sequence[tuple[Goal, Node]], deps: Deps, meter: Meter) -> None:
    """Have overlong summaries shortened. Only the cache entries now in view are kept."""
    known, run.condensed = run.condensed, {}
    for goal, leaf in leaves:
        text = full_summary(run, goal, leaf)
        key = fingerprint(text)
        if is_too_long(text) and key not in run.condensed:
            shorter = known.get(key) or await deps.use(shorten)(deps.model, run.today, text, meter)
            run.condensed[key] = bounded(shorter or text)


async def shorten(model: Model, today: str, summary: str, meter: Meter) -> str | None:
    messages = CONDENSE(today=today, summary=summary)
    reply = await ask(model, Request("condense", CondenseReply, messages, 400), meter)
    return reply.summary if reply else None
