"""Sources that a run may not use: those the user distrusts, and the draft that is being checked."""

from collections.abc import Iterable
from urllib.parse import urlsplit


def is_blocked(uri: str, digest: str, bars: Iterable[str]) -> bool:
    """A bar is a domain, an address with all below it, or the hash of a document."""
    return any(bar == digest or _is_under(uri, bar) or _is_on(uri, bar) for bar in bars)


def _is_under(uri: str, bar: str) -> bool:
    bar = bar.rstrip("/")
    return uri.startswith(bar) and uri[len(bar) : len(bar) + 1] in ("", "/", "#", "?")


def _is_on(uri: str, bar: str) -> bool:
    try:
        parts = urlsplit(uri)
    except ValueError:
        return False
    domain, slash, path = bar.partition("/")
    if not parts.hostname or not domain:
        return False
    is_host = f".{parts.hostname}".endswith(f".{domain.lower().removeprefix('www.')}")
    return is_host and _is_under(parts.path, slash + path)
