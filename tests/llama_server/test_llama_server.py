"""A real server and a real model, reached as `--base-url` reaches them: `make test-llama-server`.

The model is too small to be relied on for facts, so the tests assert only what the server and
its grammar guarantee.
"""

from dataclasses import replace
from typing import Literal

import pytest
from langchain_core.messages import HumanMessage
from pydantic import BaseModel, Field

from tests.models.asking import KEY, model_at
from tests.runs.commands import cli
from treeseeker.models.request import Request
from treeseeker.state.usage import Meter

pytestmark = pytest.mark.real_model


class Finding(BaseModel):
    city: Literal["Oslo", "Rome"]
    passage: int = Field(ge=1, le=3)


class Findings(BaseModel):
    findings: list[Finding] = Field(min_length=2, max_length=2)
    note: Literal["sure"] | None


def reading(passages):
    text = "The museum is in Oslo. " * passages + "Where is the museum?"
    shorter = (lambda: reading(passages // 4)) if passages > 1 else None
    return Request("extract", Findings, [HumanMessage(text)], 80, shorter=shorter)


async def test_a_reply_is_held_to_a_nested_schema_at_the_first_call(server):
    model, meter = model_at(server), Meter()
    reply = await model.ask(reading(1), meter)
    assert len(reply.findings) == 2
    assert (meter.usage.model_calls, meter.warnings, model.reading_tokens) == (1, [], 12_000)
    assert 50 < meter.usage.input_tokens < server.context and 20 < meter.usage.output_tokens < 160


async def test_a_reply_that_is_cut_short_is_asked_for_again_with_more_room(server):
    model, whole, cut = model_at(server), Meter(), Meter()
    await model.ask(reading(1), whole)
    reply = await model.ask(replace(reading(1), max_output=4), cut)
    assert len(reply.findings) == 2 and (cut.usage.model_calls, cut.warnings) == (2, [])
    assert cut.usage.input_tokens == 2 * whole.usage.input_tokens


async def test_a_prompt_past_the_context_is_shortened_and_the_context_remembered(server):
    model, meter = model_at(server), Meter()
    assert await model.ask(reading(200), meter)
    assert (meter.usage.model_calls, meter.warnings) == (2, [])
    assert model.reading_tokens == int(0.4 * server.context)


async def test_a_prompt_that_cannot_be_shortened_is_a_failure_that_says_why(server):
    meter = Meter()
    assert await model_at(server).ask(replace(reading(200), shorter=None), meter) is None
    assert meter.failed and "too long" in meter.warnings[0]


@pytest.mark.parametrize(
    ("key", "status", "said"), [(KEY, 0, "model: ok"), ("wrong-key", 3, "check OPENAI_API_KEY")]
)
def test_the_doctor_tells_the_right_key_from_a_wrong_one(server, monkeypatch, key, status, said):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    ended = cli("doctor", "--base-url", server.url, "--model", "small", "--docs", ".")
    assert (ended.status, said in ended.out) == (status, True), ended.out
