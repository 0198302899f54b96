"""Downloads one page: every hop of its redirects checked, all under one deadline."""

import asyncio
from http.client import responses

from treeseeker.errors import ReadError
from treeseeker.settings import Settings
from treeseeker.tools.reading import MAX_FILE_BYTES
from treeseeker.tools.web.client import HttpClient, HttpResponse
from treeseeker.tools.web.filters import Filters, RefusedError
from treeseeker.tools.web.robots import Robots
from treeseeker.tools.web.urls import clean_url

DEADLINE = 30.0
MAX_BYTES = min(MAX_FILE_BYTES, 50_000_000)
MAX_REDIRECTS = 10


class Fetcher:
    def __init__(self, settings: Settings) -> None:
        self._filters = Filters.of(settings)
        self._client = HttpClient(allow_private=settings.allow_private_hosts)
        self._robots = Robots(self._client.get, self._filters)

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
            raise ReadError(f"HTTP {reply.status} {responses.get(reply.status, '')}".rstrip())
        return reply

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _follow(self, hops: list[str]) -> HttpResponse:
        url = hops[-1]
        for _ in range(MAX_REDIRECTS + 1):
            self._filters.check(url)
            await self._robots.check(url)
            reply = await self._client.get(url, MAX_BYTES)
            if reply.location is None:
                return reply
            if (cleaned := clean_url(reply.location)) is None:
                raise RefusedError("it redirects to something that is not a web page")
            hops.append(cleaned)
            # Not the cleaned address: a site that adds a tracking parameter would add it forever.
            url = reply.location
        raise RefusedError(f"it redirects more than {MAX_REDIRECTS} times")
