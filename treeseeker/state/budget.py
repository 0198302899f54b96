"""The limits of a run, and how much of each a phase may use."""

import math
from typing import Literal

from pydantic import BaseModel

from treeseeker.state.usage import Usage

Phase = Literal["search", "check", "answer"]

# Searching leaves room to challenge and to settle conflicts, and both leave room to answer.
_SHARE: dict[Phase, float] = {"search": 0.75, "check": 0.85, "answer": 1.0}
_TOKENS_TO_ANSWER = 4000
CHARACTERS_A_TOKEN = 4
"""Roughly, in English. A prompt that proves too long is asked again with less."""


class Allowance(BaseModel):
    """What one step may spend. None is no limit."""

    tokens: float
    seconds: float
    cost_usd: float | None = None

    def shared_by(self, branches: int) -> "Allowance":
        cost = None if self.cost_usd is None else self.cost_usd / branches
        return Allowance(tokens=self.tokens / branches, seconds=self.seconds, cost_usd=cost)


class Budget(BaseModel):
    max_rounds: int
    max_tokens: int
    max_seconds: float
    max_cost: float | None = None
    frontier: int
    """Goals searched in one round."""
    patience: int
    """Fruitless steps in a row before a goal is given up."""
    steps_per_goal: int
    replans: int
    challenges: int
    """Searches kept back to test the answer. They do not count as rounds."""

    def left(self, spent: Usage, phase: Phase) -> Allowance:
        share = _SHARE[phase]
        tokens = self.max_tokens * share
        if phase != "answer":
            tokens = min(tokens, self.max_tokens - min(_TOKENS_TO_ANSWER, self.max_tokens * 0.4))
        cost = None if self.max_cost is None else self.max_cost * share - (spent.cost_usd or 0)
        return Allowance(
            tokens=tokens - spent.tokens,
            seconds=self.max_seconds * share - spent.seconds,
            cost_usd=cost,
        )

    def spent(self, usage: Usage, phase: Phase) -> str | None:
        """The name of a limit that leaves this phase nothing."""
        left = self.left(usage, phase)
        remains = {
            "max_tokens": left.tokens,
            "max_seconds": left.seconds,
            "max_cost": math.inf if left.cost_usd is None else left.cost_usd,
        }
        return next((name for name, amount in remains.items() if amount <= 0), None)


EFFORTS = {
    "quick": Budget(
        max_rounds=6,
        max_tokens=60_000,
        max_seconds=300,
        frontier=4,
        patience=2,
        steps_per_goal=3,
        replans=1,
        challenges=2,
    ),
    "standard": Budget(
        max_rounds=20,
        max_tokens=300_000,
        max_seconds=900,
        frontier=4,
        patience=3,
        steps_per_goal=8,
        replans=2,
        challenges=6,
    ),
    "deep": Budget(
        max_rounds=60,
        max_tokens=1_500_000,
        max_seconds=3600,
        frontier=6,
        patience=5,
        steps_per_goal=20,
        replans=4,
        challenges=12,
    ),
}
