"""Everything that a run can do to the outside world: search, and open what it finds."""

import asyncio
import copy
import re
from dataclasses import replace
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from treeseeker.errors import GoneError, ReadError, SearchError
from treeseeker.settings import Settings
from treeseeker.state.goals import Where
from treeseeker.state.jobs import ListedFile
from treeseeker.tools.cache import Cache
from treeseeker.tools.collection import (
    Admits,
    ExtraTables,
    QueryError,
    QueryResult,
    ScanRequest,
    ScanResult,
    TableInfo,
)
from treeseeker.tools.document import Document, Found
from treeseeker.tools.search.backend import Backend
from treeseeker.tools.search.engine import Engine, SearchProvider
from treeseeker.tools.search.local import LocalDocuments
from treeseeker.tools.search.queries import QueryForm
from treeseeker.tools.search.retriever import Retriever
from treeseeker.tools.web.filters import Filters
from treeseeker.tools.web.pages import Extract, Pages
from treeseeker.tools.web.urls import clean_url, page_identity

if TYPE_CHECKING:
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import RunnableConfig


class Toolbox:
    """Holds nothing of any one run, so many on one event loop can share it."""

    def __init__(
        self,
        settings: Settings,
        retriever: "BaseRetriever | None" = None,
        *,
        progress: bool = False,
    ) -> None:
        self._filters = Filters.of(settings)
        self._local = LocalDocuments(settings, progress=progress) if settings.docs else None
        self._backends: list[Backend] = [self._local] if self._local else []
        if retriever is not None:
            self._backends.append(Retriever(retriever))
        self._provider, extract = _web_engine(settings, has_sources=bool(self._backends))
        if self._provider:
            self._backends.append(Engine(self._provider, self._filters, Cache(settings)))
        self._form = self._provider.form if self._provider else QueryForm()
        self._pages = Pages(settings, extract=extract)
        self.description = " and ".join(backend.name for backend in self._backends)

    async def prepare(self) -> list[str]:
        """Brings the index up to date. Returns warnings for the run that is starting."""
        warnings = list(await self._local.update()) if self._local else []
        if self._provider and len(self._backends) > 1:
            engine = self._provider.name
            warnings.append(f"Queries go to {engine}, and may carry words from your documents.")
        return warnings

    @property
    def has_web(self) -> bool:
        return self._provider is not None

    def within(self, where: Where) -> "Toolbox":
        """The same tools, searching only the web or only the user's own sources."""
        kept = [b for b in self._backends if isinstance(b, Engine) == (where == "web")]
        if where == "any" or not kept:
            return self
        narrowed = copy.copy(self)
        narrowed._backends = kept
        return narrowed

    async def files(self, limit: int) -> list[ListedFile]:
        """The user's documents, with the files that could not be read."""
        return await self._local.files(limit) if self._local else []

    async def file_count(self) -> int:
        return await self._local.file_count() if self._local else 0

    @property
    def has_documents(self) -> bool:
        return self._local is not None

    @property
    def documents(self) -> LocalDocuments:
        if self._local is None:
            raise QueryError("this tool works on the user's own documents, and there are none")
        return self._local

    async def scan(self, request: ScanRequest) -> ScanResult:
        return await self.documents.scan(replace(request, admits=self._admits(request.admits)))

    async def tables(self, admits: Admits | None = None) -> list[TableInfo]:
        return await self.documents.tables(self._admits(admits))

    async def query(
        self, sql: str, extra: ExtraTables, admits: Admits | None, limit: int
    ) -> QueryResult:
        return await self.documents.query(sql, extra, self._admits(admits), limit)

    def _admits(self, own: Admits | None) -> Admits | None:
        """The operator's filters hold for a scan or a query as they do for a search."""
        if not self._filters:
            return own
        return lambda document: self._filters.admits(document) and (not own or own(document))

    async def named(self, name: str) -> str:
        """The address of the user's document with this file name or title."""
        words = r"\W*".join(re.findall(r"\w+", name))
        for names in (rf"^\W*{words}\W*(\.\w+)?$", words) if words else ():
            found = (await self.scan(ScanRequest(r"\S", names=names, limit=0))).documents
            if len(found) == 1:
                return found[0].uri
            if found:
                raise QueryError(f"{len(found)} documents are called {name!r}: search or scan")
        raise QueryError(f"no document is called {name!r}")

    def outgoing(self, query: str) -> str:
        """The query as the engine will get it. `search` takes either form."""
        return self._form.sent(query)

    async def search(self, query: str, limit: int, config: "RunnableConfig | None" = None) -> Found:
        words = self._form.words(query)
        if not words or limit < 1:
            return Found()
        # Spare results make up for those that our filters will drop.
        asked = limit * 3 if self._filters else limit
        outcomes = await asyncio.gather(
            *(_outcome(backend, words, asked, config) for backend in self._backends)
        )
        answers = [outcome for outcome in outcomes if isinstance(outcome, Found)]
        failures = [outcome for outcome in outcomes if isinstance(outcome, SearchError)]
        if not answers:
            lasting = all(failure.lasting for failure in failures)
            raise SearchError("; ".join(map(str, failures)), lasting=lasting) from failures[0]
        shares = [list(filter(self._filters.admits, found.documents)) for found in answers]
        warnings = [warning for found in answers for warning in found.warnings]
        warnings += [f"Part of a search failed: {failure}" for failure in failures]
        return Found(_merged(shares)[:limit], warnings, incomplete=bool(failures))

    async def open(self, uri: str) -> Document:
        if self._local and (document := await self._local.open(uri)):
            if reason := self._filters.objection(document.uri, document.published):
                raise ReadError(f"cannot read {uri}: {reason}")
            return document
        if self._local and clean_url(uri) is None:
            raise ReadError(f"cannot read {' '.join(uri.split())}: it is not an indexed document")
        return await self._pages.open(uri)

    async def reopen(self, uri: str, *, is_own: bool) -> Document:
        """A cited source as it now is. One of the user's own is never looked for on the web."""
        if not is_own:
            return await self._pages.open(uri)
        if self._local and (document := await self._local.open(uri)):
            return document
        if self._local and await self._local.has_lost(uri):
            raise GoneError(f"{uri} is gone")
        raise ReadError("it cannot be read now, or is no longer among the documents")

    async def aclose(self) -> None:
        await self._pages.aclose()
        if self._provider:
            await self._provider.aclose()


def _web_engine(
    settings: Settings, *, has_sources: bool
) -> tuple[SearchProvider | None, Extract | None]:
    """The engine in use, and its way of reading a page if it has one."""
    default = "tavily" if settings.tavily_api_key else "duckduckgo"
    match settings.search or (None if has_sources else default):
        case "tavily":
            from treeseeker.tools.search.tavily import Tavily

            tavily = Tavily(settings)
            return tavily, tavily.extract
        case "duckduckgo":
            from treeseeker.tools.search.duckduckgo import DuckDuckGo

            return DuckDuckGo(settings), None
        case "searxng":
            from treeseeker.tools.search.searxng import SearXNG

            return SearXNG(settings), None
        case _:
            return None, None


async def _outcome(
    backend: Backend, query: str, limit: int, config: "RunnableConfig | None"
) -> Found | SearchError:
    try:
        return await backend.search(query, limit, config)
    except SearchError as error:
        return error


def _merged(shares: list[list[Document]]) -> list[Document]:
    """The back ends take turns, since their scores cannot be compared. A web page comes once."""
    ranked = [document for document in chain(*zip_longest(*shares)) if document]
    # The user's own sources are never merged: several chunks of one file share its address.
    own = {page_identity(document.uri) for document in ranked if document.kind != "web"}
    merged: dict[str | int, Document] = {}
    for rank, document in enumerate(ranked):
        if document.kind != "web":
            merged[rank] = document
        elif (page := page_identity(document.uri)) not in own and (
            page not in merged or (document.passages and not merged[page].passages)
        ):
            merged[page] = document
    return list(merged.values())
