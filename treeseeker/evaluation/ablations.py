"""The one graph, with one part of the method taken out at a time."""

from collections.abc import Sequence
from itertools import starmap
from typing import Literal

from pydantic import Field

from treeseeker.models.request import Model, Request
from treeseeker.nodes.answer.challenge import weak_facts
from treeseeker.nodes.asking import Topic, ask, tools_for
from treeseeker.nodes.deps import Overrides
from treeseeker.nodes.treesearch.decide import best, rate_options
from treeseeker.nodes.treesearch.moves import Move, decision_of, move_fault
from treeseeker.nodes.treesearch.step import StepView, step_view
from treeseeker.nodes.treesearch.tree_view import TreeView, tree_view
from treeseeker.prompts.decide import OPERATIONS, TREES, Exploit, Explore, Prune
from treeseeker.prompts.template import DATA_RULE, Prompt, Reply, not_each_once
from treeseeker.state.facts import Correction
from treeseeker.state.goals import Case, Goal
from treeseeker.state.repair import repair
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.trees import Node
from treeseeker.state.usage import Meter
from treeseeker.text.values import compatible
from treeseeker.text.words import unique
from treeseeker.tools.actions.registry import AnyArguments


class PickedMove(Reply):
    goal: int
    operation: Literal["exploit", "explore", "prune", "stop"]
    branch: int | None = Field(None, description="For exploit and prune.")
    path: int | None = Field(None, description="The untried path that an explore starts, if any.")
    from_step: int | None = Field(None, description="The step that an explore forks from, if any.")
    actions: list[AnyArguments] = []
    relies_on: list[int] = Field([], description="Numbers of the facts that the actions build on.")
    cue: str = Field("", description="For prune: why the branch failed.")

    def move(self) -> Move:
        """Unrated, in the controller's own terms."""
        kind: type[Move] = _MOVES[self.operation]
        given = dict(self) | {"branch": self.branch or 0, "value": 0, "uncertainty": 0, "risk": 0}
        return kind.model_validate({name: given[name] for name in kind.model_fields})


class PickReply(Reply):
    goals: list[PickedMove]


_MOVES: dict[str, type[Move]] = {"exploit": Exploit, "explore": Explore, "prune": Prune}
_PICK = Prompt(
    "You pick the next move of a search that has stalled, is in doubt, or has just had a fact "
    "corrected. For every goal, choose one operation, or stop to end its search.\n"
    + OPERATIONS
    + DATA_RULE,
    TREES,
)


async def _pick(
    model: Model, topic: Topic, views: Sequence[TreeView], meter: Meter
) -> list[Decision]:
    """The paper's ablation: the same view and operations, with no value, uncertainty or risk."""

    def moves(reply: PickReply) -> list[tuple[Move, TreeView]]:
        return [(g.move(), views[g.goal - 1]) for g in reply.goals if g.operation != "stop"]

    def check(reply: PickReply) -> str | None:
        fault = not_each_once("goal", [picked.goal for picked in reply.goals], views)
        return fault or next(filter(None, starmap(move_fault, moves(reply))), None)

    messages = _PICK(**vars(topic), **tools_for(views[0].collection), trees=views)
    reply = await ask(model, Request("decide", PickReply, messages, 200 * len(views), check), meter)
    picked = starmap(decision_of, moves(reply) if reply else [])
    return [decision.model_copy(update={"rating": None}) for decision in picked]


def _first_offered(options: Sequence[Decision]) -> Decision | None:
    """Where code offers the options, as for a small model, it takes them in their order."""
    return next(iter(options), None)


def _only_exploit(options: Sequence[Decision]) -> Decision | None:
    return best([option for option in options if option.operation == "exploit"])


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
    for premises in _premises(blind):
        premises[:] = [fact for fact in premises if fact not in successor]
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


def _premises(run: Run) -> list[list[str]]:
    further = [ids for _, node in run.nodes() for ids in node.rests_on.values()]
    return [work.premises for work in _with_premises(run)] + further


def _pass_off(run: Run, old: str, new: str) -> None:
    """A goal that was asked of the old value counts as asked of the new, or it would reopen."""
    for goal in run.goals.values():
        if goal.case and (used := [g for g, v in goal.case.inputs.items() if compatible(v, old)]):
            goal.question = goal.asked
            goal.case.inputs |= dict.fromkeys(used, new)


ABLATIONS: dict[str, Overrides] = {
    "no-ucb": {rate_options: _pick, best: _first_offered},
    "no-explore-prune": {best: _only_exploit},
    "no-leaf-trace": {tree_view: _tree_without_traces, step_view: _step_without_trace},
    "flat-update": {repair: _overwrite},
    "subtree-repair": {repair: _whole_subtree},
    "no-challenge": {weak_facts: lambda run: []},
}
