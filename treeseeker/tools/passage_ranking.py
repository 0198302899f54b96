"""Cuts documents down to the passages and links that bear on a query, wherever they lie."""

from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime
from itertools import zip_longest

from pydantic import BaseModel

from treeseeker.state.facts import Source
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Lead
from treeseeker.text.sentences import split_sentences
from treeseeker.text.words import clip, fingerprint, most_relevant
from treeseeker.tools.document import Document, Passage
from treeseeker.tools.reading import READER_VERSION

_PER_RESULT = 2
_MAX_LINKS = 5

PassageFilter = Callable[[Excerpt], Excerpt | None]
"""The part of an excerpt that is still worth reading."""


class Limits(BaseModel):
    """How much one action may show."""

    characters: int = 6000
    excerpts: int = 8
    per_result: int = _PER_RESULT
    rereads: int = 0
    """The top results that are shown even if read before: the goal may now need more of them."""


def by_turns(ranked: Sequence[Sequence[Excerpt]]) -> list[Excerpt]:
    """Each result's best passage in the order of the results, then each one's second best."""
    return [excerpt for turn in zip_longest(*ranked) for excerpt in turn if excerpt]


def from_results(documents: Sequence[Document], query: str, wanted: PassageFilter) -> list[Excerpt]:
    ranked = [best_passages(document, query, wanted, _PER_RESULT) for document in documents]
    return fitting(by_turns(ranked), Limits())


def from_page(document: Document, query: str, wanted: PassageFilter) -> list[Excerpt]:
    return fitting(best_passages(document, query, wanted, Limits().excerpts), Limits())


def best_passages(
    document: Document, query: str, wanted: PassageFilter, limit: int
) -> list[Excerpt]:
    def text(place: int) -> str:
        return f"{passages[place].heading or ''} {passages[place].text}"

    passages, found = document.passages, list[Excerpt]()
    for place in most_relevant(query, range(len(passages)), text, len(passages)):
        # A result that holds part of its document may still know where each passage stands.
        position = getattr(passages[place], "position", place if document.whole else None)
        if excerpt := wanted(excerpt_of(document, passages[place], position)):
            found.append(excerpt)
        if len(found) == limit:
            break
    return found


def excerpt_of(document: Document, passage: Passage, position: int | None) -> Excerpt:
    source = Source(
        kind=document.kind,
        uri=document.uri,
        title=clip(document.title, 300),
        page=passage.page,
        published=document.published,
        retrieved=document.retrieved or datetime.now(UTC).isoformat(timespec="seconds"),
        metadata=document.metadata,
        ocr=passage.ocr,
    )
    return Excerpt(
        text=passage.text,
        sentences=split_sentences(passage.text),
        heading=passage.heading and clip(passage.heading, 200),
        source=source,
        digest=document.digest,
        reader_version=READER_VERSION,
        position=position,
    )


def fitting(excerpts: Sequence[Excerpt], limits: Limits) -> list[Excerpt]:
    """The first and as many more as fit, and a text that is hosted in several places once."""
    kept: dict[str, Excerpt] = {}
    left = limits.characters
    for excerpt in excerpts:
        key = fingerprint(excerpt.text)
        if key not in kept and (len(excerpt.text) <= left or not kept):
            kept[key] = excerpt
            left -= len(excerpt.text)
    return list(kept.values())[: limits.excerpts]


def result_leads(documents: Sequence[Document], left_out: Collection[str] = ()) -> list[Lead]:
    """The results that hold more than was shown of them."""
    return [
        Lead(uri=d.uri, title=clip(d.title, 120), origin="result")
        for d in documents
        if d.kind != "retriever"
        and (not d.whole or len(d.passages) > _PER_RESULT or d.uri in left_out)
    ]


def page_leads(document: Document, uri: str, query: str) -> list[Lead]:
    """The page itself, to search within, and its most relevant links."""
    links = {link.url: link for link in reversed(document.links) if link.url != uri}
    best = most_relevant(query, reversed(links.values()), lambda x: f"{x.text} {x.url}", _MAX_LINKS)
    return [
        Lead(uri=uri, title=clip(document.title, 120), origin="page"),
        *(Lead(uri=link.url, title=clip(link.text, 120), origin="link") for link in best),
    ]


def gist(excerpt: Excerpt, focus: str, max_characters: int) -> str:
    """The opening sentence and the most relevant others that fit, in their order."""
    shown = excerpt.shown
    kept, left = [0], max_characters - len(shown[0])
    for number in most_relevant(focus, range(1, len(shown)), excerpt.sentence, len(shown)):
        if len(shown[number]) < left:
            kept.append(number)
            left -= len(shown[number]) + 1
    return " ".join(shown[number] for number in sorted(kept))
