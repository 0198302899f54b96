"""The compact profile's planning. Code tells the job from its wording; the model fills in words."""

import re

from treeseeker.compact import comparisons, prompts, splitting
from treeseeker.models.request import Model, Request
from treeseeker.nodes.treesearch.decompose import Plan, PlannerInput
from treeseeker.state.goals import REFERENCE, GoalSpec, Kind, literal
from treeseeker.state.jobs import Aspect, Comparison, Exchange, FieldSpec
from treeseeker.state.usage import Meter
from treeseeker.text.names import named_in, subject_of
from treeseeker.text.numbers import numbers

_IS_OPEN = re.compile(
    r"\b(main options|trade-?offs|pros and cons|overview of|summari[sz]e)\b", re.I
)
_AGREEING = re.compile(
    r"\b((dis)?agrees?|match(es)?|differs?|(in)?consistent|contradicts?)\b", re.I
)
_OWN_FILES = re.compile(
    r"\b(files|documents|docs|pdfs|\w*sheets|sources|contracts|reports|brochures)\b", re.I
)
_PRONOUN = re.compile(r"\b(?:(he|she|it|they|him|them)|(his|her|its|their)|(there))\b")


class Planner:
    def __init__(self, model: Model, meter: Meter) -> None:
        self._model, self._meter = model, meter

    async def plan(self, view: PlannerInput) -> Plan:
        restated = _restated(view.question, view.earlier[-1]) if view.earlier else None
        restated = restated and literal(restated)
        question = restated or literal(view.question)
        if view.wanted:
            return Plan(await self._fields(question, view.wanted), restated)
        if view.length or _IS_OPEN.search(question):
            return Plan([GoalSpec(question=question, kind="findings")], restated, is_brief=True)
        if view.may_compare and _AGREEING.search(question) and _OWN_FILES.search(question):
            request = Request("plan", prompts.AspectReply, prompts.aspect(question), 40)
            if reply := await self._model.ask(request, self._meter):
                aspect = Aspect(question=reply.ask.replace("X", "{file}"))
                return Plan([], restated, Comparison(aspects=[aspect], with_web=view.has_web))
        return Plan(await self._steps(question), restated)

    async def _steps(self, question: str) -> list[GoalSpec]:
        if comparisons.is_comparison(question):
            request = Request("plan", prompts.PairReply, prompts.pair(question), 80)
            if comparisons.is_of_both(question):
                request = Request("plan", prompts.TraitReply, prompts.trait(question), 80)
            pair = await self._model.ask(request, self._meter)
            return comparisons.specs(question, pair.pair, pair.ask) if pair else []
        if not splitting.may_have_steps(question):
            return []
        if steps := splitting.by_clauses(question):
            return splitting.as_goals(steps)
        chain = await self._model.ask(
            Request("plan", prompts.ChainReply, prompts.chain(question), 120), self._meter
        )
        return splitting.specs(question, chain.steps) if chain else []

    async def _fields(self, question: str, wanted: list[FieldSpec]) -> list[GoalSpec]:
        """A chain for each field. A step that two chains share is searched once."""
        goals: list[GoalSpec] = []
        for field in wanted:
            if "[]" in field.name:
                self._meter.fail(f"{field.name}: a list of objects needs the full profile.")
                continue
            if field.description.endswith("?") and named_in(field.description):
                asked = literal(field.description)
                steps = await self._steps(asked)
            else:
                asked, steps = _asking_for(field, subject_of(question) or question), []
            kind: Kind = "yes_no" if comparisons.asks_yes_or_no(asked) else "value"
            _merge(goals, steps or [GoalSpec(question=asked, kind=kind)], field.name)
        return goals


def _merge(goals: list[GoalSpec], steps: list[GoalSpec], label: str) -> None:
    ids: dict[str, str] = {}
    for number, step in enumerate(steps, start=1):
        step = step.reworded(lambda text: REFERENCE.sub(lambda m: f"{{{ids.get(m[1])}}}", text))
        step.depends_on = [ids[id] for id in step.depends_on]
        is_last = number == len(steps)
        twins = (g for g in goals if g.question == step.question and not (is_last and g.label))
        if (goal := next(twins, None)) is None:
            goals.append(goal := step)
        goal.label = label if is_last else goal.label
        ids[f"G{number}"] = f"G{[g is goal for g in goals].index(True) + 1}"


def _asking_for(field: FieldSpec, subject: str) -> str:
    words = " ".join(re.split(r"[._\s]+|(?<=[a-z])(?=[A-Z])", field.name)).lower()
    if field.type == "boolean":
        return f"Is {subject} {words.removeprefix('is ')}?"
    return f"What is the {words} of {subject}?"


def _restated(question: str, earlier: Exchange) -> str | None:
    """A pronoun stands for the last answer if that is a name, else for what it was about."""
    is_a_name = earlier.answer[:1].isupper() and not numbers(earlier.answer)
    thing = earlier.answer if is_a_name else subject_of(earlier.question)
    match = _PRONOUN.search(question)
    if not match or not thing or named_in(question[: match.start()]):
        return None
    if match[3] and not question.rstrip("? ").endswith("there"):
        return None
    owns = match[2] and question[match.end() :].strip("? ")
    words = f"{thing}'s" if owns else f"in {thing}" if match[3] else thing
    return question[: match.start()] + words + question[match.end() :]
