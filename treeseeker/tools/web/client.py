"""One guarded, bounded GET over pooled connections. Slow to import and to construct.

aiohttp and not httpx, because it lets us see each address before it is dialled and unpacks a
compressed body only as far as we read it.
"""

import os
import ssl
from dataclasses import dataclass
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import certifi
from yarl import URL

from treeseeker.errors import ReadError
from treeseeker.tools.web import guard
from treeseeker.tools.web.filters import RefusedError
from treeseeker.tools.web.user_agent import USER_AGENT

PER_HOST = 4
CONNECTIONS = 64
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8",
}


@dataclass(frozen=True)
class HttpResponse:
    status: int
    location: str | None = None
    """Where a redirect leads."""
    body: bytes = b""
    cut: bool = False
    """There was more than the caller would take."""
    media_type: str | None = None
    charset: str | None = None


class HttpClient:
    def __init__(self, *, allow_private: bool) -> None:
        self._guarded = not allow_private
        self._proxies = getproxies()
        self._tls = ssl.create_default_context()
        if not (os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")):
            # Some builds of Python, such as python.org's for macOS, come with no authorities.
            self._tls.load_verify_locations(certifi.where())
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def get(self, address: str, max_bytes: int) -> HttpResponse:
        """Follows no redirect and sets no deadline. The error gives the cause, not the address."""
        url = URL(address)
        proxy = self._proxy(url)
        if proxy and self._guarded and await guard.looks_private(url.raw_host or ""):
            raise RefusedError(guard.PRIVATE)
        # The proxy is the operator's own, and is usually at a private address.
        session = self._session(guarded=self._guarded and not proxy)
        try:
            async with session.get(url, proxy=proxy, allow_redirects=False) as response:
                return await _reply(response, max_bytes)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _explained(error) from None

    async def aclose(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    def _proxy(self, url: URL) -> str | None:
        # aiohttp's trust_env would also hand the passwords in ~/.netrc to the pages we open.
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass_environment(f"{url.raw_host}:{url.port}", self._proxies):
            return None
        if "://" in proxy and not proxy.startswith(("http://", "https://")):
            raise ReadError("pages can be fetched only through an http:// or https:// proxy")
        return proxy if "://" in proxy else f"http://{proxy}"

    def _session(self, *, guarded: bool) -> aiohttp.ClientSession:
        if guarded not in self._sessions:
            self._sessions[guarded] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    ssl=self._tls,
                    limit=CONNECTIONS,
                    limit_per_host=PER_HOST,
                    socket_factory=guard.public_socket if guarded else None,
                ),
                headers=_HEADERS,
                # A cookie would carry something of one run into the next.
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=None),
                # Content security policies outgrow the default of 8 kB.
                max_field_size=65536,
            )
        return self._sessions[guarded]


async def _reply(response: aiohttp.ClientResponse, max_bytes: int) -> HttpResponse:
    if response.status in _REDIRECTS and (location := response.headers.get("Location")):
        return HttpResponse(response.status, location=str(response.url.join(URL(location))))
    if response.status not in (200, 203):
        return HttpResponse(response.status)
    body = bytearray()
    async for chunk in response.content.iter_chunked(2**16):
        body += chunk
        if len(body) > max_bytes:
            break
    return HttpResponse(
        response.status,
        body=bytes(memoryview(body)[:max_bytes]),
        cut=len(body) > max_bytes,
        media_type=response.content_type if "Content-Type" in response.headers else None,
        charset=response.charset,
    )


def _explained(error: Exception) -> ReadError:
    """In our own words, since aiohttp's can quote the proxy's password."""
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return ReadError("its TLS certificate cannot be verified")
        case aiohttp.ClientSSLError():
            return ReadError("no secure connection could be made")
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
            return ReadError("the proxy cannot be reached or refused the request")
        case aiohttp.ClientConnectorError(os_error=guard.PrivateAddressError()):
            return RefusedError(guard.PRIVATE)
        case aiohttp.ClientConnectorDNSError():
            return ReadError("its host name was not found")
        case aiohttp.ClientConnectorError():
            return ReadError("its server cannot be reached")
        case aiohttp.InvalidURL() | ValueError():
            # Among them 127.1 and 2130706433, which are ways to disguise an address.
            return RefusedError("it is, or leads to, a malformed address")
        case _:
            return ReadError("the server's reply was broken or cut short")
