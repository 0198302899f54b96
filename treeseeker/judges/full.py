"""The full profile: a capable model makes every judgement."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.messages import BaseMessage

from treeseeker.judges import cues, plans, replies, weighing
from treeseeker.judges.interface import Ruling, Topic
from treeseeker.models.request import Model, ReplyT, Request
from treeseeker.prompts.claims import CLAIMS, ClaimsReply
from treeseeker.prompts.condense import CONDENSE, CondenseReply
from treeseeker.prompts.conflict import CONFIRM, PROPOSE, ConfirmReply, ProposeReply
from treeseeker.prompts.decide import DECIDE, DecideReply
from treeseeker.prompts.derive import DERIVE, DeriveReply
from treeseeker.prompts.extract import EXTRACT, ExtractReply
from treeseeker.prompts.plan import MAX_ASPECTS, PLAN, REPLAN, PlanReply, ReplanReply
from treeseeker.prompts.section import SECTION, SectionReply
from treeseeker.prompts.stance import STANCE, StanceReply
from treeseeker.prompts.template import not_each_once, out_of_range
from treeseeker.prompts.verify import VERIFY, VerifyReply
from treeseeker.prompts.write import WRITE, WriteReply
from treeseeker.state.assignment import CheckableClaim, Plan, PlannerInput
from treeseeker.state.contrasts import StanceInput
from treeseeker.state.derivation import Formula
from treeseeker.state.dossiers import AnswerContext, Computation, ConflictPair, ReplanContext
from treeseeker.state.drafts import Draft, DraftClaim, Stance
from treeseeker.state.goals import GoalSpec
from treeseeker.state.parts import SectionInput
from treeseeker.state.steps import Decision, Excerpt, Reading
from treeseeker.state.usage import Meter
from treeseeker.state.verification import Cited, Entailment, plain_draft
from treeseeker.state.views import StepView, TreeView
from treeseeker.text.urls import strip_urls
from treeseeker.text.words import clip

_CITATION_MARK = re.compile(r"\s*[\[(]E\d+(?:,\s*E\d+)*[\])]")


class FullJudge:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def plan(self, view: PlannerInput, meter: Meter) -> Plan:
        room, check = 1200 + 120 * len(view.wanted), _about(view, plans.plan_fault)
        messages = PLAN(view=view, max_aspects=MAX_ASPECTS)
        reply = await self._ask(Request("plan", PlanReply, messages, room, check), meter)
        return plans.plan_of(reply, view) if reply else Plan()

    async def claims(
        self, brief: Topic, before: Sequence[str], sentences: Sequence[str], meter: Meter
    ) -> list[list[CheckableClaim] | None]:
        messages = CLAIMS(today=brief.today, before=before, sentences=sentences)
        room, check = 300 * len(sentences) + 300, _about(sentences, plans.claims_fault)
        reply = await self._ask(Request("claims", ClaimsReply, messages, room, check), meter)
        return [*plans.checkable_claims(reply)] if reply else [None] * len(sentences)

    async def replan(self, view: ReplanContext, meter: Meter) -> tuple[list[GoalSpec], list[str]]:
        check = _about(view, plans.replan_fault)
        reply = await self._ask(
            Request("replan", ReplanReply, REPLAN(view=view), 1200, check), meter
        )
        if reply is None:
            return [], []
        return plans.specs(reply.goals), [view.facts[n - 1].id for n in reply.relies_on]

    async def decide(self, brief: Topic, trees: Sequence[TreeView], meter: Meter) -> list[Decision]:
        def request(shown: Sequence[TreeView], is_cut: bool = False) -> Request[DecideReply]:
            messages = DECIDE(**vars(brief), trees=shown)
            check = _about(shown, replies.decide_fault)
            cut = [tree.model_copy(update={"branches": tree.branches[:1]}) for tree in shown]
            shorter = None if is_cut else lambda: request(cut, True)
            return Request("decide", DecideReply, messages, 350 * len(shown), check, shorter)

        reply = await self._ask(request(trees), meter)
        if reply is None:
            return [option for tree in trees for option in cues.options(tree)]
        return replies.decisions(reply, trees)

    async def condense(self, brief: Topic, summary: str, meter: Meter) -> str | None:
        messages = CONDENSE(today=brief.today, summary=summary)
        reply = await self._ask(Request("condense", CondenseReply, messages, 400), meter)
        return reply.summary if reply else None

    async def extract(self, view: StepView, excerpts: Sequence[Excerpt], meter: Meter) -> Reading:
        shown = excerpts

        def request(count: int) -> Request[ExtractReply] | None:
            nonlocal shown
            if not count:
                return None
            shown = excerpts[:count]
            messages = EXTRACT(view=view, excerpts=shown)
            check = _about((view, shown), replies.extract_fault)
            return Request(
                "extract", ExtractReply, messages, 1000, check, lambda: request(count // 2)
            )

        first = request(len(excerpts))
        reply = await self._ask(first, meter) if first else None
        return replies.reading(reply, view, shown) if reply else Reading()

    async def propose(
        self, brief: Topic, clashes: Sequence[ConflictPair], meter: Meter
    ) -> list[int]:
        def check(reply: ProposeReply) -> str | None:
            return out_of_range({"pair": (reply.conflicts, len(clashes))})

        messages = PROPOSE(today=brief.today, clashes=clashes)
        reply = await self._ask(Request("propose", ProposeReply, messages, 100, check), meter)
        if reply is None:
            return [place for place, clash in enumerate(clashes) if weighing.conflicts(clash)]
        return sorted({number - 1 for number in reply.conflicts})

    async def confirm(
        self, brief: Topic, clashes: Sequence[ConflictPair], meter: Meter
    ) -> list[Ruling | None]:
        def check(reply: ConfirmReply) -> str | None:
            return not_each_once("conflict", [r.conflict for r in reply.rulings], clashes)

        messages = CONFIRM(**vars(brief), clashes=clashes)
        request = Request("confirm", ConfirmReply, messages, 150 * len(clashes), check)
        reply = await self._ask(request, meter)
        if reply is None:  # Nothing is withdrawn on a judgement that was not made.
            return [Ruling(None, "The sources disagree, and could not be weighed.")] * len(clashes)
        winners = {"A": 0, "B": 1, "dispute": None}
        return [
            Ruling(winners[r.verdict], clip(r.reason, 400)) if r.verdict in winners else None
            for r in sorted(reply.rulings, key=lambda ruling: ruling.conflict)
        ]

    async def derive(self, view: Computation, meter: Meter) -> Formula | None:
        check = _about(view, replies.derive_fault)
        room = 200 + 40 * len(view.operands)
        reply = await self._ask(
            Request("derive", DeriveReply, DERIVE(view=view), room, check), meter
        )
        return replies.formula(reply, view) if reply else None

    async def write(self, view: AnswerContext, meter: Meter) -> Draft:
        number = {item.fact.id: n for n, item in enumerate(view.facts, start=1)}
        messages = WRITE(view=view, disputes=[[number[id] for id in d] for d in view.disputes])
        room = 400 + 40 * len(view.facts)
        check = _about(view, replies.write_fault)
        reply = await self._ask(Request("write", WriteReply, messages, room, check), meter)
        return replies.draft(reply, view) if reply else plain_draft(view)

    async def section(self, topic: SectionInput, meter: Meter) -> list[DraftClaim] | None:
        number = {item.fact.id: n for n, item in enumerate(topic.facts, start=1)}
        messages = SECTION(topic=topic, disputes=[[number[id] for id in d] for d in topic.disputes])
        room = 200 + 120 * (len(topic.criteria) or topic.sentences)
        check = _about(topic, replies.section_fault)
        reply = await self._ask(Request("section", SectionReply, messages, room, check), meter)
        return replies.section(reply, topic) if reply else None

    async def stances(
        self, brief: Topic, contrasts: Sequence[StanceInput], meter: Meter
    ) -> list[Stance] | None:
        def check(reply: StanceReply) -> str | None:
            return not_each_once("statement", [j.statement for j in reply.statements], contrasts)

        messages = STANCE(today=brief.today, contrasts=contrasts)
        request = Request("stances", StanceReply, messages, 60 + 70 * len(contrasts), check)
        reply = await self._ask(request, meter)
        if reply is None:
            return None
        return [judged.stance for judged in sorted(reply.statements, key=lambda j: j.statement)]

    async def verify(
        self, brief: Topic, draft: Draft, claims: Sequence[Cited], meter: Meter
    ) -> Entailment | None:
        def check(reply: VerifyReply) -> str | None:
            return not_each_once("claim", [v.claim for v in reply.claims], claims)

        messages = VERIFY(**vars(brief), draft=draft, claims=claims)
        request = Request("verify", VerifyReply, messages, 60 + 20 * len(claims), check)
        reply = await self._ask(request, meter)
        if reply is None:
            return None
        verdicts = sorted(reply.claims, key=lambda verdict: verdict.claim)
        return Entailment([verdict.entailed for verdict in verdicts], reply.answer_follows)

    async def _ask(self, request: Request[ReplyT], meter: Meter) -> ReplyT | None:
        reply = await self._model.ask(request, meter)
        if reply is None:
            return None
        return request.schema.model_validate(_uninvented(reply.model_dump(), request.messages))


def _about(view: Any, fault: Callable[[ReplyT, Any], str | None]) -> Callable[[ReplyT], str | None]:
    return lambda reply: fault(reply, view)


def _uninvented(value: Any, prompt: Sequence[BaseMessage]) -> Any:
    """A reply less every address and citation mark that the model made up."""
    if isinstance(value, dict):
        return {key: _uninvented(item, prompt) for key, item in value.items()}
    if isinstance(value, list):
        return [_uninvented(item, prompt) for item in value]
    if not isinstance(value, str):
        return value
    known = prompt[-1].text
    text = _CITATION_MARK.sub(lambda mark: mark[0] if mark[0].strip() in known else "", value)
    return strip_urls(text, known=known)
