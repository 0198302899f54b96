"""Check every claim against its quotes, and the answer against the claims."""

from treeseeker.nodes.briefing import verify_part
from treeseeker.nodes.deps import Deps, brief, metered
from treeseeker.state import contrasts, verification
from treeseeker.state.dossiers import basis, dossier
from treeseeker.state.drafts import Draft
from treeseeker.state.run import Run

_STANCES_AT_ONCE = 10


async def verify(run: Run, deps: Deps) -> Run:
    assert run.draft
    if run.job.kind == "brief":
        for part in [part for part in run.draft.parts if not part.is_checked]:
            await verify_part(run, part, deps)
        run.draft.claims = [c for part in run.draft.parts for c in part.claims if c.facts]
    elif run.job.kind != "answer":
        await _take_stances(run, run.draft, deps)
    elif not run.draft.basis:
        await _verify_answer(run, run.draft, deps)
    run.kept = None
    return run


async def _take_stances(run: Run, draft: Draft, deps: Deps) -> None:
    due, known = contrasts.due(run), run.kept.stances if run.kept else {}
    draft.stances = {c.key: known[c.key] for c in due if c.key in known}
    due = [contrast for contrast in due if contrast.key not in known]
    for start in range(0, len(due), _STANCES_AT_ONCE):
        chunk = due[start : start + _STANCES_AT_ONCE]
        with metered(run, "answer") as meter:
            stances = await deps.judge.stances(brief(run), chunk, meter)
        draft.stances |= {c.key: stance for c, stance in zip(chunk, stances or [], strict=False)}


async def _verify_answer(run: Run, draft: Draft, deps: Deps) -> None:
    cited = verification.cite(run, draft)
    grounded = [item for item in cited if item.is_grounded]
    entailment = verification.Entailment([], answer=False)
    if grounded:
        with metered(run, "answer") as meter:
            verdicts = await deps.judge.verify(brief(run), draft, grounded, meter)
        run.impaired = run.impaired or meter.failed
        if verdicts is None:
            run.warn("The claims could not be verified, so the quotes stand in for them.")
            run.draft = verification.verbatim_draft(run, dossier(run))
            return
        entailment = verdicts
    for item, entailed in zip(grounded, entailment.claims, strict=True):
        item.claim.verified = entailed
    run.draft = verification.checked(draft, cited, answer_follows=entailment.answer)
    if draft.answer and not run.draft.answer:
        if not verification.is_supported(draft.answer, cited) and not all(
            item.is_grounded for item in cited
        ):
            # The writer garbled a name or a number. What the goals found may still be right.
            run.draft = verification.verbatim_draft(run, dossier(run))
        outcome = "the quotes stand in for it" if run.draft.answer else "is left out"
        run.warn(f"The answer that was drafted is not borne out by its quotes, and {outcome}.")
    if not (run.impaired or run.stop_reason):
        run.draft.basis = basis(run)
