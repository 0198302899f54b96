"""Each provider's own LangChain client, against a loopback server that speaks its protocol."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from langchain_core.tracers.context import collect_runs

from tests.models.asking import GOOD, KEY, OSLO, model_at, where
from tests.servers.openai import OpenAIServer, Response
from tests.servers.providers import (
    AnthropicServer,
    AzureResponsesServer,
    GeminiServer,
    LMStudioServer,
    OllamaServer,
)
from treeseeker.errors import ModelError, SettingsError
from treeseeker.models.choose import choose_model
from treeseeker.settings import load_settings


@dataclass
class Case:
    model: str
    server: type[OpenAIServer]
    key: str
    address: str
    schema_at: str
    room_at: str


ANTHROPIC = Case(
    *("anthropic:claude-haiku-4-5", AnthropicServer, "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    *("output_config.format.schema", "max_tokens"),
)
AZURE = Case(
    *("azure_openai:gpt-4o", OpenAIServer, "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT"),
    *("response_format.json_schema.schema", "max_completion_tokens"),
)
GEMINI = Case(
    *("google_genai:gemini-2.5-flash", GeminiServer, "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
    *("generationConfig.responseJsonSchema", "generationConfig.maxOutputTokens"),
)
OLLAMA = Case(
    "ollama:qwen3:8b",
    OllamaServer,
    "OLLAMA_API_KEY",
    "OLLAMA_HOST",
    "format",
    "options.num_predict",
)


def each(*cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.model)


every_provider = each(ANTHROPIC, AZURE, GEMINI, OLLAMA)


def at(body, path):
    for name in path.split("."):
        body = body[name]
    return body


def connect(case, server):
    Path(".env").write_text(f"{case.key}={KEY}\n{case.address}={server.url}\n")
    return choose_model(load_settings(model=case.model)).connect()


@every_provider
async def test_the_schema_goes_out_and_the_reply_is_read_beside_its_thinking(serve, meter, case):
    reply = Response(GOOD, input_tokens=70, output_tokens=9, hidden_tokens=20)
    server = serve(reply, kind=case.server)
    assert await connect(case, server).ask(where(), meter) == OSLO
    [body] = server.requests
    schema = at(body, case.schema_at)
    assert schema["required"] == ["city", "passage"] and "maxLength" not in json.dumps(schema)
    assert (meter.usage.input_tokens, meter.usage.output_tokens) == (70, 29)
    assert (meter.usage.cost_usd > 0) == (case is not OLLAMA)


@every_provider
async def test_a_truncated_reply_gets_more_room(serve, meter, case):
    server = serve(Response('{"ci', finish_reason="length"), GOOD, kind=case.server)
    assert await connect(case, server).ask(where(), meter) == OSLO
    first, second = (at(body, case.room_at) for body in server.requests)
    assert second > first


@every_provider
async def test_rate_limits_are_retried_by_us_alone(serve, meter, case):
    server = serve(Response("slow down", 429), kind=case.server)
    assert await connect(case, server).ask(where(), meter) is None
    assert len(server.requests) == meter.usage.model_calls == 4
    assert "HTTP 429" in meter.warnings[0]


@each(ANTHROPIC, AZURE, GEMINI)
async def test_a_refused_key_is_named_and_never_repeated(serve, meter, case):
    server = serve(Response(f"We saw {KEY}", 401), kind=case.server)
    with collect_runs() as tracer, pytest.raises(SettingsError, match=case.key) as raised:
        await connect(case, server).ask(where(), meter)
    [headers] = server.headers
    assert KEY in str(headers)
    assert KEY not in repr([raised.value, *map(vars, tracer.traced_runs)])


@each(OLLAMA)
async def test_a_proxy_that_wants_a_key_stops_the_run(serve, meter, case):
    with pytest.raises(SettingsError, match="credentials"):
        await connect(case, serve(Response(status=401), kind=case.server)).ask(where(), meter)


@every_provider
async def test_an_unknown_model_names_the_setting(serve, meter, case):
    server = serve(Response("not found", 404), kind=case.server)
    with pytest.raises(SettingsError, match="--model"):
        await connect(case, server).ask(where(), meter)


@every_provider
async def test_nothing_listening_names_the_address(meter, case):
    with case.server(lambda body: GOOD) as server:
        model = connect(case, server)
    with pytest.raises(SettingsError, match=case.address):
        await model.ask(where(), meter)


@each(ANTHROPIC, AZURE)
async def test_retry_after_is_read_from_the_clients_error(serve, meter, waits, case):
    server = serve(Response(status=429, headers={"Retry-After": "7"}), GOOD, kind=case.server)
    assert await connect(case, server).ask(where(), meter) == OSLO
    assert waits == [7]


async def test_a_claude_without_structured_outputs_replies_through_a_tool(serve, meter):
    refusal = Response("This model does not support output format.", 400)
    server = serve(refusal, GOOD, kind=AnthropicServer)
    assert await connect(ANTHROPIC, server).ask(where(), meter) == OSLO
    assert server.requests[1]["tool_choice"]["type"] == "any"


async def test_gemini_refuses_a_key_with_400(serve, meter):
    server = serve(Response("API key not valid. Please pass a valid one.", 400), kind=GeminiServer)
    with pytest.raises(SettingsError, match="GOOGLE_API_KEY"):
        await connect(GEMINI, server).ask(where(), meter)


async def test_geminis_quota_for_a_minute_is_waited_out_but_not_that_for_a_day(serve, meter, waits):
    minute, day = (
        Response(
            "Check your plan and billing details.", 429, f"GenerateRequestsPer{span}PerProject"
        )
        for span in ("Minute", "Day")
    )
    with pytest.raises(ModelError, match="quota"):
        await connect(GEMINI, serve(minute, day, kind=GeminiServer)).ask(where(), meter)
    assert waits == [36]


async def test_ollamas_context_holds_the_prompt_and_never_shrinks(serve, meter):
    server = serve(GOOD, kind=OllamaServer)
    model = connect(OLLAMA, server)
    for words in (10, 20_000, 10):
        await model.ask(where("museum " * words), meter)
    small, large, after = (body["options"]["num_ctx"] for body in server.requests)
    assert 4096 < small < 20_000 < large == after


async def test_anthropics_usage_limit_stops_a_run_even_after_an_answer(serve, meter):
    limit = "You have reached your specified API usage limits. You will regain access on 1 May."
    model = connect(ANTHROPIC, serve(GOOD, Response(limit, 400), kind=AnthropicServer))
    await model.ask(where(), meter)
    with pytest.raises(ModelError, match=r"quota.*regain access on 1 May"):
        await model.ask(where(), meter)


@each(ANTHROPIC, AZURE, GEMINI)
async def test_an_unexplained_400_is_quoted_without_the_key(serve, meter, case):
    server = serve(Response(f"Account {KEY} is Closed.", 400), kind=case.server)
    with pytest.raises(ModelError, match=r"Account .* is Closed") as raised:
        await connect(case, server).ask(where(), meter)
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(("deployment", "first_calls"), [("gpt-5-pro", 1), ("research", 3)])
async def test_an_azure_deployment_that_needs_the_responses_api_is_served(
    serve, meter, deployment, first_calls
):
    server = serve(GOOD, kind=AzureResponsesServer)
    model = connect(replace(AZURE, model=f"azure_openai:{deployment}"), server)
    assert [await model.ask(where(), meter) for _ in range(2)] == [OSLO, OSLO]
    assert len(server.requests) == first_calls + 1
    assert server.requests[-1]["text"]["format"]["schema"]["required"] == ["city", "passage"]


async def test_a_reply_that_lm_studio_files_as_thinking_is_asked_for_another_way(serve, meter):
    server = serve(GOOD, kind=LMStudioServer)
    model = model_at(server)
    assert await model.ask(where(), meter) == OSLO
    server.requests.clear()
    assert await model.ask(where(), meter) == OSLO
    [body] = server.requests
    assert body["max_tokens"] > 4000 and not meter.warnings


async def test_lm_studio_at_an_address_without_v1_says_so_at_once(serve, meter):
    server = serve(GOOD, kind=LMStudioServer)
    server.url = server.url.removesuffix("/v1")
    with pytest.raises(ModelError, match="Unexpected endpoint"):
        await model_at(server).ask(where(), meter)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("lacks", "complaint", "kept"),
    [
        ("json_schema", "that support structured outputs", "json_object"),
        ("response_format", "that can handle the requested parameters", "of this type"),
        ("temperature", "that can handle the requested parameters", "json_schema"),
    ],
)
async def test_openrouter_without_a_host_for_a_request_is_asked_another_way(
    meter, lacks, complaint, kept
):
    refusal = Response(f"No endpoints found {complaint}.", 404)
    with OpenAIServer(lambda body: refusal if lacks in json.dumps(body) else GOOD) as server:
        assert await model_at(server).ask(where(), meter) == OSLO
    assert kept in json.dumps(server.requests[-1])


async def test_openrouters_data_policy_is_not_called_a_missing_model(serve, meter):
    server = serve(Response("No endpoints found matching your data policy.", 404))
    with pytest.raises(ModelError, match=r"rejects.*data policy"):
        await model_at(server).ask(where(), meter)
