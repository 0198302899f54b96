"""Proxies and certificates, through each HTTP client that the product uses."""

import os
import sys

import pytest
from ddgs.engines.duckduckgo import Duckduckgo

from tests.models.asking import GOOD, KEY, OSLO, model_at, where
from tests.runs.commands import cli
from tests.servers.openai import OpenAIServer
from tests.servers.providers import AnthropicServer, GeminiServer, OllamaServer
from tests.servers.proxies import SocksProxy, dead_address, private_tls
from tests.servers.site import Site
from treeseeker.cli import main, runs
from treeseeker.errors import ReadError, SearchError, SettingsError
from treeseeker.settings import load_settings
from treeseeker.state.usage import Meter
from treeseeker.tools.search import duckduckgo, retries
from treeseeker.tools.toolbox import Toolbox

each_model = pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("small", OpenAIServer),
        ("anthropic:small", AnthropicServer),
        ("google_genai:small", GeminiServer),
        ("ollama:small", OllamaServer),
    ],
)


@pytest.fixture(autouse=True)
def plain_network(isolated, monkeypatch, tmp_path):
    for name in [n for n in os.environ if n.lower().endswith("_proxy") or n.startswith("SSL_CERT")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("GOOGLE_API_KEY", KEY)
    monkeypatch.setattr(retries, "ATTEMPTS", 1)
    monkeypatch.setattr(duckduckgo, "INTERVAL", 0)


@each_model
async def test_a_model_is_reached_through_socks(monkeypatch, name, kind):
    with kind(lambda body: GOOD) as server, SocksProxy(server) as proxy:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        assert await model_at(server, name).ask(where(), Meter()) == OSLO
    assert proxy.hosts == ["127.0.0.1"]


@each_model
async def test_a_dead_proxy_is_named_in_place_of_the_models_address(monkeypatch, name, kind):
    with kind(lambda body: GOOD) as server, dead_address() as dead:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{dead}")
        with pytest.raises(SettingsError, match="the proxy in ALL_PROXY"):
            await model_at(server, name).ask(where(), Meter())


@each_model
async def test_a_models_unknown_certificate_is_named(tmp_path, name, kind):
    with (
        kind(lambda body: GOOD, private_tls(tmp_path / "ca.pem")) as server,
        pytest.raises(SettingsError, match=r"certificate.*SSL_CERT_FILE"),
    ):
        await model_at(server, name).ask(where(), Meter())


@pytest.mark.parametrize("fault", ["http", "socks5", "certificate"])
async def test_pages_and_duckduckgo_name_what_is_in_the_way(monkeypatch, tmp_path, fault):
    tools = Toolbox(load_settings(allow_private_hosts=True))
    with Site(tls=private_tls(tmp_path / "ca.pem")) as site, dead_address() as dead:
        monkeypatch.setattr(Duckduckgo, "search_url", site.url)
        if fault != "certificate":
            monkeypatch.setenv("HTTPS_PROXY", f"{fault}://{dead}")
        named = "SSL_CERT_FILE" if fault == "certificate" else "HTTPS_PROXY"
        with pytest.raises(ReadError, match=named):
            await tools.open(f"{site.url}/a")
        with pytest.raises(SearchError, match=named):
            await tools.search("Orla", 1)
    await tools.aclose()


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ALL_PROXY", "socks://{dead}/"),
        ("http_proxy", "http://{dead}"),
        ("HTTP_PROXY", "http://127.0.0.1:port"),
        ("NO_PROXY", "localhost,[::1]:x"),
        ("SSL_CERT_FILE", "missing.pem"),
        ("SSL_CERT_FILE", "notes.txt"),
    ],
)
def test_a_run_ends_in_one_line_that_names_the_variable(monkeypatch, tmp_path, variable, value):
    (tmp_path / "notes.txt").write_text("The Orla is 88 km long.")
    with OpenAIServer(lambda body: GOOD) as server, dead_address() as dead:
        monkeypatch.setenv(variable, value.format(dead=dead))
        flags = ["--docs", "notes.txt", "--model", "small", "--base-url", server.url]
        ended = cli("ask", "How long is the Orla?", *flags)
    assert ended.status == 2 and variable in ended.err.splitlines()[-1]


def test_a_crash_never_has_the_exit_status_of_not_found(monkeypatch, capsys):
    monkeypatch.setattr(runs, "run", lambda arguments: 1 / 0)
    monkeypatch.setattr(sys, "argv", ["treeseeker", "runs"])
    assert main.main() == 3 and "ZeroDivisionError" in capsys.readouterr().err
