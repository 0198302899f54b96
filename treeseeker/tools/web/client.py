"""One guarded, bounded GET over pooled connections. Slow to import and to construct.

aiohttp and not httpx, because it lets us see each address before it is dialled and unpacks a
compressed body only as far as we read it.
"""

import os
import ssl
from dataclasses import dataclass
from functools import partial
from typing import Any

import aiohttp
import aiohttp_socks
import certifi
from yarl import URL

from treeseeker import network
from treeseeker.errors import ReadError, SettingsError
from treeseeker.settings import Settings
from treeseeker.tools.web import guard
from treeseeker.tools.web.filters import RefusedError
from treeseeker.tools.web.retry_after import retry_after
from treeseeker.tools.web.user_agent import user_agent

PER_HOST = 4
CONNECTIONS = 64
_REDIRECTS = (301, 302, 303, 307, 308)
_ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8"
_SOCKS_ERRORS = (
    aiohttp_socks.ProxyError,
    aiohttp_socks.ProxyConnectionError,
    aiohttp_socks.ProxyTimeoutError,
)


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
    retry_after: float | None = None


class HttpClient:
    def __init__(self, settings: Settings) -> None:
        network.check_certificates()
        self._guarded = not settings.allow_private_hosts
        self._fake_ip_dns = settings.fake_ip_dns
        self._headers = {"User-Agent": user_agent(settings.contact), "Accept": _ACCEPT}
        self._tls = ssl.create_default_context()
        if not (os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")):
            # Some builds of Python, such as python.org's for macOS, come with no authorities.
            self._tls.load_verify_locations(certifi.where())
        self._pools: dict[tuple[network.Proxy | None, bool], aiohttp.TCPConnector] = {}

    async def get(
        self, address: str, max_bytes: int, cookies: aiohttp.CookieJar | None = None
    ) -> HttpResponse:
        """Follows no redirect and sets no deadline. The error gives the cause, not the address."""
        url = URL(address)
        # aiohttp's trust_env would also hand the passwords in ~/.netrc to the pages we open.
        host, proxy = (
            url.raw_host or "",
            network.proxy_for(f"{url.scheme}://{url.raw_host}:{url.port}"),
        )
        if proxy and self._guarded and await guard.looks_private(host):
            raise RefusedError(guard.PRIVATE)
        session = aiohttp.ClientSession(
            connector=self._pool(proxy, self._fake_ip_dns and guard.is_public_name(host)),
            connector_owner=False,
            headers=self._headers,
            cookie_jar=aiohttp.DummyCookieJar() if cookies is None else cookies,
            timeout=aiohttp.ClientTimeout(total=None),
            # Content security policies outgrow the default of 8 kB.
            max_field_size=65536,
        )
        through = proxy.url if proxy and not proxy.is_socks else None
        try:
            async with session, session.get(url, proxy=through, allow_redirects=False) as response:
                return await _reply(response, max_bytes)
        except (aiohttp.ClientError, OSError, ValueError, EOFError, *_SOCKS_ERRORS) as error:
            raise _explained(error, proxy) from None

    async def aclose(self) -> None:
        while self._pools:
            await self._pools.popitem()[1].close()

    def _pool(self, proxy: network.Proxy | None, fake_ips: bool) -> aiohttp.TCPConnector:
        if (proxy, fake_ips) not in self._pools:
            self._pools[proxy, fake_ips] = self._connector(proxy, fake_ips)
        return self._pools[proxy, fake_ips]

    def _connector(self, proxy: network.Proxy | None, fake_ips: bool) -> aiohttp.TCPConnector:
        options: dict[str, Any] = {
            "ssl": self._tls,
            "limit": CONNECTIONS,
            "limit_per_host": PER_HOST,
        }
        if proxy is None:
            checked = partial(guard.public_socket, fake_ips=fake_ips) if self._guarded else None
            return aiohttp.TCPConnector(socket_factory=checked, **options)
        # The proxy is the operator's own, and is usually at a private address.
        try:
            host, port = proxy.server()
        except SettingsError as error:
            raise ReadError(str(error)) from None
        if not proxy.is_socks:
            return aiohttp.TCPConnector(**options)
        url = URL(proxy.url)
        return aiohttp_socks.ProxyConnector(
            host, port, username=url.user, password=url.password, rdns=True, **options
        )


async def _reply(response: aiohttp.ClientResponse, max_bytes: int) -> HttpResponse:
    if response.status in _REDIRECTS and (location := response.headers.get("Location")):
        return HttpResponse(response.status, location=str(response.url.join(URL(location))))
    if response.status not in (200, 203):
        wait = retry_after(response.headers.get("Retry-After"))
        return HttpResponse(response.status, retry_after=wait)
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


def _explained(error: Exception, proxy: network.Proxy | None) -> ReadError:
    """In our own words, since aiohttp's can quote the proxy's password."""
    if certificate := network.certificate_trouble(error):
        return ReadError(certificate)
    of_a_proxy = (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError, *_SOCKS_ERRORS)
    match error:
        case aiohttp.ClientSSLError():
            return ReadError("no secure connection could be made")
        case _ if proxy and isinstance(error, of_a_proxy):
            return ReadError(proxy.trouble)
        case aiohttp.ClientConnectorError(os_error=guard.PrivateAddressError() as refusal):
            return RefusedError(str(refusal))
        case aiohttp.ClientConnectorDNSError():
            return ReadError("its host name was not found")
        case aiohttp.ClientConnectorError():
            return ReadError("its server cannot be reached")
        case aiohttp.InvalidURL() | ValueError():
            # Among them 127.1 and 2130706433, which are ways to disguise an address.
            return RefusedError("it is, or leads to, a malformed address")
        case _:
            return ReadError("the server's reply was broken or cut short")
