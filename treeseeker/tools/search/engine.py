"""A web search engine as a back end: paced, retried, cached, and its hits made documents."""

import asyncio
import re
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Protocol

from pydantic import BaseModel

from treeseeker.tools.cache import Cache, cache_key
from treeseeker.tools.document import Document, Found
from treeseeker.tools.search.queries import QueryForm
from treeseeker.tools.search.retries import Pace
from treeseeker.tools.web.filters import Filters
from treeseeker.tools.web.urls import clean_url

if TYPE_CHECKING:
    from langchain_core.runnables import RunnableConfig

# Engines join distant parts of a page with these, and a quote must not span the gap.
_GAP = re.compile(r"\s*\[\.\.\.\]\s*|\s+(?:\.\.\.|…)\s+")


class Hit(BaseModel):
    url: str
    title: str = ""
    snippet: str = ""
    published: str = ""


class Hits(BaseModel):
    hits: list[Hit]
    warnings: list[str] = []


class SearchProvider(Protocol):
    """The part that differs from one engine to the next."""

    name: str
    endpoint: str | None
    """The address, where it is the operator's choice."""
    form: QueryForm
    pace: Pace

    async def ask(self, query: str, limit: int) -> Hits:
        """One request. Raises `TransientError` if another is worth making, else `SearchError`."""

    async def aclose(self) -> None: ...


class _Results(BaseModel):
    documents: list[Document]


class Engine:
    def __init__(self, provider: SearchProvider, filters: Filters, cache: Cache) -> None:
        self.name = provider.name
        self._provider = provider
        self._filters = filters
        self._cache = cache

    async def search(self, query: str, limit: int, config: "RunnableConfig | None") -> Found:
        provider = self._provider
        sent = provider.form.sent(query)
        key = cache_key("search", self.name, provider.endpoint, self._filters, sent, limit)
        if cached := await self._cache.get(key, _Results):
            return Found(cached.documents)
        reply = await provider.pace.call(lambda: provider.ask(sent, limit))
        documents = await asyncio.to_thread(_documents, reply.hits)
        # An empty or a degraded reply may be the engine's bad moment, which should not last a day.
        if documents and not reply.warnings:
            await self._cache.put(key, _Results(documents=documents))
        return Found(documents, reply.warnings)


def _documents(hits: list[Hit]) -> list[Document]:
    from treeseeker.tools.web.relayed import read_relayed

    now = datetime.now(UTC).isoformat(timespec="seconds")
    documents = []
    for hit in hits:
        if url := clean_url(hit.url):
            read = partial(read_relayed, url=url, title=hit.title, published=hit.published)
            passages = [p for part in _GAP.split(hit.snippet) for p in read(part).passages]
            changes = {"passages": passages, "whole": False, "retrieved": now}
            documents.append(read(hit.snippet).model_copy(update=changes))
    return documents
