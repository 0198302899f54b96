"""How many tokens of passages a model may be shown."""

from pathlib import Path

import pytest
from langchain_ollama import ChatOllama
from langchain_openai import ChatOpenAI

from tests.models.asking import GOOD, KEY, model_at, where
from tests.servers.openai import OpenAIServer, Response
from treeseeker.models.choose import choose_model
from treeseeker.models.context import stated_context
from treeseeker.models.embedded import EmbeddedChatModel
from treeseeker.models.failures import SettingNames
from treeseeker.models.structured import StructuredModel
from treeseeker.settings import load_settings


@pytest.mark.parametrize(("context", "tokens"), [(None, 12_000), (128_000, 12_000), (8192, 3276)])
def test_only_a_small_listed_context_lowers_the_reading_budget(serve, context, tokens):
    server, profile = serve(GOOD), {"max_input_tokens": context} if context else None
    chat = ChatOpenAI(model="small", base_url=server.url, api_key=KEY, profile=profile)
    for more in ({}, {"extract_model": "gpt-4o", "base_url": server.url}):
        assert choose_model(load_settings(**more), chat).connect().reading_tokens == tokens


def test_ollama_reads_a_share_of_the_context_that_it_is_set_to(monkeypatch):
    def tokens(**options):
        chat = ChatOllama(model="qwen3:8b", **options)
        return choose_model(load_settings(), chat).connect().reading_tokens

    assert (tokens(), tokens(num_ctx=5000)) == (6553, 2000)
    monkeypatch.setenv("OLLAMA_CONTEXT_LENGTH", "32768")
    assert tokens() == 12_000


def test_the_embedded_model_reads_a_share_of_its_context():
    chat = EmbeddedChatModel(path=Path("never-loaded.gguf"), context=4096)
    assert StructuredModel(chat, "local", None, SettingNames()).reading_tokens == 1638


@pytest.mark.parametrize(
    "refusal",
    [
        "this model's maximum context length is 8192 tokens. however, you requested 9000 tokens",
        "request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it",
        "cannot truncate prompt with n_keep (9000) >= n_ctx (8192)",
        "the model is loaded with context length of only 8,192 tokens",
        "prompt is too long: 9000 tokens > 8192 maximum",
        "the input token count (9000) exceeds the maximum number of tokens allowed (8192).",
    ],
)
def test_the_context_is_read_from_each_providers_refusal(refusal):
    assert stated_context(refusal) == 8192


@pytest.mark.parametrize(
    ("reply", "least", "most"),
    [
        (Response("This model's maximum context length is 5000 tokens.", 400), 2000, 2000),
        (Response("Your input exceeds the context window of this model.", 400), 2000, 6000),
        (Response(GOOD, input_tokens=4096), 1638, 1638),
    ],
)
async def test_a_refused_or_cut_prompt_lowers_it_for_later_steps(serve, meter, reply, least, most):
    model = model_at(serve(reply))
    await model.ask(where("museum " * 6000), meter)
    assert least <= model.reading_tokens <= most


async def test_passages_stay_when_only_the_replys_room_is_past_the_context(meter):
    refusal = Response("This model's maximum context length is 4096 tokens.", 400)
    with OpenAIServer(lambda body: refusal if body["max_tokens"] > 4000 else GOOD) as server:
        request = where("three", shorter=lambda: where("two"))
        assert await model_at(server, "gpt-5.4-mini").ask(request, meter)
    assert [body["messages"][-1]["content"] for body in server.requests] == ["three", "three"]
