"""`treeseeker mcp`, through the SDK's own client."""

import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.scripted import Library, Page, Script
from tests.servers.gazetteer import QUESTION
from tests.servers.tavily import refusal
from treeseeker import Result
from treeseeker.api import resources_from
from treeseeker.cli.main import main
from treeseeker.mcp_server import server_for
from treeseeker.runs.driver import Driver
from treeseeker.runs.store import RunStore


def scripted(delay=0, **settings):
    library = Library(Page("Orla", "The mayor of Orla is Ann Ek."))
    return resources_from(Script().model(delay), library, **settings)


async def test_over_stdio_it_reports_progress_and_returns_cited_text_and_a_result(world, tmp_path):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "treeseeker", "mcp", "--max-rounds", "3"],
        env=world.variables | {"TREESEEKER_HOME": str(tmp_path / "home")},
    )
    told = []

    async def listen(progress, total, message):
        told.append((progress, message))

    async with Client(command) as client:
        reply = await client.call_tool("research", {"question": QUESTION}, progress_callback=listen)
    result = Result.model_validate(reply.structured_content)
    assert (reply.is_error, result.answer) == (False, "Ann Ek")
    assert "The mayor of Orla is Ann Ek." in reply.content[0].text
    steps, messages = zip(*told, strict=True)
    assert list(steps) == sorted(set(steps))
    assert messages[0].startswith(f"Run {result.run_id}") and "at most 3 rounds" in messages[0]
    assert "G1 = Ann Ek" in messages


async def test_the_one_tool_takes_a_question_and_an_effort_and_describes_its_result():
    async with Client(server_for(scripted())) as client:
        [tool] = (await client.list_tools()).tools
    assert set(tool.input_schema["properties"]) == {"question", "effort"}
    assert tool.input_schema["required"] == ["question"]
    assert {"answer", "claims", "evidence"} <= tool.output_schema["properties"].keys()


@pytest.mark.parametrize(
    ("operator", "caller", "rounds"),
    [
        ({}, {"effort": "quick"}, 6),
        ({}, {"effort": "deep"}, 60),
        ({"effort": "quick"}, {"effort": "deep"}, 6),
        ({"max_rounds": 10}, {"effort": "deep"}, 10),
        ({"max_rounds": 10}, {"max_rounds": 50}, 10),
    ],
)
async def test_a_callers_effort_stays_within_the_operators_ceilings(operator, caller, rounds):
    resources = scripted(**operator)
    async with Client(server_for(resources)) as client:
        reply = await client.call_tool("research", {"question": QUESTION, **caller})
    record = RunStore(resources.settings.home).load(reply.structured_content["run_id"])
    assert record.run.budget.max_rounds == rounds


async def test_a_bad_call_is_an_error_that_says_why_and_the_server_goes_on():
    async with Client(server_for(scripted())) as client:
        empty = await client.call_tool("research", {"question": " "})
        unknown = await client.call_tool("research", {"question": QUESTION, "effort": "endless"})
        good = await client.call_tool("research", {"question": QUESTION})
    assert empty.is_error and "the question is empty" in empty.content[0].text
    assert unknown.is_error and "'quick', 'standard' or 'deep'" in unknown.content[0].text
    assert good.structured_content["answer"] == "Ann Ek"


async def test_finding_nothing_is_an_answer_and_being_unable_to_search_is_an_error(world):
    async with Client(server_for(resources_from())) as client:
        nothing = await client.call_tool("research", {"question": "What is the mayor of Ys?"})
        world.search.results = lambda query: refusal(432, "This exceeds your plan's limit.")
        failed = await client.call_tool("research", {"question": QUESTION})
    assert (nothing.is_error, nothing.structured_content["status"]) == (False, "not_found")
    assert (failed.is_error, failed.structured_content["status"]) == (True, "failed")


async def test_a_cancelled_call_stops_its_run_which_can_be_resumed():
    reading = asyncio.Event()

    def hang_while_reading(prompt):
        if "\n1| " not in prompt:
            return 0
        reading.set()
        return 3600

    resources = scripted(hang_while_reading)
    store = RunStore(resources.settings.home)
    async with Client(server_for(resources)) as client, asyncio.timeout(60):
        call = asyncio.create_task(client.call_tool("research", {"question": QUESTION}))
        await reading.wait()
        call.cancel()
        while [run.status for run in await asyncio.to_thread(store.listing)] != ["interrupted"]:
            pass
    record = store.load(store.listing()[0].run_id)
    assert (await Driver(scripted()).resume(record)).answer == "Ann Ek"


def test_wrong_settings_are_refused_before_serving(world, capsys):
    assert main(["mcp", "--docs", "missing"]) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and "no such file or folder" in printed.err
