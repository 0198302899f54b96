"""Pick the goals to search this round: none once the plan is done or the budget is spent."""

from itertools import chain

from treeseeker.nodes.deps import Deps
from treeseeker.nodes.treesearch.decide import without_choice
from treeseeker.nodes.treesearch.step import batched, family_of
from treeseeker.state import plan
from treeseeker.state.cases import wake_if_stalled
from treeseeker.state.run import Run

# Below this, parallel branches would each get too little to read anything.
_TOKENS_PER_BRANCH = 5000


async def select_frontier(run: Run, deps: Deps) -> Run:
    run.frontier = []
    if run.decisions:  # Challenges, which have a budget of their own.
        return run
    if deps.job(run).rules.replans and not run.stop_reason:
        deps.use(wake_if_stalled)(run)
    if goals := plan.frontier(run):
        used = run.rounds - run.rounds_before
        out_of_rounds = "max_rounds" if used >= run.budget.max_rounds else None
        run.stop_reason = run.stop_reason or out_of_rounds or run.budget.spent(run.usage, "search")
    if goals and not run.stop_reason:
        run.rounds += 1
        steps = deps.use(batched)(goals, lambda g: family_of(g) if without_choice(run, g) else None)
        for goal in chain(*steps[: min(run.budget.frontier, _affordable_branches(run))]):
            goal.visited = run.rounds
            run.frontier.append(goal.id)
        first, usage = run.rounds_before + 1, run.usage.model_dump()
        run.log("round", number=run.rounds, first=first, goals=run.frontier, usage=usage)
    return run


def _affordable_branches(run: Run) -> int:
    left, spent = run.budget.left(run.usage, "search"), run.usage
    tokens = left.tokens
    if left.cost_usd is not None and spent.cost_usd:
        tokens = min(tokens, left.cost_usd * spent.tokens / spent.cost_usd)
    return max(1, int(tokens // _TOKENS_PER_BRANCH))
