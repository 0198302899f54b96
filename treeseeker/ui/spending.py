"""What a run has spent up to this moment. Its events tell that only as each round begins."""

from dataclasses import dataclass, field, replace

from treeseeker.models.choose import ModelChoice
from treeseeker.models.request import Model, ReplyT, Request
from treeseeker.state.usage import Meter, Usage


@dataclass
class Spending:
    before: Usage = field(default_factory=Usage)
    """What a resumed run had spent."""
    meters: dict[int, Meter] = field(default_factory=dict)

    @property
    def total(self) -> Usage:
        return sum((meter.usage for meter in list(self.meters.values())), self.before)

    def watching(self, model: ModelChoice) -> ModelChoice:
        return replace(model, connect=lambda: _WatchedModel(model.connect(), self))


@dataclass(frozen=True)
class _WatchedModel:
    model: Model
    spending: Spending

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def reading_tokens(self) -> int:
        return self.model.reading_tokens

    async def ask(self, request: Request[ReplyT], meter: Meter) -> ReplyT | None:
        self.spending.meters[id(meter)] = meter
        return await self.model.ask(request, meter)
