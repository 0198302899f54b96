"""Turns a small model's steps into goals, mending its usual slips, or refusing the plan."""

import re
from collections.abc import Sequence

from treeseeker.judges import roles
from treeseeker.state.goals import GoalSpec
from treeseeker.text.names import is_grounded, named_in
from treeseeker.text.words import coverage, is_unspaced, terms

_REFERENCE = re.compile(r"#(\d)")
_POSSESSED = re.compile(r"#\d(['’]s (\w+))")
_KEPT = 0.6
"""The share of the question's terms that a plan must keep."""


def may_have_steps(question: str) -> bool:
    """The examples are English, and a chain needs a name to start from."""
    return bool(named_in(question)) and not is_unspaced(question) and "#" not in question


def specs(question: str, steps: Sequence[str]) -> list[GoalSpec]:
    """No goals where the steps are no sound chain: the question is then searched as asked."""
    steps = _mended(question, [step.strip() for step in steps])
    return as_goals(steps if _is_sound(question, steps) else roles.steps(question))


def as_goals(steps: Sequence[str]) -> list[GoalSpec]:
    return [GoalSpec(question=_REFERENCE.sub(r"{G\1}", step)) for step in steps]


def _mended(question: str, steps: list[str]) -> list[str]:
    if len(steps) == 2 and "#1" in steps[0] and "#" not in steps[1]:
        steps = [re.sub(r"^(Where|When) (is|was) (the \w+ of)", r"Who \2 \3", steps[1]), steps[0]]
    mended: list[str] = []
    for step in steps:
        # "Who is Ann's son?", then "When was #1's son born?": the link was taken twice.
        again = _POSSESSED.search(step)
        if again and question.count(again[2]) == 1 and any(again[2] in s for s in mended):
            step = step.replace(again[1], "")
        mended.append(_with_qualifiers(question, step))
    return mended


def _with_qualifiers(question: str, step: str) -> str:
    """Put back the brackets that tell a name from its namesakes."""
    for word, brackets in re.findall(r"(\S+) (\([^()]+\))", question):
        if "(" not in step:
            step = re.sub(rf"{re.escape(word)}(?!\w)", lambda m, b=brackets: f"{m[0]} {b}", step)  # type: ignore[misc]
    return step


def _is_sound(question: str, steps: list[str]) -> bool:
    """The first step names something, each later one uses the one before, and nothing is new."""
    if len(steps) < 2 or "#" in steps[0] or not named_in(steps[0]):
        return False
    for place, step in enumerate(steps[1:], start=1):
        used = {int(number) for number in _REFERENCE.findall(step)}
        if place not in used or not used <= set(range(1, place + 1)):
            return False
    bare = [_REFERENCE.sub("", step) for step in steps]
    return (
        all(terms(step) and is_grounded(step, question) for step in bare)
        and terms(steps[0]) != terms(question)
        and not _only_names(bare[0])
        and coverage(question, " ".join(bare)) >= _KEPT
    )


def _only_names(step: str) -> bool:
    return terms(step) <= terms(" ".join(named_in(step)))
