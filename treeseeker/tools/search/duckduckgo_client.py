"""The DuckDuckGo engine of ddgs, used directly. Slow to import and synchronous.

`DDGS.text` does not suit: it raises one exception for throttling and for no results, and it
sends the query to other engines too unless it knows the one named.
"""

import os
from collections.abc import Callable, Mapping
from typing import Any, ClassVar
from urllib.parse import parse_qs, urlsplit

from ddgs.engines.duckduckgo import Duckduckgo
from ddgs.exceptions import DDGSException, TimeoutException
from ddgs.results import TextResult

from treeseeker.errors import SearchError
from treeseeker.network import UNKNOWN_CERTIFICATE, Proxy, proxy_for
from treeseeker.tools.search.engine import Hit
from treeseeker.tools.search.retries import TransientError

THROTTLED_WAIT = 5.0
_THROTTLED = (202, 403, 418, 429)
_CHALLENGE = "//*[@id='challenge-form' or contains(@class, 'anomaly-modal')]"
_NO_RESULTS = "//*[contains(@class, 'no-result')]"


class _Result(TextResult):
    # ddgs unquotes addresses and turns their spaces into "+", which makes them other addresses.
    _normalizers: ClassVar[Mapping[str, Callable[[Any], str]]] = {
        field: clean for field, clean in TextResult._normalizers.items() if field != "href"
    }


class _Engine(Duckduckgo):
    # ddgs takes the address from the snippet, and so loses a result that has none.
    elements_xpath: ClassVar[Mapping[str, str]] = {
        **Duckduckgo.elements_xpath,
        "href": "(.//h2//a/@href | ./a/@href)[1]",
    }

    @property
    def result_type(self) -> type[TextResult]:
        return _Result

    def request(self, *args: Any, **kwargs: Any) -> str:
        response = self.http_client.request(*args, **kwargs)
        status = response.status_code
        if status in _THROTTLED:
            raise _throttled(f"HTTP {status}")
        if status != 200:
            kind = TransientError if status >= 500 else SearchError
            raise kind(f"DuckDuckGo answered with HTTP {status}")
        if not response.text.strip():
            raise _throttled("an empty page")
        return str(response.text)

    def extract_results(self, html_text: str) -> list[TextResult]:
        if results := [result for result in super().extract_results(html_text) if result.href]:
            return results
        page = self.extract_tree(html_text)
        if page.xpath(_CHALLENGE):
            raise _throttled("a bot challenge")
        if not page.xpath(_NO_RESULTS):
            raise _throttled("a page that neither has results nor says there are none")
        return []


def search(query: str, dates: str | None) -> list[Hit]:
    own = os.environ.get("DDGS_PROXY")
    proxy = Proxy.of("DDGS_PROXY", own) if own else proxy_for(_Engine.search_url)
    if proxy:
        proxy.server()  # The client would pass over a malformed one, and connect directly.
    try:
        engine = _Engine(proxy=own, timeout=10)
        results = engine.search(query, region="wt-wt", timelimit=dates) or []
    except TimeoutException:
        raise TransientError("DuckDuckGo did not answer in time") from None
    except DDGSException as error:
        raise TransientError(f"DuckDuckGo cannot be reached{_obstacle(error, proxy)}") from None
    return [Hit(url=_target(r.href), title=r.title, snippet=r.body) for r in results]


def _obstacle(error: Exception, proxy: Proxy | None) -> str:
    """Its HTTP client is not written in Python, and gives the cause only as text."""
    if "certificate" in str(error).lower():
        return f": {UNKNOWN_CERTIFICATE}"
    return f": {proxy.trouble}" if proxy else ""


def _target(href: str) -> str:
    """Results sometimes point at DuckDuckGo's own redirect, with the page as a parameter."""
    if href.removeprefix("https:").startswith("//duckduckgo.com/l/?"):
        return parse_qs(urlsplit(href).query).get("uddg", [""])[0]
    return href


def _throttled(sign: str) -> TransientError:
    return TransientError(
        f"DuckDuckGo is throttling searches ({sign}); try later, or set TAVILY_API_KEY",
        wait=THROTTLED_WAIT,
    )
