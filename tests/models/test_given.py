"""Chat models that the caller passes in, and calls made from inside a graph."""

import json
from typing import TypedDict

from blockbuster import blockbuster_ctx
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tracers.context import collect_runs
from langchain_openai import ChatOpenAI
from langgraph.graph import START, StateGraph

from tests.models.asking import GOOD, KEY, OSLO, model_at, where
from tests.servers.openai import Response
from treeseeker.models.choose import choose_model
from treeseeker.settings import load_settings


class TextOnly(BaseChatModel):
    """Knows the shape of a reply only if its prompt or a tool shows it."""

    @property
    def _llm_type(self):
        return "text-only"

    def _generate(self, messages, stop=None, run_manager=None, tools=None):
        if tools:
            call = {"name": tools[0]["function"]["name"], "args": json.loads(GOOD), "id": "1"}
            message = AIMessage("", tool_calls=[call])
        else:
            message = AIMessage(GOOD if "passage: " in messages[0].text else "In Oslo.")
        return ChatResult(generations=[ChatGeneration(message=message)])


class WithTools(TextOnly):
    def bind_tools(self, tools, *, tool_choice=None):
        return self.bind(tools=tools)


class IgnoresTools(TextOnly):
    def bind_tools(self, tools, *, tool_choice=None):
        return self


class CannotForceTools(TextOnly):
    def bind_tools(self, tools):
        return self.bind(tools=tools)


def connect(chat):
    return choose_model(load_settings(), chat).connect()


async def test_a_model_with_only_text_is_told_the_schema_and_its_usage_is_estimated(meter):
    assert await connect(TextOnly()).ask(where(), meter) == OSLO
    assert meter.usage.model_calls == 1 and meter.usage.cost_usd is None
    assert meter.usage.input_tokens > meter.usage.output_tokens > 0


async def test_a_model_with_tools_replies_through_one(meter):
    with collect_runs() as tracer:
        assert await connect(WithTools()).ask(where(), meter) == OSLO
    [run] = tracer.traced_runs
    assert "of this type" not in str(run.inputs)


async def test_a_model_whose_tools_do_not_work_is_told_the_schema_instead(meter):
    assert await connect(IgnoresTools()).ask(where(), meter) == OSLO
    assert await connect(CannotForceTools()).ask(where(), meter) == OSLO


async def test_a_given_client_keeps_its_name_price_and_options(serve, meter):
    server = serve(GOOD)
    chat = ChatOpenAI(model="gpt-4o", base_url=server.url, api_key=KEY, extra_body={"top_k": 3})
    choice = choose_model(load_settings(model="local:a/b"), chat)
    assert (choice.name, choice.profile, choice.priced) == ("gpt-4o", "full", True)
    assert await choice.connect().ask(where(), meter) == OSLO
    assert server.requests[0]["top_k"] == 3


async def test_a_streamed_graph_shows_no_call_but_traces_and_counts_it(serve, meter):
    server = serve(Response(GOOD, input_tokens=70, output_tokens=9))
    model = connect(ChatOpenAI(model="small", base_url=server.url, api_key=KEY))

    class State(TypedDict):
        city: str

    async def node(state):
        return {"city": (await model.ask(where(), meter)).city}

    graph = StateGraph(State).add_node(node).add_edge(START, "node").compile()
    with collect_runs() as tracer:
        streamed = [part async for part in graph.astream({"city": ""}, stream_mode="messages")]
    [call] = [run for run in tracer.traced_runs if run.run_type in ("llm", "chat_model")]
    assert (streamed, meter.usage.tokens) == ([], 79)
    assert call.name == "extract" and "nostream" in call.tags


async def test_asking_does_not_block_the_event_loop(serve, meter):
    model = model_at(serve(Response(status=500), "{}", GOOD), "gpt-4o")
    with blockbuster_ctx():
        assert await model.ask(where(), meter) == OSLO
    assert meter.usage.model_calls == 3
