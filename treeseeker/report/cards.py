"""What the board is made of. Each thing notes the moment when it came and when it fell."""

from dataclasses import dataclass, field

from treeseeker.report import phrases
from treeseeker.state.steps import Rating


@dataclass
class ShownFact:
    statement: str
    since: int
    evidence: str | None = None
    """None for a correction that a repair moved here."""
    struck: int | None = None
    disputed: int | None = None
    settled: int | None = None
    """When its dispute ended."""
    ocr: bool = False


@dataclass
class ShownStep:
    operation: str
    deeds: list[str]
    """Its actions, or why it has none."""
    since: int
    id: str | None = None
    """None until its observation is in."""
    rating: Rating | None = None
    finds: list[ShownFact] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    struck: int | None = None
    children: list["ShownStep"] = field(default_factory=list)

    @property
    def is_pending(self) -> bool:
        return self.id is None and self.operation not in ("prune", "reuse")


@dataclass(frozen=True)
class Stage:
    """A goal as it stood from one moment on."""

    question: str
    status: str
    answers: list[str]
    since: int


@dataclass(frozen=True)
class Notice:
    """What came from outside the search: a correction, a changed source or a further question."""

    kind: str
    text: str
    since: int
    uri: str = ""

    @property
    def label(self) -> str:
        return phrases.notice(self.kind)

    @property
    def shown(self) -> str:
        return phrases.amendment(self.text) if self.kind == "amendment" else self.text


@dataclass
class GoalCard:
    id: str
    stages: list[Stage]
    kind: str = ""
    planned: str = ""
    """Its question before any earlier answer was filled in."""
    depends_on: list[str] = field(default_factory=list)
    roots: list[ShownStep] = field(default_factory=list)
    steps: list[ShownStep] = field(default_factory=list)
    touched: int = 0
    """The place of the last event about it."""

    @property
    def now(self) -> Stage:
        return self.stages[-1]

    def outcome(self, stage: Stage) -> str:
        """An open question's answers are the findings that its tree already shows."""
        if self.kind == "findings" and stage.answers:
            return phrases.counted(len(stage.answers), "finding")
        return phrases.listed(stage.answers)

    @property
    def finds(self) -> list[ShownFact]:
        return [find for step in self.steps for find in step.finds]

    def step(self, id: str | None) -> ShownStep | None:
        return next((step for step in self.steps if id and step.id == id), None)

    def grow(self, step: ShownStep, parent: str | None) -> ShownStep:
        above = self.step(parent)
        (above.children if above else self.roots).append(step)
        self.steps.append(step)
        return step
