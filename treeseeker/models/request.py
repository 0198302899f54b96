"""What a node hands to a model, and what it may expect back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from langchain_core.messages import BaseMessage
from pydantic import BaseModel

from treeseeker.state.usage import Meter

ReplyT = TypeVar("ReplyT", bound=BaseModel)


class ScoredReply(BaseModel):
    """A short reply that comes with the model's own probability of it, where that can be had."""

    _probability: float | None = None

    @property
    def probability(self) -> float | None:
        return self._probability


@dataclass(frozen=True)
class Request(Generic[ReplyT]):
    name: str
    """Names the call in traces and warnings: plan, decide, extract and so on."""
    schema: type[ReplyT]
    messages: Sequence[BaseMessage]
    max_output: int
    """Tokens that an ordinary reply needs, hidden reasoning aside."""
    check: Callable[[ReplyT], str | None] | None = None
    """Says what is wrong with a well-formed reply, such as a number out of range."""
    shorter: "Callable[[], Request[ReplyT] | None] | None" = None
    """The same request with fewer passages, for a model whose context is too small."""


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def reading_tokens(self) -> int:
        """How many tokens of passages a step may show. It falls if the context proves smaller."""
        ...

    async def ask(self, request: Request[ReplyT], meter: Meter) -> ReplyT | None:
        """The reply, or None when there is none to use; the meter then says why.

        Raises `ModelError` or `SettingsError` when no later call could work either.
        """
        ...
