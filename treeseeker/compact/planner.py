"""The model plans a chain of look-ups, for one thing or for each of two. Code makes it goals."""

import re
from dataclasses import replace
from typing import NamedTuple

from treeseeker.compact import prompts
from treeseeker.models.request import Model, Request
from treeseeker.nodes.treesearch.decompose import Plan, PlannerInput
from treeseeker.nodes.treesearch.derive import DerivationInput
from treeseeker.nodes.treesearch.reuse import shifted
from treeseeker.state.derivation import Formula, Operand, Operation
from treeseeker.state.goals import GoalSpec, literal
from treeseeker.state.jobs import Aspect, Comparison, FieldSpec
from treeseeker.state.trees import Action
from treeseeker.state.usage import Meter
from treeseeker.text.countries import country
from treeseeker.text.names import is_grounded, subject_of
from treeseeker.text.words import contains

_THING = re.compile(r"\bX\b")
_OPERATIONS: dict[str, Operation] = {"earliest": "least", "least": "least", "same": "equal"}
_OPERATIONS |= {"latest": "greatest", "most": "greatest", "different": "different"}
_OPERATIONS |= {"both": "all_yes"}


class _Outline(NamedTuple):
    things: list[str]
    steps: list[str]
    answer: str


async def plan(model: Model, view: PlannerInput, meter: Meter) -> Plan:
    restated = await _restated(model, view, meter) if view.earlier else None
    question = restated or literal(view.question)
    if view.wanted:
        return Plan(await _fields(model, question, view.wanted, meter), restated)
    outline = _Outline([], [], "survey") if view.length else await _ask(model, question, meter)
    if outline.answer == "files agree" and view.may_compare and _THING.search(outline.steps[0]):
        aspect = Aspect(question=_THING.sub("{file}", outline.steps[0]))
        return Plan([], restated, Comparison(aspects=[aspect], with_web=view.has_web))
    if outline.answer == "survey":
        return Plan([GoalSpec(question=question, kind="findings")], restated, is_brief=True)
    if outline.answer in ("passage", "files agree"):
        request = Request("plan", prompts.ValueReply, prompts.guess(question), 48)
        guess = await model.ask(request, meter)  # In the words of a manual, which finds more.
        words = literal(f"{question} {re.sub('[0-9]', '', guess.answer) if guess else ''}")
        goal = GoalSpec(question=question, kind="findings", constraints=[words])
        goal.actions = [Action(tool="search", text=words)]
        return Plan([goal], restated)
    return Plan(_goals(question, outline), restated)


async def _ask(model: Model, question: str, meter: Meter) -> _Outline:
    reply = await model.ask(Request("plan", prompts.PlanReply, prompts.plan(question), 120), meter)
    steps, _, answer = literal(reply.plan if reply else "").rpartition(" = ")
    verb, _, steps = steps.partition(" ")
    parts, named = steps.split(" | "), 2 * (verb == "compare")
    things = [t.removesuffix("?") if question.endswith(t) else t for t in parts[:named]]
    return _Outline(things, parts[named:], answer)


async def _restated(model: Model, view: PlannerInput, meter: Meter) -> str | None:
    said = f"Q: {view.earlier[-1].question} A: {view.earlier[-1].answer}. Q: {view.question}"
    reply = await model.ask(
        Request("plan", prompts.QuestionReply, prompts.restate(said), 80), meter
    )
    return literal(reply.question) if reply and is_grounded(reply.question, said) else None


def _goals(question: str, outline: _Outline) -> list[GoalSpec]:
    """A plan with a name that the question has not is from memory: the question stands in."""
    things, steps, answer = outline
    chain = [GoalSpec(question=text.replace(f"#{n}", f"{{G{n}}}")) for n, text in enumerate(steps)]
    if answer in ("yes or no", "both") or (things and re.match("(Is|Was|Does|Did) ", steps[-1])):
        chain[-1].kind = "yes_no"
    blanks = r"#\d|\bX\b" if things else r"#\d"
    is_sound = all(is_grounded(re.sub(blanks, "it", text), question) for text in steps)
    if not things:
        is_chain = is_sound and len(chain) > 1
        return chain if is_chain else [GoalSpec(question=question, kind=chain[-1].kind)]
    if answer not in _OPERATIONS:  # Code cannot compute it, so the model reads it from the pages.
        return [GoalSpec(question=question)]
    if not is_sound or len({thing for thing in things if contains(question, thing)}) != 2:
        return []
    goals: list[GoalSpec] = []
    for thing in things:
        first = GoalSpec(question=thing.join(_THING.split(chain[0].question)), kind=chain[0].kind)
        goals += [shifted(spec, len(goals)) for spec in [first, *chain[1:]]]
    ends = [f"G{len(chain)}", f"G{len(goals)}"]
    computed = {"depends_on": ends, "operation": _OPERATIONS[answer], "constraints": things}
    return [*goals, GoalSpec.model_validate({"question": question, "kind": "derived"} | computed)]


async def _fields(
    model: Model, question: str, wanted: list[FieldSpec], meter: Meter
) -> list[GoalSpec]:
    goals: list[GoalSpec] = []
    for field in wanted:
        if "[]" in field.name:
            meter.fail(f"{field.name}: a list of objects needs the full profile.")
            continue
        words = " ".join(re.split(r"[._\s]+|(?<=[a-z])(?=[A-Z])", field.name)).lower()
        subject = subject_of(question) or question
        chain = [GoalSpec(question=f"What is the {words} of {subject}?")]
        if field.description.endswith("?") and subject_of(asked := literal(field.description)):
            chain = _goals(asked, await _ask(model, asked, meter)) or [GoalSpec(question=asked)]
        elif field.type == "boolean":
            chain = [GoalSpec(question=f"Is {subject} {words.removeprefix('is ')}?", kind="yes_no")]
        chain[-1].label = field.name
        goals += [shifted(spec, len(goals)) for spec in chain]
    return goals


async def formula(model: Model, view: DerivationInput, meter: Meter) -> Formula | None:
    """The operation that the plan named. "Danish" and "Denmark" are read as one country."""
    operation, labels = view.operation, view.labels
    if not operation:  # A stored run may have no record of it.
        things, _, answer = await _ask(model, view.goal, meter)
        labels = [thing for origin in view.origins for thing in things if contains(origin, thing)]
        operation = _OPERATIONS.get(answer)
    if not operation or len(view.operands) != len(labels):
        return None
    operands: list[Operand] = []
    for label, operand in zip(labels, view.operands, strict=True):
        name = country(operand.value.rpartition(",")[2])
        operands.append(
            replace(operand, label=label, read_as=name if name != operand.value else None)
        )
    return Formula(operation, operands)
