"""Tavily, with a key or without, through its own client."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from treeseeker.errors import SearchError
from treeseeker.settings import Settings
from treeseeker.tools.search.engine import Hit, Hits
from treeseeker.tools.search.queries import QueryForm
from treeseeker.tools.search.retries import Pace
from treeseeker.tools.web.filters import Filters

if TYPE_CHECKING:
    from treeseeker.tools.search.tavily_client import TavilyApi

MAX_RESULTS = 20
MAX_INCLUDED = 300
MAX_EXCLUDED = 150


class Tavily:
    form = QueryForm(max_chars=400)

    def __init__(self, settings: Settings) -> None:
        self._key = settings.tavily_api_key
        self._filters = Filters.of(settings)
        self._client: TavilyApi | None = None
        self._opening = asyncio.Lock()
        self.name = "Tavily" if self._key else "Tavily (keyless)"
        self.endpoint = settings.tavily_base_url
        self.pace = Pace("Tavily", at_once=8)

    async def ask(self, query: str, limit: int) -> Hits:
        allow, block, since = self._filters.allow, self._filters.block, self._filters.since
        results = await self._results(
            lambda client: client.search(
                query,
                max_results=min(limit, MAX_RESULTS),
                include_domains=allow if 0 < len(allow) <= MAX_INCLUDED else None,
                exclude_domains=block[:MAX_EXCLUDED] or None,
                start_date=since and since.isoformat(),
                include_published_date=True,
            )
        )
        return Hits(hits=[_hit(result, "content") for result in results])

    async def extract(self, url: str) -> tuple[str, str, str] | None:
        """The address, title and Markdown of a page as Tavily reads it, if it can."""
        results = await self.pace.call(
            lambda: self._results(lambda client: client.extract([url], format="markdown"))
        )
        pages = (_hit(result, "raw_content") for result in results)
        return next(((p.url or url, p.title, p.snippet) for p in pages if p.snippet), None)

    async def aclose(self) -> None:
        if client := self._client:
            self._client = None
            await client.close()

    async def _results(self, call: Callable[["TavilyApi"], Awaitable[Any]]) -> list[dict[str, Any]]:
        async with self._opening:
            if self._client is None:
                self._client = await asyncio.to_thread(self._open)
        with self._client.explained():
            reply = await call(self._client)
        if not isinstance(reply["results"], list):
            raise SearchError("Tavily's reply holds no list of results")
        return [result for result in reply["results"] if isinstance(result, dict)]

    def _open(self) -> "TavilyApi":
        from treeseeker.tools.search.tavily_client import TavilyApi

        return TavilyApi(self._key.get_secret_value().strip() if self._key else "", self.endpoint)


def _hit(result: dict[str, Any], text_field: str) -> Hit:
    url, title, text, published = (
        str(result.get(field) or "") for field in ("url", "title", text_field, "published_date")
    )
    return Hit(url=url, title=title, snippet=text, published=published)
