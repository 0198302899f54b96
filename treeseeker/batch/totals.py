"""One budget for all rows, checked before each model call.

Dividing it among the rows would make the last of them answer in haste. Instead every row keeps its
own limits, and is interrupted when the total is reached, to go on unharmed once that is raised.
"""

import asyncio
import math
import threading
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, cast

from treeseeker.batch.ledger import BatchLedger
from treeseeker.errors import ModelError, SettingsError
from treeseeker.models.choose import ModelChoice
from treeseeker.models.request import Model, ReplyT, Request
from treeseeker.state.usage import Meter, Usage


class TotalReachedError(ModelError):
    """The next call could take the batch past its total."""


class _CrowdedOutError(Exception):
    """A call does not fit beside those in flight, but may once they have ended."""


@dataclass(frozen=True)
class Totals:
    tokens: int | None = None
    cost_usd: float | None = None

    def __post_init__(self) -> None:
        for flag, total in (("--total-tokens", self.tokens), ("--total-cost", self.cost_usd)):
            if total is not None and not 0 < total < math.inf:
                raise SettingsError(f"{flag} must be a number above 0")

    def check_priced(self, model: ModelChoice) -> None:
        if self.cost_usd and not model.priced:
            raise SettingsError(
                f"--total-cost: the price of {model.name} is unknown: set TREESEEKER_INPUT_PRICE "
                "and TREESEEKER_OUTPUT_PRICE, in US dollars a million tokens"
            )

    def passed_by(self, usage: Usage) -> str | None:
        """The flag, with its value, that this much spending would break."""
        if self.tokens and usage.tokens > self.tokens:
            return f"--total-tokens {self.tokens}"
        if self.cost_usd and (usage.cost_usd or 0) > self.cost_usd:
            return f"--total-cost {self.cost_usd:g}"
        return None


def within_totals(model: ModelChoice, totals: Totals, ledger: BatchLedger) -> ModelChoice:
    if totals.cost_usd and ledger.spent.cost_usd is None:
        raise SettingsError(
            "--total-cost: earlier rows used a model of unknown price: use --total-tokens"
        )
    shared, lock = cache(lambda: _SharedModel(model.connect(), totals, ledger)), threading.Lock()

    def connect() -> Model:
        """Rows with their own sources each connect, from a thread, and all get the one model."""
        with lock:
            return shared()

    return replace(model, connect=connect)


class _SharedModel:
    def __init__(self, model: Model, totals: Totals, ledger: BatchLedger) -> None:
        self.name = model.name
        self._model = model
        self._totals = totals
        self._ledger = ledger
        self._in_flight: dict[object, Usage] = {}
        self._call_ended = asyncio.Event()
        self._refusal: str | None = None

    @property
    def reading_tokens(self) -> int:
        return self._model.reading_tokens

    async def ask(self, request: Request[ReplyT], meter: Meter) -> ReplyT | None:
        joint = _JointMeter(meter, self)
        while True:
            try:
                return await self._model.ask(request, cast(Meter, joint))
            except _CrowdedOutError:
                self._call_ended.clear()
                await self._call_ended.wait()
            finally:
                self._release(joint)

    def reserve(self, call: object, most: Usage) -> None:
        self._release(call)
        alone = self._ledger.spent + most
        # A refusal is final: it cancels calls in flight, which the provider may bill all the same.
        self._refusal = self._refusal or self._totals.passed_by(alone)
        if self._refusal:
            raise TotalReachedError(f"the next model call could pass {self._refusal}")
        if self._totals.passed_by(sum(self._in_flight.values(), alone)):
            raise _CrowdedOutError
        self._in_flight[call] = most

    def settle(self, call: object, usage: Usage) -> None:
        self._ledger.charge(usage)
        self._release(call)

    def _release(self, call: object) -> None:
        if self._in_flight.pop(call, None):
            self._call_ended.set()


class _JointMeter:
    """A step's own meter in every respect, except that calls must fit the totals too."""

    _meter: Meter
    _shared: _SharedModel

    def __init__(self, meter: Meter, shared: _SharedModel) -> None:
        vars(self).update(_meter=meter, _shared=shared)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._meter, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._meter, name, value)

    def affords(self, tokens: int = 0, cost_usd: float = 0.0) -> bool:
        if not self._meter.affords(tokens, cost_usd):
            return False
        self._shared.reserve(self, Usage(input_tokens=tokens, cost_usd=cost_usd))
        return True

    def charge(self, usage: Usage) -> None:
        self._meter.charge(usage)
        self._shared.settle(self, usage)
