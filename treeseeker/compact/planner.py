"""The model plans a chain of look-ups, for one thing or for each of two. Code makes it goals."""

import re
from dataclasses import replace

from treeseeker.compact import prompts
from treeseeker.models.request import Model, Request
from treeseeker.nodes.treesearch.decompose import Plan, PlannerInput
from treeseeker.nodes.treesearch.derive import DerivationInput
from treeseeker.nodes.treesearch.reuse import shifted
from treeseeker.state.derivation import Formula, Operand, Operation
from treeseeker.state.goals import GoalSpec, literal
from treeseeker.state.jobs import Aspect, Comparison, FieldSpec
from treeseeker.state.usage import Meter
from treeseeker.text.countries import country
from treeseeker.text.names import is_grounded, subject_of
from treeseeker.text.words import contains

_THING = re.compile(r"\bX\b")
_OPERATIONS: dict[str, Operation] = {"earliest": "least", "least": "least", "same": "equal"}
_OPERATIONS |= {"latest": "greatest", "most": "greatest", "different": "different"}
_OPERATIONS |= {"both": "all_yes"}


async def plan(model: Model, view: PlannerInput, meter: Meter) -> Plan:
    restated = await _restated(model, view, meter) if view.earlier else None
    question = restated or literal(view.question)
    if view.wanted:
        return Plan(await _fields(model, question, view.wanted, meter), restated)
    reply = None if view.length else await _ask(model, question, meter)
    if view.length or (reply and reply.answer == "survey"):
        return Plan([GoalSpec(question=question, kind="findings")], restated, is_brief=True)
    if reply and reply.answer == "files agree" and view.may_compare:
        aspect = Aspect(question=_THING.sub("{file}", reply.steps.partition(" | ")[0]))
        return Plan([], restated, Comparison(aspects=[aspect], with_web=view.has_web))
    if reply and reply.answer == "passage":
        return Plan(
            [GoalSpec(question=question, kind="findings", constraints=[question])], restated
        )
    return Plan(_goals(question, reply), restated)


async def _ask(model: Model, question: str, meter: Meter) -> prompts.PlanReply | None:
    return await model.ask(Request("plan", prompts.PlanReply, prompts.plan(question), 120), meter)


async def _restated(model: Model, view: PlannerInput, meter: Meter) -> str | None:
    said = f"Q: {view.earlier[-1].question} A: {view.earlier[-1].answer}. Q: {view.question}"
    reply = await model.ask(
        Request("plan", prompts.QuestionReply, prompts.restate(said), 80), meter
    )
    return literal(reply.question) if reply and is_grounded(reply.question, said) else None


def _goals(question: str, reply: prompts.PlanReply | None) -> list[GoalSpec]:
    """None where the plan has a name that the question has not, which is one from memory."""
    if not reply or not is_grounded(_THING.sub("", re.sub(r"[#|]\d?", "", reply.steps)), question):
        return []
    written = enumerate(literal(reply.steps).split(" | "))
    chain = [GoalSpec(question=text.replace(f"#{n}", f"{{G{n}}}")) for n, text in written]
    chain[-1].kind = "yes_no" if reply.answer in ("yes or no", "both") else "value"
    if not reply.compare:
        return chain if len(chain) > 1 else [chain[0].model_copy(update={"question": question})]
    things = [literal(thing) for thing in reply.compare if contains(question, thing)]
    operation = _OPERATIONS.get(reply.answer)
    if len(set(things)) < 2 or not operation or not _THING.search(chain[0].question):
        return []
    goals: list[GoalSpec] = []
    for thing in things:
        first = GoalSpec(question=thing.join(_THING.split(chain[0].question)), kind=chain[0].kind)
        goals += [shifted(spec, len(goals)) for spec in [first, *chain[1:]]]
    ends = [f"G{len(chain)}", f"G{len(goals)}"]
    computed = {"depends_on": ends, "operation": operation, "constraints": things}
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
    if not view.operation or len(view.operands) != len(view.labels):
        return None
    operands: list[Operand] = []
    for label, operand in zip(view.labels, view.operands, strict=True):
        name = country(operand.value.rpartition(",")[2])
        operands.append(
            replace(operand, label=label, read_as=name if name != operand.value else None)
        )
    return Formula(view.operation, operands)
