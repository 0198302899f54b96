"""What a reader makes of one goal: answers, checks of candidates, and the next actions."""

from collections.abc import Sequence

from treeseeker.nodes.retree.binding import bind
from treeseeker.nodes.retree.numbering import Numbering
from treeseeker.nodes.treemem import summaries
from treeseeker.nodes.treesearch.step import StepView
from treeseeker.prompts.extract import ExtractReply, GoalProgress, ProposedAnswer
from treeseeker.state.derivation import Formula, Operand
from treeseeker.state.resolution import bears_out
from treeseeker.state.steps import Assessment, Finding, Proposal, Reading, Support
from treeseeker.text.names import is_grounded
from treeseeker.text.words import clip, tokens
from treeseeker.tools.actions.registry import actions_from


class Bound:
    """A reply's facts once they are bound, by the names that the reply gives them."""

    def __init__(self, reply: ExtractReply, shown: Numbering) -> None:
        assumed = {item.fact: item.assumes for item in reply.likely}
        self.known = {f"F{number}": fact for number, fact in enumerate(shown.facts, start=1)}
        self.new: dict[str, list[Finding]] = {}
        self.task: dict[str, int] = {}
        for fact in reply.facts:
            lines = shown.lines_at(fact.lines) or []
            self.new[fact.id] = bind(fact, lines, assumed.get(fact.id, "")) if lines else []
            self.task[fact.id] = lines[0].task if lines else 0

    def text(self, ids: Sequence[str]) -> str:
        """What these facts say, as far as a reader was shown it."""
        found = [finding for id in ids for finding in self.new.get(id, [])]
        known = [self.known[id] for id in ids if id not in self.new]
        said = [f"{fact.statement}\n{fact.entity}\n{fact.value}" for fact in known]
        return "\n".join(
            [*said, *(f.quote.labelled for f in found), *(f.value for f in found if f.assumption)]
        )


class ReadingBuilder:
    """One task's reading. A fact joins it when it comes from the task's passages, or is cited."""

    def __init__(self, view: StepView, bound: Bound) -> None:
        self.reading = Reading()
        self._view, self._bound = view, bound
        self._places: dict[str, list[int]] = {}

    def support(self, ids: Sequence[str]) -> Support:
        support, findings = Support(), self.reading.findings
        for id in ids:
            if id not in self._bound.new:
                support.facts.append(self._bound.known[id].id)
                continue
            if id not in self._places:
                found = self._bound.new[id]
                self._places[id] = list(range(len(findings), len(findings) + len(found)))
                findings += found
            support.findings += self._places[id]
        return support

    def take(self, progress: GoalProgress, shown: Numbering) -> None:
        reading, bound = self.reading, self._bound
        reading.is_done = progress.done
        reading.progress = summaries.bounded(progress.notes)
        reading.uncertainty = clip(progress.open, 200)
        reading.next = [] if progress.done else actions_from(progress.next, shown.leads)
        reading.relies_on = self.support(progress.relies_on)
        for answer in progress.answers:
            if fault := answer_fault(answer, self._view, bound):
                reading.is_done = False
                reading.uncertainty = clip(f"Not accepted: {fault}", 400)
                continue
            formula = _formula(answer)
            reading.proposals.append(
                Proposal(
                    value=clip((formula and formula.result()) or answer.value, 1000),
                    derivation=formula and str(formula),
                    assumption=clip(answer.assumes or "", 400),
                    **dict(self.support(answer.facts)),
                )
            )
        candidates = "\n".join(row.name for row in self._view.candidates)
        for check in progress.checks:
            named = f"{candidates}\n{bound.text([*bound.known, *bound.new])}"
            is_named = tokens(check.candidate) and is_grounded(
                check.candidate, named, is_sentence=False
            )
            if is_named and all(bound.new.get(id, True) for id in check.facts):
                cell = {"constraint": check.constraint - 1, "holds": check.holds}
                support = dict(self.support(check.facts))
                reading.assessments.append(
                    Assessment.model_validate(
                        {"candidate": clip(check.candidate, 120)} | cell | support
                    )
                )


def answer_fault(answer: ProposedAnswer, view: StepView, bound: Bound) -> str | None:
    """Why its facts do not bear an answer out."""
    if not answer.facts:
        return f"the answer {answer.value!r} cites no fact"
    if lost := [id for id in answer.facts if not bound.new.get(id, True)]:
        return f"the value of {lost[0]} is not in its lines: copy it exactly, or list it as likely"
    text = bound.text(answer.facts)
    if formula := _formula(answer):
        known = f"{text}\n{view.question}\n{view.goal}\n{view.today}"
        for operand in formula.operands:
            if not bears_out(known, operand.value) or not is_grounded(operand.label, known):
                return f"the operand {operand} is not in the answer's facts"
            if not operand.is_faithful:
                return f"the operand {operand} is restated as another figure"
        if formula.operation == "count" and len(set(formula.operands)) < len(formula.operands):
            return "count each member once, and give namesakes labels that tell them apart"
        if formula.result() is None:
            return "the operands must be all numbers or all dates (see read_as), and must not tie"
    elif tokens(answer.value) not in (("yes",), ("no",), ("none",)) and not bears_out(
        text, answer.value
    ):
        return f"the answer {answer.value!r} is not in the lines of its facts: copy their words"
    return None


def _formula(answer: ProposedAnswer) -> Formula | None:
    if answer.computed is None:
        return None
    operands = [Operand(o.label, o.value, o.read_as) for o in answer.computed.operands]
    return Formula(answer.computed.operation, operands)
