"""Jobs that hold stated values against the quotes found, and whose result code lays out."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from treeseeker.jobs.answer import AnswerJob
from treeseeker.models.request import Model, Request
from treeseeker.nodes.answer.context import quoted
from treeseeker.nodes.asking import ask
from treeseeker.nodes.deps import Deps, metered
from treeseeker.prompts.stance import STANCE, StanceReply
from treeseeker.prompts.template import not_each_once
from treeseeker.state import plan
from treeseeker.state.drafts import Draft, Stance
from treeseeker.state.facts import BoundEvidence, Quote
from treeseeker.state.goals import Answer, Goal
from treeseeker.state.jobs import JobRules
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.text.words import fingerprint

_AT_ONCE = 10


@dataclass(frozen=True)
class StanceInput:
    key: str
    """Equal for as long as an earlier judgement of it holds."""
    statement: str
    value: str
    found: str
    """The value that was read in the quotes."""
    quotes: list[Quote]


def evidence_of(run: Run, goal: Goal, answer: Answer) -> list[BoundEvidence]:
    """A goal that aims at some sources cites only those, though others may state the fact too."""
    found = [evidence for fact in answer.facts for evidence in run.evidence_for(fact)]
    return [e for e in found if goal.admits(e.quote.source)] or found


def stance_input(run: Run, statement: str, value: str, goal: Goal, answer: Answer) -> StanceInput:
    quotes = [evidence.quote for evidence in evidence_of(run, goal, answer)]
    key = fingerprint(statement, value.encode(errors="replace").hex(), answer.value, *answer.facts)
    return StanceInput(key, statement, value, answer.value, quotes)


def stance_of(run: Run, item: StanceInput) -> Stance | None:
    """None where it could not be judged."""
    return run.draft.stances.get(item.key) if run.draft else None


class StanceJob(AnswerJob):
    rules = JobRules()

    @abstractmethod
    def to_judge(self, run: Run) -> list[StanceInput]: ...

    async def write(self, run: Run, deps: Deps) -> Draft:
        return Draft(claims=[quoted(run, fact.id) for fact in plan.support(run)])

    async def verify(self, run: Run, draft: Draft, deps: Deps) -> Draft:
        wanted = {item.key: item for item in self.to_judge(run)}
        known = run.kept.stances if run.kept else {}
        draft.stances = {key: known[key] for key in wanted if key in known}
        due = [item for key, item in wanted.items() if key not in known]
        for start in range(0, len(due), _AT_ONCE):
            chunk = due[start : start + _AT_ONCE]
            with metered(run, "answer") as meter:
                stances = await deps.use(take_stances)(deps.model, run.today, chunk, meter)
            draft.stances |= dict(zip((item.key for item in chunk), stances or [], strict=False))
        return draft


async def take_stances(
    model: Model, today: str, items: Sequence[StanceInput], meter: Meter
) -> list[Stance] | None:
    """One for each, or None where they could not be judged."""

    def check(reply: StanceReply) -> str | None:
        return not_each_once("statement", [j.statement for j in reply.statements], items)

    messages = STANCE(today=today, items=items)
    request = Request("stances", StanceReply, messages, 60 + 70 * len(items), check)
    reply = await ask(model, request, meter)
    if reply is None:
        return None
    return [judged.stance for judged in sorted(reply.statements, key=lambda j: j.statement)]
