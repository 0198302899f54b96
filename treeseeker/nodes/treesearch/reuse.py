"""Building on earlier work: by depending on it, and by not searching for it twice."""

import re
from collections.abc import Sequence

from treeseeker.state import plan
from treeseeker.state.facts import Fact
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
    """Close the goals that earlier work already answers, unsearched. Whether there were any."""
    due = [g for g in plan.current(run) if g.status == "open" and g.tree and not taken(g.tree)]
    twins = {
        other.gist: other
        for other in reversed(run.goals.values())
        if other.status == "resolved"
        and not (other.file or other.cut_short or other.id == AS_ASKED)
    }
    by_terms: dict[frozenset[str], list[Fact]] = {}
    for fact in run.active_facts():
        if not fact.is_extract:
            by_terms.setdefault(terms(f"{fact.entity} {fact.attribute}"), []).append(fact)
    closed = False
    for goal in due:
        if goal.kind == "findings" or goal.is_aimed or goal.id == AS_ASKED:
            continue
        twin = twins.get(goal.gist)
        found = twin.answers if twin else _stated(goal, by_terms.get(terms(goal.asked), []))
        if found:
            goal.answers, goal.status = [a.model_copy(deep=True) for a in found], "resolved"
            values, closed = [answer.value for answer in found], True
            run.log("goal_reused", goal=goal.id, question=goal.asked, answers=values)
    return closed


def _asks_plainly(question: str, attribute: str) -> bool:
    return not attribute.endswith("?") and contains(question, f"the {attribute} of")


def _stated(goal: Goal, facts: Sequence[Fact]) -> list[Answer]:
    return [
        Answer(value=fact.value, facts=[fact.id])
        for fact in facts
        if goal.kind == "value" and contains(goal.asked, fact.entity)
        # "When" and "where" are no terms, so an attribute that is a question must be this one.
        if same_words(fact.attribute, goal.asked) or _asks_plainly(goal.asked, fact.attribute)
    ]
