"""What passes between a baseline and its model, whichever the profile."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from langchain_core.messages import BaseMessage

from treeseeker.nodes.asking import Topic
from treeseeker.prompts.template import Reply
from treeseeker.state.facts import Source
from treeseeker.state.steps import Excerpt

Stage = Literal["only", "first", "next", "last"]
"""The first turn may not answer, as TreeSeeker never answers from memory. The last one must."""


@dataclass(frozen=True)
class Move:
    action: Literal["search", "open", "find", "answer"]
    text: str
    notes: str = ""
    page: int | None = None
    sources: list[int] | None = None
    """The pages that the answer rests on. None from a model that cannot point at them."""


class Turn(Reply):
    @abstractmethod
    def move(self) -> Move: ...


@dataclass(frozen=True)
class Shown:
    page: int
    source: Source
    text: str


@dataclass(frozen=True)
class ToolResult:
    """What one action brought."""

    passages: list[Shown] = field(default_factory=list)
    leads: dict[int, str] = field(default_factory=dict)
    """The titles of the pages that can be opened for more."""
    remark: str = ""


@dataclass
class Report:
    """All that the rolling report carries from one round to the next."""

    text: str = ""
    sources: dict[int, str] = field(default_factory=dict)
    tried: list[str] = field(default_factory=list)


class PromptSet(Protocol):
    """How a profile talks to its model."""

    max_output: int
    heeds_refusals: bool
    """Whether the model tries something else when it is told that it repeats itself."""

    def schema(self, stage: Stage) -> type[Turn]: ...

    def narrowed(self, excerpts: Sequence[Excerpt], focus: str) -> list[tuple[Excerpt, str]]:
        """The passages to show, each with as much of its text as the model should read."""

    def single_shot(self, topic: Topic, result: ToolResult) -> list[BaseMessage]: ...

    def react(self, topic: Topic) -> list[BaseMessage]: ...

    def observation(self, topic: Topic, result: ToolResult) -> BaseMessage: ...

    def rolling_report(
        self, topic: Topic, report: Report, result: ToolResult
    ) -> list[BaseMessage]: ...
