"""Cuts documents down to the passages and links that bear on a query, wherever they lie."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from treeseeker.state.facts import Source
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Lead
from treeseeker.text.sentences import split_sentences
from treeseeker.text.words import clip, fingerprint, most_relevant
from treeseeker.tools.document import Document, Passage

MAX_CHARACTERS = 6000
"""Of passages, for one step."""
MAX_EXCERPTS = 8
_PER_RESULT = 2
_MAX_LINKS = 5

PassageFilter = Callable[[Excerpt], Excerpt | None]
"""The part of an excerpt that is still worth reading."""


def from_results(documents: Sequence[Document], query: str, wanted: PassageFilter) -> list[Excerpt]:
    """Each result's best passage in the order of the results, then each one's second best."""
    ranked = [_best(document, query, wanted, _PER_RESULT) for document in documents]
    turns = [found[turn] for turn in range(_PER_RESULT) for found in ranked if turn < len(found)]
    return _fitting(turns)


def from_page(document: Document, query: str, wanted: PassageFilter) -> list[Excerpt]:
    return _fitting(_best(document, query, wanted, MAX_EXCERPTS))


def _best(document: Document, query: str, wanted: PassageFilter, limit: int) -> list[Excerpt]:
    def text(passage: Passage) -> str:
        return f"{passage.heading or ''} {passage.text}"

    found: list[Excerpt] = []
    for passage in most_relevant(query, document.passages, text, len(document.passages)):
        if excerpt := wanted(_excerpt(document, passage)):
            found.append(excerpt)
        if len(found) == limit:
            break
    return found


def _excerpt(document: Document, passage: Passage) -> Excerpt:
    text = passage.text[:MAX_CHARACTERS]
    source = Source(
        kind=document.kind,
        uri=document.uri,
        title=clip(document.title, 300),
        page=passage.page,
        published=document.published,
        retrieved=document.retrieved or datetime.now(UTC).isoformat(timespec="seconds"),
        metadata=document.metadata,
    )
    return Excerpt(
        text=text,
        sentences=split_sentences(text),
        heading=passage.heading and clip(passage.heading, 200),
        source=source,
        digest=document.digest,
    )


def _fitting(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """As many as fit, and a text that is hosted in several places once."""
    kept: dict[str, Excerpt] = {}
    room = MAX_CHARACTERS
    for excerpt in excerpts:
        key = fingerprint(excerpt.text)
        if key not in kept and len(excerpt.text) <= room and len(kept) < MAX_EXCERPTS:
            kept[key] = excerpt
            room -= len(excerpt.text)
    return list(kept.values())


def result_leads(documents: Sequence[Document]) -> list[Lead]:
    """The results that hold more than was shown of them."""
    return [
        Lead(uri=document.uri, title=clip(document.title, 120), origin="result")
        for document in documents
        if document.kind != "retriever"
        and (not document.whole or len(document.passages) > _PER_RESULT)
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
