"""What a node works with, besides the run: a model, tools, the job and a share of the budget."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast

from langchain_core.runnables import RunnableConfig

from treeseeker.models.request import Model
from treeseeker.state.budget import Allowance, Phase
from treeseeker.state.drafts import Draft
from treeseeker.state.jobs import JobRules
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.tools.toolbox import Toolbox

ON_WAIT: ContextVar[Callable[[str], None] | None] = ContextVar("on_wait", default=None)
"""Tells the user that a call is kept waiting. The graph sets it for each node."""
StepT = TypeVar("StepT", bound=Callable[..., Any])
Overrides = Mapping[Callable[..., Any], Callable[..., Any]]
"""For a step of the algorithm, a function with the same signature to call in its place."""


@dataclass(frozen=True)
class Deps:
    model: Model
    tools: Toolbox
    jobs: Mapping[str, "Job"]
    overrides: Overrides
    config: RunnableConfig

    def use(self, step: StepT) -> StepT:
        """The step itself, or what a profile or an ablation has put in its place."""
        return cast(StepT, self.overrides.get(step, step))

    def job(self, run: Run) -> "Job":
        return self.jobs[run.job.kind]


class Job(Protocol):
    """What differs between an answer, a typed answer, a check, a brief and a comparison."""

    rules: JobRules

    async def plan(self, run: Run, deps: Deps) -> None:
        """Give the run its first goals."""

    def extend_plan(self, run: Run) -> None:
        """Add the goals that follow from what has been answered so far."""

    async def refresh(self, run: Run, deps: Deps) -> None:
        """Add the goals that follow from a change in the sources."""

    async def write(self, run: Run, deps: Deps) -> Draft: ...

    async def verify(self, run: Run, draft: Draft, deps: Deps) -> Draft:
        """The draft as it may be shown."""

    def result(self, run: Run) -> dict[str, Any]:
        """The status, the answer, and the fields of the result that only this job fills."""


def meter_for(allowance: Allowance) -> Meter:
    return Meter(
        tokens=allowance.tokens,
        cost_usd=math.inf if allowance.cost_usd is None else allowance.cost_usd,
        deadline=time.monotonic() + allowance.seconds,
        on_wait=ON_WAIT.get(),
    )


@contextmanager
def metered(run: Run, phase: Phase) -> Iterator[Meter]:
    """A meter for what this phase may still spend, whose account then goes into the run."""
    meter = meter_for(run.budget.left(run.usage, phase))
    started = time.monotonic()
    yield meter
    meter.usage.seconds = time.monotonic() - started
    run.usage += meter.usage
    run.warn(*meter.warnings)
    run.stop_reason = run.stop_reason or meter.stop_reason
