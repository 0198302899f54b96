"""What a step rests on, so that a repair can withdraw it with the fact that proved wrong."""

from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.trees import path, taken
from treeseeker.text.words import contains, unique


def relied_on(run: Run, text: str) -> list[str]:
    """The facts whose values a query or a new goal uses, unless the user supplied them."""
    return [
        fact.id
        for fact in run.active_facts()
        if contains(text, fact.value) and not contains(run.question, fact.value)
    ]


def premises_of(run: Run, decision: Decision) -> list[str]:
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
