"""The pages to read for a question that describes more than it names, and was not split.

Its parts are often spread over two pages, of which one names the other.
"""

from collections.abc import Sequence
from itertools import combinations

from treeseeker.compact.entity_gate import ON_TOPIC, aboutness, unqualified
from treeseeker.state.steps import Excerpt
from treeseeker.text.names import named_in
from treeseeker.text.words import by_rarity, contains, coverage, terms

_ENOUGH = 0.5
"""The share of the question's terms that the pages must have between them."""
_PER_PLACE, _UNLINKED = 0.03, 0.15
"""What a choice loses for each place down the results, and if its pages are strangers."""
_NAMED = 0.05
"""What it gains for a page whose title is in the question."""


def best_pages(question: str, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """One passage or two, which cover most of the question. Rare terms count more."""
    held = [terms(question) & terms(labelled(excerpt)) for excerpt in excerpts]
    weight = by_rarity(held)
    whole = weight(frozenset().union(*held)) or 1
    bears = [_bears_on(question, excerpt) for excerpt in excerpts]
    lost = [_PER_PLACE * n - _NAMED * _names(question, e) for n, e in enumerate(excerpts)]
    options = [
        (weight(held[n]) / whole - lost[n] - _PER_PLACE * (n + 0.5), [excerpt])
        for n, excerpt in enumerate(excerpts)
        if bears[n]
    ]
    for (m, a), (n, b) in combinations(enumerate(excerpts), 2):
        linked = _names(a.text, b) or _names(b.text, a)
        if a.source.uri == b.source.uri or (_name(a) and _name(a) == _name(b)):
            continue
        if bears[m] + bears[n] + linked >= 2:
            is_joined = linked or (_names(question, a) and _names(question, b))
            share = weight(held[m] | held[n]) / whole - _UNLINKED * (not is_joined)
            options.append((share - lost[m] - lost[n], [a, b]))
    _, pages = max(options, key=lambda option: option[0], default=(0, []))
    return pages if coverage(question, " ".join(map(labelled, pages))) >= _ENOUGH else []


def labelled(excerpt: Excerpt) -> str:
    return " ".join([excerpt.source.title, *excerpt.shown])


def _bears_on(question: str, excerpt: Excerpt) -> bool:
    names = named_in(question) or [""]
    return any(aboutness(excerpt, question, name) >= ON_TOPIC for name in names)


def _name(excerpt: Excerpt) -> str:
    return unqualified(excerpt.source.title).partition(", ")[0]


def _names(text: str, excerpt: Excerpt) -> bool:
    return contains(text, _name(excerpt))
