"""Facts and goals as several prompts show them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from treeseeker.state import trees
from treeseeker.state.facts import Assertion, Fact, Quote, independent
from treeseeker.state.goals import Answer, Goal, Kind
from treeseeker.state.run import Run
from treeseeker.state.trees import described
from treeseeker.text.words import clip, unique

MAX_CANDIDATES = 5


class KnownFact(Assertion):
    """An active fact. A prompt shows it by number, never by id."""

    id: str

    def __str__(self) -> str:
        value = clip(self.value, 200 if self.is_extract else 1000)
        said = f"{self.entity} | {self.attribute} | {value}"
        return said + f" (likely, assuming: {self.assumption})" * bool(self.assumption)

    @classmethod
    def of(cls, fact: Fact) -> "KnownFact":
        return cls(id=fact.id, **{name: getattr(fact, name) for name in Assertion.model_fields})


MAX_QUOTES = 3
_MAX_FURTHER = 10


@dataclass(frozen=True)
class SupportedFact:
    """A fact with what speaks for it."""

    fact: KnownFact
    quotes: list[Quote]
    """From independent sources, the newest first."""
    sources: int
    history: list[str]
    further: list[Quote]
    """Other quotes from the page of the first, as where a fact stands in two places."""


def supported_fact(run: Run, fact: Fact) -> SupportedFact:
    every = [evidence.quote for evidence in run.evidence_for(fact.id)]
    quotes = _newest(independent(every))
    further = [q for q in every if q.source.uri == quotes[0].source.uri and q is not quotes[0]]
    history = [
        clip(f"replaced {run.facts[revision.old].value}: {revision.reason}", 240)
        for revision in run.revisions
        if revision.new == fact.id
    ]
    sources = len(run.independent_sources(fact))
    return SupportedFact(KnownFact.of(fact), quotes, sources, history[-3:], further[:_MAX_FURTHER])


def _newest(quotes: list[Quote]) -> list[Quote]:
    return sorted(quotes, key=lambda q: q.source.published or "", reverse=True)[:MAX_QUOTES]


@dataclass(frozen=True)
class GoalOutcome:
    """Where one goal stands."""

    id: str
    question: str
    kind: Kind
    status: str
    answers: list[Answer]
    tried: list[str]

    @property
    def caveats(self) -> list[str]:
        assumed = (f"assumes: {a.assumption}" for a in self.answers if a.assumption)
        return unique([*(unknown for a in self.answers for unknown in a.unknowns), *assumed])

    @property
    def values(self) -> str:
        return listed([answer.value for answer in self.answers], 4000)


def goal_outcome(run: Run, goal: Goal, answers: list[Answer]) -> GoalOutcome:
    steps = [] if answers else trees.taken(goal.tree)[-4:]
    tried = [
        clip(f"{described(run.actions_of(n))}: {n.failure or 'found facts'}", 300) for n in steps
    ]
    return GoalOutcome(goal.id, goal.asked, goal.kind, goal.status, answers, tried)


def listed(values: Sequence[str], max_characters: int) -> str:
    """As many as fit, and how many more there are."""
    fitting = sum(size <= max_characters for size in accumulate(len(v) + 2 for v in values)) or 1
    more = len(values) - fitting
    return "; ".join(values[:fitting]) + f" and {more} more" * (more > 0)


def origin_of(quote: Quote) -> str:
    """Where a quote stands, as a prompt names it."""
    source = quote.source
    heading = quote.heading if quote.heading != source.title else None
    return (
        ", ".join(filter(None, [clip(source.title, 160), heading, source.published])) or "untitled"
    )


def answers_so_far(goal: Goal) -> str:
    return listed([answer.value for answer in goal.answers if goal.kind != "findings"], 3000)


def assumed(fact: Assertion) -> str:
    """What a likely fact takes for granted, and what it then says."""
    return f"{fact.assumption} ({fact.statement})" if fact.assumption else ""
