"""Before answering, test each fact that the answer rests on and only one source supports.

A refresh first makes again the searches that the result rests on.
"""

from treeseeker.nodes.deps import Deps
from treeseeker.nodes.resolve_goals import follow_through
from treeseeker.state import challenges, renewal, resolution
from treeseeker.state.run import Run


async def challenge(run: Run, deps: Deps) -> Run:
    if run.stop_reason:
        for goal in run.goals.values():
            if goal.status == "open" and resolution.best_so_far(goal):
                resolution.give_up(run, goal)
                goal.cut_short = True
        await follow_through(run, deps)
    if run.stop_reason == "search_failed" or run.budget.spent(run.usage, "check"):
        return run
    run.decisions = [renewal.renew(*due) for due in renewal.due(run)[: run.budget.frontier]]
    for fact in [] if run.decisions else deps.policy.to_challenge(run):
        run.challenges += 1
        run.decisions.append(challenges.challenge(run, fact))
    return run
