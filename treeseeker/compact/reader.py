"""The compact profile's extraction: the model reads one value, with code on either side."""

from collections.abc import Sequence

from treeseeker.compact import entity_gate, page_selection, prompts
from treeseeker.compact.answer_type import as_expected_type
from treeseeker.compact.comparisons import asks_yes_or_no, offers_a_choice
from treeseeker.compact.extractive_summary import extract_of
from treeseeker.compact.inquiry import Inquiry, may_rival
from treeseeker.models.request import Model, Request
from treeseeker.nodes.retree.binding import is_quotable
from treeseeker.nodes.treesearch.step import StepView
from treeseeker.state.steps import Excerpt, Finding, Proposal, Reading
from treeseeker.state.usage import Meter
from treeseeker.text import countries
from treeseeker.text.names import is_grounded, subject_of
from treeseeker.text.values import states
from treeseeker.text.words import contains, coverage, most_relevant, terms

_MAX_CHARACTERS = 700
_EACH_OF_TWO = 550


class Reader:
    def __init__(self, model: Model, view: StepView, meter: Meter) -> None:
        self._model, self._view, self._meter = model, view, meter
        self._reading = Reading()

    async def read(self, excerpts: Sequence[Excerpt]) -> Reading:
        view = self._view
        if view.challenged:
            known = [view.challenged]
        else:
            subject = subject_of(view.goal, view.inputs)
            inquiry = Inquiry(view.goal, subject, view.is_second_opinion, subject in view.inputs)
            if view.file:  # Silence is a finding here, and the model would never keep it.
                excerpts = [e for e in excerpts if inquiry.relation & terms(e.text)]
            self._reading.proposals = await self._pursue(inquiry, excerpts)
            known = [fact for fact in view.facts if fact.id in view.premises]
        # A fact's attribute is the question that it answered, so it is tested by asking that again.
        for fact in known:
            if not fact.is_extract:
                await self._pursue(Inquiry(fact.attribute, fact.entity, True), excerpts)
        self._reading.is_done = bool(self._reading.proposals)
        return self._reading

    async def _pursue(self, inquiry: Inquiry, excerpts: Sequence[Excerpt]) -> list[Proposal]:
        unread = self._unread(inquiry, excerpts)
        turns = [[excerpt] for excerpt in inquiry.admitted(unread)]
        is_spread = inquiry.is_descriptive and not inquiry.is_second_opinion
        if is_spread:
            best = page_selection.best_pages(inquiry.question, unread)
            turns = [best, *(turn for turn in turns if turn[0] not in best)] if best else []
        answered: list[Excerpt] = []
        proposals, findings = [], self._reading.findings
        for pages in turns:
            if not may_rival(pages[0], answered):
                continue
            said = await self._ask(inquiry, pages)
            if said is None:
                break
            if found := _found_among(inquiry, pages, said):
                places = range(len(findings), len(findings) + len(found))
                proposals.append(Proposal(value=found[-1].value, findings=list(places)))
                findings += found
                answered += [page for page in pages if page.source == found[-1].quote.source]
            elif is_spread:  # The other pages have less of the question still.
                break
        return proposals

    def _unread(self, inquiry: Inquiry, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
        seen = {*self._view.read, *self._reading.read}
        unread = [excerpt for excerpt in excerpts if excerpt.mark(inquiry.question) not in seen]
        # With its wrong answer left out, a passage has none, and the model would still give one.
        wrong = [text for asked, text in self._view.wrong_about if asked == inquiry.question]
        return [excerpt for excerpt in unread if not any(text in excerpt.text for text in wrong)]

    async def _ask(self, inquiry: Inquiry, pages: Sequence[Excerpt]) -> str | None:
        max_characters = _MAX_CHARACTERS if len(pages) == 1 else _EACH_OF_TWO
        text, question = (
            " ".join(inquiry.shown(page, max_characters) for page in pages),
            inquiry.question,
        )
        schema: type[prompts.ValueReply] = prompts.ValueReply
        if asks_yes_or_no(question):
            schema, messages = prompts.VerdictReply, prompts.verdict(text, question)
        elif inquiry.is_descriptive:
            messages = prompts.read_through(text, question)
        else:
            messages = prompts.read(text, question)
        reply = await self._model.ask(Request("extract", schema, messages, 48), self._meter)
        if reply is None:
            return None
        self._reading.read += [page.mark(question) for page in pages]
        return reply.answer.strip(' .,;"')


def _found_among(inquiry: Inquiry, pages: Sequence[Excerpt], said: str) -> list[Finding]:
    """The value's finding, after the sentence of another page that leads to it."""
    found = [(page, finding) for page in pages if (finding := _found(inquiry, page, said))]
    if not found:
        return []
    holder, finding = max(
        found, key=lambda pair: coverage(inquiry.question, pair[1].quote.labelled)
    )
    missing = terms(inquiry.question) - terms(finding.quote.labelled)
    others = [p for p in pages if p is not holder and missing & terms(page_selection.labelled(p))]
    links = [_link(page, holder, missing) for page in others]
    quoted = "\n".join(found.quote.labelled for found in [*links, finding])
    if links and is_grounded(inquiry.question, quoted):
        # No one quote has all that the question names, so each claims only what it says.
        finding.statement = finding.quote.text
    return [*links, finding]


def _link(page: Excerpt, holder: Excerpt, missing: frozenset[str]) -> Finding:
    """A sentence that names the value's page, else the one with most of what that page lacks."""
    numbers, name = range(len(page.sentences)), entity_gate.unqualified(holder.source.title)
    naming = [number for number in numbers if contains(page.sentence(number), name)]
    [best] = most_relevant(" ".join(sorted(missing)), naming or numbers, page.sentence, 1)
    return extract_of(page, best)


def _found(inquiry: Inquiry, excerpt: Excerpt, said: str) -> Finding | None:
    value = as_expected_type(inquiry.question, said)
    numbers = range(len(excerpt.sentences))
    if value is None:
        return None
    if not states(" ".join(excerpt.shown), value):
        value = countries.as_written(" ".join(excerpt.shown), value) or value
    is_verdict = asks_yes_or_no(inquiry.question)
    holders = [n for n in numbers if is_verdict or states(excerpt.sentence(n), value)]
    if offers_a_choice(inquiry.question) and contains(excerpt.source.title, value):
        holders = list(numbers)  # Its own page is all about it, however it is called there.
    if not holders:
        return None
    [last] = most_relevant(" ".join(inquiry.relation), holders, excerpt.sentence, 1)
    if value == "yes" and not inquiry.relation <= terms(excerpt.sentence(last)):
        return None
    name, first = entity_gate.unqualified(inquiry.subject), last
    if not contains(excerpt.quote(last, last).labelled, name):
        naming = (n for n in range(last, -1, -1) if contains(excerpt.sentence(n), name))
        first = next((n for n in naming if is_quotable(excerpt, n, last)), last)
    return Finding(
        entity=inquiry.subject or inquiry.question,
        attribute=inquiry.question,
        value=value,
        statement=f"{inquiry.question} {value}",
        quote=excerpt.quote(first, last),
    )
