import asyncio
import time

import pytest

from tests.models.asking import GOOD, KEY, OSLO, model_at, where
from tests.servers.openai import OpenAIServer, Response
from tests.servers.providers import AnthropicServer
from treeseeker.models.prices import cache_use, listed_price
from treeseeker.state.usage import Meter

PRICES = {"input_price": 2, "output_price": 10}


@pytest.mark.parametrize(
    ("allowance", "budget"),
    [
        ({"tokens": 60}, "max_tokens"),
        ({"cost_usd": 0.0001}, "max_cost"),
        ({"deadline": 0}, "max_seconds"),
    ],
)
async def test_a_call_that_does_not_fit_is_not_made(serve, allowance, budget):
    server, meter = serve(GOOD), Meter(**allowance)
    assert await model_at(server, **PRICES).ask(where(), meter) is None
    assert (server.requests, meter.ran_out, meter.failed) == ([], budget, False)


async def test_chinese_counts_for_more_than_as_many_letters(serve):
    model = model_at(serve(GOOD))
    assert await model.ask(where("abcd" * 250), Meter(tokens=1000)) == OSLO
    assert await model.ask(where("博物馆在" * 250), Meter(tokens=1000)) is None


@pytest.mark.parametrize(
    ("allowance", "budget"), [({"tokens": 1000}, "max_tokens"), ({"cost_usd": 0.01}, "max_cost")]
)
async def test_the_room_shrinks_to_the_budget_and_using_it_up_is_no_failure(allowance, budget):
    def use_it_all(body):
        return Response("{", finish_reason="length", output_tokens=body["max_tokens"])

    meter = Meter(**allowance)
    with OpenAIServer(use_it_all) as server:
        assert await model_at(server, "gpt-5.4-mini", **PRICES).ask(where(), meter) is None
    assert 50 < meter.usage.output_tokens < meter.usage.tokens <= meter.tokens
    assert meter.usage.cost_usd <= meter.cost_usd
    assert (meter.ran_out, meter.failed) == (budget, False)


async def test_parallel_calls_on_one_meter_keep_to_it_together(serve):
    meter = Meter(tokens=1000)
    model = model_at(serve(Response(GOOD, input_tokens=200, output_tokens=100)))
    replies = await asyncio.gather(*(model.ask(where(), meter) for _ in range(8)))
    assert OSLO in replies and meter.usage.tokens <= meter.tokens == 1000


async def test_the_deadline_ends_a_call_in_flight(serve):
    model = model_at(serve(GOOD, Response(GOOD, delay=60)))
    await model.ask(where(), Meter())
    meter = Meter(deadline=time.monotonic() + 0.1)
    assert await model.ask(where(), meter) is None
    assert (meter.ran_out, meter.failed) == ("max_seconds", False)


@pytest.mark.parametrize(
    ("name", "prices", "cached", "cost"),
    [
        ("small", {}, 0, None),
        ("gpt-oss-20b", {}, 0, None),
        ("small", PRICES, 0, 0.003),
        ("gpt-4o", PRICES, 0, 0.003),
        ("gpt-4o", {}, 0, 0.0035),
        ("gpt-4o", {}, 800, 0.0025),
    ],
)
async def test_cost_is_stated_listed_or_unknown(serve, meter, name, prices, cached, cost):
    server = serve(Response(GOOD, input_tokens=1000, output_tokens=100, cached_tokens=cached))
    await model_at(server, name, **prices).ask(where(), meter)
    assert meter.usage.cost_usd == pytest.approx(cost)


@pytest.mark.parametrize("kind", [OpenAIServer, AnthropicServer])
async def test_tokens_written_to_the_cache_cost_more(serve, meter, monkeypatch, kind):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    reply = Response(
        GOOD, input_tokens=1000, output_tokens=100, cached_tokens=100, cache_writes=800
    )
    name = "anthropic:" * (kind is AnthropicServer) + "claude-haiku-4-5"
    await model_at(serve(reply, kind=kind), name).ask(where(), meter)
    assert meter.usage.cost_usd == pytest.approx((100 * 1 + 100 * 0.1 + 800 * 1.25 + 100 * 5) / 1e6)


def test_an_hour_in_the_cache_has_a_price_of_its_own():
    details = {
        "cache_creation": 0,
        "ephemeral_5m_input_tokens": 0,
        "ephemeral_1h_input_tokens": 800,
    }
    price = listed_price("claude-haiku-4-5", "anthropic", None)
    assert price(1000, 0, **cache_use(details)) == pytest.approx((200 * 1 + 800 * 2) / 1e6)


async def test_a_truncated_reply_pays_for_the_cache_like_a_whole_one(serve):
    counts = {"input_tokens": 1000, "output_tokens": 9, "cached_tokens": 100, "cache_writes": 800}
    costs = []
    for ending in ("stop", "length"):
        meter, server = Meter(), serve(Response(GOOD, finish_reason=ending, **counts))
        await model_at(server, "claude-haiku-4-5").ask(where(), meter)
        costs.append(meter.usage.cost_usd)
    assert costs[0] == costs[1] > 0
