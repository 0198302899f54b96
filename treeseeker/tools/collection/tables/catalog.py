"""Every table of a corpus by name. A table's rows are read only when a query needs them."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from treeseeker.tools.collection.corpus import Corpus
from treeseeker.tools.collection.results import Admits, TableInfo
from treeseeker.tools.collection.tables.detection import grids_of, may_have_tables
from treeseeker.tools.collection.tables.names import numbered, sql_name
from treeseeker.tools.collection.tables.table import Table, table_of_grid
from treeseeker.tools.document import Document

TABLES_VERSION = 1
"""Raise it when the same text would give other tables, so that stored summaries are dropped."""

Summaries = dict[str, list[TableInfo]]
"""The tables of each document, by its digest and URI, to be kept from one start to the next."""


@dataclass(frozen=True)
class Entry:
    info: TableInfo
    document: int
    nth: int
    """Its place among the document's tables."""


class Catalog:
    def __init__(self, corpus: Corpus, known: Summaries) -> None:
        self.corpus = corpus
        self.summaries: Summaries = {}
        self._largest: dict[int, list[Table]] = {}
        """The document that took longest to read is kept for its first query."""
        found: dict[int, list[TableInfo]] = {}
        for document, header in enumerate(corpus.layout.headers):
            if may_have_tables(corpus, document):
                key = f"{header.digest} {header.uri}"
                infos = known[key] if key in known else self._summarize(document)
                self.summaries[key] = infos
                if infos:
                    found[document] = infos
        entries = list(self._named(found))
        names = numbered(entry.info.name for entry in entries)
        self.entries = {
            name: replace(entry, info=replace(entry.info, name=name))
            for name, entry in zip(names, entries, strict=True)
        }

    def tables(self, admits: Admits | None) -> list[TableInfo]:
        return [e.info for e in self.entries.values() if self.is_admitted(e.info, admits)]

    @staticmethod
    def is_admitted(info: TableInfo, admits: Admits | None) -> bool:
        return not (admits and info.document) or admits(info.document)

    def read(self, document: int) -> list[Table]:
        kept = self._largest.pop(document, None)
        return kept or [table_of_grid(grid) for grid in grids_of(self.corpus, document)]

    def _summarize(self, document: int) -> list[TableInfo]:
        tables, size = self.read(document), len(self.corpus.passages_of(document))
        if tables and all(len(self.corpus.passages_of(other)) < size for other in self._largest):
            self._largest = {document: tables}
        return [table.info for table in tables]

    def _named(self, found: dict[int, list[TableInfo]]) -> Iterator[Entry]:
        """Where files share a name none keeps it, so that an old query never reads a new file."""
        headers = self.corpus.layout.headers
        choices = {document: _names_for(headers[document]) for document in found}
        uses = Counter(name for names in choices.values() for name in set(names))
        for document, infos in found.items():
            names = choices[document]
            stem = next((name for name in names if uses[name] == 1), names[-1])
            headings = Counter(info.heading for info in infos)
            for nth, info in enumerate(infos):
                name = stem
                if len(infos) > 1:
                    own = info.heading[:30] if headings[info.heading] == 1 else ""
                    name += sql_name(f"x {own}", "")[1:] or f"_{nth + 1}"
                yield Entry(replace(info, name=name, document=headers[document]), document, nth)


def _names_for(header: Document) -> list[str]:
    """From the shortest to one that no other URI has."""
    parts = urlsplit(header.uri)
    path = PurePosixPath(unquote(parts.path))
    stem = header.title or unquote(parts.fragment) if header.metadata else path.stem
    stem = stem[:40]
    digest = hashlib.sha256(header.uri.encode()).hexdigest()[:6]
    texts = [stem, f"{path.parent.name[:18]} {stem}", f"{stem} {path.suffix}", f"{stem} {digest}"]
    return [sql_name(text, "table") for text in texts]
