"""What has been spent, and what one step of the graph may still spend."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic import BaseModel


class Usage(BaseModel):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0
    pages: int = 0
    cost_usd: float | None = 0.0
    """None once any call had no known price."""
    seconds: float = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            **{
                name: None if mine is None or theirs is None else mine + theirs
                for (name, mine), (_, theirs) in zip(self, other, strict=True)
            }
        )


@dataclass
class Meter:
    """The allowance of one step, and its account. Calls check it first and charge it after."""

    tokens: float = math.inf
    cost_usd: float = math.inf
    deadline: float = math.inf
    """On the clock of `time.monotonic`."""
    usage: Usage = field(default_factory=Usage)
    warnings: list[str] = field(default_factory=list)
    failed: bool = False
    """A call or search gave nothing usable, so finding nothing here proves nothing."""
    ran_out: str | None = None
    """The budget that refused a call: max_tokens, max_cost or max_seconds."""
    model_hung: bool = False
    """A call was given up because the model did not answer. Time that it used is not to blame."""
    on_wait: Callable[[str], None] | None = None
    """Gets a line for the user while a call is kept waiting."""

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def stop_reason(self) -> str | None:
        """Time that a silent model used up is the model's fault, and not the budget's."""
        return "model_failed" if self.model_hung and self.seconds_left <= 0 else self.ran_out

    def affords(self, tokens: int = 0, cost_usd: float = 0.0) -> bool:
        """Whether a call of at most this size fits. A refusal is noted in `ran_out`."""
        if self.usage.tokens + tokens > self.tokens:
            self.ran_out = "max_tokens"
        elif (self.usage.cost_usd or 0.0) + cost_usd > self.cost_usd:
            self.ran_out = "max_cost"
        elif self.seconds_left <= 0:
            self.ran_out = "max_seconds"
        else:
            return True
        return False

    def charge(self, usage: Usage) -> None:
        self.usage += usage

    def waiting(self, line: str) -> None:
        if self.on_wait:
            self.on_wait(line)

    def fail(self, warning: str) -> None:
        self.failed = True
        self.warnings.append(warning)
