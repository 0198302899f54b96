import logging
from datetime import date, timedelta

import pytest

from tests.servers.searxng import API_CALLS_AN_HOUR, SearxngServer
from tests.servers.site import Response
from treeseeker.errors import SearchError

RESULT = {
    "url": "https://example.org/a",
    "title": "Orla",
    "content": "The Orla is 88 km long.",
    "publishedDate": "2024-03-09T00:00:00",
}


@pytest.fixture
def searxng(monkeypatch):
    with SearxngServer([RESULT]) as server:
        monkeypatch.setenv("TREESEEKER_SEARCH", "searxng")
        monkeypatch.setenv("SEARXNG_URL", server.url)
        yield server


@pytest.mark.parametrize("ending", ["", "/", "/search"])
async def test_the_operators_instance_may_be_at_a_private_address(toolbox, searxng, ending):
    (document,) = (await toolbox(searxng_url=searxng.url + ending).search("Orla", 5)).documents
    assert (document.published, document.passages[0].text) == ("2024-03-09", RESULT["content"])


async def test_no_results_from_healthy_engines_is_nothing_found(toolbox, searxng):
    searxng.results = []
    assert (await toolbox().search("Orla", 5)).documents == []


async def test_no_results_from_failing_engines_is_a_failure(toolbox, searxng):
    searxng.results, searxng.unresponsive = [], [["google", "Suspended: too many requests"]]
    with pytest.raises(SearchError, match="google: Suspended"):
        await toolbox().search("Orla", 5)


async def test_results_despite_a_failing_engine_carry_a_warning(toolbox, searxng):
    searxng.unresponsive = [["google", "CAPTCHA"]]
    found = await toolbox().search("Orla", 5)
    assert found.documents and "google: CAPTCHA" in found.warnings[0]


async def test_an_instance_without_json_is_told_how_to_turn_it_on(toolbox, searxng):
    searxng.formats = ["html"]
    with pytest.raises(SearchError, match=r"search\.formats") as caught:
        await toolbox().search("Orla", 5)
    assert caught.value.lasting


@pytest.mark.parametrize(
    ("reply", "named"),
    [(Response("Slow down", 429), "throttling"), (Response("<p>Are you human?</p>"), "JSON")],
)
async def test_a_reply_without_results_is_a_failure(toolbox, searxng, reply, named):
    searxng.results = lambda query: reply
    with pytest.raises(SearchError, match=named):
        await toolbox().search("Orla", 5)


async def test_since_picks_the_narrowest_range_that_covers_it(toolbox, searxng):
    for days in (10, 100, 1000):
        await toolbox(since=date.today() - timedelta(days)).search("Orla", 5)
    assert [r.params.get("time_range") for r in searxng.requests] == ["month", "year", None]


async def test_a_password_in_the_address_is_sent_and_not_logged(toolbox, searxng, caplog):
    caplog.set_level(logging.DEBUG)
    await toolbox(searxng_url=searxng.url.replace("//", "//me:hunter2@")).search("Orla", 5)
    assert searxng.requests[0].headers["Authorization"] == "Basic bWU6aHVudGVyMg=="
    assert "hunter2" not in caplog.text


async def test_the_limiter_is_named_with_its_setting_and_not_asked_again(toolbox, searxng):
    searxng.limiter = True
    tools = toolbox(no_cache=True)
    for _ in range(API_CALLS_AN_HOUR):
        assert (await tools.search("Orla", 5)).documents
    with pytest.raises(SearchError, match="limiter: false") as caught:
        await tools.search("Orla", 5)
    assert caught.value.lasting and len(searxng.requests) == API_CALLS_AN_HOUR + 1
