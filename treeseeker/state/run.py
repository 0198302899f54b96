"""Everything that one run knows. It is checkpointed as plain JSON."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field

from treeseeker.state.budget import Budget
from treeseeker.state.drafts import Draft
from treeseeker.state.facts import (
    USER,
    BoundEvidence,
    Correction,
    Fact,
    FactDispute,
    FactRevision,
    Quote,
    independent,
)
from treeseeker.state.goals import REFERENCE, Goal
from treeseeker.state.jobs import Amendment, Change, Exchange, JobSpec
from treeseeker.state.steps import Decision
from treeseeker.state.trees import Action, Node
from treeseeker.state.usage import Usage
from treeseeker.text.values import compatible
from treeseeker.text.words import unique

EVENT_VERSION = 1
_MAX_WARNINGS = 100
_CHECKING = "Find what the sources say, so that the claims of a draft can be checked."


class Event(BaseModel):
    version: int = EVENT_VERSION
    run_id: str
    seq: int
    type: str
    data: dict[str, Any]


class Collection(BaseModel):
    """What the user's documents are like."""

    documents: int = 0
    unreadable: int = 0
    tables: list[str] = []
    """Those that bear on the question, each with its columns and first rows."""


class Run(BaseModel):
    id: str
    parent_id: str | None = None
    question: str
    today: str
    budget: Budget
    repair_mode: Literal["selective", "subtree"] = "selective"
    review_plan: bool = False
    job: JobSpec = Field(default_factory=JobSpec)
    barred: list[str] = []
    """Sources that may not be used."""
    collection: Collection = Field(default_factory=Collection)

    earlier: list[Exchange] = []
    restated: str | None = None
    """A follow-up in words that need no conversation. `{G1}` stands for that goal's answer."""
    renumbered: str | None = None
    """The id under which the earlier question as asked is kept."""
    amendments: list[Amendment] = []
    """Not yet carried out."""
    kept: Draft | None = None
    """The parent's draft, which serves again wherever its basis is unchanged."""
    baseline: list[str] | None = None
    """In a refresh: the facts that the parent's result rested on."""
    changes: list[Change] = []
    rounds_before: int = 0
    facts_before: int = 0
    first_revision: int = 0

    goals: dict[str, Goal] = {}
    first_goal: int = 1
    """Goals with lower numbers belong to the questions that this one follows up."""
    facts: dict[str, Fact] = {}
    evidence: dict[str, BoundEvidence] = {}
    revisions: list[FactRevision] = []
    disputes: list[FactDispute] = []

    frontier: list[str] = []
    decisions: list[Decision] = []
    """This round's operations, until their observations are in."""
    fresh: list[str] = []
    """This round's evidence, not yet compared with what was known."""
    suspects: list[tuple[str, str]] = []
    """Pairs of facts whose conflict is proposed, and not yet confirmed."""
    corrections: list[Correction] = []
    """Confirmed, and not yet carried out."""
    impasse: list[str] = []
    """Unanswerable goals for which the plan is about to be revised."""
    draft: Draft | None = None

    rounds: int = 0
    replans: int = 0
    challenges: int = 0
    send_backs: int = 0
    """How often the writer has sent the graph back for something missing."""
    usage: Usage = Field(default_factory=Usage)
    warnings: list[str] = []
    stop_reason: str | None = None
    impaired: bool = False
    """The answer could not be written or checked."""

    events_logged: int = 0
    unsent: list[Event] = Field(default=[], exclude=True)
    """Events of the node at work, which the graph moves to its own channel."""

    @property
    def topic(self) -> str:
        """The question as prompts give it. A draft is no question, and is too long to repeat."""
        if self.job.sentences:
            return _CHECKING
        if not self.restated:
            return self.question
        return REFERENCE.sub(lambda match: self._answer_of(match[1]), self.restated)

    def _answer_of(self, id: str) -> str:
        goals = (goal for goal in self.goals.values() if id in (goal.id, goal.origin))
        return next((answer.value for goal in goals for answer in goal.answers), "(unknown)")

    def copied(self) -> "Run":
        """A deep copy, in half the time that `model_copy` takes."""
        return Run.model_validate(self.model_dump() | {"unsent": self.unsent})

    def log(self, type: str, **data: Any) -> None:
        self.events_logged += 1
        self.unsent.append(Event(run_id=self.id, seq=self.events_logged, type=type, data=data))

    def warn(self, *warnings: str) -> None:
        for warning in warnings:
            if warning not in self.warnings and len(self.warnings) < _MAX_WARNINGS:
                self.warnings.append(warning)
                self.log("warning", text=warning)

    def note(self, change: Change) -> None:
        if change not in self.changes:
            self.changes.append(change)
            self.log("change", **change.model_dump(exclude={"evidence"}))

    def nodes(self) -> Iterator[tuple[Goal, Node]]:
        """Every node that is not withdrawn, with its goal."""
        for goal in self.goals.values():
            yield from ((goal, node) for node in goal.tree.values() if node.status != "withdrawn")

    def next_node_id(self) -> str:
        return f"N{sum(len(goal.tree) for goal in self.goals.values()) + 1}"

    def active_facts(self) -> list[Fact]:
        return [fact for fact in self.facts.values() if fact.status == "active"]

    def stands(self, facts: Iterable[str]) -> bool:
        return all(self.facts[fact].status == "active" for fact in facts)

    def held_by(self, nodes: Iterable[Node]) -> list[Fact]:
        """The active facts that these nodes found or were given."""
        held = (self.evidence[id] for node in nodes for id in node.evidence)
        return [self.facts[id] for id in unique(e.fact for e in held if e.status == "active")]

    def holder(self, fact: str) -> tuple[Goal, Node]:
        """Where an active fact came in."""
        ids = {evidence.id for evidence in self.evidence_for(fact)}
        return next((goal, node) for goal, node in self.nodes() if ids & set(node.evidence))

    def premises_by_fact(self) -> dict[str, list[str]]:
        """What each active fact rested on when it came in."""
        found: dict[str, list[str]] = {}
        for _, node in sorted(self.nodes(), key=lambda held: held[1].round):
            for id in node.evidence:
                if self.evidence[id].status == "active":
                    premises = node.premises + node.rests_on.get(id, [])
                    found.setdefault(self.evidence[id].fact, premises)
        return found

    def actions_of(self, node: Node) -> list[Action]:
        """Its actions, less those that relied on a fact that has since fallen."""
        return [action for action in node.actions if self.stands(action.premises)]

    def is_users(self, fact: Fact) -> bool:
        return any(evidence.quote.source.kind == USER for evidence in self.evidence_for(fact.id))

    def evidence_for(self, fact: str) -> list[BoundEvidence]:
        """The evidence that shares the fact's present standing."""
        found = (self.evidence[id] for id in self.facts[fact].evidence)
        return [evidence for evidence in found if evidence.status == self.facts[fact].status]

    def independent_sources(self, fact: Fact) -> list[Quote]:
        """The independent sources for a fact's value, with those that were once outweighed."""
        return independent(
            evidence.quote
            for other in self.facts.values()
            if (other.status == "active" or other.fell_to == "conflict")
            and other.same_subject(fact)
            and compatible(other.value, fact.value)
            for evidence in self.evidence_for(other.id)
        )

    def open_disputes(self) -> list[FactDispute]:
        return [dispute for dispute in self.disputes if self.stands(dispute.facts)]

    def refuted(self) -> list[tuple[Fact, Quote]]:
        """The facts that proved wrong, once for each of their quotes."""
        fallen = (fact for fact in self.facts.values() if fact.fell_to in ("conflict", "user"))
        return [(fact, item.quote) for fact in fallen for item in self.evidence_for(fact.id)]
