"""What a scan or a query is asked, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from treeseeker.errors import ReadError
from treeseeker.tools.document import Document, Passage

Admits = Callable[[Document], bool]
"""Judges a document by its header. One that it turns down is counted nowhere."""


class QueryError(ReadError):
    """A pattern or a query was refused. The message tells its author what to change."""


@dataclass(frozen=True)
class Hit:
    document: Document
    """Its header, without passages. It is shared between results, so copy it to change it."""
    position: int
    """The passage's place in the document that `open` gives."""
    passage: Passage
    start: int
    end: int
    """`passage.text[start:end]` is the match or the row, as far as it lies in this passage."""


@dataclass(frozen=True)
class ScanRequest:
    """A document qualifies if `pattern` and each `having` match in it, and no `without` does."""

    pattern: str
    having: Sequence[str] = ()
    without: Sequence[str] = ()
    show: Sequence[str] = ()
    """More lines to show of each qualifying document. They need not match."""
    names: str = ""
    """A pattern for the file's name or the document's title."""
    uris: Sequence[str] | None = None
    offset: int = 0
    limit: int = 200
    admits: Admits | None = None

    @property
    def is_by_document(self) -> bool:
        """Then `offset` and `limit` count documents, and each pattern shows its first line."""
        return bool(self.having or self.without or self.show)


@dataclass(frozen=True)
class ScanResult:
    scanned: int
    """How many documents were searched."""
    unreadable: list[str]
    """The URIs of the files that the scan would have covered, had they been readable."""
    matches: int
    """How many lines of the qualifying documents match `pattern`."""
    documents: list[Document]
    """The headers of all qualifying documents, in the natural order of their URIs."""
    hits: list[Hit]
    """This page only."""
    left: int
    """How many lines, or documents, come after this page."""


@dataclass(frozen=True)
class Overview:
    documents: dict[str, int]
    """How many there are of each kind of file ("pdf", "csv"), the most common first."""
    characters: int
    """The size of all their text."""
    unreadable: int
    """How many files or folders are left out."""
