"""Write a short answer and its reasoning, as claims that cite active facts."""

from functools import partial

from treeseeker.models.request import Model, Request
from treeseeker.nodes.answer.context import AnswerContext, answer_context, basis, plain_draft
from treeseeker.nodes.asking import ask
from treeseeker.nodes.deps import Deps, metered
from treeseeker.prompts.synthesize import WRITE, WriteReply
from treeseeker.prompts.template import given, out_of_range
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.text.words import clip, unique

_MAX_CLAIMS = 40


async def synthesize(run: Run, deps: Deps) -> Run:
    run.draft = await deps.job(run).write(run, deps)
    return run


async def write_answer(run: Run, deps: Deps) -> Draft:
    return _kept(run) or await _written(run, deps)


def _kept(run: Run) -> Draft | None:
    kept = run.kept
    if kept and kept.basis == basis(run) and all(run.stands(c.facts) for c in kept.claims):
        return kept
    return None


async def _written(run: Run, deps: Deps) -> Draft:
    view = answer_context(run)
    if not view.facts:  # A model shown nothing could only answer from memory.
        return Draft()
    with metered(run, "answer") as meter:
        draft = await deps.use(ask_for_draft)(deps.model, view, meter)
    run.impaired = meter.failed
    return draft


async def ask_for_draft(model: Model, view: AnswerContext, meter: Meter) -> Draft:
    number = {item.fact.id: n for n, item in enumerate(view.facts, start=1)}
    messages = WRITE(view=view, disputes=[[number[id] for id in d] for d in view.disputes])
    max_output, check = 400 + 40 * len(view.facts), partial(_fault, view=view)
    reply = await ask(model, Request("write", WriteReply, messages, max_output, check), meter)
    return _draft(reply, view) if reply else plain_draft(view)


def _fault(reply: WriteReply, view: AnswerContext) -> str | None:
    return out_of_range(
        {
            "fact": ([n for claim in reply.claims for n in claim.facts], len(view.facts)),
            "derivation": (given(*(c.derivation for c in reply.claims)), len(view.derived)),
        }
    )


def _draft(reply: WriteReply, view: AnswerContext) -> Draft:
    claims = []
    for claim in reply.claims[:_MAX_CLAIMS]:
        facts = [view.facts[number - 1].fact.id for number in claim.facts]
        derived = view.derived[claim.derivation - 1] if claim.derivation else None
        claims.append(
            DraftClaim(
                text=clip(claim.text, 600),
                translation=claim.translation and clip(claim.translation, 600),
                facts=unique(facts + (derived.facts if derived else [])),
                derivation=derived.derivation if derived else None,
            )
        )
    return Draft(
        answer=clip(reply.answer or "", 1000) or None,
        translation=reply.translation and clip(reply.translation, 1000),
        is_whole=reply.is_whole,
        claims=[claim for claim in claims if claim.text],
        assumptions=[clip(text, 400) for text in reply.assumptions[:5] if text],
    )
