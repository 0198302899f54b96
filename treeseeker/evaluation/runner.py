"""Takes each method through a suite, saving every outcome as it comes and skipping saved ones."""

import asyncio
import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from langsmith import tracing_context

from treeseeker.errors import SearchError, SettingsError
from treeseeker.evaluation.bench import Bench
from treeseeker.evaluation.grader import Grader
from treeseeker.evaluation.ledger import OutcomeLedger
from treeseeker.evaluation.outcomes import Outcome, marked
from treeseeker.evaluation.suites import Question, Suite
from treeseeker.settings import Settings


@dataclass(frozen=True)
class MethodOutcomes:
    """One method's outcomes, in the order of the questions."""

    method: str
    outcomes: list[Outcome]
    resumed: int = 0
    folder: Path | None = None


def settings_for(suite: Suite, given: Settings, *, search_flag: bool = False) -> Settings:
    """A suite with a corpus stays offline unless a flag says otherwise. No engine is a default."""
    if suite.corpus:
        search = given.search if search_flag else None
        given = given.model_copy(update={"docs": [suite.corpus, *given.docs], "search": search})
    if not (given.docs or given.search):
        raise SettingsError(f"search: {suite.name} has no corpus, so give --search or --docs")
    return given.model_copy(update={"no_cache": given.no_cache or suite.encrypted})


@contextmanager
def _off_the_record() -> Iterator[None]:
    """Traces hold prompts, and libraries put queries and addresses in their logs and warnings."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        with tracing_context(enabled=False), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)


@dataclass
class Runner:
    suite: Suite
    bench: Bench
    results: Path
    concurrency: int = 1
    fresh: bool = False
    grader: Grader | None = None
    tell: Callable[[str], None] = lambda line: None

    async def run(self, methods: Sequence[str]) -> list[MethodOutcomes]:
        ledgers = {
            m: OutcomeLedger(self.results, self.suite, m, self.bench.conditions) for m in methods
        }
        if self.fresh:  # All at once, or resuming after an interruption would mix old with new.
            for ledger in ledgers.values():
                ledger.discard(question.id for question in self.suite.questions)
        with _off_the_record() if self.suite.encrypted else nullcontext():
            async with aclosing(self.bench.resources):
                return [await self._sheet(method, ledgers[method]) for method in methods]

    async def _sheet(self, method: str, ledger: OutcomeLedger) -> MethodOutcomes:
        questions, saved = self.suite.questions, ledger.saved()
        kept = {q.id: saved[q.id] for q in questions if q.id in saved and self._holds(saved[q.id])}
        done = {id: outcome for id, outcome in kept.items() if not self._lacks_grade(outcome)}
        self.tell(f"{method}: {len(kept)} of {len(questions)} already saved in {ledger.folder}")
        if len(kept) < len(questions):
            for warning in await self.bench.warm_up([method]):
                self.tell(f"Warning: {warning}")
        waiting = iter([question for question in questions if question.id not in done])

        async def work() -> None:
            for question in waiting:
                outcome = await self._settle(method, question, kept.get(question.id), ledger)
                done[question.id] = outcome
                self.tell(_progress(method, outcome, list(done.values()), len(questions)))
                if outcome.stop_reason == "search_failed":
                    cause = f": {outcome.text.warnings[-1]}" if outcome.text else ""
                    raise SearchError(f"the search engine refuses every query{cause}", lasting=True)

        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(min(self.concurrency, len(questions))):
                    group.create_task(work())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return MethodOutcomes(method, [done[q.id] for q in questions], len(kept), ledger.folder)

    def _lacks_grade(self, outcome: Outcome) -> bool:
        return self.grader is not None and self.grader.name not in outcome.judged

    def _holds(self, outcome: Outcome) -> bool:
        """An answer to an encrypted question is not kept, so a new judge needs a new attempt."""
        if outcome.verdict == "failed" or outcome.stop_reason == "search_failed":
            return False
        is_lost = outcome.text is None and outcome.verdict != "abstained"
        return not (is_lost and self._lacks_grade(outcome))

    async def _settle(
        self, method: str, question: Question, outcome: Outcome | None, ledger: OutcomeLedger
    ) -> Outcome:
        if outcome:
            answer, claims = (
                (outcome.text.answer, outcome.text.claims) if outcome.text else (None, [])
            )
        else:
            attempt = await self.bench.attempt(method, question)
            outcome = marked(question, attempt, encrypted=self.suite.encrypted)
            answer, claims = attempt.answer, attempt.claims
            ledger.save(outcome)  # Before grading, which may fail.
            ledger.trace(outcome, attempt)
        if self.grader and (grade := await self.grader.grade(question, answer)) is not None:
            outcome.judged[self.grader.name] = grade
            if (entailed := await self.grader.entailed(claims)) is not None:
                outcome.entailed[self.grader.name] = entailed, len(claims)
            ledger.save(outcome)
        return outcome


def _progress(method: str, outcome: Outcome, done: Sequence[Outcome], total: int) -> str:
    verdict: str = outcome.verdict
    if verdict == "failed":
        said = outcome.text.warnings[-1:] if outcome.text else []
        verdict += f" ({said[0] if said else outcome.stop_reason})"
    right = sum(other.is_right for other in done)
    return (
        f"{method} {len(done)}/{total}, {right} right. "
        f"Question {outcome.id}: {verdict} in {outcome.seconds:.1f} s"
    )
