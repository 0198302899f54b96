import errno
import os
import tempfile
from pathlib import Path

import pytest

from tests.runs.commands import cli
from tests.servers.openai import OpenAIServer, Response
from tests.servers.proxies import SocksProxy, dead_address, private_tls
from tests.servers.tavily import TavilyServer

pytestmark = pytest.mark.usefixtures("world")


def failures(*flags):
    ended = cli("doctor", "--json", *flags)
    failed = {c["name"]: c["message"] for c in ended.json if c["status"] == "failed"}
    assert (ended.status, ended.err) == (3 if failed else 0, "")
    assert "planted" not in ended.out
    return failed


def test_it_says_where_each_setting_came_from_and_tries_each_service_once(world, tmp_path):
    del os.environ["TAVILY_API_KEY"]
    Path(".env").write_text(f"TAVILY_API_KEY={world.search.key}\nOPENAI_API_KEY=planted-old-key\n")
    ended = cli("doctor", "--model", "large")
    lines = [" ".join(line.split()) for line in ended.out.splitlines()]
    assert {
        f"folder {tmp_path / 'home'} (TREESEEKER_HOME in the environment)",
        "proxy: ok: none is set",
        "engine tavily (default, since TAVILY_API_KEY is set)",
        "key set (TAVILY_API_KEY in .env)",
        "name large (--model)",
        "profile full (default)",
        f"endpoint {world.model.url} (OPENAI_BASE_URL in the environment)",
        "key set (OPENAI_API_KEY in the environment, which overrides .env)",
    } <= set(lines)
    assert (ended.status, len(world.model.requests), len(world.search.requests)) == (0, 1, 1)
    assert "planted" not in ended.out and not (tmp_path / "home").exists()


def test_wrong_keys_are_both_named_and_neither_is_printed(world):
    world.model.reply = lambda body: Response("Incorrect API key: planted-model-key", 401)
    os.environ["TAVILY_API_KEY"] = "planted-wrong-key"
    failed = failures()
    assert "OPENAI_API_KEY" in failed["model"] and "TAVILY_API_KEY" in failed["search"]


def test_a_key_in_an_address_or_in_the_wrong_setting_is_not_printed(world):
    address = world.model.url.replace("//", "//me:planted-password@")
    assert failures("--base-url", address, "--model", "planted-model-key") == {}


def test_a_wrong_model_name_is_named(world):
    missing = Response("The model `smal` does not exist.", 404, "model_not_found")
    world.model.reply = lambda body: missing if body["model"] == "smal" else '{"city": "Oslo"}'
    assert "no model smal: check --model" in failures("--model", "smal")["model"]
    failed = failures("--extract-model", "smal")
    assert list(failed) == ["extract model"] and "EXTRACT_MODEL" in failed["extract model"]


def test_nothing_listening_names_the_address():
    with dead_address() as dead:
        os.environ["SEARXNG_URL"] = f"http://{dead}"
        failed = failures("--base-url", f"http://{dead}/v1", "--search", "searxng")
    assert "nothing answers" in failed["model"] and "--base-url" in failed["model"]
    assert "SEARXNG_URL" in failed["search"]


def test_a_model_that_never_answers_is_a_failure(world):
    world.model.reply = lambda body: Response(delay=60)
    assert "did not answer" in failures("--max-seconds", "0.1")["model"]


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [("HTTP_PROXY", "http"), ("all_proxy", "socks5"), ("ALL_PROXY", "socks")],
)
def test_a_dead_or_malformed_proxy_is_named_by_all_that_it_stops(variable, scheme):
    with dead_address() as dead:
        os.environ[variable] = f"{scheme}://me:planted-password@{dead}"
        failed = failures()
    assert [name for name in failed if variable in failed[name]] == ["proxy", "search", "model"]


def test_a_socks_proxy_works(world):
    with SocksProxy(world.model) as proxy:
        os.environ["ALL_PROXY"] = proxy.url
        assert failures("--docs", ".") == {}
    assert proxy.hosts == ["127.0.0.1"] and world.search.requests == []


def test_an_unknown_certificate_is_named_and_the_cure_works(world, tmp_path):
    tls = private_tls(tmp_path / "ca.pem")
    with OpenAIServer(world.model.reply, tls) as model, TavilyServer(tls=tls) as search:
        os.environ.update(OPENAI_BASE_URL=model.url, TAVILY_BASE_URL=search.url)
        failed = failures()
        assert all("certificate" in failed[n] and "SSL_CERT_FILE" in failed[n] for n in failed)
        assert list(failed) == ["search", "model"]
        os.environ["SSL_CERT_FILE"] = str(tmp_path / "ca.pem")
        assert failures() == {}


def test_a_read_only_home_is_named(monkeypatch, tmp_path):
    def read_only(**options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    (tmp_path / "home").mkdir(mode=0o500)
    if os.access(tmp_path / "home", os.W_OK):  # No mode stops root.
        monkeypatch.setattr(tempfile, "TemporaryFile", read_only)
    failed = failures()
    assert list(failed) == ["home"] and "TREESEEKER_HOME" in failed["home"]


def test_a_home_that_is_a_file_is_named(tmp_path):
    (tmp_path / "home").touch()
    assert "Not a directory" in failures()["home"]


def test_it_downloads_no_model_and_with_documents_asks_no_engine(world):
    checks = cli("doctor", "--json", "--docs", ".", "--model", "local:some/model").json
    assert [check["status"] for check in checks] == ["ok", "ok", "skipped", "skipped"]
    assert world.search.requests == []
