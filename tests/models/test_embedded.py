"""The real runtime, on a model with random weights: whatever is well formed, the grammar did."""

import asyncio
import json
from typing import Literal

import httpx
import platformdirs
import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, Field

from tests.models.asking import where
from tests.models.tiny_llama import write_tiny_llama
from treeseeker.compact.prompts import PlanReply, VerdictReply
from treeseeker.errors import ModelError
from treeseeker.models import embedded
from treeseeker.models.choose import choose_model
from treeseeker.models.convert import convert
from treeseeker.models.embedded import EmbeddedChatModel
from treeseeker.models.request import Request
from treeseeker.models.schemas import strict_schema
from treeseeker.settings import load_settings

LLAMA_3 = {
    "rope_type": "llama3",
    "factor": 8,
    "low_freq_factor": 1,
    "high_freq_factor": 4,
    "original_max_position_embeddings": 512,
}


class Pick(BaseModel):
    kind: Literal["a", "b"]
    numbers: list[Literal[1, 2]] = Field(min_length=2, max_length=3)
    rank: int | None = Field(ge=1, le=5)
    sure: bool
    note: str = Field(max_length=0)


def pick(text="Pick."):
    return Request("pick", Pick, [HumanMessage(text)], 90)


def tiny_gguf(folder, **options):
    write_tiny_llama(folder, **options)
    convert(folder, folder / "tiny.gguf")
    return folder / "tiny.gguf"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tiny_gguf(tmp_path_factory.mktemp("tiny"))


def connect(file):
    return choose_model(load_settings(model=f"local:{file}")).connect()


@pytest.mark.parametrize(
    "family", [{}, {"sentencepiece": True}, {"rope_scaling": LLAMA_3}, {"model_type": "smollm3"}]
)
async def test_a_converted_model_answers_in_silence_and_for_free(tmp_path, meter, capfd, family):
    model = connect(tiny_gguf(tmp_path, **family))
    assert isinstance(await model.ask(pick(), meter), Pick)
    assert (meter.usage.model_calls, meter.usage.cost_usd) == (1, 0)
    assert meter.usage.input_tokens < 40, "the schema is enforced, not added to the prompt"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
@pytest.mark.parametrize("sentencepiece", [False, True])
def test_json_is_one_line_spaced_like_the_examples(tmp_path, sentencepiece, separators):
    file = tiny_gguf(tmp_path, sentencepiece=sentencepiece)
    example = AIMessage(json.dumps({"kind": "a"}, separators=separators))
    turns = [HumanMessage("Pick."), example, HumanMessage("Again.")]
    text = EmbeddedChatModel(path=file).invoke(turns, json_schema=strict_schema(Pick)).text
    assert text == json.dumps(json.loads(text), separators=separators)


@pytest.mark.parametrize("sentencepiece", [False, True])
def test_the_grammar_holds_a_plan_to_its_pattern(tmp_path, sentencepiece):
    model = EmbeddedChatModel(path=tiny_gguf(tmp_path, sentencepiece=sentencepiece))
    text = model.invoke("Plan.", json_schema=strict_schema(PlanReply), max_tokens=24).text
    assert text.startswith(('{"plan": "find ', '{"plan": "compare '))


async def test_a_scored_reply_comes_with_its_probability(file, meter):
    request = Request("extract", VerdictReply, [HumanMessage("Is it?")], 40)
    reply = await connect(file).ask(request, meter)
    assert 0 <= reply.probability < 1


def test_six_alternating_templates_each_stay_warm(file):
    def reused(template, question):
        turns = [SystemMessage(template * 200), HumanMessage(question * 80)]
        usage = EmbeddedChatModel(path=file).invoke(turns, max_tokens=1).usage_metadata
        return usage["input_token_details"]["cache_read"] > 200

    assert [reused(template, "x") for template in "abcdef"] == [False] * 6
    assert [reused(template, "y") for template in "abcdef"] == [True] * 6


def test_parallel_calls_and_later_loops_share_one_runtime(file, meter):
    async def three():
        model = connect(file)
        return await asyncio.gather(*(model.ask(pick(), meter) for _ in range(3)))

    first = asyncio.run(three())
    runtime = embedded._runtimes[file, 4096]
    assert asyncio.run(three()) == first == [first[0]] * 3 and first[0] is not None
    assert embedded._runtimes[file, 4096] is runtime


def test_the_runtime_is_on_loopback_and_wants_its_key(file):
    connect(file)
    address = embedded._runtimes[file, 4096].server.listening_address
    assert address.startswith("http://127.0.0.1:")
    assert httpx.post(f"{address}/v1/chat/completions", json={}, trust_env=False).status_code == 401


async def test_a_prompt_past_the_context_is_shortened(file, meter):
    request = Request("pick", Pick, [HumanMessage("x" * 5000)], 90, shorter=pick)
    assert await connect(file).ask(request, meter) is not None
    assert meter.usage.model_calls == 2


@pytest.mark.parametrize(("allowed", "threads"), [(2, 2), (64, -1)])
def test_a_container_gets_a_thread_for_each_core_it_may_use(file, monkeypatch, allowed, threads):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("loky.cpu_count", lambda: allowed)
    monkeypatch.setattr("xllamacpp.Server", lambda params: params)
    monkeypatch.setattr(embedded, "_Runtime", lambda params, key: params)
    params = embedded._start(file, 512)
    assert (params.cpuparams.n_threads, params.cpuparams_batch.n_threads) == (threads, threads)


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF\x03")
    with pytest.raises(ModelError, match=r"cannot load .*cut\.gguf"):
        connect(tmp_path / "cut.gguf")


@pytest.mark.real_model
async def test_the_default_model_reads_a_value_from_a_passage(meter):
    model = choose_model(load_settings(home=platformdirs.user_data_path("treeseeker"))).connect()
    asked = "[1] The museum is in Oslo.\nWhich city is it in? Give the city's name alone."
    reply = await model.ask(where(asked), meter)
    assert reply.city == "Oslo"
