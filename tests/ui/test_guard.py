"""Who is served, and what the page cannot set or reach."""

import json
from pathlib import Path

import pytest

from tests.runs.commands import cli
from tests.ui.serving import QUESTION, TOKEN, served
from treeseeker.ui.app import _ROUTES

ASKED = {"mode": "question", "text": QUESTION, "folder": "0"}


def test_no_address_answers_without_the_token(client):
    id = client.ask().removeprefix("runs/")
    for where in [*_ROUTES, "GET /static/pages.css"]:
        method, path = where.format(id=id, evidence="E1", suffix="json").split()
        for prefix in ("", f"/{TOKEN[:-1]}", f"/{TOKEN}0", "/é", f"/x/{TOKEN}"):
            response = client.request(method, client.base_url.copy_with(path=prefix + path))
            assert response.status_code == 403, (where, prefix)
            assert TOKEN not in response.text and "Orla" not in response.text
    assert [run["run_id"] for run in cli("runs", "--json").json] == [id]


def test_a_request_under_another_host_or_from_another_origin_is_refused(client, towns):
    port = client.base_url.port
    for headers in (
        {"Host": f"example.org:{port}"},
        {"Host": f"127.0.0.1:{port + 1}"},
        {"Host": f"127.0.0.1.example.org:{port}"},
        {"Host": f"example.org:{port}", "Origin": f"http://example.org:{port}"},
        {"Origin": "https://example.org"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
    ):
        assert client.get("runs", headers=headers).status_code == 403, headers
        assert client.post("ask", data=ASKED, headers=headers).status_code == 403, headers
    assert towns.calls == []
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert client.post("ask", data=ASKED, headers=own).status_code == 200


def test_a_page_cannot_be_framed_or_cached_and_tells_no_site_its_address(client):
    headers = client.get("").headers
    assert (headers["referrer-policy"], headers["cache-control"]) == ("same-origin", "no-store")
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]


def test_a_form_sets_no_key_endpoint_or_path(client, towns, notes):
    Path("private").mkdir()
    unasked = {"docs": "private", "model": "other", "base_url": towns.engine.url, "home": "other"}
    assert client.result(client.ask(**unasked, openai_api_key="sk-page"))["answer"] == "Kalmar"
    assert {request["model"] for request in towns.model.requests} == {"scripted"}
    assert "sk-page" not in json.dumps(towns.model.headers) and not Path("other").exists()
    for folder in ("private", str(notes), "1", "-1"):
        assert "not on offer" in client.refusal("ask", **ASKED | {"folder": folder})


def test_with_docs_and_no_engine_the_web_is_not_on_offer(client):
    assert not client.page("").xpath("//input[@name='web']")
    assert "--search" in client.refusal("ask", **ASKED, web="on")


def test_an_engine_gets_no_word_unless_the_web_is_ticked(client, towns, notes):
    with served(**towns.settings, docs=[notes]) as both:
        assert both.result(both.finish(f"{both.ask()}/refresh"))["answer"] == "Kalmar"
        both.finish("ask", **ASKED | {"mode": "table"}, web="on")
    assert "search" not in {call.name for call in towns.calls}


def test_the_page_cannot_pass_the_operators_effort(towns):
    with served(**towns.settings, effort="standard") as client:
        assert client.page("").xpath("//*[@name='effort']/*/@value") == ["quick", "standard"]
        refusal = client.refusal("ask", mode="question", text="Why?", web="on", effort="deep")
    assert refusal == "The effort must be one of: quick, standard."


@pytest.mark.parametrize("flags", [["--port", "70000"], ["--docs", "nowhere"], ["--effort", "x"]])
def test_a_wrong_flag_is_named_before_any_address_is_printed(flags):
    ended = cli("ui", "--no-browser", *flags)
    assert (ended.status, ended.out) == (2, "")
    assert flags[0].removeprefix("--") in ended.err


def test_a_port_in_use_is_named(client):
    ended = cli("ui", "--no-browser", "--port", client.base_url.port)
    assert (ended.status, ended.out) == (2, "")
    assert "already in use" in ended.err
