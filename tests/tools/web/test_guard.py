import socket

import pytest

from tests.servers.proxies import SocksProxy
from tests.servers.site import Site, article, redirect
from treeseeker.errors import ReadError
from treeseeker.tools.web import guard
from treeseeker.tools.web.guard import is_public

PAGE = article("The Orla is 88 km long.")
NOT_PUBLIC = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 224.0.0.1
    255.255.255.255 ::1 :: fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1 localhost
"""


def test_only_global_unicast_addresses_are_public():
    assert [address for address in NOT_PUBLIC.split() if is_public(address)] == []
    public = ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
    assert all(map(is_public, public))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "127.1"])
async def test_a_loopback_server_is_never_contacted(toolbox, site, host):
    with pytest.raises(ReadError, match=r"ALLOW_PRIVATE_HOSTS|malformed"):
        await toolbox().open(f"http://{host}:{site.port}/a")
    assert site.requests == []


async def test_a_redirect_to_a_private_address_is_refused(toolbox, site, monkeypatch):
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.1")
    try:
        inner = Site({"/a": PAGE}, host="127.0.0.2")
    except OSError:
        pytest.skip("this system has only one loopback address")
    with inner:
        site.pages["/r"] = redirect(f"{inner.url}/a")
        with pytest.raises(ReadError, match="private address"):
            await toolbox().open(f"{site.url}/r")
    assert site.paths == ["/robots.txt", "/r"] and inner.requests == []


@pytest.fixture
def proxy(toolbox, monkeypatch):
    """A proxy that answers by itself, on a network where no name resolves."""
    resolve = socket.getaddrinfo

    def numbers_only(host, port, family=0, type=0, proto=0, flags=0):
        return resolve(host, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", numbers_only)
    with Site({"/a": PAGE}) as server:
        monkeypatch.setenv("http_proxy", server.url)
        yield server


async def test_the_operators_proxy_may_be_at_a_private_address(toolbox, proxy):
    assert (await toolbox().open("http://rivers.test/a")).passages
    assert proxy.requests[-1].target == "http://rivers.test/a"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_proxy_is_not_asked_for_a_private_address(toolbox, proxy, site, host):
    with pytest.raises(ReadError, match="private address"):
        await toolbox().open(f"http://{host}:{site.port}/a")
    assert proxy.requests == site.requests == []


async def test_no_proxy_is_honoured(toolbox, proxy, site, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site.pages["/a"] = PAGE
    assert (await toolbox(allow_private_hosts=True).open(f"{site.url}/a")).passages
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("host", "addresses", "refused"),
    [
        ("rivers.example", ["198.18.0.7"], False),
        ("rivers.example.", ["198.19.255.1"], False),
        ("rivers.example", [], False),
        ("rivers.example", ["198.18.0.7", "10.0.0.1"], True),
        ("198.18.0.7", ["198.18.0.7"], True),
        ("0xc6.0x12.0x0.0x7", ["198.18.0.7"], True),
        ("router.lan", ["198.18.0.7"], True),
        ("intranet", ["198.18.0.7"], True),
    ],
)
def test_behind_a_proxy_only_a_public_name_may_have_a_fake_ip(host, addresses, refused):
    assert guard.resolves_privately(host, addresses) == refused


def test_fake_ips_are_dialled_only_when_allowed_and_open_no_other_range():
    assert "TREESEEKER_FAKE_IP_DNS=1" in guard.objection("198.18.0.7", fake_ips=False)
    assert guard.objection("198.18.0.7", fake_ips=True) is None
    assert all(guard.objection(address, fake_ips=True) for address in NOT_PUBLIC.split())


async def test_the_fake_ip_setting_leaves_the_guard_on(toolbox, site):
    with pytest.raises(ReadError, match="private address"):
        await toolbox(fake_ip_dns=True).open(f"{site.url}/a")
    assert site.requests == []


async def test_pages_are_read_through_a_socks_proxy_which_resolves_the_name(
    toolbox, proxy, monkeypatch
):
    monkeypatch.delenv("http_proxy")
    with SocksProxy(proxy) as socks:
        monkeypatch.setenv("ALL_PROXY", socks.url)
        assert (await toolbox().open("http://rivers.test/a")).passages
        with pytest.raises(ReadError, match="private address"):
            await toolbox().open(f"{proxy.url}/a")
    assert set(socks.hosts) == {"rivers.test"}
