"""A derived goal: the model chooses the operation and its operands, and code computes it."""

from dataclasses import dataclass
from functools import partial

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import ask
from treeseeker.prompts.derive import DERIVE, DeriveReply
from treeseeker.prompts.template import given, out_of_range
from treeseeker.state.derivation import Formula, Operand, Operation
from treeseeker.state.goals import Goal
from treeseeker.state.resolution import operands
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.text.names import is_grounded
from treeseeker.text.values import states
from treeseeker.text.words import clip, tokens


@dataclass(frozen=True)
class DerivationInput:
    question: str
    today: str
    goal: str
    operands: list[Operand]
    origins: list[str]
    """For each operand, the first question of the chain that led to it."""
    operation: Operation | None
    labels: list[str]
    """Both as the planner gave them, if it did."""


def computation(run: Run, goal: Goal) -> DerivationInput:
    found = operands(run, goal)
    by_question = {other.asked: other for other in run.goals.values() if other.in_plan}
    origins = []
    for operand in found:
        source = by_question[operand.label]
        while source.depends_on:
            source = run.goals[source.depends_on[0]]
        origins.append(source.asked)
    return DerivationInput(
        run.topic, run.today, goal.asked, found, origins, goal.operation, goal.constraints
    )


async def choose_formula(model: Model, view: DerivationInput, meter: Meter) -> Formula | None:
    max_output, check = 200 + 40 * len(view.operands), partial(_fault, view=view)
    request = Request("derive", DeriveReply, DERIVE(view=view), max_output, check)
    reply = await ask(model, request, meter)
    return _formula(reply, view) if reply else None


def _fault(reply: DeriveReply, view: DerivationInput) -> str | None:
    used = given(*(operand.number for operand in reply.operands))
    if fault := out_of_range({"value": (used, len(view.operands))}):
        return fault
    for operand in reply.operands:
        constant = operand.read_as or ""
        if operand.number is None and not states(f"{view.question} {view.today}", constant):
            return f"the constant {constant!r} is neither in the question nor today's date"
    if reply.operation == "count" and len(set(used)) < len(reply.operands):
        return "count each listed value at most once, and no constants"
    chosen = _formula(reply, view)
    if chosen and chosen.result() is None:
        return (
            "code cannot compute that: the operands must be all bare numbers or all dates (restate "
            "them in read_as), as many as the operation takes, and must not tie"
        )
    return None


def _formula(reply: DeriveReply, view: DerivationInput) -> Formula | None:
    known = "\n".join([view.question, view.goal, *map(str, view.operands), *view.origins])
    operands = []
    for chosen in reply.operands:
        if chosen.number is None:
            operands.append(Operand(chosen.read_as or "", chosen.read_as or ""))
            continue
        listed = view.operands[chosen.number - 1]
        is_known = tokens(chosen.label) and is_grounded(chosen.label, known, is_sentence=False)
        read_as = None if chosen.read_as == listed.value else chosen.read_as
        label = clip(chosen.label if is_known else listed.label, 200)
        operands.append(Operand(label, listed.value, read_as and clip(read_as, 100)))
    return Formula(reply.operation, operands) if reply.operation else None
