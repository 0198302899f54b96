"""What a planner is shown, and what it hands back."""

from dataclasses import dataclass, field

from treeseeker.state.goals import GoalSpec
from treeseeker.state.jobs import Comparison, Exchange, FieldSpec, Length, ListedFile

MAX_FILES_SHOWN = 30


@dataclass(frozen=True)
class PlannerInput:
    question: str
    today: str
    sources: str
    has_web: bool = False
    files: list[ListedFile] = field(default_factory=list)
    """Some of the user's documents, or all."""
    file_count: int = 0
    earlier: list[Exchange] = field(default_factory=list)
    wanted: list[FieldSpec] = field(default_factory=list)
    length: Length | None = None

    @property
    def may_compare(self) -> bool:
        return bool(self.files) and not self.wanted and not self.length


@dataclass(frozen=True)
class Plan:
    specs: list[GoalSpec] = field(default_factory=list)
    """A DAG, numbered from G1. With none, the question is searched as asked."""
    restated: str | None = None
    """A follow-up, in words that need no conversation."""
    comparison: Comparison | None = None


@dataclass(frozen=True)
class CheckableClaim:
    """One claim of a draft: a question, and the answer that the draft gives to it."""

    text: str
    spec: GoalSpec
    value: str
