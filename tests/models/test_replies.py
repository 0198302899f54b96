"""Replies that need mending, and requests that a server refuses."""

import asyncio
import json
import math

import pytest
from langchain_core.messages import AIMessage

from tests.models.asking import GOOD, OSLO, model_at, where
from tests.servers.openai import OpenAIServer, Response, schema_name
from treeseeker.models.replies import read_reply
from treeseeker.models.request import Request, ScoredReply

TOO_LONG = Response("This model's maximum context length is 4096.", 400, "context_length_exceeded")


async def test_a_request_carries_a_strict_schema_named_after_it(serve, meter):
    server = serve(Response(GOOD, input_tokens=70, output_tokens=9))
    assert await model_at(server).ask(where(), meter) == OSLO
    [body] = server.requests
    assert schema_name(body) == "extract"
    assert body["response_format"]["json_schema"]["strict"]
    assert "Where it is." in body["messages"][0]["content"]
    assert (meter.usage.model_calls, meter.usage.tokens, meter.warnings) == (1, 79, [])


@pytest.mark.parametrize(
    "text",
    [
        f'<think>Maybe {{"city": "Amsterdam", "passage": 2}}</think>\n{GOOD}',
        f'Maybe {{"city": "Amsterdam", "passage": 2}}</think>{GOOD}',
        f"```json\n{GOOD}\n```",
        f"Given {{these}} passages and {{}}, I say {GOOD}. Hope that helps!",
    ],
)
async def test_json_is_found_behind_thinking_fences_and_prose(serve, meter, text):
    assert await model_at(serve(text)).ask(where(), meter) == OSLO
    assert meter.usage.model_calls == 1


async def test_a_thinking_tag_inside_a_value_is_kept(serve, meter):
    reply = await model_at(serve('{"city": "</think>", "passage": 1}')).ask(where(), meter)
    assert reply.city == "</think>"


def only_three(place):
    return f"there is no passage {place.passage}" if place.passage > 3 else None


UNUSABLE = [
    ("{}", "city: Field required"),
    ("It is in Atlantis.", "not a JSON object"),
    ("", "not a JSON object"),
    ('{"city": "Atlantis", "passage": 7}', "there is no passage 7"),
    ('{"city": "Oslo", "passage": 1, "Atlantis": 1}', "Extra inputs"),
    (Response("Atlantis", finish_reason="content_filter"), "declined"),
]


@pytest.mark.parametrize(("bad", "fault"), UNUSABLE)
async def test_an_unusable_reply_gets_a_retry_that_says_what_was_wrong(serve, meter, bad, fault):
    server = serve(bad, GOOD)
    assert await model_at(server).ask(where(check=only_three), meter) == OSLO
    assert fault in server.requests[1]["messages"][-1]["content"]
    assert not meter.failed


@pytest.mark.parametrize("bad", [bad for bad, _ in UNUSABLE])
async def test_a_second_unusable_reply_ends_in_a_warning_without_its_text(serve, meter, bad):
    assert await model_at(serve(bad)).ask(where(check=only_three), meter) is None
    [warning] = meter.warnings
    assert meter.failed and meter.usage.model_calls == 2
    assert "extract" in warning and "Atlantis" not in warning


async def test_a_truncated_reply_is_retried_with_more_room_and_both_are_counted(serve, meter):
    server = serve(
        Response('{"city": "Os', finish_reason="length", input_tokens=60, output_tokens=100),
        Response(GOOD, input_tokens=60, output_tokens=10),
    )
    assert await model_at(server).ask(where(), meter) == OSLO
    first, second = server.requests
    assert second["max_tokens"] > first["max_tokens"]
    assert (meter.usage.input_tokens, meter.usage.output_tokens) == (120, 110)


async def test_a_reply_that_never_ends_is_given_up(serve, meter):
    assert await model_at(serve(Response("{", finish_reason="length"))).ask(where(), meter) is None
    assert meter.failed and meter.usage.model_calls == 3


async def test_a_model_seen_thinking_gets_room_for_it_from_then_on(serve, meter):
    server = serve(Response(finish_reason="length", hidden_tokens=100), GOOD)
    model = model_at(server)
    assert [await model.ask(where(), meter), await model.ask(where(), meter)] == [OSLO, OSLO]
    assert [body["max_tokens"] > 4000 for body in server.requests] == [False, True, True]


async def test_a_known_reasoning_model_has_room_to_think_at_once(serve, meter):
    server = serve(GOOD)
    await model_at(server, "gpt-5.4-mini").ask(where(), meter)
    assert server.requests[0]["max_tokens"] > 4000


@pytest.mark.parametrize(
    ("sent", "complaint"),
    [
        ('"temperature"', "Unsupported value: 'temperature' does not support 0 with this model."),
        ('"json_schema"', "'response_format' of type 'json_schema' is not supported."),
        ('"response_format"', "Unknown parameter: response_format"),
        ('"max_tokens"', "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
    ],
)
async def test_a_refused_parameter_is_left_out_and_stays_out(meter, sent, complaint):
    with OpenAIServer(lambda b: Response(complaint, 400) if sent in json.dumps(b) else GOOD) as s:
        model = model_at(s)
        replies = await asyncio.gather(*(model.ask(where(), meter) for _ in range(3)))
        assert replies == [OSLO] * 3
        s.requests.clear()
        assert await model.ask(where(), meter) == OSLO
    assert len(s.requests) == 1 and not meter.warnings


async def test_a_rejected_prompt_does_not_cost_later_calls_their_schema(serve, meter):
    server = serve(Response("Filtered. For more information, ask.", 400, "content_filter"), GOOD)
    model = model_at(server)
    assert [await model.ask(where(), meter), await model.ask(where(), meter)] == [None, OSLO]
    assert "HTTP 400 content_filter" in meter.warnings[0]
    assert schema_name(server.requests[1]) == "extract"


@pytest.mark.parametrize(
    "refusal", [TOO_LONG, Response("the request exceeds the available context size", 400)]
)
async def test_a_prompt_past_the_context_is_retried_with_fewer_passages(serve, meter, refusal):
    server = serve(refusal, refusal, GOOD)
    request = where("three", shorter=lambda: where("two", shorter=lambda: where("one")))
    assert await model_at(server).ask(request, meter) == OSLO
    assert [body["messages"][-1]["content"] for body in server.requests] == ["three", "two", "one"]


async def test_a_prompt_that_cannot_shrink_ends_in_a_warning(serve, meter):
    assert await model_at(serve(TOO_LONG)).ask(where(), meter) is None
    assert "too long" in meter.warnings[0]


async def test_room_past_the_servers_limit_is_reduced(meter):
    refusal = Response("max_tokens must be at most 2048", 400)
    with OpenAIServer(lambda body: refusal if body["max_tokens"] > 2048 else GOOD) as server:
        assert await model_at(server, "gpt-5.4-mini").ask(where(), meter) == OSLO


@pytest.mark.parametrize(("read", "warnings"), [(2050, 1), (4096, 1), (3000, 1), (6200, 0)])
async def test_a_prompt_cut_in_silence_is_warned_of_once(serve, meter, read, warnings):
    model = model_at(serve(Response(GOOD, input_tokens=read)))
    for _ in range(2):
        assert await model.ask(where("museum " * 6000), meter) == OSLO
    assert ["larger context" in warning for warning in meter.warnings] == [True] * warnings


async def test_a_count_that_happens_to_be_round_is_no_cut(serve, meter):
    model = model_at(serve(Response(GOOD, input_tokens=8194)))
    assert await model.ask(where("12| Status: (a) final. " * 1500), meter) == OSLO
    assert (meter.warnings, model.reading_tokens) == ([], 12_000)


class Scored(ScoredReply):
    city: str


@pytest.mark.parametrize(
    ("logprobs", "probability"),
    [
        ({"content": [{"logprob": math.log(0.5)}, {"logprob": math.log(0.8)}]}, 0.4),
        ({"content": []}, None),
        (None, None),
    ],
)
def test_a_scored_reply_has_the_product_of_its_tokens_probabilities(logprobs, probability):
    message = AIMessage('{"city": "Oslo"}', response_metadata={"logprobs": logprobs})
    reply = read_reply(message, Request("extract", Scored, [], 50))
    assert reply.probability == pytest.approx(probability)
