"""The user's own documents, through the local index. Every call to it runs in a thread."""

import asyncio
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from treeseeker.errors import ReadError, SearchError
from treeseeker.settings import Settings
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
from treeseeker.tools.document import Document, Found
from treeseeker.tools.interruption import Interruption

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig

    from treeseeker.tools.index import LocalIndex

_Answer = TypeVar("_Answer")


class LocalDocuments:
    name = "your documents"

    def __init__(self, settings: Settings, *, progress: bool) -> None:
        self._settings = settings
        self._progress = progress
        self._index: LocalIndex | None = None
        self._opening = threading.Lock()
        # Runs queue here and not in threads, of which a long update would use up the pool.
        self._updating = asyncio.Lock()

    async def update(self) -> list[str]:
        """If it is cancelled, as by Ctrl-C, its thread stops too."""
        interruption = Interruption()
        async with self._updating:
            try:
                return await self._asking(lambda index: index.update(self._progress, interruption))
            except asyncio.CancelledError:
                interruption.request()
                raise

    async def search(self, query: str, limit: int, config: "RunnableConfig | None") -> Found:
        since = self._settings.since
        try:
            return Found(
                await asyncio.to_thread(lambda: self._opened().search(query, limit, since))
            )
        except OSError as error:
            raise SearchError(self._trouble(error)) from error

    async def open(self, uri: str) -> Document | None:
        try:
            return await asyncio.to_thread(lambda: self._opened().open(uri))
        except OSError as error:
            raise ReadError(f"cannot read {uri}: {self._trouble(error)}") from error

    async def scan(self, request: ScanRequest) -> ScanResult:
        return await self._asking(lambda index: index.scan(request))

    async def tables(self, admits: Admits | None = None) -> list[TableInfo]:
        return await self._asking(lambda index: index.tables(admits))

    async def query(
        self,
        sql: str,
        extra: ExtraTables | None = None,
        admits: Admits | None = None,
        limit: int = 200,
    ) -> QueryResult:
        return await self._asking(lambda index: index.query(sql, extra, admits, limit))

    async def overview(self) -> Overview:
        return await self._asking(lambda index: index.overview())

    async def files(self, limit: int) -> list[ListedFile]:
        return await asyncio.to_thread(lambda: self._opened().files(limit))

    async def file_count(self) -> int:
        return await asyncio.to_thread(lambda: self._opened().file_count())

    async def has_lost(self, uri: str) -> bool:
        return await asyncio.to_thread(lambda: self._opened().has_lost(uri))

    async def _asking(self, question: Callable[["LocalIndex"], _Answer]) -> _Answer:
        try:
            return await asyncio.to_thread(lambda: question(self._opened()))
        except OSError as error:
            raise ReadError(self._trouble(error)) from error

    def _opened(self) -> "LocalIndex":
        from treeseeker.tools.index import LocalIndex

        with self._opening:
            if self._index is None:
                self._index = LocalIndex(self._settings.docs, self._settings.home)
            return self._index

    def _trouble(self, error: OSError) -> str:
        return f"the index under {self._settings.home} cannot be used: {error.strerror or error}"
