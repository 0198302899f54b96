"""All the text of an index in one run of bytes, which is what a regex engine is fastest on."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from treeseeker.tools.collection.results import Hit
from treeseeker.tools.document import Document, Passage

BETWEEN_DOCUMENTS = b"\xff\n"
"""No pattern matches a byte that is not UTF-8, so no match runs from one document to the next."""


@dataclass(frozen=True)
class Corpus:
    """Documents and passages go by their numbers here, counted through the whole corpus."""

    text: bytes
    """Each passage ends with a line break, and each document with `BETWEEN_DOCUMENTS`."""
    headers: list[Document]
    document_starts: "array[int]"
    passage_starts: "array[int]"
    """Both are offsets into `text`, and end with its length."""
    fetch: Callable[[int, int], tuple[int, Passage]]
    """The position and the whole of a document's nth passage."""

    def document_at(self, offset: int) -> int:
        return bisect_right(self.document_starts, offset) - 1

    def passage_at(self, offset: int) -> int:
        return bisect_right(self.passage_starts, offset) - 1

    def hit(self, start: int, end: int) -> Hit:
        document, number = self.document_at(start), self.passage_at(start)
        nth = number - self.passage_at(self.document_starts[document])
        position, passage = self.fetch(document, nth)
        before = len(self.text[self.passage_starts[number] : start].decode(errors="ignore"))
        length = len(self.text[start:end].decode(errors="ignore"))
        size = len(passage.text)
        span = min(before, size), min(before + length, size)
        return Hit(self.headers[document], position, passage, *span)


def lay_out(documents: Iterable[Iterable[str]]) -> tuple[bytes, "array[int]", "array[int]"]:
    """The text and the two lists of offsets, from the passages of each document."""
    text, document_starts, passage_starts = bytearray(), array("q"), array("q")
    for passages in documents:
        document_starts.append(len(text))
        for passage in passages:
            passage_starts.append(len(text))
            text += f"{passage}\n".encode()
        text += BETWEEN_DOCUMENTS
    document_starts.append(len(text))
    passage_starts.append(len(text))
    return bytes(text), document_starts, passage_starts


def natural_key(uri: str) -> str:
    """Sorts "note-9" before "note-10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), unquote(uri).casefold())


def file_name(uri: str) -> str:
    return unquote(uri.rpartition("/")[2]) if uri.startswith("file:") else uri
