"""The one graph, with one part of the method taken out at a time."""

from collections.abc import Sequence

from treeseeker.nodes.answer.challenge import weak_facts
from treeseeker.nodes.deps import Overrides
from treeseeker.nodes.treesearch.decide import best, is_legal
from treeseeker.nodes.treesearch.step import StepView, step_view
from treeseeker.nodes.treesearch.tree_view import TreeView, tree_view
from treeseeker.state.facts import Correction
from treeseeker.state.goals import Case, Goal
from treeseeker.state.repair import repair
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.trees import Node
from treeseeker.text.values import compatible
from treeseeker.text.words import unique


def _first_offered(goal: Goal, options: Sequence[Decision]) -> Decision | None:
    """With no ratings to compare, it goes on with a branch for as long as there is a way on."""
    return next((option for option in options if is_legal(goal, option)), None)


def _only_exploit(goal: Goal, options: Sequence[Decision]) -> Decision | None:
    return best(goal, [option for option in options if option.operation == "exploit"])


def _tree_without_traces(run: Run, goal: Goal) -> TreeView:
    view = tree_view(run, goal)
    branches = [branch.model_copy(update={"trace": []}) for branch in view.branches]
    return view.model_copy(update={"branches": branches})


def _step_without_trace(run: Run, decision: Decision) -> StepView:
    return step_view(run, decision).model_copy(update={"trace": []})


def _whole_subtree(run: Run, corrections: Sequence[Correction]) -> Run:
    return repair(run.model_copy(update={"repair_mode": "subtree"}), corrections)


def _overwrite(run: Run, corrections: Sequence[Correction]) -> Run:
    """The right value takes the wrong one's place, and nothing built on that is looked at again.

    It is an ordinary repair, made while no one knows what rested on the wrong facts.
    """
    successor = {correction.old: correction.new for correction in corrections}
    blind = run.model_copy(deep=True, update={"repair_mode": "selective"})
    for work in _with_premises(blind):
        work.premises = [fact for fact in work.premises if fact not in successor]
    updated = repair(blind, corrections)
    for before, after in zip(_with_premises(run), _with_premises(updated), strict=True):
        after.premises = unique(successor.get(fact) or fact for fact in before.premises)
    for old, new in successor.items():
        if new:
            _pass_off(updated, run.facts[old].value, run.facts[new].value)
    return updated


def _with_premises(run: Run) -> list[Goal | Case | Node]:
    return [
        work
        for goal in run.goals.values()
        for work in (goal, goal.case, *goal.tree.values())
        if work
    ]


def _pass_off(run: Run, old: str, new: str) -> None:
    """A goal that was asked of the old value counts as asked of the new, or it would reopen."""
    for goal in run.goals.values():
        if goal.case and (used := [g for g, v in goal.case.inputs.items() if compatible(v, old)]):
            goal.question = goal.asked
            goal.case.inputs |= dict.fromkeys(used, new)


ABLATIONS: dict[str, Overrides] = {
    "no-ucb": {best: _first_offered},
    "no-explore-prune": {best: _only_exploit},
    "no-leaf-trace": {tree_view: _tree_without_traces, step_view: _step_without_trace},
    "flat-update": {repair: _overwrite},
    "subtree-repair": {repair: _whole_subtree},
    "no-challenge": {weak_facts: lambda run: []},
}
