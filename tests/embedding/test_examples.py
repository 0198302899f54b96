"""Each file in `examples/`, run as a script, with its settings in the environment."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from tests.servers.gazetteer import QUESTION
from tests.servers.openai import Response
from treeseeker.runs.store import RunStore

EXAMPLES = Path(__file__).parents[2] / "examples"
CITED = 'Ann Ek (answered)\n  "The mayor of Orla is Ann Ek." https://example.org/orla\n'


@pytest.fixture
def example(world, monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def add_an_agent(world, tool, *calls):
    """The model also plays an agent, which makes these calls and then repeats their results."""

    def reply(body):
        if "tools" not in body:
            return world.script.over_http(body)
        if results := [m["content"] for m in body["messages"] if m["role"] == "tool"]:
            return f"I learned: {', '.join(results)}"
        functions = [{"name": tool, "arguments": json.dumps(call)} for call in calls]
        made = [{"id": f"c{n}", "type": "function", "function": f} for n, f in enumerate(functions)]
        completion = world.model.success(body, Response(finish_reason="tool_calls"), 1, 1)
        completion["choices"][0]["message"]["tool_calls"] = made
        return Response(raw=json.dumps(completion))

    world.model.reply = reply


def test_ask_prints_the_answer_with_its_quote(example):
    assert example("ask.py", QUESTION) == CITED


async def test_ask_works_inside_a_running_loop_as_in_a_notebook(example):
    assert example("ask.py", QUESTION) == CITED


def test_several_questions_are_researched_at_once(example):
    printed = example("ask_async.py", QUESTION, "What is the mayor of Tarn?")
    assert printed == f"{QUESTION} Ann Ek\nWhat is the mayor of Tarn? Bo Lund\n"


def test_as_a_node_of_a_chat_graph_it_adds_one_reply(example):
    printed = example("graph_node.py", QUESTION)
    assert printed.startswith(f"human: {QUESTION}\nai: **Ann Ek**")
    assert (printed.count("human: "), printed.count("ai: ")) == (1, 1)


def test_two_copies_answer_from_their_own_sources(example, tmp_path):
    (tmp_path / "notes.txt").write_text("The mayor of Orla is Di Berg.")
    assert sorted(example("side_by_side.py", QUESTION, "notes.txt").splitlines()) == [
        "files answers: Di Berg",
        "files found: The mayor of Orla is Di Berg.",
        "web answers: Ann Ek",
        "web found: The mayor of Orla is Ann Ek.",
    ]


def test_an_agent_reads_cited_text_and_its_caller_gets_the_result(example, world):
    add_an_agent(world, "research", {"question": QUESTION})
    printed = example("agent_tool.py", "Who runs Orla?")
    assert printed.startswith("I learned: **Ann Ek**")
    assert "The mayor of Orla is Ann Ek." in printed
    assert printed.endswith("Sources: https://example.org/orla\n")


def test_ask_works_in_the_parallel_tools_of_a_checkpointed_agent(example, world, tmp_path):
    calls = [{"attribute": "mayor", "entity": town} for town in ("Orla", "Tarn")]
    add_an_agent(world, "look_up", *calls)
    assert example("ask_in_a_tool.py", "Greet both mayors.") == "I learned: Ann Ek, Bo Lund\n"
    assert [run.status for run in RunStore(tmp_path / "home").listing()] == ["answered"] * 2


@pytest.mark.parametrize(("tenant", "answer"), [("north", "30 days"), ("south", "90 days")])
def test_a_retriever_gets_the_callers_config(example, world, tenant, answer):
    printed = example("own_retriever.py", "What is the notice period of Acme?", tenant)
    assert printed.startswith(f"**{answer}**")
    assert world.search.queries == []
