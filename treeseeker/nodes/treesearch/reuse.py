"""How a follow-up builds on earlier work: by depending on it, and by not searching for it twice."""

import re

from treeseeker.state import plan
from treeseeker.state.goals import AS_ASKED, REFERENCE, Answer, Goal, GoalSpec
from treeseeker.state.run import Run
from treeseeker.state.trees import taken
from treeseeker.text.words import contains, same_words, terms


def shifted(spec: GoalSpec, by: int) -> GoalSpec:
    """The goal with every goal that it refers to numbered `by` higher."""
    moved = spec.reworded(lambda text: REFERENCE.sub(lambda m: f"{{{_id(m[1], by)}}}", text))
    moved.depends_on = [_id(id, by) for id in spec.depends_on]
    return moved


def _id(id: str, by: int) -> str:
    return f"G{int(id[1:]) + by}"


def abstracted(run: Run, text: str) -> str:
    """Earlier answers that the user did not name become references, so a repair reaches them."""
    for goal in reversed(plan.planned(run)):
        found = plan.answers(run, goal)
        if len(found) != 1 or goal.kind in ("yes_no", "findings"):
            continue
        value = found[0][1].value
        if terms(value) and not contains(run.question, value):
            text = re.sub(rf"(?<![\w{{]){re.escape(value)}(?!\w)", f"{{{goal.id}}}", text)
    return text


def recall(run: Run) -> bool:
    """Close the new goals that earlier work already answers. Whether there were any."""
    if run.first_goal == 1:
        return False
    due = [g for g in plan.current(run) if g.status == "open" and g.tree]
    closed = False
    for goal in due:
        if not taken(goal.tree) and (found := _known(run, goal)):
            goal.answers, goal.status, closed = found, "resolved", True
            values = [answer.value for answer in found]
            run.log("goal_reused", goal=goal.id, question=goal.asked, answers=values)
    return closed


def _known(run: Run, goal: Goal) -> list[Answer]:
    if goal.kind == "findings" or goal.is_aimed:
        return []
    for other in run.goals.values():
        is_twin = other.kind == goal.kind and same_words(other.asked, goal.asked)
        is_sound = other.status == "resolved" and not (other.file or other.cut_short)
        if is_twin and is_sound and other.id != AS_ASKED:
            return [answer.model_copy(deep=True) for answer in other.answers]
    return [
        Answer(value=fact.value, facts=[fact.id])
        for fact in run.active_facts()
        if goal.kind == "value"
        and contains(goal.asked, fact.entity)
        and terms(goal.asked) == terms(f"{fact.entity} {fact.attribute}")
        # "When" and "where" are no terms, so an attribute that is a question must be this one.
        and (same_words(fact.attribute, goal.asked) or _asks_plainly(goal.asked, fact.attribute))
    ]


def _asks_plainly(question: str, attribute: str) -> bool:
    return not attribute.endswith("?") and contains(question, f"the {attribute} of")
