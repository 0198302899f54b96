"""What a run takes from a chat history that other agents also write to."""

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

import treeseeker
from tests.scripted import Library, Page, Script
from treeseeker.graph.opening import start_in
from treeseeker.settings import Context, load_settings

QUESTION = "What is the mayor of Orla?"
HANDOVER = [
    AIMessage("Handing over.", tool_calls=[{"name": "transfer", "args": {}, "id": "1"}]),
    ToolMessage("Transferred.", tool_call_id="1"),
]


async def test_a_supervisors_words_beside_its_tool_call_reach_no_prompt():
    script, library = Script(), Library(Page("Orla", "The mayor of Orla is Ann Ek."))
    graph = treeseeker.build_graph(model=script.model(), search=library)
    output = await graph.ainvoke({"messages": [HumanMessage(QUESTION), *HANDOVER]})
    assert output["result"]["answer"] == "Ann Ek"
    assert not any("Handing over" in prompt for _, prompt in script.calls)


@pytest.mark.parametrize("routing", [HANDOVER, [AIMessage("Over to research.")]])
def test_an_earlier_turns_answer_is_its_reply_and_the_open_turn_has_none(routing):
    messages = [HumanMessage("Which town?"), *HANDOVER, AIMessage("Orla.")]
    messages += [HumanMessage("And its river?"), *HANDOVER, HumanMessage(QUESTION), *routing]
    run = start_in({"messages": messages}, load_settings(), Context()).run
    assert run.question == QUESTION
    assert [(said.question, said.answer) for said in run.earlier] == [("Which town?", "Orla.")]
