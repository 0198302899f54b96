"""What the numbers in a controller's move stand for, and what can be wrong with them."""

from treeseeker.nodes.treesearch.tree_view import TreeView
from treeseeker.prompts.decide import Exploit, Explore, Prune
from treeseeker.prompts.template import given, out_of_range
from treeseeker.state.steps import Decision, Rating
from treeseeker.text.words import clip
from treeseeker.tools.actions.registry import actions_fault, actions_from

Move = Exploit | Explore | Prune


def move_fault(move: Move, view: TreeView) -> str | None:
    if isinstance(move, Explore):
        numbers = {
            "path": (given(move.path), len(view.paths)),
            "step": (given(move.from_step), len(view.steps)),
        }
    else:
        numbers = {"branch": ([move.branch], len(view.branches))}
    if isinstance(move, Prune):
        return out_of_range(numbers)
    numbers["fact"] = move.relies_on, len(view.facts)
    return out_of_range(numbers) or actions_fault(move.actions, view.leads)


def decision_of(move: Move, view: TreeView) -> Decision:
    rating = Rating(value=move.value, uncertainty=move.uncertainty, risk=move.risk)
    decision = Decision(goal=view.goal, operation="explore", rating=rating)
    if not isinstance(move, Explore):
        decision.operation = "prune" if isinstance(move, Prune) else "exploit"
        decision.node = view.branches[move.branch - 1].node
    elif move.path:
        decision.node = view.paths[move.path - 1].node
    elif move.from_step:
        decision.node = view.steps[move.from_step - 1].node
    if isinstance(move, Prune):
        decision.cue = clip(move.cue, 240) or "a dead end"
    else:
        decision.actions = actions_from(move.actions, view.leads)
        decision.premises = [view.facts[number - 1].id for number in move.relies_on]
    return decision
