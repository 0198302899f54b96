"""Tavily's client, with its failures put in our terms. Slow to import, so done in a thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from tavily import AsyncTavilyClient, errors  # type: ignore[import-untyped]

from treeseeker.errors import SearchError
from treeseeker.network import check_environment, obstacle
from treeseeker.tools.search.retries import LONGEST_WAIT, TransientError
from treeseeker.tools.web.retry_after import retry_after

_QUOTAS = {432: "the usage limit of your plan or key", 433: "your pay-as-you-go limit"}


class TavilyApi(AsyncTavilyClient):  # type: ignore[misc]
    def __init__(self, key: str, base_url: str | None) -> None:
        if not (key.isascii() and key.isprintable()):
            # httpx would refuse the header, and quote it.
            raise SearchError("TAVILY_API_KEY holds a character that no key has", lasting=True)
        check_environment()
        # Given None and not "", the client would look for a key in the environment.
        super().__init__(api_key=key, api_base_url=base_url)
        self._secret = key
        self._where = " at TAVILY_BASE_URL" if base_url else ""

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Causes are cut off, because they hold the request and so the key."""
        try:
            yield
        except errors.TimeoutError:
            raise TransientError("Tavily did not answer in time") from None
        except httpx.RequestError as error:
            if found := obstacle(error, self._api_base_url):
                raise TransientError(f"Tavily cannot be reached: {found}") from None
            cause = type(error).__name__
            raise TransientError(f"Tavily cannot be reached{self._where} ({cause})") from None
        except (ValueError, AttributeError):
            # The client parses the body, and takes it for an object without looking.
            raise SearchError(f"the reply{self._where} is not one that Tavily gives") from None

    def _handle_error_response(self, response: httpx.Response, body_override: Any = None) -> None:
        """The client's own exceptions leave out the status and Retry-After, and we need both."""
        try:
            super()._handle_error_response(response, body_override)
        except Exception as error:  # noqa: BLE001 - they have no common base
            failure = self._failure(error, response)
        else:
            failure = SearchError(f"Tavily answered with HTTP {response.status_code}")
        raise failure

    def _failure(self, error: Exception, response: httpx.Response) -> SearchError:
        status = response.status_code
        wait = retry_after(response.headers.get("retry-after"))
        if status >= 500 or status == 408:
            return TransientError(f"Tavily answered with HTTP {status}", wait=wait)
        said = self._quoted(error)
        if isinstance(error, errors.TavilyKeylessLimitError) and status not in (400, 422):
            if error.retry_after_seconds is not None:
                wait = retry_after(str(error.retry_after_seconds))
            window = f" ({error.window})" if error.window else ""
            message = f"Tavily's keyless quota{window} is spent; set TAVILY_API_KEY{said}"
            if wait is not None and wait <= LONGEST_WAIT:
                return TransientError(message, wait=wait)
            return SearchError(message, lasting=True)
        if isinstance(error, errors.UsageLimitExceededError) and status == 429:
            return TransientError(f"Tavily's rate limit was reached{said}", wait=wait)
        if status in _QUOTAS:
            return SearchError(f"Tavily's quota is spent: {_QUOTAS[status]}{said}", lasting=True)
        if isinstance(error, errors.InvalidAPIKeyError | errors.ForbiddenError):
            verb = "refused the key in" if self._secret else "wants a key in"
            return SearchError(f"Tavily {verb} TAVILY_API_KEY{said}", lasting=True)
        return SearchError(f"Tavily answered{self._where} with HTTP {status}{said}")

    def _quoted(self, error: Exception) -> str:
        # httpx's own message says no more than the status, and gives the whole address.
        text = "" if isinstance(error, httpx.HTTPError) else str(error)
        text = " ".join((text.replace(self._secret, "***") if self._secret else text).split())
        return f' (it says: "{text[:200]}")' if text else ""
