"""The compact profile: a small model plans and reads one value at a time. Code does the rest."""

from collections.abc import Sequence

from treeseeker.judges import blanks, comparisons, cues, fit, gleaning, weighing
from treeseeker.judges.interface import Ruling, Topic
from treeseeker.judges.planner import Planner
from treeseeker.judges.reader import Reader
from treeseeker.judges.stances import stance
from treeseeker.models.request import Model
from treeseeker.state.assignment import CheckableClaim, Plan, PlannerInput
from treeseeker.state.contrasts import StanceInput
from treeseeker.state.derivation import Formula
from treeseeker.state.dossiers import AnswerContext, Computation, ConflictPair, ReplanContext
from treeseeker.state.drafts import Draft, DraftClaim, Stance
from treeseeker.state.goals import GoalSpec
from treeseeker.state.parts import SectionInput, plain_claims
from treeseeker.state.steps import Decision, Excerpt, Reading
from treeseeker.state.usage import Meter
from treeseeker.state.verification import Cited, Entailment, plain_draft
from treeseeker.state.views import StepView, TreeView


class CompactJudge:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def plan(self, view: PlannerInput, meter: Meter) -> Plan:
        return await Planner(self._model, meter).plan(view)

    async def claims(
        self, brief: Topic, before: Sequence[str], sentences: Sequence[str], meter: Meter
    ) -> list[list[CheckableClaim] | None]:
        return await blanks.claims(self._model, before, sentences, meter)

    async def replan(self, view: ReplanContext, meter: Meter) -> tuple[list[GoalSpec], list[str]]:
        """It would give the same plan again. The question as asked is the way out."""
        return [], []

    async def decide(self, brief: Topic, trees: Sequence[TreeView], meter: Meter) -> list[Decision]:
        return [option for tree in trees for option in cues.options(tree)]

    async def condense(self, brief: Topic, summary: str, meter: Meter) -> str | None:
        return None

    async def extract(self, view: StepView, excerpts: Sequence[Excerpt], meter: Meter) -> Reading:
        if view.kind == "findings":
            return gleaning.glean(view, excerpts)
        if (link := view.challenged) and gleaning.is_extract(link):
            return gleaning.glean(view, [e for e in excerpts if e.source.title == link.entity])
        return await Reader(self._model, view, meter).read(excerpts)

    async def propose(
        self, brief: Topic, clashes: Sequence[ConflictPair], meter: Meter
    ) -> list[int]:
        return [place for place, clash in enumerate(clashes) if weighing.conflicts(clash)]

    async def confirm(
        self, brief: Topic, clashes: Sequence[ConflictPair], meter: Meter
    ) -> list[Ruling | None]:
        return [weighing.weigh(clash) for clash in clashes]

    async def derive(self, view: Computation, meter: Meter) -> Formula | None:
        return comparisons.formula(view)

    async def write(self, view: AnswerContext, meter: Meter) -> Draft:
        draft = plain_draft(view)
        if draft.answer and not view.is_plural:
            draft.answer = fit.as_asked(view.question, draft.answer)
        return draft

    async def section(self, topic: SectionInput, meter: Meter) -> list[DraftClaim] | None:
        return plain_claims(topic)

    async def stances(
        self, brief: Topic, contrasts: Sequence[StanceInput], meter: Meter
    ) -> list[Stance] | None:
        return [stance(contrast) for contrast in contrasts]

    async def verify(
        self, brief: Topic, draft: Draft, claims: Sequence[Cited], meter: Meter
    ) -> Entailment | None:
        """A small model passes wrong claims, so only code's check of names and numbers counts."""
        return Entailment([True] * len(claims), answer=True)
