"""What a node works with, besides the run: a judge, tools, and a metered share of the budget."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from langchain_core.runnables import RunnableConfig

from treeseeker.judges.interface import Judge, Topic
from treeseeker.state import challenges, control, repair, views
from treeseeker.state.budget import Allowance, Phase
from treeseeker.state.facts import Correction, Fact
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.usage import Meter
from treeseeker.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Policy:
    """The parts of the method that an ablation swaps out."""

    choose: Callable[[Goal, Sequence[Decision]], Decision | None] = control.best
    tree_view: Callable[[Run, Goal], views.TreeView] = views.tree_view
    step_view: Callable[[Run, Decision], views.StepView] = views.step_view
    repair: Callable[[Run, Sequence[Correction]], Run] = repair.repair
    to_challenge: Callable[[Run], list[Fact]] = challenges.due


@dataclass(frozen=True)
class Deps:
    judge: Judge
    tools: Toolbox
    policy: Policy
    config: RunnableConfig


def brief(run: Run) -> Topic:
    return Topic(run.topic, run.today)


def meter_for(allowance: Allowance) -> Meter:
    return Meter(
        tokens=allowance.tokens,
        cost_usd=math.inf if allowance.cost_usd is None else allowance.cost_usd,
        deadline=time.monotonic() + allowance.seconds,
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
    run.stop_reason = run.stop_reason or meter.ran_out
