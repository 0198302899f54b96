"""Facts and goals as several prompts show them."""

from dataclasses import dataclass

from treeseeker.state import trees
from treeseeker.state.cases import MAX_MEMBERS
from treeseeker.state.facts import Assertion, Fact, Quote, independent
from treeseeker.state.goals import Answer, Goal
from treeseeker.state.run import Run
from treeseeker.text.words import clip

MAX_CANDIDATES = 5


class KnownFact(Assertion):
    """An active fact. A prompt shows it by number, never by id."""

    id: str

    @classmethod
    def of(cls, fact: Fact) -> "KnownFact":
        return cls(id=fact.id, **{name: getattr(fact, name) for name in Assertion.model_fields})


MAX_QUOTES = 3


@dataclass(frozen=True)
class SupportedFact:
    """A fact with what speaks for it."""

    fact: KnownFact
    quotes: list[Quote]
    """From independent sources, the newest first."""
    sources: int
    history: list[str]


def supported_fact(run: Run, fact: Fact) -> SupportedFact:
    own = independent(evidence.quote for evidence in run.evidence_for(fact.id))
    history = [
        clip(f"replaced {run.facts[revision.old].value}: {revision.reason}", 240)
        for revision in run.revisions
        if revision.new == fact.id
    ]
    return SupportedFact(
        KnownFact.of(fact), _newest(own), len(run.independent_sources(fact)), history[-3:]
    )


def _newest(quotes: list[Quote]) -> list[Quote]:
    return sorted(quotes, key=lambda q: q.source.published or "", reverse=True)[:MAX_QUOTES]


@dataclass(frozen=True)
class GoalOutcome:
    """Where one goal stands."""

    id: str
    question: str
    status: str
    answers: list[Answer]
    tried: list[str]


def goal_outcome(goal: Goal, answers: list[Answer]) -> GoalOutcome:
    steps = [] if answers else trees.taken(goal.tree)[-4:]
    tried = [clip(f"{node.action}: {node.failure or node.progress}", 240) for node in steps]
    return GoalOutcome(goal.id, goal.asked, goal.status, answers[:MAX_MEMBERS], tried)
