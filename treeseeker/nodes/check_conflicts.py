"""Compare the round's new facts with what is known, and propose conflicts."""

from treeseeker.nodes.deps import Deps, brief, metered
from treeseeker.state import conflicts
from treeseeker.state.dossiers import clash
from treeseeker.state.run import Run


async def check_conflicts(run: Run, deps: Deps) -> Run:
    suspects = conflicts.disputes_to_revisit(run)
    if pairs := conflicts.pairs_to_compare(run):
        with metered(run, "check") as meter:
            places = await deps.judge.propose(brief(run), [clash(run, p) for p in pairs], meter)
        suspects = [pairs[place] for place in places] + suspects
    run.fresh = []
    run.suspects = [(a.id, b.id) for a, b in suspects[: conflicts.MAX_PAIRS]]
    return run
