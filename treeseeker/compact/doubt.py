"""The plan's answer against that of one plain search, and whether the model was sure of either."""

from dataclasses import replace

from treeseeker.models.request import Model
from treeseeker.nodes.answer.context import AnswerContext, plain_draft
from treeseeker.state.drafts import Draft
from treeseeker.state.goals import Answer, Goal
from treeseeker.state.usage import Meter
from treeseeker.text.values import compatible

UNSURE, SURE, CERTAIN = 0.4, 0.7, 0.9
"""What each reading needs: where the rival agrees, where it is silent, and where it differs."""


async def draft(model: Model, view: AnswerContext, meter: Meter) -> Draft:
    def confidence(found: list[tuple[Goal, Answer]]) -> float:
        ids = {id for goal, answer in found[:1] for id in goal.grounds + answer.facts}
        return min((f.fact.confidence or 1 for f in view.facts if f.fact.id in ids), default=0)

    own, rival = confidence(view.final), confidence(view.rival)
    agrees = bool(rival and own) and compatible(view.final[0][1].value, view.rival[0][1].value)
    is_contested = rival >= SURE and not agrees
    if is_contested and own < UNSURE:
        view = replace(view, final=view.rival, rival=view.final)
    written = plain_draft(view)
    needed = UNSURE if agrees else CERTAIN if is_contested or view.is_explanation else SURE
    is_sure = own >= needed
    written.is_whole = view.is_whole and is_sure
    if written.answer and not is_sure:
        other = f" Another reading gives: {view.rival[0][1].value}." if is_contested else ""
        written.assumptions.append(
            f"The model was not sure of this answer, so check its quotes.{other}"
        )
    return written
