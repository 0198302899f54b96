"""V, U and R scored from a tree's cues, for when no model rates them."""

from treeseeker.nodes.treesearch.tree_view import TreeView
from treeseeker.state.steps import Decision, Rating
from treeseeker.state.trees import Action
from treeseeker.text.names import subject_of
from treeseeker.text.words import contains, coverage, keywords

_PROMISING = 0.3


def options(tree: TreeView) -> list[Decision]:
    subject = subject_of(tree.question, tree.inputs)
    return [*_openings(tree, subject), *_searches(tree, subject), *_dead_ends(tree)]


def _openings(tree: TreeView, subject: str) -> list[Decision]:
    """Open a page whose title is about the goal: the nearer, the more value."""
    found = []
    for lead in tree.leads if tree.branches else []:
        is_named = lead.origin == "question" or contains(lead.title, subject)
        if lead.opened or not (is_named or coverage(tree.question, lead.title) >= _PROMISING):
            continue
        found.append(
            Decision(
                goal=tree.goal,
                operation="exploit",
                node=tree.branches[0].node,
                actions=[Action(tool="read", uri=lead.uri, text=tree.question)],
                rating=Rating(value=2 + is_named, uncertainty=1, risk=int(not is_named)),
            )
        )
    return found


def _searches(tree: TreeView, subject: str) -> list[Decision]:
    """Untried paths, then the goal in fewer words, which is likelier to stray."""
    found = [
        Decision(
            goal=tree.goal,
            operation="explore",
            node=path.node,
            actions=path.actions
            or [Action(tool="search", text=f"{path.intent.text} {tree.question}")],
            rating=Rating(value=2, uncertainty=2, risk=1),
        )
        for path in tree.paths
    ]
    for query in filter(None, [subject, keywords(tree.question)]):
        action = Action(tool="search", text=query)
        if all(step.actions != str(action) for step in tree.steps):
            rating = Rating(value=1, uncertainty=2, risk=1)
            found.append(
                Decision(goal=tree.goal, operation="explore", actions=[action], rating=rating)
            )
    return found


def _dead_ends(tree: TreeView) -> list[Decision]:
    """Worth a turn only while there is somewhere else to go, and never before going there."""
    rating = Rating(value=1, uncertainty=0, risk=0)
    return [
        Decision(goal=tree.goal, operation="prune", node=b.node, cue=b.failure, rating=rating)
        for b in tree.branches
        if b.failure and tree.paths
    ]
