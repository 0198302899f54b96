"""Close the goals that are answered or spent, compute derived ones, and open those that follow."""

from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.treesearch import reuse
from treeseeker.nodes.treesearch.derive import choose_formula, computation
from treeseeker.state import plan, resolution
from treeseeker.state.cases import advance
from treeseeker.state.run import Run


async def resolve_goals(run: Run, deps: Deps) -> Run:
    rules = deps.job(run).rules
    for goal in run.goals.values():
        if goal.status in ("open", "resolved", "exhausted") and goal.kind != "derived":
            resolution.resolve(run, goal, rules)
    await follow_through(run, deps)
    may_replan = rules.replans and run.replans < run.budget.replans and not run.stop_reason
    run.impasse = [goal.id for goal in plan.unanswerable(run)] if may_replan else []
    return run


async def follow_through(run: Run, deps: Deps) -> None:
    """Open whatever is now ready. A derived goal needs no search, so it closes at once."""
    deps.job(run).extend_plan(run)
    _advance(run)
    while due := [g for g in run.goals.values() if g.status == "open" and g.kind == "derived"]:
        for goal in due:
            with metered(run, "check") as meter:
                formula = await deps.use(choose_formula)(deps.model, computation(run, goal), meter)
            goal.impaired = meter.failed
            resolution.derive(run, goal, formula)
        _advance(run)


def _advance(run: Run) -> None:
    advance(run)
    while reuse.recall(run):
        advance(run)
