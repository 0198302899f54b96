"""Outages that pass, and faults that last."""

import asyncio
import json
import logging
import math
import time
import traceback
from email.utils import formatdate

import pytest
from langchain_core.tracers.context import collect_runs

from tests.models.asking import GOOD, KEY, OSLO, model_at, where
from tests.servers.openai import OpenAIServer, Response
from treeseeker.errors import ModelError, SettingsError
from treeseeker.models import caller
from treeseeker.models.dialect import Dialect
from treeseeker.state.usage import Meter

OUTAGES = [
    Response("slow down", 429),
    Response("oops", 500),
    Response(status=502, raw="<html>Bad gateway</html>"),
    Response(GOOD, cut=True),
    Response(raw='{"error": {"message": "upstream failed"}}'),
    Response(raw='{"error": {"code": 502, "message": "Provider returned error"}}'),
    Response("{", finish_reason="error"),
]


@pytest.mark.parametrize("outage", OUTAGES)
async def test_a_passing_outage_is_retried(serve, meter, outage):
    assert await model_at(serve(outage, outage, GOOD)).ask(where(), meter) == OSLO
    assert meter.usage.model_calls == 3 and not meter.warnings


@pytest.mark.parametrize("outage", OUTAGES)
async def test_a_long_outage_ends_in_a_warning(serve, meter, outage):
    server = serve(outage)
    assert await model_at(server).ask(where(), meter) is None
    assert meter.failed and len(server.requests) == 4


async def test_a_hung_call_is_retried_and_its_prompt_charged(serve, meter, monkeypatch):
    monkeypatch.setattr(Dialect, "patience", 0.2)
    server = serve(Response(delay=60), Response(GOOD, input_tokens=1))
    model = model_at(server)
    assert await model.ask(where(), meter) == OSLO
    assert meter.usage.input_tokens > 20 and meter.ran_out is None


async def test_a_model_that_never_answers_is_waited_for_aloud_and_then_blamed(serve, monkeypatch):
    monkeypatch.setattr(caller, "NOTICE_SECONDS", 0.01)
    model, lines = model_at(serve(Response(delay=60))), []
    meter = Meter(deadline=time.monotonic() + 0.3, on_wait=lines.append)
    assert await model.ask(where(), meter) is None
    assert lines and all(line.startswith("Waiting for small: no reply") for line in lines)
    assert (meter.model_hung, meter.failed, meter.ran_out) == (True, True, None)
    assert "the model did not answer" in meter.warnings[0]
    lines.clear()
    await asyncio.sleep(0.03)
    assert lines == []


@pytest.mark.parametrize("seconds", [0.9, math.inf])
async def test_a_model_that_stops_answering_is_blamed_too(serve, monkeypatch, seconds):
    model = model_at(serve(GOOD, Response(delay=60)))
    await model.ask(where(), Meter())
    monkeypatch.setattr(Dialect, "patience", 0.02)
    meter = Meter(deadline=time.monotonic() + seconds)
    assert await model.ask(where(), meter) is None
    assert (meter.model_hung, meter.ran_out) == (True, None)


@pytest.mark.parametrize("header", [{"Retry-After": "7"}, {"retry-after-ms": "7000"}])
async def test_retry_after_is_waited_out(serve, meter, waits, header):
    server = serve(Response(status=429, headers=header), GOOD)
    lines = []
    meter.on_wait = lines.append
    assert await model_at(server).ask(where(), meter) == OSLO
    assert (waits, lines) == ([7], ["Waiting 7 s for small: HTTP 429"])


async def test_retry_after_may_be_a_date(serve, meter, waits):
    header = {"Retry-After": formatdate(time.time() + 200, usegmt=True)}
    await model_at(serve(Response(status=429, headers=header), GOOD)).ask(where(), meter)
    assert waits == [pytest.approx(200, abs=60)]


async def test_a_wait_past_the_time_budget_is_a_budget_stop(serve, waits):
    meter = Meter(deadline=time.monotonic() + 100)
    server = serve(Response(status=429, headers={"Retry-After": "200"}))
    assert await model_at(server).ask(where(), meter) is None
    assert (meter.ran_out, meter.failed, waits) == ("max_seconds", False, [])


@pytest.mark.parametrize(
    ("refusal", "error", "named"),
    [
        (Response("Incorrect API key provided", 401), SettingsError, "OPENAI_API_KEY"),
        (Response("Not in your project", 403), SettingsError, "OPENAI_API_KEY"),
        (Response("No such thing", 404, "model_not_found"), SettingsError, "--model"),
        (Response("The model `small` does not exist", 400), SettingsError, "--model"),
        (Response("You exceeded your quota", 429, "insufficient_quota"), ModelError, "quota"),
        (Response("Insufficient credits", 402), ModelError, "credit"),
    ],
)
async def test_a_lasting_fault_stops_at_once_and_is_named(serve, meter, refusal, error, named):
    server = serve(refusal)
    with pytest.raises(error, match=named):
        await model_at(server).ask(where(), meter)
    assert len(server.requests) == 1


def within_200(error):
    return Response(raw=json.dumps({"error": error}))


@pytest.mark.parametrize("in_text", [False, True])
@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        (within_200({"code": 402, "message": f"Top up {KEY}."}), r"credit.*Top up \[key\]\."),
        (within_200({"message": "Your plan has ended."}), "Your plan has ended"),
        (Response(f"Organization {KEY} is disabled.", 400), r"Organization \[key\] is disabled"),
        (Response("Roles must alternate.", 422), "HTTP 422.*Roles must alternate"),
        (
            within_200({"code": 400, "message": "Provider failed", "metadata": {"raw": "No way"}}),
            "Provider failed: No way",
        ),
    ],
)
async def test_a_refusal_before_any_answer_stops_with_the_providers_words(
    serve, meter, refusal, said, in_text
):
    """The client raises one error when it asked for a format, and another when it did not."""
    first = [Response("Unknown parameter: response_format", 400)] * 2 * in_text
    server = serve(*first, refusal)
    with pytest.raises(ModelError, match=said):
        await model_at(server).ask(where(), meter)
    assert len(server.requests) == len(first) + 1


async def test_an_unexplained_400_after_an_answer_costs_only_that_call(serve, meter):
    model = model_at(serve(GOOD, Response("Not this one.", 400), GOOD))
    assert [await model.ask(where(), meter) for _ in range(3)] == [OSLO, None, OSLO]
    assert "HTTP 400" in meter.warnings[0]


async def test_a_prompt_that_moderation_flags_is_not_blamed_on_the_key(serve, meter):
    model = model_at(serve(Response("It requires moderation. Your input was flagged.", 403), GOOD))
    assert [await model.ask(where(), meter) for _ in range(2)] == [None, OSLO]


async def test_nothing_listening_stops_at_once_and_names_the_address(meter):
    with OpenAIServer(lambda body: GOOD) as server:
        model = model_at(server)
    with pytest.raises(SettingsError, match="OPENAI_BASE_URL"):
        await model.ask(where(), meter)
    assert meter.usage.model_calls == 1


async def test_a_server_that_goes_away_is_retried_and_no_setting_is_blamed(meter):
    with OpenAIServer(lambda body: Response(GOOD, headers={"Connection": "close"})) as server:
        model = model_at(server)
        await model.ask(where(), meter)
    with pytest.raises(ModelError, match="cannot connect"):
        await model.ask(where(), meter)
    assert meter.usage.model_calls == 5


@pytest.mark.parametrize("status", [400, 401, 500])
async def test_an_echoed_key_reaches_no_error_warning_log_or_trace(serve, meter, caplog, status):
    caplog.set_level(logging.DEBUG, logger="treeseeker")
    model = model_at(serve(Response(f"We saw {KEY}", status)))
    said = ""
    with collect_runs() as tracer:
        try:
            await model.ask(where(), meter)
        except (SettingsError, ModelError) as error:
            said = "".join(traceback.format_exception(error))
    traces = repr([vars(run) for run in tracer.traced_runs])
    assert "We saw" in traces
    assert KEY not in said + repr(meter) + caplog.text + traces
