"""Textual UCB: one judgement for the whole frontier, then one operation for each goal."""

from treeseeker.nodes.deps import Deps, brief, metered
from treeseeker.state import control, summaries, trees
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.usage import Meter
from treeseeker.state.views import MAX_BRANCHES
from treeseeker.text.words import fingerprint


async def decide(run: Run, deps: Deps) -> Run:
    goals = [run.goals[id] for id in run.frontier]
    undecided = [goal for goal in goals if not control.forced(goal)]
    options: list[Decision] = []
    if undecided:
        with metered(run, "search") as meter:
            await _condense(run, undecided, deps, meter)
            views = [deps.policy.tree_view(run, goal) for goal in undecided]
            options = await deps.judge.decide(brief(run), views, meter)
        if meter.ran_out:
            return run
        for goal in undecided:
            goal.impaired = goal.impaired or meter.failed

    for goal in goals:
        offered = [control.without_urls(option) for option in options if option.goal == goal.id]
        if decision := control.forced(goal) or deps.policy.choose(goal, offered):
            decision.premises = control.premises(run, decision)
            run.decisions.append(decision)
        else:
            control.refuse(run, goal, offered)
    for decision in run.decisions:
        rated = {o.operation: o.rating for o in reversed(options) if o.goal == decision.goal}
        action = decision.action
        if action and action.tool == "search":
            action = action.model_copy(update={"text": deps.tools.outgoing(action.text)})
        run.log(
            "decision",
            **decision.model_dump(include={"goal", "operation", "node", "cue", "rating"}),
            action=action and action.model_dump(),
            considered={name: rating.model_dump() for name, rating in rated.items() if rating},
        )
    return run


async def _condense(run: Run, goals: list[Goal], deps: Deps, meter: Meter) -> None:
    """Have overlong summaries shortened. Only the cache entries now in view are kept."""
    known, run.condensed = run.condensed, {}
    for goal in goals:
        for leaf in trees.leaves(goal.tree)[:MAX_BRANCHES]:
            text = summaries.full_summary(run, goal, leaf)
            key = fingerprint(text)
            if summaries.is_too_long(text) and key not in run.condensed:
                shorter = known.get(key) or await deps.judge.condense(brief(run), text, meter)
                run.condensed[key] = summaries.bounded(shorter or text)
