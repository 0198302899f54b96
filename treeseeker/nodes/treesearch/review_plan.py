"""Pause, if the caller asked for that, and let the user accept or edit the plan."""

from collections.abc import Sequence

from langgraph.types import interrupt
from pydantic import BaseModel, Field, ValidationError

from treeseeker.nodes.deps import Deps
from treeseeker.settings import first_problem
from treeseeker.state import plan
from treeseeker.state.cases import advance
from treeseeker.state.goals import GoalSpec
from treeseeker.state.run import Run

_HOW = 'Resume with "accept", or with {"goals": [...]} as edited. Goals are numbered in order.'


class _Edited(BaseModel):
    goals: list[GoalSpec] = Field(max_length=40)


async def review_plan(run: Run, deps: Deps) -> Run:
    shown = plan.newly_planned(run)
    first = plan.next_goal_number(run) - len(shown)
    kept = [goal.id for goal in plan.planned(run) if goal not in shown]
    goals = [goal.model_dump(include={"id", *GoalSpec.model_fields}) for goal in shown]
    problem = None
    while (reply := interrupt({"goals": goals, "how": _HOW, "problem": problem})) != "accept":
        try:
            specs = _Edited.model_validate(reply).goals
        except ValidationError as error:
            problem = first_problem(error)
            continue
        shown_actions = [action for goal in shown for action in goal.actions]
        if any(a.tool != "search" and a not in shown_actions for s in specs for a in s.actions):
            problem = "actions: only a search can be added or edited"
        elif not (problem := plan.plan_fault(specs, first, kept)):
            redraw(run, specs)
            break
    run.review_plan = False
    return run


def redraw(run: Run, specs: Sequence[GoalSpec]) -> None:
    """Put the user's goals in the place of a plan that has not yet been searched."""
    shown = plan.newly_planned(run)
    for spec in specs:
        # A reworded goal is searched in its new words, unless its paths were edited too.
        alike = [goal.question for goal in shown if goal.paths == spec.paths]
        if spec.question not in alike:
            if any(goal.actions == spec.actions for goal in shown):
                spec.actions = []
            spec.paths = [] if alike else spec.paths
    for member in [member for goal in shown for member in plan.family(run, goal)]:
        del run.goals[member.id]
    plan.adopt(run, specs)
    advance(run)
