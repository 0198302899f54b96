"""robots.txt, as RFC 9309 has it."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from protego import Protego
from yarl import URL

from treeseeker.tools.web.client import HttpResponse
from treeseeker.tools.web.filters import Filters, RefusedError
from treeseeker.tools.web.singleflight import SingleFlight
from treeseeker.tools.web.urls import clean_url
from treeseeker.tools.web.user_agent import ROBOT_NAME

MAX_BYTES = 512 * 1024
MAX_REDIRECTS = 5
LIFETIME = 3600
REMEMBERED_SITES = 512


class Robots:
    def __init__(
        self, get: Callable[[str, int], Awaitable[HttpResponse]], filters: Filters
    ) -> None:
        self._get = get
        self._filters = filters
        self._known: dict[str, tuple[float, Protego]] = {}
        self._flights: SingleFlight[Protego] = SingleFlight()

    async def check(self, url: str) -> None:
        site = str(URL(url).origin())
        expires, rules = self._known.get(site, (0.0, None))
        if rules is None or expires < time.monotonic():
            rules = await self._flights.join(site, lambda: self._learn(site))
        if not await asyncio.to_thread(rules.can_fetch, url, ROBOT_NAME):
            raise RefusedError("the site's robots.txt forbids it")

    async def _learn(self, site: str) -> Protego:
        rules = await asyncio.to_thread(Protego.parse, await self._text(f"{site}/robots.txt"))
        self._known.pop(site, None)
        self._known[site] = (time.monotonic() + LIFETIME, rules)
        if len(self._known) > REMEMBERED_SITES:
            del self._known[next(iter(self._known))]
        return rules

    async def _text(self, url: str) -> str:
        """Empty where the site has no rules that we can get at."""
        for _ in range(MAX_REDIRECTS + 1):
            reply = await self._get(url, MAX_BYTES)
            if reply.status >= 500 or reply.status == 429:
                raise RefusedError(
                    f"the site's robots.txt answers HTTP {reply.status}, which means keep out"
                )
            if reply.location is None:
                return reply.body.decode("utf-8-sig", errors="replace")
            target = clean_url(reply.location)
            if target is None or self._filters.objection(target):
                break
            url = target
        return ""
