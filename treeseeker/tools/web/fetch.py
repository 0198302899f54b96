"""Downloads one page: every hop of its redirects checked, all under one deadline."""

import asyncio
from asyncio import sleep
from dataclasses import replace
from http.client import responses

from aiohttp import CookieJar

from treeseeker.errors import ReadError
from treeseeker.settings import Settings
from treeseeker.tools.reading import MAX_FILE_BYTES
from treeseeker.tools.web.client import HttpClient, HttpResponse
from treeseeker.tools.web.filters import Filters, RefusedError
from treeseeker.tools.web.meta import Head
from treeseeker.tools.web.robots import Robots
from treeseeker.tools.web.urls import clean_url

DEADLINE = 30.0
MAX_BYTES = min(MAX_FILE_BYTES, 50_000_000)
MAX_REDIRECTS = 10
RETRIES = 2
PATIENCE = 20.0
"""The seconds of `Retry-After` that one request may wait in all."""


class Fetcher:
    def __init__(self, settings: Settings) -> None:
        self._filters = Filters.of(settings)
        self._has_contact = bool(settings.contact)
        self._client = HttpClient(settings)
        self._robots = Robots(self._get, self._filters)

    async def fetch(self, hops: list[str]) -> HttpResponse:
        """Starts at the one address in `hops`, and adds each redirect, even if the end fails."""
        try:
            async with asyncio.timeout(DEADLINE):
                reply = await self._follow(hops)
        except TimeoutError:
            raise ReadError(f"it did not arrive within {DEADLINE:g} s") from None
        if reply.cut:
            raise ReadError(f"it is larger than the limit of {MAX_BYTES / 1e6:g} MB")
        if reply.status not in (200, 203):
            raise ReadError(self._refusal(reply))
        return reply

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _follow(self, hops: list[str]) -> HttpResponse:
        url = hops[-1]
        # Cookies last for this one page, or they would carry something of one run into the next.
        cookies = CookieJar(unsafe=True, quote_cookie=False)
        for _ in range(MAX_REDIRECTS + 1):
            self._filters.check(url)
            await self._robots.check(url)
            reply = await self._get(url, MAX_BYTES, cookies)
            if reply.body:
                reply = await asyncio.to_thread(_with_meta_tags, reply, url)
            if reply.location is None:
                return reply
            if (cleaned := clean_url(reply.location)) is None:
                raise RefusedError("it redirects to something that is not a web page")
            hops.append(cleaned)
            # Not the cleaned address: a site that adds a tracking parameter would add it forever.
            url = reply.location
        raise RefusedError(f"it redirects more than {MAX_REDIRECTS} times")

    async def _get(
        self, url: str, max_bytes: int, cookies: CookieJar | None = None
    ) -> HttpResponse:
        """Comes back when a busy site asks us to, if that is soon."""
        patience = PATIENCE
        for _ in range(RETRIES):
            reply = await self._client.get(url, max_bytes, cookies)
            wait = reply.retry_after
            if reply.status not in (429, 503) or wait is None or wait > patience:
                return reply
            patience -= wait
            await sleep(wait)
        return await self._client.get(url, max_bytes, cookies)

    def _refusal(self, reply: HttpResponse) -> str:
        said = f"HTTP {reply.status} {responses.get(reply.status, '')}".rstrip()
        if reply.retry_after:
            return f"{said}; the site asks to wait {reply.retry_after:.0f} s"
        if reply.status in (403, 429) and not self._has_contact:
            return f"{said}; some sites want a contact address, which TREESEEKER_CONTACT sets"
        return said


def _with_meta_tags(reply: HttpResponse, url: str) -> HttpResponse:
    head = Head(reply.body, reply.media_type, reply.charset)
    return replace(reply, charset=head.charset, location=head.refresh(url))
