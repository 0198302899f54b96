"""What a scan or a query is asked, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from treeseeker.errors import ReadError
from treeseeker.tools.document import Document, Passage

Admits = Callable[[Document], bool]
"""Judges a document by its header. One that it turns down is counted nowhere."""
ExtraTables = Mapping[str, Sequence[Mapping[str, str]]]
"""Tables that are in no document, by name. Each row maps its headers to text."""
Value = int | float | str | None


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
class Column:
    name: str
    """In SQL, where it needs no quotes."""
    header: str
    """As the document writes it."""
    type: Literal["integer", "number", "date", "text"]
    """A date is ISO text, as exact as the cell: 2024-03, 2024-03-09 or 2024-03-09 14:30:00."""
    unit: str = ""


@dataclass(frozen=True)
class TableInfo:
    name: str
    """In SQL, where it needs no quotes."""
    document: Document | None
    """Its header. An extra table has none."""
    heading: str
    """The sheet's name, or the heading above the table."""
    row_count: int
    columns: list[Column]
    rows: list[tuple[Value, ...]]
    """The first few."""
    notes: list[str]
    """What is left out or in doubt."""


@dataclass(frozen=True)
class QueryResult:
    columns: list[str]
    rows: list[tuple[Value, ...]]
    row_count: int
    """Of the whole result, of which `rows` is the start."""
    tables: list[TableInfo]
    inputs: list[Hit]
    """The first of the documents' rows that went in. Those behind the rows shown come first."""
    input_count: int
    extra_inputs: dict[str, list[int]]
    """For each extra table used, the indexes of all its rows that went in."""
    fingerprint: str
    """Equal as long as the rows that went in are, in whatever order they stand."""
    notes: list[str]
    """Those of the tables used, and those on the query."""


@dataclass(frozen=True)
class Overview:
    documents: dict[str, int]
    """How many there are of each kind of file ("pdf", "csv"), the most common first."""
    characters: int
    """The size of all their text."""
    unreadable: int
    """How many files or folders are left out."""
