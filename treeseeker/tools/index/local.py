"""The local index as the rest of the program sees it."""

import os
import re
import shutil
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import date
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import url2pathname

from treeseeker.errors import SettingsError
from treeseeker.state.jobs import ListedFile
from treeseeker.tools.collection import (
    Admits,
    ExtraTables,
    Overview,
    QueryResult,
    ScanRequest,
    ScanResult,
    TableInfo,
)
from treeseeker.tools.collection.corpus import file_name
from treeseeker.tools.document import Document
from treeseeker.tools.index.discovery import Scan, printable, scan
from treeseeker.tools.index.entries import key_of
from treeseeker.tools.index.lookup import (
    best_documents,
    document_count,
    first_documents,
    whole_document,
)
from treeseeker.tools.index.snapshot import Snapshot
from treeseeker.tools.index.store import IndexStore
from treeseeker.tools.index.stored import lock_of, record_use
from treeseeker.tools.index.update import synchronize
from treeseeker.tools.interruption import Interruption
from treeseeker.tools.reading import SUFFIXES
from treeseeker.tools.reading.reports import is_report

_REASONS_GIVEN = 3
_REBUILT = "the index was from another release, so it was rebuilt; stored runs keep their quotes"
_FULL = re.compile(r"no space left|not enough space|quota exceeded", re.IGNORECASE)
_LEAST_FREE_BYTES = 1_000_000


class LocalIndex:
    """A persistent index of one set of files and folders, safe across threads and processes.

    Searches see the files as they were at this object's latest `update`.
    """

    def __init__(self, paths: Sequence[Path], home: Path) -> None:
        self._paths = sorted({path.resolve() for path in paths})
        self._home = home.resolve()
        name = key_of("\0".join(map(str, self._paths))) % 2**64
        self._folder = self._home / "index" / f"{name:016x}"
        self._updating = threading.Lock()
        self._latest: Snapshot | None = None
        self._overview = Overview({}, 0, 0)
        self._unreadable: dict[Path, str] = {}

    def update(self, progress: bool = False, interruption: Interruption | None = None) -> list[str]:
        """Take in changed, added and deleted files. Returns what could not be read."""
        interruption = interruption or Interruption()
        try:
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._updating, ExitStack() as held:
                with interruption.allowed():
                    held.enter_context(lock_of(self._folder))
                    found = scan(self._paths, excluded=[self._home, self._folder.parent])
                store = IndexStore.open(self._folder)
                record_use(self._folder, self._paths)
                warnings = synchronize(store, found.stamps, progress, interruption) + found.warnings
                self._take_stock(store, found)
        except (OSError, ValueError) as error:  # tantivy reports a full disk as the latter.
            raise SettingsError(self._why_not_kept(error)) from error
        if not self._overview.documents:
            raise SettingsError(self._why_empty(warnings))
        return [_REBUILT, *warnings] if store.was_outdated else warnings

    def search(self, query: str, limit: int, since: date | None = None) -> list[Document]:
        """Up to `limit` documents, best first, each with its best passages in their order."""
        return best_documents(self._snapshot().searcher, query, limit, since)

    def open(self, uri: str) -> Document | None:
        """The whole document, from the index: no URI can make this read a file."""
        return whole_document(self._snapshot().searcher, uri)

    def scan(self, request: ScanRequest) -> ScanResult:
        """Every match in the extracted text. Raises `QueryError` for a pattern it refuses."""
        from treeseeker.tools.collection.scan import scanning

        corpus = self._snapshot().corpus()
        unreadable = [Document(kind="file", uri=path.as_uri()) for path in sorted(self._unreadable)]
        return scanning.scan(corpus, request, unreadable)

    def tables(self, admits: Admits | None = None) -> list[TableInfo]:
        """Every table in the documents, in the natural order of their URIs."""
        return self._snapshot().catalog().tables(admits)

    def query(
        self,
        sql: str,
        extra: ExtraTables | None = None,
        admits: Admits | None = None,
        limit: int = 200,
    ) -> QueryResult:
        """One SELECT over `tables` and `extra`. Raises `QueryError` for a query it refuses."""
        return self._snapshot().engine().query(sql, extra or {}, admits, limit)

    def overview(self) -> Overview:
        self._snapshot()
        return self._overview

    def files(self, limit: int) -> list[ListedFile]:
        """Up to `limit` documents and unreadable files, in the order of their URIs."""
        documents = first_documents(self._snapshot().searcher, limit)
        found = {
            d.uri: ListedFile(uri=d.uri, name=file_name(d.uri), title=d.title) for d in documents
        }
        for path, cause in self._unreadable.items():
            found[path.as_uri()] = ListedFile(
                uri=path.as_uri(), name=printable(path.name), problem=cause
            )
        return sorted(list(found.values())[:limit], key=lambda file: file.uri)

    def file_count(self) -> int:
        return document_count(self._snapshot().searcher) + len(self._unreadable)

    def has_lost(self, uri: str) -> bool:
        """Whether a document that the index lacks was deleted, and is not just out of reach."""
        self._snapshot()
        parts = urlsplit(uri)
        if parts.scheme != "file":  # A record with an address of its own, from any of the files.
            return not any(path.suffix.lower() in SUFFIXES for path in self._unreadable)
        # `url2pathname` would garble a name that is not UTF-8, which Windows does not have.
        raw = os.fsdecode(unquote_to_bytes(parts.path))
        path = Path(url2pathname(parts.path) if os.name == "nt" else raw)
        is_ours = any(path.is_relative_to(root) for root in self._paths)
        return is_ours and not any(path.is_relative_to(other) for other in self._unreadable)

    def _snapshot(self) -> Snapshot:
        if self._latest is None:
            self.update()
        assert self._latest is not None
        return self._latest

    def _take_stock(self, store: IndexStore, found: Scan) -> None:
        indexed = {path: store.files[key_of(str(path))] for path in found.stamps}
        self._unreadable = found.left_out | {
            path: file.warnings[-1].removeprefix(f"cannot read {printable(str(path))}: ")
            for path, file in indexed.items()
            if not file.passages and not is_report(path)
        }
        kinds = Counter[str]()
        for path, file in indexed.items():
            kinds[path.suffix.lower().lstrip(".")] += file.documents
        characters = sum(file.characters for file in indexed.values())
        self._overview = Overview(dict((+kinds).most_common()), characters, len(self._unreadable))
        # An unchanged index keeps its snapshot, and so the tables that are loaded.
        contents = store.contents()
        if self._latest is None or self._latest.contents != contents:
            self._latest = Snapshot(store.snapshot(), self._folder, contents)

    def _why_not_kept(self, error: OSError | ValueError) -> str:
        cause = " ".join((getattr(error, "strerror", None) or str(error)).split())
        cure = "set TREESEEKER_HOME to a folder that can be written"
        # When tantivy's own thread meets the full disk, the error says only that the thread died.
        with suppress(OSError):
            if _FULL.search(cause) or shutil.disk_usage(self._home).free < _LEAST_FREE_BYTES:
                cause, cure = "the disk is full", "free some space, or set TREESEEKER_HOME"
        return printable(f"home: cannot keep the index in {self._home}: {cause}; {cure}")

    def _why_empty(self, warnings: list[str]) -> str:
        reasons = warnings[:_REASONS_GIVEN] or ["there are no files, or only hidden ones"]
        if len(warnings) > _REASONS_GIVEN:
            reasons.append(f"and {len(warnings) - _REASONS_GIVEN} more")
        where = ", ".join(map(str, self._paths))
        return printable(f"docs: nothing could be indexed in {where}: {'; '.join(reasons)}")
