"""Open questions are answered in the sources' own words: a passage, or sentences for a brief."""

import re

from treeseeker.compact import prompts
from treeseeker.compact.selection import shown
from treeseeker.models.request import Model, Request
from treeseeker.nodes.retree.binding import is_quotable
from treeseeker.nodes.treesearch.step import StepView
from treeseeker.state.steps import Excerpt, Finding, Reading
from treeseeker.state.usage import Meter
from treeseeker.text.words import coverage, most_relevant, terms, tokens


async def best_passage(model: Model, view: StepView, pages: list[Excerpt], meter: Meter) -> Reading:
    """The first that the model takes for the answer, as far as it has the words it expected."""
    reading, words = Reading(), view.constraints[0]
    unread = [p for p in pages if p.mark(view.goal) not in view.read and not view.is_second_opinion]
    # Unless it ends so, the model sets out to give the value, and the grammar makes that a toss-up.
    asked = f'Does the text answer "{view.goal}", yes or no?'
    for page in most_relevant(words, unread, lambda p: f"{p.source.title} {p.heading} {p.text}", 3):
        text = f"Text: {shown(page, words, 700)} Question: {asked}"
        request = Request("extract", prompts.VerdictReply, prompts.read(text), 16)
        reply = await model.ask(request, meter)
        reading.read.append(page.mark(view.goal))
        if reply and reply.answer == "yes":
            found = _extract(
                page, 0, max(n for n in range(len(page.shown)) if is_quotable(page, 0, n))
            )
            found.confidence = (reply.probability or 1) * coverage(words, found.quote.labelled)
            return Reading(read=reading.read, findings=[found], is_done=True)
    return reading


def summarize(view: StepView, excerpts: list[Excerpt]) -> Reading:
    reading = Reading(read=[excerpt.mark(view.goal) for excerpt in excerpts])
    wanted = terms(view.goal)
    for page in excerpts:
        usable = [n for n, text in enumerate(page.shown) if len(tokens(text)) >= 5]
        if old := view.challenged:
            usable = [n for n in usable if coverage(old.value, page.sentence(n)) >= 0.6]
            same = {"entity": old.entity, "attribute": old.attribute}
            for n in most_relevant(old.value, usable, page.sentence, 1):
                reading.findings.append(_extract(page, n, n).model_copy(update=same))
        elif len(wanted & terms(f"{page.source.title} {page.text}")) >= min(2, len(wanted) // 2):
            best = most_relevant(view.goal, usable, page.sentence, 2)
            reading.findings += [_extract(page, n, n) for n in sorted(best)]
    return reading


def _extract(page: Excerpt, first: int, last: int) -> Finding:
    """Its attribute is its words, so two extracts conflict only where just a figure differs."""
    quote, entity = page.quote(first, last), page.source.title or page.heading or "Other"
    attribute = re.sub(r"\d", "", quote.text)
    return Finding(
        entity=entity, attribute=attribute, value=quote.text, statement=quote.text, quote=quote
    )
