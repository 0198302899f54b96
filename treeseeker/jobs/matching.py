"""A comparison's goals: one for each file, then the values that each is compared with."""

from dataclasses import dataclass

from treeseeker.state import plan
from treeseeker.state.facts import Fact
from treeseeker.state.goals import Answer, Goal, GoalSpec, literal
from treeseeker.state.jobs import ListedFile
from treeseeker.state.run import Run
from treeseeker.state.trees import Intent
from treeseeker.text.values import agree
from treeseeker.text.words import same_words

MAX_FILES = 200
MAX_VALUES = 6
"""Of one file's answers to one question, those that are compared."""
_MAX_OTHER_VALUES = 3

StatedValue = tuple[Goal, Answer]


@dataclass(frozen=True)
class Match:
    own: StatedValue
    others: list[StatedValue]
    """What it is compared with."""


def enlist(run: Run, files: list[ListedFile]) -> None:
    """Put each question of the comparison to every readable file that has not had it yet."""
    assert run.job.comparison
    run.job.files = files
    asked = {goal.file for goal in plan.newly_planned(run)}
    specs = [
        GoalSpec(
            question=aspect.question.replace("{file}", literal(file.title or file.name)),
            paths=[Intent(kind="query", text=" ".join(aspect.queries))] * bool(aspect.queries),
            file=file.uri,
            label=str(number),
        )
        for file in files
        if not file.problem and file.uri not in asked
        for number, aspect in enumerate(run.job.comparison.aspects, start=1)
    ]
    if specs or not asked:
        plan.adopt(run, specs)


def of_file(run: Run, uri: str) -> list[Goal]:
    return [goal for goal in plan.newly_planned(run) if goal.file == uri]


def _stated(run: Run) -> list[StatedValue]:
    goals = [goal for goal in plan.newly_planned(run) if goal.file]
    return [(goal, answer) for goal in goals for answer in goal.answers[:MAX_VALUES]]


def _question(fact: Fact) -> str:
    """It leaves the file's value out, so that the search is not led to it."""
    is_asked = fact.attribute.endswith("?")
    return literal(
        fact.attribute if is_asked else f"What is the {fact.attribute} of {fact.entity}?"
    )


def counterpart(run: Run, answer: Answer) -> Goal | None:
    question = _question(run.facts[answer.facts[0]])
    goals = (goal for goal in plan.newly_planned(run) if goal.where == "web")
    return next((goal for goal in goals if same_words(goal.question, question)), None)


def ask_the_web(run: Run) -> None:
    """Add a goal on the web for each thing that a file has stated."""
    if not (run.job.comparison and run.job.comparison.with_web):
        return
    for _, answer in _stated(run):
        if not counterpart(run, answer):
            question = _question(run.facts[answer.facts[0]])
            plan.adopt(run, [GoalSpec(question=question, where="web")])


def matches(run: Run) -> list[Match]:
    stated = _stated(run)
    if run.job.comparison and run.job.comparison.with_web:
        found = [(said, counterpart(run, said[1])) for said in stated]
        return [Match(said, plan.answers(run, web) if web else []) for said, web in found]
    return [Match(said, _commonest_values(said, stated)) for said in stated]


def _commonest_values(own: StatedValue, stated: list[StatedValue]) -> list[StatedValue]:
    """One other file for each of the commonest values. Only a model knows which mean the same."""
    leaders: list[StatedValue] = []
    for said in stated:
        is_peer = said[0].label == own[0].label and said[0].file != own[0].file
        if is_peer and not alike(said, leaders):
            leaders.append(said)
    return sorted(leaders, key=lambda said: -len(alike(said, stated)))[:_MAX_OTHER_VALUES]


def alike(own: StatedValue, among: list[StatedValue]) -> list[StatedValue]:
    """Those that answer the same question with what code can see is the same value."""
    return [s for s in among if s[0].label == own[0].label and agree(s[1].value, own[1].value)]
