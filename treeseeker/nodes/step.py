"""One goal's share of a round. It travels to its branch, and only the observation comes back."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel

from treeseeker.nodes.deps import Policy, meter_for
from treeseeker.state.budget import Allowance, Phase
from treeseeker.state.run import Run
from treeseeker.state.steps import Excerpt, Observation
from treeseeker.state.usage import Meter
from treeseeker.state.views import StepView


class Step(BaseModel):
    view: StepView
    allowance: Allowance
    observation: Observation
    focus: str = ""
    """The words by which passages and links are ranked."""
    excerpts: list[Excerpt] = []

    @contextmanager
    def metered(self) -> Iterator[Meter]:
        seen = self.observation
        meter = meter_for(self.allowance)
        meter.deadline -= seen.usage.seconds
        started = time.monotonic()
        yield meter
        meter.usage.seconds = time.monotonic() - started
        seen.usage += meter.usage
        seen.warnings += meter.warnings
        seen.failed, seen.ran_out = seen.failed or meter.failed, seen.ran_out or meter.ran_out


def steps_of(run: Run, policy: Policy) -> list[Step]:
    """The round's decisions, each with its view and an equal share of what may be spent."""
    acting = sum(decision.operation != "prune" for decision in run.decisions)
    phase: Phase = "search" if run.frontier else "check"
    allowance = run.budget.left(run.usage, phase).shared_by(max(acting, 1))
    return [
        Step(
            view=policy.step_view(run, decision),
            allowance=allowance,
            observation=Observation(decision=decision),
        )
        for decision in run.decisions
    ]
