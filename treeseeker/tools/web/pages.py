"""A web address in, a document out: from the cache, by our own fetch, or by a second try."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from pydantic import BaseModel

from treeseeker.errors import ReadError, SearchError
from treeseeker.settings import Settings
from treeseeker.tools.cache import Cache, cache_key
from treeseeker.tools.document import Document, Link
from treeseeker.tools.web.filters import Filters, RefusedError
from treeseeker.tools.web.guard import looks_private
from treeseeker.tools.web.singleflight import SingleFlight
from treeseeker.tools.web.urls import clean_url, host_of

if TYPE_CHECKING:
    from treeseeker.tools.web.fetch import Fetcher

PARSERS = 3
"""Fewer than asyncio has threads, so that long PDFs leave some for DNS and the cache."""

Extract = Callable[[str], Awaitable[tuple[str, str, str] | None]]
"""Has a service read a page. Gives its address, title and Markdown, or None."""


class _Page(BaseModel):
    hops: list[str]
    """Kept so that a cached page is held to today's domain filters on its whole way here."""
    document: Document


class Pages:
    def __init__(self, settings: Settings, *, extract: Extract | None = None) -> None:
        self._settings = settings
        self._extract = extract
        self._filters = Filters.of(settings)
        self._cache = Cache(settings)
        self._flights: SingleFlight[_Page] = SingleFlight()
        self._parsers = asyncio.Semaphore(PARSERS)
        self._fetcher: Fetcher | None = None
        self._opening = asyncio.Lock()

    async def open(self, url: str) -> Document:
        """The page under the address where its redirects end, or a one-line `ReadError`."""
        address = clean_url(url)
        if address is None:
            raise RefusedError(f"cannot read {' '.join(url.split())}: it is not an http(s) address")
        try:
            self._filters.check(address)
            page = await self._flights.join(address, lambda: self._page(address))
            for hop in page.hops:
                self._filters.check(hop, page.document.published)
        except ReadError as error:
            raise type(error)(f"cannot read {address}: {error}") from None
        links = await asyncio.to_thread(self._allowed, page.document.links)
        return page.document.model_copy(update={"links": links})

    async def aclose(self) -> None:
        if fetcher := self._fetcher:
            self._fetcher = None
            await fetcher.aclose()

    async def _page(self, url: str) -> _Page:
        reader = await asyncio.to_thread(_reader_version)
        # What was fetched with the guard off must not be served with it on.
        settings = self._settings
        key = cache_key("page", url, reader, settings.allow_private_hosts, settings.fake_ip_dns)
        if cached := await self._cache.get(key, _Page):
            return cached
        hops = [url]
        try:
            page = await self._fetch(hops)
        except RefusedError:
            raise
        except ReadError as error:
            page = await self._second_try(hops, error)
        page.document.retrieved = datetime.now(UTC).isoformat(timespec="seconds")
        await self._cache.put(key, page)
        return page

    async def _fetch(self, hops: list[str]) -> _Page:
        async with self._opening:
            if self._fetcher is None:
                self._fetcher = await asyncio.to_thread(_fetcher, self._settings)
        reply = await self._fetcher.fetch(hops)
        async with self._parsers:
            document = await asyncio.to_thread(
                _read, reply.body, hops[-1], reply.media_type, reply.charset
            )
        return _Page(hops=hops, document=document)

    async def _second_try(self, hops: list[str], failure: ReadError) -> _Page:
        url = hops[-1]
        if self._extract is None or await self._stays_inside(url):
            raise failure
        try:
            extracted = await self._extract(url)
        except SearchError as error:
            raise ReadError(f"{failure}; on a second try, {error}") from None
        if extracted is None:
            raise failure
        address, title, text = extracted
        address = clean_url(address) or url
        async with self._parsers:
            document = await asyncio.to_thread(_read_relayed, text, address, title)
        if not document.passages:
            raise failure
        return _Page(hops=[*hops, address], document=document)

    async def _stays_inside(self, url: str) -> bool:
        """A public service cannot read an intranet page, and should not learn its address."""
        return not self._settings.tavily_base_url and await looks_private(host_of(url) or "")

    def _allowed(self, links: list[Link]) -> list[Link]:
        kept: dict[str, Link] = {}
        for link in links:
            if (url := clean_url(link.url)) and not self._filters.objection(url):
                kept.setdefault(url, Link(text=link.text, url=url))
        return list(kept.values())


def _reader_version() -> int:
    from treeseeker.tools.reading import READER_VERSION

    return READER_VERSION


def _fetcher(settings: Settings) -> "Fetcher":
    from treeseeker.tools.web.fetch import Fetcher

    return Fetcher(settings)


def _read_relayed(text: str, url: str, title: str) -> Document:
    from treeseeker.tools.web.relayed import read_relayed

    return read_relayed(text, url=url, title=title)


def _read(data: bytes, url: str, media_type: str | None, charset: str | None) -> Document:
    from treeseeker.tools.reading import read_bytes

    try:
        return read_bytes(data, uri=url, media_type=media_type, charset=charset)
    except ReadError as error:
        raise ReadError(str(error).removeprefix(f"cannot read {url}: ")) from None
