"""The controller's rules: which operations are legal, and which of them is taken."""

from collections.abc import Sequence

from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.trees import Action, leaves, path, taken, untried
from treeseeker.text.urls import strip_urls
from treeseeker.text.words import contains, unique


def forced(goal: Goal) -> Decision | None:
    """The step that needs no choosing: one due again, a first path, or more of what is yielding."""
    steps = taken(goal.tree)
    paths = [node for node in untried(goal.tree) if node.action]
    repeats = [node for node in steps if node.again]
    if not repeats and paths and (not steps or goal.kind == "findings"):
        return Decision(goal=goal.id, operation="explore", node=paths[0].id, action=paths[0].action)
    if goal.kind == "findings":
        repeats += [leaf for leaf in leaves(goal.tree) if leaf.has_more and not leaf.failure]
    if not repeats:
        return None
    node = repeats[0]
    return Decision(
        goal=goal.id, operation="exploit", node=node.id, action=node.action, premises=node.premises
    )


def is_repeat(goal: Goal, action: Action) -> bool:
    """A search that broke down, or a step that was withdrawn, may be made again."""
    return any(
        node.action and action.repeats(node.action) and not (node.error and action.tool == "search")
        for node in taken(goal.tree)
    )


def is_legal(goal: Goal, option: Decision) -> bool:
    on_a_leaf = any(leaf.id == option.node for leaf in leaves(goal.tree))
    if option.operation == "prune":
        return on_a_leaf
    if option.action is None or not (option.action.text or option.action.uri):
        return False
    return not is_repeat(goal, option.action) and (on_a_leaf or option.operation == "explore")


def best(goal: Goal, options: Sequence[Decision]) -> Decision | None:
    """The legal option with the highest V + U - R. A tie goes to the first."""
    legal = [option for option in options if is_legal(goal, option)]
    return max(legal, key=lambda option: option.rating.score if option.rating else 0, default=None)


def without_urls(option: Decision) -> Decision:
    """The option with no address in its words: pages are reached by number only."""
    if option.action is None:
        return option
    action = option.action.model_copy(update={"text": strip_urls(option.action.text)})
    return option.model_copy(update={"action": action})


def relied_on(run: Run, text: str) -> list[str]:
    """The facts whose values a query or a new goal uses, unless the user supplied them."""
    return [
        fact.id
        for fact in run.active_facts()
        if contains(text, fact.value) and not contains(run.question, fact.value)
    ]


def premises(run: Run, decision: Decision) -> list[str]:
    """What a step rests on: what its decision declared, and what code can see."""
    goal = run.goals[decision.goal]
    found = [*goal.grounds, *decision.premises]
    node = goal.tree.get(decision.node or "")
    if node:
        found += path(goal.tree, node)[0].premises
    if (action := decision.action) and not (node and action == node.action):
        found += relied_on(run, action.text)
        for other in taken(goal.tree):
            if any(lead.uri == action.uri for lead in other.leads):
                found += other.premises
                break
    return unique(found)


def refuse(run: Run, goal: Goal, options: Sequence[Decision]) -> None:
    """Count a round in which a goal had nothing legal to do. With no offer at all, it is over."""
    repeats = [str(o.action) for o in options if o.action and is_repeat(goal, o.action)]
    goal.stalls = goal.stalls + 1 if options else run.budget.patience * 2
    if repeats:
        goal.refused = repeats[0]
        run.log("refused", goal=goal.id, action=repeats[0])
