"""The proxy and the certificates that the environment sets, and what to say when they fail."""

import os
import ssl
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

from treeseeker.errors import SettingsError

PROXY_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
"""The kinds of proxy that every client in use understands, with their usual ports."""
UNKNOWN_CERTIFICATE = (
    "its TLS certificate cannot be verified; if your network has a certificate authority of its "
    "own, name its file in SSL_CERT_FILE"
)


@dataclass(frozen=True)
class Proxy:
    variable: str
    url: str = field(repr=False)
    """May hold a password."""

    @classmethod
    def of(cls, variable: str, value: str) -> "Proxy":
        return cls(variable, value if "://" in value else f"http://{value}")

    def server(self) -> tuple[str, int]:
        """Its host and port. Raises `SettingsError` if no client could use it."""
        try:
            parts = urlsplit(self.url)
            if parts.hostname and parts.scheme in PROXY_PORTS:
                return parts.hostname, parts.port or PROXY_PORTS[parts.scheme]
        except ValueError:
            pass
        raise SettingsError(
            f"{self.variable}: give the proxy as http://HOST:PORT or socks5://HOST:PORT"
        )

    @property
    def is_socks(self) -> bool:
        return self.url.lower().startswith("socks")

    @property
    def trouble(self) -> str:
        return (
            f"the proxy in {self.variable} cannot be reached or refused the request; "
            "start it, unset that variable, or list the host in NO_PROXY"
        )


def proxies() -> dict[str, Proxy]:
    """By the scheme that each serves: http, https or all."""
    found = {}
    for scheme, url in getproxies().items():
        if scheme in ("http", "https", "all"):
            # The lower-case variable wins. With neither, the setting is the operating system's.
            names = (f"{scheme}_proxy", f"{scheme.upper()}_PROXY")
            variable = next((n for n in names if n in list(os.environ)), "the system's settings")
            found[scheme] = Proxy.of(variable, url)
    return found


def proxy_for(address: str) -> Proxy | None:
    parts, known = urlsplit(address if "://" in address else f"http://{address}"), proxies()
    if not known or proxy_bypass_environment(parts.netloc.rpartition("@")[2], getproxies()):
        return None
    return known.get(parts.scheme) or known.get("all")


def check_certificates() -> None:
    if file := os.environ.get("SSL_CERT_FILE"):
        try:
            is_pem = b"CERTIFICATE-----" in Path(file).read_bytes()
        except OSError as error:
            raise SettingsError(f"SSL_CERT_FILE: cannot read {file}: {error.strerror}") from None
        if not is_pem:
            raise SettingsError(f"SSL_CERT_FILE: {file} holds no certificate in PEM format")


def check_environment() -> None:
    """Raises `SettingsError` for a variable that would crash an httpx client. It blocks."""
    import httpx

    check_certificates()
    for proxy in proxies().values():
        proxy.server()
    if "no" in getproxies():
        try:
            httpx.Client(verify=False).close()  # It only parses the variables.
        except httpx.InvalidURL:
            raise SettingsError(
                "NO_PROXY: list only names and plain addresses, as in localhost,127.0.0.1,::1"
            ) from None


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and each one that it wraps."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def never_connected(error: BaseException) -> bool:
    # By name, since the providers' clients stand on three HTTP libraries between them.
    names = {"ConnectError", "ConnectTimeout", "ClientConnectorError", "gaierror"}
    names |= {"ProxyError", "ClientHttpProxyError", "SOCKSError"}
    return any(
        isinstance(link, ConnectionRefusedError | ssl.SSLCertVerificationError)
        or names & {kind.__name__ for kind in type(link).__mro__}
        for link in causes(error)
    )


def certificate_trouble(error: BaseException) -> str | None:
    for link in causes(error):
        if isinstance(link, ssl.SSLCertVerificationError):
            reason = getattr(link, "verify_message", None)
            return UNKNOWN_CERTIFICATE + (f" (the check says: {reason})" if reason else "")
    return None


def obstacle(error: BaseException, address: str) -> str | None:
    """What stood between us and a server, if it was a certificate or a proxy, and the cure."""
    proxy = proxy_for(address) if never_connected(error) else None
    return certificate_trouble(error) or (proxy.trouble if proxy else None)
