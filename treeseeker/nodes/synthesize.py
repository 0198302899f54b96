"""Write a short answer and its reasoning, as claims that cite active facts."""

from treeseeker.nodes.briefing import write_parts
from treeseeker.nodes.deps import Deps, metered
from treeseeker.state import challenges, renewal, verification
from treeseeker.state.dossiers import basis, dossier
from treeseeker.state.drafts import Draft
from treeseeker.state.run import Run


async def synthesize(run: Run, deps: Deps) -> Run:
    renewal.conclude(run)
    if run.job.kind == "answer":
        run.draft = _kept(run) or await _written(run, deps)
    elif run.job.kind == "brief":
        run.draft = Draft(parts=await write_parts(run, deps))
    else:  # Verdicts, fields and files are laid out by code.
        run.draft = Draft(claims=[verification.quoted(run, f.id) for f in challenges.support(run)])
    return run


def _kept(run: Run) -> Draft | None:
    kept = run.kept
    if kept and kept.basis == basis(run) and all(run.stands(c.facts) for c in kept.claims):
        return kept
    return None


async def _written(run: Run, deps: Deps) -> Draft:
    view = dossier(run)
    if not view.facts:  # A model shown nothing could only answer from memory.
        return Draft()
    with metered(run, "answer") as meter:
        draft = await deps.judge.write(view, meter)
    run.impaired = meter.failed
    return draft
