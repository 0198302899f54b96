"""Keeps fetches off private networks, since a page or a question can name any address."""

import asyncio
import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

PRIVATE = "it is at a private address; TREESEEKER_ALLOW_PRIVATE_HOSTS=1 allows those"
FAKE_IP = (
    "it is at a private address, in 198.18.0.0/15; if a desktop proxy or VPN gives such "
    "addresses to all sites, set TREESEEKER_FAKE_IP_DNS=1"
)

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Python calls some of these global in some of the versions that we support.
_SPECIAL = (ip_network("192.0.0.0/24"), ip_network("192.88.99.0/24"), ip_network("2001::/23"))
_FAKE_IPS = ip_network("198.18.0.0/15")
"""Proxies such as Clash and Surge answer DNS from this range, and map it back to the name."""
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


class PrivateAddressError(OSError):
    """An OSError, so that the client goes on to a host's other addresses, as for a dead one."""


def is_public(address: str) -> bool:
    try:
        ip = ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, IPv6Address):
        inner = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if inner is not None:
            ip = inner
        elif ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _SPECIAL)


def is_public_name(host: str) -> bool:
    """False for an address in any spelling, and for a name that only a local network knows."""
    name = host.lower().rstrip(".")
    return bool(re.search(r"\.[a-z][a-z\d-]*$", name)) and not name.endswith(_LOCAL_SUFFIXES)


def objection(address: str, *, fake_ips: bool) -> str | None:
    """Why an address may not be dialled. `fake_ips` says that it may stand for a public name."""
    if is_public(address):
        return None
    with suppress(ValueError):
        if ip_address(address) in _FAKE_IPS:
            return None if fake_ips else FAKE_IP
    return PRIVATE


def public_socket(target: tuple[Any, ...], *, fake_ips: bool) -> socket.socket:
    """The socket for one connection. It sees the very address dialled, so DNS cannot trick it."""
    family, kind, protocol, _, (address, *_) = target
    if reason := objection(address, fake_ips=fake_ips):
        raise PrivateAddressError(reason)
    return socket.socket(family, kind, protocol)


def resolves_privately(host: str, addresses: list[str]) -> bool:
    """For when someone else will connect, and looks the name up for themselves."""
    is_named = is_public_name(host)
    if not addresses:  # Behind a proxy, public names often do not resolve here at all.
        return not is_named
    return any(objection(address, fake_ips=is_named) for address in addresses)


async def looks_private(host: str) -> bool:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        found = []
    return resolves_privately(host, [str(entry[4][0]) for entry in found])
