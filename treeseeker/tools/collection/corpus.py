"""All the text of an index in one run of bytes, which is what a regex engine is fastest on."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from pydantic import BaseModel

from treeseeker.tools.collection.results import Hit
from treeseeker.tools.document import Document, Passage

BETWEEN_DOCUMENTS = b"\xff\n"
"""No pattern matches a byte that is not UTF-8, so no match runs from one document to the next."""

PassageText = tuple[str, int | None, str | None]
"""The text, the page and the heading."""


class Layout(BaseModel):
    """Where things are in the text. Documents and passages are numbered through all of it."""

    headers: list[Document] = []
    document_starts: list[int] = []
    passage_starts: list[int] = []
    """Both are offsets into the text, and end with its length."""
    pages: list[int | None] = []
    headings: list[str | None] = []
    """Both have an item for each passage."""


@dataclass(frozen=True)
class Corpus:
    text: bytes
    """Each passage ends with a line break, and each document with `BETWEEN_DOCUMENTS`."""
    layout: Layout
    fetch: Callable[[int], tuple[int, Passage]]
    """The position and the whole of the passage with this number."""

    def document_at(self, offset: int) -> int:
        return bisect_right(self.layout.document_starts, offset) - 1

    def passage_at(self, offset: int) -> int:
        return bisect_right(self.layout.passage_starts, offset) - 1

    def passages_of(self, document: int) -> range:
        starts = self.layout.document_starts
        return range(self.passage_at(starts[document]), self.passage_at(starts[document + 1]))

    def hit(self, start: int, end: int) -> Hit:
        document, number = self.document_at(start), self.passage_at(start)
        position, passage = self.fetch(number)
        before = len(self.text[self.layout.passage_starts[number] : start].decode(errors="ignore"))
        length = len(self.text[start:end].decode(errors="ignore"))
        size = len(passage.text)
        span = min(before, size), min(before + length, size)
        return Hit(self.layout.headers[document], position, passage, *span)


def lay_out(documents: Iterable[tuple[Document, Iterable[PassageText]]]) -> tuple[bytes, Layout]:
    text, layout = bytearray(), Layout()
    for header, passages in documents:
        layout.headers.append(header)
        layout.document_starts.append(len(text))
        for passage, page, heading in passages:
            layout.passage_starts.append(len(text))
            layout.pages.append(page)
            layout.headings.append(heading)
            text += f"{passage}\n".encode()
        text += BETWEEN_DOCUMENTS
    layout.document_starts.append(len(text))
    layout.passage_starts.append(len(text))
    return bytes(text), layout


def natural_key(uri: str) -> str:
    """Sorts "note-9" before "note-10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), unquote(uri).casefold())


def file_name(uri: str) -> str:
    return unquote(uri.rpartition("/")[2]) if uri.startswith("file:") else uri
