"""Models whose thinking takes the room that was meant for the reply."""

import json

import pytest
from langchain_openai import ChatOpenAI

from tests.models.asking import GOOD, KEY, OSLO, model_at, where
from tests.servers.openai import OpenAIServer, Response
from tests.servers.providers import AzureResponsesServer, OllamaServer
from treeseeker.models.choose import choose_model
from treeseeker.settings import load_settings

NEEDED = 6000
HIGHER = "Could not finish the message. Please try again with higher max_tokens."


def room(body):
    names = ("max_tokens", "max_output_tokens", "max_completion_tokens", "num_predict")
    return next(value for name, value in (body | body.get("options", {})).items() if name in names)


def thinker(when_short):
    def reply(body):
        if room(body) < NEEDED:
            return when_short(room(body))
        return Response(GOOD, reasoning="Hm. ", output_tokens=NEEDED)

    return reply


def cut_off(tokens):
    return Response(reasoning="Hm. ", finish_reason="length", output_tokens=tokens)


@pytest.mark.parametrize(
    ("name", "kind", "when_short"),
    [
        ("qwen3", OpenAIServer, cut_off),
        ("ollama:qwen3", OllamaServer, cut_off),
        ("azure_openai:gpt-5-pro", AzureResponsesServer, cut_off),
        ("reasoner", OpenAIServer, lambda tokens: Response(HIGHER, 400)),
    ],
)
async def test_room_that_thinking_needed_is_remembered(meter, monkeypatch, name, kind, when_short):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    with kind(thinker(when_short)) as server:
        model = model_at(server, name)
        assert await model.ask(where(), meter) == OSLO
        assert meter.usage.output_tokens == sum(map(room, server.requests[:-1])) + NEEDED
        server.requests.clear()
        assert await model.ask(where(), meter) == OSLO
    [body] = server.requests
    assert '"temperature": 0' not in json.dumps(body) and not meter.warnings


@pytest.mark.parametrize(("name", "kind"), [("qwen3", OpenAIServer), ("ollama:x", OllamaServer)])
@pytest.mark.parametrize("thinks", [False, True])
async def test_only_a_model_that_does_not_think_stays_greedy(serve, meter, name, kind, thinks):
    server = serve(Response(GOOD, reasoning="Hm. " * 300 * thinks), kind=kind)
    model = model_at(server, name)
    assert [await model.ask(where(), meter) for _ in range(2)] == [OSLO, OSLO]
    later = server.requests[1]
    assert ('"temperature": 0' in json.dumps(later), room(later) > 4000) == (not thinks, thinks)


async def test_the_temperature_of_a_given_model_is_left_alone(serve, meter):
    server = serve(cut_off(100), GOOD)
    chat = ChatOpenAI(model="qwen3", base_url=server.url, api_key=KEY, temperature=0.6)
    assert await choose_model(load_settings(), chat).connect().ask(where(), meter) == OSLO
    assert [body["temperature"] for body in server.requests] == [0.6, 0.6]
