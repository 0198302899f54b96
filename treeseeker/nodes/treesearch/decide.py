"""Textual UCB: the model rates each goal's exploit, explore and prune, and code takes the best.

One call serves the whole frontier. While a branch makes progress there is no choice to make, and
the next actions that its reader proposed are taken with no call.
"""

from collections.abc import Sequence
from functools import partial

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import Topic, ask, tools_for, topic_of
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.treemem import premises, summaries
from treeseeker.nodes.treemem.premises import with_premises
from treeseeker.nodes.treesearch import cues
from treeseeker.nodes.treesearch.moves import decision_of, move_fault
from treeseeker.nodes.treesearch.tree_view import TreeView, tree_view
from treeseeker.prompts.decide import DECIDE, DecideReply
from treeseeker.prompts.template import not_each_once
from treeseeker.state import trees
from treeseeker.state.goals import Goal
from treeseeker.state.resolution import is_one_of_many, is_sweeping
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.trees import Action, Node, taken, untried
from treeseeker.state.usage import Meter


async def decide(run: Run, deps: Deps) -> Run:
    goals = [run.goals[id] for id in run.frontier]
    obvious = {goal.id: without_choice(run, goal) for goal in goals}
    options: list[Decision] = []
    if undecided := [goal for goal in goals if not obvious[goal.id]]:
        with metered(run, "search") as meter:
            views = [deps.use(tree_view)(run, goal) for goal in undecided]
            options = await deps.use(rate_options)(deps.model, topic_of(run), views, meter)
        if meter.ran_out:
            return run
        for goal in undecided:
            goal.impaired = goal.impaired or meter.failed

    for goal in goals:
        offered = [option for option in options if option.goal == goal.id]
        legal = [option for option in offered if _is_legal(run, goal, option)]
        if decision := obvious[goal.id] or deps.use(best)(legal):
            if not obvious[goal.id]:
                new = [action for action in decision.actions if not _is_repeat(run, goal, action)]
                decision.actions, decision.premises = with_premises(run, new, decision.premises), []
            decision.premises = premises.of_step(run, decision)
            run.decisions.append(decision)
        else:
            _refuse(run, goal, offered)
    for decision in run.decisions:
        _log(run, decision, options, deps)
    return run


def best(options: Sequence[Decision]) -> Decision | None:
    """The option with the highest V + U - R. A tie goes to the first."""
    return max(
        options, key=lambda option: option.rating.score if option.rating else 0, default=None
    )


def without_choice(run: Run, goal: Goal) -> Decision | None:
    """A step that is due again, a first step, or the way on of a branch that makes progress."""
    steps = taken(goal.tree)
    paths = [node for node in untried(goal.tree) if node.actions]
    last = steps[-1] if steps and steps[-1].status == "live" else None

    def go_on(node: Node, actions: list[Action]) -> Decision:
        return Decision(goal=goal.id, operation="exploit", node=node.id, actions=actions)

    for node in steps:
        if node.again and run.actions_of(node):
            return go_on(node, run.actions_of(node)).model_copy(update={"premises": node.premises})
    if last:
        proposed = [a for a in last.next if run.stands(a.premises) and not _is_repeat(run, goal, a)]
        if is_sweeping(goal) and not goal.stalls:
            return go_on(last, [a for a in run.actions_of(last) if a.tool == "each"] + proposed)
        is_in_doubt = summaries.in_doubt(run, [fact.id for fact in run.held_by([last])])
        # Finding where to look is no stall: a search may name a document, and its outline a part.
        reads_on = all(action.tool == "read" for action in proposed)
        if proposed and goal.stalls <= 1 + reads_on and not is_in_doubt:
            return go_on(last, proposed)
    if paths and (not steps or goal.kind == "findings" or is_one_of_many(run, goal)):
        return Decision(
            goal=goal.id, operation="explore", node=paths[0].id, actions=paths[0].actions
        )
    yielding = [leaf for leaf in trees.leaves(goal.tree) if leaf.has_more and not leaf.failure]
    if goal.kind == "findings" and yielding and (actions := run.actions_of(yielding[0])):
        return go_on(yielding[0], actions)
    return None


def _is_legal(run: Run, goal: Goal, option: Decision) -> bool:
    on_a_leaf = any(leaf.id == option.node for leaf in trees.leaves(goal.tree))
    if option.operation == "prune":
        return on_a_leaf
    is_new = not all(_is_repeat(run, goal, action) for action in option.actions)
    return is_new and (on_a_leaf or option.operation == "explore")


def _is_repeat(run: Run, goal: Goal, action: Action) -> bool:
    """A search that broke down, or an action that was withdrawn, may be made again."""
    return any(
        action.repeats(earlier) and not (action.tool == "search" and earlier in node.failed_actions)
        for node in taken(goal.tree)
        for earlier in run.actions_of(node)
    )


def _refuse(run: Run, goal: Goal, options: Sequence[Decision]) -> None:
    """Count a round in which a goal had nothing legal to do. With no offer at all, it is over."""
    repeats = [str(a) for option in options for a in option.actions if _is_repeat(run, goal, a)]
    goal.stalls = goal.stalls + 1 if options else run.budget.patience * 3
    if repeats:
        goal.refused = repeats[0]
        run.log("refused", goal=goal.id, action=repeats[0])


def _log(run: Run, decision: Decision, options: Sequence[Decision], deps: Deps) -> None:
    rated = {o.operation: o.rating for o in reversed(options) if o.goal == decision.goal}
    actions = [action.model_dump(exclude={"premises"}) for action in decision.actions]
    for action in actions:
        if action["tool"] == "search":
            action["text"] = deps.tools.outgoing(action["text"])
    run.log(
        "decision",
        **decision.model_dump(include={"goal", "operation", "node", "cue", "rating"}),
        action=next(iter(actions), None),
        actions=actions,
        considered={name: rating.model_dump() for name, rating in rated.items() if rating},
    )


async def rate_options(
    model: Model, topic: Topic, views: Sequence[TreeView], meter: Meter
) -> list[Decision]:
    """Each goal's best exploit, explore and prune, rated. A goal that gets none is given up."""

    def request(shown: Sequence[TreeView], is_cut: bool = False) -> Request[DecideReply]:
        messages = DECIDE(**vars(topic), **tools_for(shown[0].collection), trees=shown)
        cut = [tree.model_copy(update={"branches": tree.branches[:1]}) for tree in shown]
        shorter = None if is_cut else lambda: request(cut, True)
        check = partial(_fault, views=shown)
        return Request("decide", DecideReply, messages, 450 * len(shown), check, shorter)

    reply = await ask(model, request(views), meter)
    if reply is None:
        return [option for view in views for option in cues.options(view)]
    return [
        decision_of(move, views[options.goal - 1])
        for options in reply.goals
        for move in (options.exploit, options.explore, options.prune)
        if move
    ]


def _fault(reply: DecideReply, views: Sequence[TreeView]) -> str | None:
    if fault := not_each_once("goal", [options.goal for options in reply.goals], views):
        return fault
    for options in reply.goals:
        for move in filter(None, [options.exploit, options.explore, options.prune]):
            if fault := move_fault(move, views[options.goal - 1]):
                return f"under goal {options.goal}, {fault}"
    return None
