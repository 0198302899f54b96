"""From a pointer at sentences to a finding. Code copies the quote, and checks the value in it."""

from itertools import pairwise

from treeseeker.state.facts import Assertion, Quote
from treeseeker.state.steps import Excerpt, Finding
from treeseeker.text.names import is_grounded
from treeseeker.text.values import members, states
from treeseeker.text.words import clip, tokens

_MAX_QUOTE = 1500


def locate(excerpt: Excerpt, first: int, last: int, said: Assertion) -> Finding | None:
    """The finding, or None where the passage does not have the value at all."""
    singles = [(number, number) for number in range(len(excerpt.sentences))]
    singles.sort(key=lambda span: abs(span[0] - first))
    spans = [(first, last), *singles]
    quotes = [excerpt.quote(*span) for span in spans if is_quotable(excerpt, *span)]
    quote = next((quote for quote in quotes if _gives(quote.text, said.value)), None)
    if quote is None and quotes and states(quotes[0].labelled, said.value):
        quote = quotes[0]
    if quote is None or not tokens(said.entity):
        return None
    return Finding(
        entity=clip(said.entity, 120),
        attribute=clip(said.attribute, 200),
        value=clip(said.value, 400),
        statement=clip(_statement(said, quote), 500),
        quote=quote,
    )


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


def _statement(said: Assertion, quote: Quote) -> str:
    """The reader's wording, unless it names something that the source does not."""
    source = f"{quote.labelled}\n{quote.before}\n{quote.source.published or ''}"
    return (
        said.statement
        if tokens(said.statement) and is_grounded(said.statement, source)
        else quote.text
    )
