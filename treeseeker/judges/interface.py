"""What a node may ask. No method fails on a bad reply: each has a safe default."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from treeseeker.state.assignment import CheckableClaim, Plan, PlannerInput
from treeseeker.state.contrasts import StanceInput
from treeseeker.state.derivation import Formula
from treeseeker.state.dossiers import AnswerContext, Computation, ConflictPair, ReplanContext
from treeseeker.state.drafts import Draft, DraftClaim, Stance
from treeseeker.state.goals import GoalSpec
from treeseeker.state.parts import SectionInput
from treeseeker.state.steps import Decision, Excerpt, Reading
from treeseeker.state.usage import Meter
from treeseeker.state.verification import Cited, Entailment
from treeseeker.state.views import StepView, TreeView


@dataclass(frozen=True)
class Topic:
    """What every judgement knows."""

    question: str
    today: str


@dataclass(frozen=True)
class Ruling:
    """On a real conflict."""

    winner: int | None
    """Which side, 0 or 1. None leaves a dispute."""
    reason: str


class Judge(Protocol):
    async def plan(self, view: PlannerInput, meter: Meter) -> Plan: ...

    async def claims(
        self, brief: Topic, before: Sequence[str], sentences: Sequence[str], meter: Meter
    ) -> list[list[CheckableClaim] | None]:
        """For each sentence of a draft: its claims, or None where it could not be read."""

    async def replan(self, view: ReplanContext, meter: Meter) -> tuple[list[GoalSpec], list[str]]:
        """New goals, and the facts that they assume."""

    async def decide(self, brief: Topic, trees: Sequence[TreeView], meter: Meter) -> list[Decision]:
        """Rated options for each goal. A goal that gets none is given up."""

    async def condense(self, brief: Topic, summary: str, meter: Meter) -> str | None: ...

    async def extract(
        self, view: StepView, excerpts: Sequence[Excerpt], meter: Meter
    ) -> Reading: ...

    async def propose(
        self, brief: Topic, clashes: Sequence[ConflictPair], meter: Meter
    ) -> list[int]:
        """The places of the pairs that seem to conflict."""

    async def confirm(
        self, brief: Topic, clashes: Sequence[ConflictPair], meter: Meter
    ) -> list[Ruling | None]:
        """One for each pair: None where there is no conflict after all."""

    async def derive(self, view: Computation, meter: Meter) -> Formula | None: ...

    async def write(self, view: AnswerContext, meter: Meter) -> Draft: ...

    async def section(self, topic: SectionInput, meter: Meter) -> list[DraftClaim] | None:
        """None where it could not be written."""

    async def stances(
        self, brief: Topic, contrasts: Sequence[StanceInput], meter: Meter
    ) -> list[Stance] | None:
        """One for each, or None where they could not be judged."""

    async def verify(
        self, brief: Topic, draft: Draft, claims: Sequence[Cited], meter: Meter
    ) -> Entailment | None:
        """None where the check could not be made."""
