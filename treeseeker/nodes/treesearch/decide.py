"""Textual UCB: the model rates each goal's exploit, explore and prune, and code takes the best.

One call serves the whole frontier, and a goal with only one thing to do needs none.
"""

from collections.abc import Sequence
from functools import partial

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import Topic, ask, topic_of
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.treemem import summaries
from treeseeker.nodes.treesearch import cues
from treeseeker.nodes.treesearch.premises import premises_of
from treeseeker.nodes.treesearch.tree_view import MAX_BRANCHES, TreeView, tree_view
from treeseeker.prompts.decide import DECIDE, DecideReply, Explore, GoalOptions, Rated, RatedMove
from treeseeker.prompts.template import given, not_each_once, out_of_range
from treeseeker.state import trees
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision, Rating
from treeseeker.state.trees import Action, Intent, taken, untried
from treeseeker.state.usage import Meter
from treeseeker.text.urls import strip_urls
from treeseeker.text.words import clip
from treeseeker.tools.actions import ACTIONS


async def decide(run: Run, deps: Deps) -> Run:
    goals = [run.goals[id] for id in run.frontier]
    undecided = [goal for goal in goals if not forced(goal)]
    options: list[Decision] = []
    if undecided:
        with metered(run, "search") as meter:
            leaves = [(g, leaf) for g in undecided for leaf in trees.leaves(g.tree)[:MAX_BRANCHES]]
            await summaries.condense(run, leaves, deps, meter)
            views = [deps.use(tree_view)(run, goal) for goal in undecided]
            options = await deps.use(rate_options)(deps.model, topic_of(run), views, meter)
        if meter.ran_out:
            return run
        for goal in undecided:
            goal.impaired = goal.impaired or meter.failed

    for goal in goals:
        offered = [without_urls(option) for option in options if option.goal == goal.id]
        if decision := forced(goal) or deps.use(best)(goal, offered):
            decision.premises = premises_of(run, decision)
            run.decisions.append(decision)
        else:
            refuse(run, goal, offered)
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


def best(goal: Goal, options: Sequence[Decision]) -> Decision | None:
    """The legal option with the highest V + U - R. A tie goes to the first."""
    legal = [option for option in options if is_legal(goal, option)]
    return max(legal, key=lambda option: option.rating.score if option.rating else 0, default=None)


def forced(goal: Goal) -> Decision | None:
    """The step that needs no choosing: one due again, a first path, or more of what is yielding."""
    steps = taken(goal.tree)
    paths = [node for node in untried(goal.tree) if node.action]
    repeats = [node for node in steps if node.again]
    if not repeats and paths and (not steps or goal.kind == "findings"):
        return Decision(goal=goal.id, operation="explore", node=paths[0].id, action=paths[0].action)
    if goal.kind == "findings":
        repeats += [leaf for leaf in trees.leaves(goal.tree) if leaf.has_more and not leaf.failure]
    if not repeats:
        return None
    node = repeats[0]
    return Decision(
        goal=goal.id, operation="exploit", node=node.id, action=node.action, premises=node.premises
    )


def is_legal(goal: Goal, option: Decision) -> bool:
    on_a_leaf = any(leaf.id == option.node for leaf in trees.leaves(goal.tree))
    if option.operation == "prune":
        return on_a_leaf
    if option.action is None or not (option.action.text or option.action.uri):
        return False
    return not is_repeat(goal, option.action) and (on_a_leaf or option.operation == "explore")


def is_repeat(goal: Goal, action: Action) -> bool:
    """A search that broke down, or a step that was withdrawn, may be made again."""
    return any(
        node.action and action.repeats(node.action) and not (node.error and action.tool == "search")
        for node in taken(goal.tree)
    )


def without_urls(option: Decision) -> Decision:
    """The option with no address in its words: pages are reached by number only."""
    if option.action is None:
        return option
    action = option.action.model_copy(update={"text": strip_urls(option.action.text)})
    return option.model_copy(update={"action": action})


def refuse(run: Run, goal: Goal, options: Sequence[Decision]) -> None:
    """Count a round in which a goal had nothing legal to do. With no offer at all, it is over."""
    repeats = [str(o.action) for o in options if o.action and is_repeat(goal, o.action)]
    goal.stalls = goal.stalls + 1 if options else run.budget.patience * 2
    if repeats:
        goal.refused = repeats[0]
        run.log("refused", goal=goal.id, action=repeats[0])


async def rate_options(
    model: Model, topic: Topic, views: Sequence[TreeView], meter: Meter
) -> list[Decision]:
    """Each goal's best exploit, explore and prune, rated. A goal that gets none is given up."""

    def request(shown: Sequence[TreeView], is_cut: bool = False) -> Request[DecideReply]:
        messages, check = DECIDE(**vars(topic), trees=shown), partial(_fault, trees=shown)
        cut = [tree.model_copy(update={"branches": tree.branches[:1]}) for tree in shown]
        shorter = None if is_cut else lambda: request(cut, True)
        return Request("decide", DecideReply, messages, 350 * len(shown), check, shorter)

    reply = await ask(model, request(views), meter)
    if reply is None:
        return [option for view in views for option in cues.options(view)]
    return [d for options in reply.goals for d in _options(options, views[options.goal - 1])]


def _fault(reply: DecideReply, trees: Sequence[TreeView]) -> str | None:
    if fault := not_each_once("goal", [options.goal for options in reply.goals], trees):
        return fault
    for options in reply.goals:
        tree = trees[options.goal - 1]
        moves = [move for move in (options.exploit, options.explore) if move]
        branches = [option.branch for option in (options.exploit, options.prune) if option]
        fault = out_of_range(
            {
                "branch": (branches, len(tree.branches)),
                "path": (
                    given(options.explore.path if options.explore else None),
                    len(tree.paths),
                ),
                "page": (
                    [m.page or 0 for m in moves if ACTIONS[m.tool].takes_page],
                    len(tree.leads),
                ),
                "fact": ([n for move in moves for n in move.relies_on], len(tree.facts)),
            }
        )
        if fault:
            return f"under goal {options.goal}, {fault}"
    return None


def _options(options: GoalOptions, tree: TreeView) -> list[Decision]:
    found = []
    if exploit := options.exploit:
        found.append(_move(exploit, tree, tree.branches[exploit.branch - 1].node))
    if explore := options.explore:
        found.append(
            _move(explore, tree, tree.paths[explore.path - 1].node if explore.path else None)
        )
    if prune := options.prune:
        node, cue = tree.branches[prune.branch - 1].node, clip(prune.cue, 240) or "a dead end"
        found.append(
            Decision(goal=tree.goal, operation="prune", node=node, cue=cue, rating=_rating(prune))
        )
    return found


def _move(move: RatedMove, tree: TreeView, node: str | None) -> Decision:
    uri = tree.leads[move.page - 1].uri if move.page and ACTIONS[move.tool].takes_page else ""
    return Decision(
        goal=tree.goal,
        operation="explore" if isinstance(move, Explore) else "exploit",
        node=node,
        intent=Intent(kind="source", text=uri) if uri else None,
        action=Action(tool=move.tool, text=clip(move.text, 300), uri=uri),
        premises=[tree.facts[number - 1].id for number in move.relies_on],
        rating=_rating(move),
    )


def _rating(rated: Rated) -> Rating:
    return Rating(value=rated.value, uncertainty=rated.uncertainty, risk=rated.risk)
