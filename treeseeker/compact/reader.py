"""The model reads one value, and code finds the sentence that has it."""

from collections.abc import Sequence

from treeseeker.compact import extracts, prompts, selection
from treeseeker.compact.doubt import UNSURE
from treeseeker.models.request import Model, Request
from treeseeker.nodes.retree.binding import is_quotable
from treeseeker.nodes.treesearch.step import StepView, Task
from treeseeker.state.steps import Excerpt, Finding, Proposal, Reading
from treeseeker.state.usage import Meter
from treeseeker.text import countries
from treeseeker.text.dates import calendar_date
from treeseeker.text.names import subject_of, unqualified
from treeseeker.text.values import states
from treeseeker.text.words import contains, most_relevant, same_words, terms, tokens

_CHARACTERS = {1: 700, 2: 550, 3: 500}
"""Of each passage, by the number of passages in a call."""


async def read(model: Model, tasks: Sequence[Task], meter: Meter) -> list[Reading]:
    [(view, excerpts)] = [(task.view, task.excerpts) for task in tasks]
    if view.kind == "findings" and view.constraints:
        return [await extracts.best_passage(model, view, excerpts, meter)]
    if view.kind == "findings" or (view.challenged and view.challenged.is_extract):
        return [extracts.summarize(view, excerpts)]
    return [await _Reader(model, view, excerpts, meter).read()]


class _Reader:
    def __init__(self, model: Model, view: StepView, excerpts: list[Excerpt], meter: Meter) -> None:
        self._model, self._view, self._excerpts, self._meter = model, view, excerpts, meter
        self._reading = Reading()

    async def read(self) -> Reading:
        view, reading = self._view, self._reading
        if not view.challenged:
            await self._look_up(subject_of(view.goal, view.inputs), view.kind == "yes_no")
            for place, found in enumerate(reading.findings):
                reading.proposals.append(Proposal(value=found.value, findings=[place]))
        # A fact's attribute is the question that it answered, so it is tested by asking that again.
        for fact in [view.challenged] if view.challenged else view.facts:
            if (view.challenged or fact.id in view.premises) and not fact.is_extract:
                await self._test(fact.attribute, fact.entity, fact.value in ("yes", "no"))
        reading.is_done = bool(reading.proposals)
        return reading

    async def _look_up(self, subject: str, is_verdict: bool) -> None:
        view, pages = self._view, self._unread(self._view.goal)
        if view.file:  # Silence is a finding here, and the model would seldom keep it.
            pages = [e for e in pages if (terms(view.goal) - terms(subject)) & terms(e.text)]
        is_rival = view.goal == view.question and bool(view.other_goals)
        turns = selection.turns(pages, view.goal, subject, 3 if view.goal == view.question else 2)
        is_over = view.is_second_opinion or (is_rival and view.tried)
        for turn in [] if is_over else turns[: 1 if is_rival else 2]:
            if await self._ask(view.goal, subject, turn, is_verdict):
                break
        if (self._reading.findings or view.is_second_opinion) and not is_rival:
            await self._test(view.goal, subject, is_verdict)

    async def _test(self, question: str, subject: str, is_verdict: bool) -> None:
        """Each other source is read alone, so that code can compare the values."""
        known = {finding.quote.source.uri for finding in self._reading.findings}
        pages = [e for e in self._unread(question) if selection.can_test(e, question, subject)]
        for page in [page for page in pages if page.source.uri not in known][:2]:
            await self._ask(question, subject, [page], is_verdict, UNSURE)

    def _unread(self, question: str) -> list[Excerpt]:
        seen = {*self._view.read, *self._reading.read}
        # With its wrong answer left out, a passage has none, and the model might still give one.
        wrong = [text for asked, text in self._view.wrong_about if asked == question]
        unread = (e for e in self._excerpts if e.mark(question) not in seen)
        return [excerpt for excerpt in unread if not any(text in excerpt.text for text in wrong)]

    async def _ask(
        self, question: str, subject: str, pages: list[Excerpt], is_verdict: bool, least: float = 0
    ) -> bool:
        text = " ".join(selection.shown(page, question, _CHARACTERS[len(pages)]) for page in pages)
        schema = prompts.VerdictReply if is_verdict else prompts.ValueReply
        messages = prompts.read(f"Text: {text} Question: {question}")
        reply = await self._model.ask(Request("extract", schema, messages, 48), self._meter)
        if reply is None:
            return False
        self._reading.read += [page.mark(question) for page in pages]
        value = reply.answer.strip(' .,;"')
        is_echo = any(same_words(value, given) for given in self._view.inputs if given in question)
        # Shown a life's dates and asked where it ended, the model gives a date, and is sure of it.
        is_misread = question.startswith("Where") and calendar_date(value)
        is_guess = is_misread or (reply.probability or 1) < least
        if value.lower() == "unknown" or is_echo or is_guess or not tokens(value):
            return False
        bound = [found for p in pages if (found := _bound(question, subject, p, value, is_verdict))]
        for found in most_relevant(question, bound, lambda f: f.quote.labelled, 1):
            is_named = contains(found.quote.labelled, unqualified(subject)) or not subject
            found.confidence = (
                reply.probability if is_named else min(reply.probability or 1, UNSURE)
            )
            self._reading.findings.append(found)
            others = {p.mark(question) for p in pages if p.source != found.quote.source}
            self._reading.read = [mark for mark in self._reading.read if mark not in others]
        return bool(bound)


def _bound(
    question: str, subject: str, page: Excerpt, value: str, is_verdict: bool
) -> Finding | None:
    if not states(" ".join(page.shown), value):
        value = countries.as_written(" ".join(page.shown), value) or value
    holders = [n for n, text in enumerate(page.shown) if is_verdict or states(text, value)]
    wanted = terms(question) - terms(subject)
    for last in most_relevant(" ".join(sorted(wanted)), holders, page.sentence, 1):
        if value == "yes" and not wanted <= terms(page.quote(last, last).labelled):
            return None
        name, first = unqualified(subject), last
        if not contains(page.quote(last, last).labelled, name):
            naming = (n for n in range(last, -1, -1) if contains(page.sentence(n), name))
            first = next((n for n in naming if is_quotable(page, n, last)), last)
        said = {"entity": subject or question, "attribute": question, "value": value}
        return Finding(**said, statement=f"{question} {value}", quote=page.quote(first, last))
    return None
