"""Close the goals that are answered or spent, compute derived ones, and open those that follow."""

from treeseeker.nodes.deps import Deps, metered
from treeseeker.state import comparing, plan, resolution, reuse
from treeseeker.state.dossiers import computation
from treeseeker.state.run import Run


async def resolve_goals(run: Run, deps: Deps) -> Run:
    for goal in run.goals.values():
        if goal.status in ("open", "resolved", "exhausted") and goal.kind != "derived":
            resolution.resolve(run, goal)
    await follow_through(run, deps)
    may_replan = run.replans < run.budget.replans and not run.stop_reason
    run.impasse = [goal.id for goal in plan.unanswerable(run)] if may_replan else []
    return run


async def follow_through(run: Run, deps: Deps) -> None:
    """Open whatever is now ready. A derived goal needs no search, so it closes at once."""
    comparing.ask_the_web(run)
    _advance(run)
    while due := [g for g in run.goals.values() if g.status == "open" and g.kind == "derived"]:
        for goal in due:
            with metered(run, "check") as meter:
                formula = await deps.judge.derive(computation(run, goal), meter)
            goal.impaired = meter.failed
            resolution.derive(run, goal, formula)
        _advance(run)


def _advance(run: Run) -> None:
    plan.advance(run)
    while reuse.recall(run):
        plan.advance(run)
