"""The operator's SearXNG instance, through its JSON API."""

import asyncio
from datetime import date
from typing import Any

import httpx
from pydantic import BaseModel, ValidationError

from treeseeker.errors import SearchError
from treeseeker.network import check_environment, obstacle
from treeseeker.settings import Settings
from treeseeker.tools.search.engine import Hit, Hits
from treeseeker.tools.search.queries import QueryForm, site_operators
from treeseeker.tools.search.retries import Pace, TransientError
from treeseeker.tools.web.filters import Filters
from treeseeker.tools.web.retry_after import retry_after
from treeseeker.tools.web.user_agent import user_agent

_RANGES = (("day", 1), ("month", 28), ("year", 365))


class _SearxngResult(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    publishedDate: str | None = None


class _Reply(BaseModel):
    results: list[_SearxngResult]
    unresponsive_engines: list[list[Any]] = []


class SearXNG:
    name = "SearXNG"

    def __init__(self, settings: Settings) -> None:
        self._since = settings.since
        self._user_agent = user_agent(settings.contact)
        self._client: httpx.AsyncClient | None = None
        self._opening = asyncio.Lock()
        self.endpoint = settings.searxng_url
        # SearXNG sets no limit, but engines behind it drop a longer query without a word.
        self.form = QueryForm(400, site_operators(Filters.of(settings)), bangs=True)
        self.pace = Pace(self.name, at_once=4)

    async def ask(self, query: str, limit: int) -> Hits:
        reply = _parsed(await self._get({"q": query, "format": "json", **self._time_range()}))
        silent = ", ".join(sorted(": ".join(map(str, e)) for e in reply.unresponsive_engines))
        if silent and not reply.results:
            # Not retried: SearXNG suspends a failing engine for longer than we would wait.
            raise SearchError(f"SearXNG has no results, and some of its engines failed ({silent})")
        hits = [
            Hit(
                url=result.url or "",
                title=result.title or "",
                snippet=result.content or "",
                published=result.publishedDate or "",
            )
            for result in reply.results
        ]
        warnings = [f"Some of SearXNG's engines failed ({silent})."] if silent else []
        return Hits(hits=hits, warnings=warnings)

    async def aclose(self) -> None:
        if client := self._client:
            self._client = None
            await client.aclose()

    def _time_range(self) -> dict[str, str]:
        """The narrowest of SearXNG's ranges that reaches back to `since`."""
        if self._since:
            for name, days in _RANGES:
                if (date.today() - self._since).days < days:
                    return {"time_range": name}
        return {}

    async def _get(self, params: dict[str, str]) -> httpx.Response:
        async with self._opening:
            if self._client is None:
                self._client = await asyncio.to_thread(self._open)
        try:
            return await self._client.get("search", params=params)
        except httpx.RequestError as error:
            if found := obstacle(error, self.endpoint or ""):
                raise TransientError(f"SearXNG cannot be reached: {found}") from None
            cause = type(error).__name__
            raise TransientError(
                f"SearXNG cannot be reached ({cause}): start it, or check SEARXNG_URL"
            ) from None

    def _open(self) -> httpx.AsyncClient:
        check_environment()
        url = httpx.URL(self.endpoint or "")
        path = url.path.rstrip("/").removesuffix("/search") + "/"
        return httpx.AsyncClient(
            # The password is taken out of the address, which httpx logs.
            base_url=url.copy_with(userinfo=b"", path=path, query=None),
            auth=(url.username, url.password) if url.userinfo else None,
            headers={"User-Agent": self._user_agent},
            follow_redirects=True,
            timeout=None,  # Pace sets one for the whole request.
        )


def _parsed(response: httpx.Response) -> _Reply:
    status = response.status_code
    wait = retry_after(response.headers.get("retry-after"))
    if status == 429:
        message = (
            "SearXNG is throttling searches (HTTP 429); its limiter allows programs a few an "
            "hour, so set `limiter: false` under `server:` in its settings.yml"
        )
        # These are the limiter's own words. Any others come from a server in front of it.
        if wait is None and response.text.strip() == "Too Many Requests":
            raise SearchError(message, lasting=True)
        raise TransientError(message, wait=wait)
    if status >= 500:
        raise TransientError(f"SearXNG failed (HTTP {status})", wait=wait)
    if status == 403:
        raise SearchError(
            "SearXNG at SEARXNG_URL refuses JSON; add json to search.formats in its settings.yml",
            lasting=True,
        )
    if status != 200:
        message = f"SearXNG at SEARXNG_URL answered with HTTP {status}"
        raise SearchError(message, lasting=status in (401, 404))
    try:
        return _Reply.model_validate_json(response.content)
    except ValidationError:
        raise SearchError("the reply from SEARXNG_URL is not SearXNG's JSON") from None
