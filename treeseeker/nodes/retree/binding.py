"""Evidence binding: the model points at lines, and code copies the quote and its source.

A fact whose value is not in its quote is dropped, unless it is a verdict or is marked as likely.
"""

from collections.abc import Sequence
from itertools import pairwise

from treeseeker.nodes.retree.numbering import Line
from treeseeker.prompts.extract import ExtractedFact
from treeseeker.state.coverage import UNCLEAR
from treeseeker.state.facts import Quote
from treeseeker.state.resolution import bears_out
from treeseeker.state.steps import Excerpt, Finding
from treeseeker.text.names import is_grounded
from treeseeker.text.values import members, states
from treeseeker.text.words import clip, terms, tokens

_MAX_QUOTE = 1500
_MAX_STATEMENT = 500
_SHORT_SENTENCE = 160

Span = tuple[Excerpt, int, int]


def bind(said: ExtractedFact, lines: Sequence[Line], assumption: str = "") -> list[Finding]:
    """A finding for each unbroken run of the lines. None where they do not have the value."""
    spans, value = _runs(lines), (said.value or "").strip()
    if value.lower() in ("yes", "no", "none", UNCLEAR):
        value = value.lower()
    elif value and not assumption:
        spans = _with_value(spans, value)
    return [
        _finding(said, value, excerpt.quote(first, last), assumption, excerpt.action)
        for excerpt, first, last in (spans if tokens(said.entity) else [])
    ]


def _runs(lines: Sequence[Line]) -> list[Span]:
    spans: list[Span] = []
    for line in lines:
        excerpt, first, last = spans[-1] if spans else (None, 0, 0)
        goes_on = excerpt is line.excerpt and line.sentence == last + 1
        if goes_on and is_quotable(line.excerpt, first, line.sentence):
            spans[-1] = line.excerpt, first, line.sentence
        else:
            spans.append((line.excerpt, line.sentence, line.sentence))
    return spans


def _with_value(spans: list[Span], value: str) -> list[Span]:
    """The runs from the documents that give the value. A pointer that is a line off is mended."""
    quotes = [excerpt.quote(first, last) for excerpt, first, last in spans]
    if giving := {quote.source.uri for quote in quotes if _gives(quote.text, value)}:
        kept = [pair for pair in zip(spans, quotes, strict=True) if pair[1].source.uri in giving]
        return [span for span, quote in sorted(kept, key=lambda p: not _gives(p[1].text, value))]
    if bears_out("\n".join(quote.labelled for quote in quotes), value):
        return spans
    excerpt, first, _ = spans[0]
    near = sorted(range(len(excerpt.sentences)), key=lambda number: abs(number - first))
    return [(excerpt, n, n) for n in near if _gives(excerpt.sentence(n), value)][:1]


def is_quotable(excerpt: Excerpt, first: int, last: int) -> bool:
    """Whether the sentences are short enough, and follow each other with none left out."""
    spans = excerpt.sentences[first : last + 1]
    if not spans or (last > first and spans[-1][1] - spans[0][0] > _MAX_QUOTE):
        return False
    gaps = (excerpt.text[end:start] for (_, end), (start, _) in pairwise(spans))
    return not any(gap.strip() for gap in gaps)


def _gives(text: str, value: str) -> bool:
    parts = members(value)
    return states(text, value) or (len(parts) > 1 and all(states(text, part) for part in parts))


def _finding(
    said: ExtractedFact, value: str, quote: Quote, assumption: str, action: int
) -> Finding:
    entity, attribute = clip(said.entity, 120), clip(said.attribute, 200)
    statement = f"{entity}, {attribute}: {value}"
    source = f"{quote.labelled}\n{quote.before}\n{quote.source.published or ''}"
    if not value:
        statement = value = clip(quote.text, _MAX_STATEMENT)
    elif len(quote.text) <= _SHORT_SENTENCE and _says_just_that(quote.text, statement, value):
        statement = quote.text
    elif not (assumption or quote.computation or is_grounded(entity, source, is_sentence=False)):
        # The statement is shown to the user, so it names nothing that the source does not.
        statement = f"{quote.source.title}, {attribute}: {value}".lstrip(", ")
    return Finding(
        entity=entity,
        attribute=attribute,
        value=value,
        statement=clip(statement + " (likely)" * bool(assumption), _MAX_STATEMENT),
        assumption=clip(assumption, 400),
        quote=quote,
        action=action,
    )


def _says_just_that(text: str, statement: str, value: str) -> bool:
    return terms(text) == terms(statement) and text != value
