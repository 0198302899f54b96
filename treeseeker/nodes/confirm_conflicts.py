"""Judge each proposed conflict again, with the strength and history of both sides."""

from treeseeker.nodes.deps import Deps, brief, metered
from treeseeker.state import conflicts
from treeseeker.state.dossiers import clash_in_context
from treeseeker.state.run import Run


async def confirm_conflicts(run: Run, deps: Deps) -> Run:
    pairs = [(run.facts[a], run.facts[b]) for a, b in run.suspects]
    stated = [conflicts.users_word(run, pair) for pair in pairs]
    verdicts = [verdict for verdict in stated if verdict]
    unsettled = [pair for pair, verdict in zip(pairs, stated, strict=True) if not verdict]
    clashes = [clash_in_context(run, pair) for pair in unsettled]
    with metered(run, "check") as meter:
        rulings = await deps.judge.confirm(brief(run), clashes, meter) if clashes else []
    for pair in pairs:
        conflicts.forget(run, pair)
    for pair, ruling in zip(unsettled, rulings, strict=True):
        if ruling:
            winner = None if ruling.winner is None else pair[ruling.winner]
            verdicts.append(conflicts.ConflictVerdict(pair, winner, ruling.reason))
    conflicts.settle(run, verdicts)
    run.suspects = []
    return run
