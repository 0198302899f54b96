import asyncio
import logging
import traceback
from datetime import date

import pytest

from tests.servers.site import Response, json_response
from tests.servers.tavily import keyless_limit, refusal
from treeseeker.errors import SearchError

KEY = "tvly-not-a-real-key"


async def test_a_result_is_a_partial_document_with_its_snippet(toolbox, tavily):
    tavily.results = [
        {
            "url": "https://example.org/a",
            "title": "Orla",
            "content": "The Orla rises in the hills. [...] It is 88 km long.",
            "published_date": "Sat, 09 Mar 2024 10:00:00 GMT",
        },
        {"url": "https://example.org/bare", "title": "Bare", "content": None},
        {"url": "javascript:void(0)", "title": "Not a page", "content": "Text."},
    ]
    first, bare = (await toolbox(tavily_api_key=KEY).search("Orla", 5)).documents
    assert [p.text for p in first.passages] == ["The Orla rises in the hills.", "It is 88 km long."]
    assert (first.kind, first.title, first.published) == ("web", "Orla", "2024-03-09")
    assert first.retrieved and first.digest and not first.whole
    assert (bare.uri, bare.passages) == ("https://example.org/bare", [])
    assert tavily.requests[0].headers["Authorization"] == f"Bearer {KEY}"


async def test_a_general_search_asks_for_dates(toolbox, tavily):
    tavily.results[0]["published_date"] = "2024-03-09"
    (document,) = (await toolbox(tavily_api_key=KEY).search("Orla", 5)).documents
    assert document.published == "2024-03-09" and "topic" not in tavily.requests[0].json


async def test_a_snippet_of_a_cookie_wall_is_no_evidence(toolbox, tavily):
    tavily.results[0]["content"] = "We use cookies. Accept all cookies to continue."
    (document,) = (await toolbox(tavily_api_key=KEY).search("Orla", 5)).documents
    assert document.passages == []


async def test_without_a_key_the_keyless_mode_is_used(toolbox, tavily):
    assert (await toolbox(search="tavily").search("Orla", 5)).documents
    assert tavily.requests[0].headers["X-Tavily-Access-Mode"] == "keyless"


@pytest.mark.parametrize("query", ["river\n length " * 80, "河流的长度" * 200])
async def test_a_query_past_the_limit_is_shortened_before_it_is_sent(toolbox, tavily, query):
    tools = toolbox(tavily_api_key=KEY)
    assert (await tools.search(query, 50)).documents
    assert tavily.queries == [tools.outgoing(query)]
    assert 390 < len(tavily.queries[0]) <= 400


async def test_filters_are_sent_and_hold_when_the_provider_ignores_them(toolbox, tavily):
    dated = {
        "https://example.org/old": "2019-05-01",
        "https://notexample.org/": None,
        "https://ads.example.org/": None,
        "https://www.example.org/new": "2024-05-01",
        "https://example.org/undated": None,
    }
    tavily.results = [{"url": u, "content": "Text.", "published_date": d} for u, d in dated.items()]
    tools = toolbox(
        tavily_api_key=KEY,
        allow_domain="example.org",
        block_domain="ads.example.org",
        since=date(2024, 1, 1),
    )
    assert [d.uri for d in (await tools.search("Orla", 2)).documents] == list(dated)[3:]
    sent = tavily.requests[0].json
    assert sent["include_domains"] == ["example.org"]
    assert sent["exclude_domains"] == ["ads.example.org"]
    assert sent["start_date"] == "2024-01-01"


async def test_a_server_error_and_throttling_are_retried(toolbox, tavily):
    tavily.faults = [Response("Oops", 500), refusal(429, "Too many requests.")]
    assert (await toolbox(tavily_api_key=KEY).search("Orla", 5)).documents
    assert len(tavily.requests) == 3


async def test_a_long_retry_after_is_reported_and_not_waited_for(toolbox, tavily):
    tavily.faults = [refusal(429, "Too many requests.", {"Retry-After": "900"})]
    with pytest.raises(SearchError, match=r"rate limit.*900 s") as caught:
        await toolbox(tavily_api_key=KEY).search("Orla", 5)
    assert not caught.value.lasting and len(tavily.requests) == 1


async def test_one_failing_search_leaves_the_others_to_finish(toolbox, tavily):
    good = tavily.results
    tavily.results = lambda query: Response("Oops", 500) if query == "bad" else good
    tools = toolbox(tavily_api_key=KEY)
    searches = (tools.search(query, 5) for query in ("one", "bad", "two"))
    one, bad, two = await asyncio.gather(*searches, return_exceptions=True)
    assert one.documents and two.documents
    assert isinstance(bad, SearchError) and "500" in str(bad) and not bad.lasting


@pytest.mark.parametrize(
    ("key", "fault", "named", "lasting"),
    [
        (KEY, refusal(401, "Unauthorized."), "refused the key in TAVILY_API_KEY", True),
        (KEY, refusal(432, "Over the limit."), "usage limit of your plan", True),
        (KEY, refusal(433, "Over the limit."), "pay-as-you-go", True),
        (None, keyless_limit(40_000), r"keyless quota \(day\).*TAVILY_API_KEY", True),
        (KEY, refusal(400, "Bad topic."), "400.*Bad topic", False),
        (KEY, Response("<html>Sign in to the network</html>"), "TAVILY_BASE_URL", False),
        (KEY, json_response([]), "TAVILY_BASE_URL", False),
    ],
)
async def test_a_refusal_names_its_cause_at_once(toolbox, tavily, key, fault, named, lasting):
    tavily.faults = [fault]
    with pytest.raises(SearchError, match=named) as caught:
        await toolbox(search="tavily", tavily_api_key=key).search("Orla", 5)
    assert caught.value.lasting == lasting and len(tavily.requests) == 1


async def test_a_keyless_limit_that_ends_soon_is_waited_out(toolbox, tavily):
    tavily.faults = [keyless_limit(0, "minute")]
    assert (await toolbox(search="tavily").search("Orla", 5)).documents


@pytest.mark.parametrize("key", [KEY, f"{KEY}\nsecond line", f"{KEY}é"])
async def test_the_key_reaches_no_error_or_log(toolbox, tavily, caplog, key):
    caplog.set_level(logging.DEBUG)
    tavily.faults = [refusal(401, f"The key {key} is invalid.")]
    with pytest.raises(SearchError, match="TAVILY_API_KEY") as caught:
        await toolbox(tavily_api_key=key).search("Orla", 5)
    assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text
