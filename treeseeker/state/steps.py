"""What passes between the controller and a branch: a decision out, an observation back."""

from typing import Literal

from pydantic import BaseModel, Field

from treeseeker.state.facts import Assertion, Computation, Quote, Source
from treeseeker.state.trees import Acting, Action, Intent, Lead, Reach
from treeseeker.state.usage import Usage
from treeseeker.text.words import fingerprint

_CONTEXT_CHARACTERS = 160


class Rating(BaseModel):
    """Textual UCB. Each part runs from 0 (none) to 3 (high)."""

    value: int
    uncertainty: int
    risk: int

    @property
    def score(self) -> int:
        return self.value + self.uncertainty - self.risk


class Decision(Acting):
    """One operation on one goal's tree. The controller offers several; code takes one."""

    goal: str
    operation: Literal["exploit", "explore", "prune", "challenge", "renew"]
    node: str | None = None
    """The untried path to start, the leaf to prune, or the parent of the new step."""
    intent: Intent | None = None
    premises: list[str] = []
    cue: str = ""
    """Why a pruned branch failed."""
    rating: Rating | None = None
    """None where there was no choice."""


class Excerpt(BaseModel):
    """A passage on its way to a reader, who points at its sentences by number."""

    text: str
    sentences: list[tuple[int, int]]
    heading: str | None = None
    source: Source
    digest: str = ""
    reader_version: int = 0
    position: int | None = None
    """The passage's place in its document, where that is known."""
    computation: Computation | None = None
    action: int = 0
    """Which of the step's actions brought it."""
    awaits: str = ""
    """Where its document is owed a verdict: the mark that says it has had one."""

    def sentence(self, number: int) -> str:
        start, end = self.sentences[number]
        return self.text[start:end]

    @property
    def shown(self) -> list[str]:
        return [self.text[start:end] for start, end in self.sentences]

    def mark(self, question: str) -> str:
        """Stands for "this text, wherever it is hosted, was read with this question in mind"."""
        return fingerprint(question, self.text)

    def quote(self, first: int, last: int) -> Quote:
        start, end = self.sentences[first][0], self.sentences[last][1]
        return Quote(
            text=self.text[start:end],
            before=self.text[max(0, start - _CONTEXT_CHARACTERS) : start],
            after=self.text[end : end + _CONTEXT_CHARACTERS],
            heading=self.heading,
            source=self.source,
            digest=self.digest,
            reader_version=self.reader_version,
            computation=self.computation,
        )


class Finding(Assertion):
    quote: Quote
    action: int = 0


class Support(BaseModel):
    """Some of a step's findings, by their place in its list, and some known facts."""

    findings: list[int] = []
    facts: list[str] = []


class Proposal(Support):
    value: str
    derivation: str | None = None
    assumption: str = ""


class Assessment(Support):
    """Whether a candidate meets one constraint."""

    candidate: str
    constraint: int
    holds: bool


class Reading(BaseModel):
    """What a reader made of one step's passages."""

    findings: list[Finding] = []
    conflicts: list[Support] = []
    """Each has two findings or facts that cannot both be true."""
    proposals: list[Proposal] = []
    assessments: list[Assessment] = []
    is_done: bool = False
    next: list[Action] = []
    relies_on: Support = Field(default_factory=Support)
    """What the next actions assume."""
    progress: str = ""
    uncertainty: str = ""
    read: list[str] = []


class Observation(BaseModel):
    """All that a branch returns. It holds no new ids: `update_memory` hands those out."""

    decision: Decision
    trace: list[str] = []
    leads: list[Lead] = []
    seen: list[str] = []
    depth: int = 0
    has_more: bool = False
    reading: Reading = Field(default_factory=Reading)
    reach: Reach = Field(default_factory=Reach)
    computed: dict[str, Quote] = {}
    """The whole of each result that was computed, by its address."""
    refused: dict[str, str] = {}
    """The same for those that could not be computed, with the reason."""
    selected: dict[str, list[str]] = {}
    """By request that has conditions: all the documents that meet them now."""
    remarks: list[str] = []
    """For the user."""
    error: str = ""
    errors: list[str] = []
    search_is_down: bool = False
    usage: Usage = Field(default_factory=Usage)
    warnings: list[str] = []
    failed: bool = False
    ran_out: str | None = None
