"""The calls that Studio's page makes to the server."""

import pytest

from tests.scripted import Script, goal
from tests.servers.gazetteer import QUESTION, hits
from treeseeker.settings import Context

pytestmark = pytest.mark.server

TARN = "What is the mayor of Tarn?"
ASKED = {"question": QUESTION}
NODES = {
    *("begin", "decompose", "review_plan", "select_frontier", "decide", "update_memory"),
    *("check_conflicts", "confirm_conflicts", "backtrack", "resolve_goals", "replan"),
    *("challenge", "synthesize", "verify"),
    *("search_goal:operate", "search_goal:run_tools", "search_goal:extract"),
}


@pytest.fixture
def assistant(client):
    return client.assistants.search(graph_id="treeseeker")[0]["assistant_id"]


def test_the_drawing_connects_every_node_and_opens_the_subgraph(client, assistant):
    drawn = client.assistants.get_graph(assistant, xray=True)
    assert {node["id"] for node in drawn["nodes"]} >= NODES
    for end in ("source", "target"):
        assert {edge[end] for edge in drawn["edges"]} >= NODES
    assert list(client.assistants.get_subgraphs(assistant)) == ["search_goal"]


def test_the_forms_are_a_question_and_described_options(client, assistant):
    schemas = client.assistants.get_schemas(assistant)
    assert set(schemas["input_schema"]["properties"]) == {"question", "messages"}
    assert set(schemas["output_schema"]["properties"]) == {"result", "messages"}
    assert {"run", "messages"} <= schemas["state_schema"]["properties"].keys()
    options = schemas["context_schema"]["properties"]
    assert options.keys() == Context.model_fields.keys()
    assert all(option["description"] for option in options.values())


def test_chat_mode_streams_one_reply_and_no_judgement(client, thread):
    said = {"messages": [{"type": "human", "content": [{"type": "text", "text": QUESTION}]}]}
    parts = client.runs.stream(
        thread, "treeseeker", input=said, stream_mode="messages-tuple", stream_subgraphs=True
    )
    [reply] = [part.data[0] for part in parts if part.event.startswith("messages")]
    assert reply["content"].startswith("**Ann Ek**")
    messages = client.threads.get_state(thread)["values"]["messages"]
    assert [message["type"] for message in messages] == ["human", "ai"]


def test_at_a_breakpoint_the_trees_are_readable_and_the_run_goes_on(client, thread, world):
    world.follow(Script(goal(QUESTION, queries=["Orla town hall", "Orla election"])))
    client.runs.wait(thread, "treeseeker", input=ASKED, interrupt_before=["resolve_goals"])
    state = client.threads.get_state(thread)
    assert state["next"] == ["resolve_goals"]
    run = state["values"]["run"]
    tree = run["goals"]["G1"]["tree"].values()
    paths = [(node["intent"]["text"], node["status"], node["evidence"]) for node in tree]
    assert paths == [("Orla town hall", "live", ["E1"]), ("Orla election", "untried", [])]
    assert run["evidence"]["E1"]["quote"]["text"] == "The mayor of Orla is Ann Ek."
    assert client.runs.wait(thread, "treeseeker")["result"]["answer"] == "Ann Ek"


def test_a_fork_from_an_edited_checkpoint_leaves_the_first_run_as_it_was(client, thread, world):
    world.follow(Script(goal(QUESTION, queries=["town hall of Orla"])))
    client.runs.wait(thread, "treeseeker", input=ASKED)
    last, *earlier = client.threads.get_history(thread, limit=100)
    planned = [state for state in earlier if state["next"] == ["select_frontier"]][-1]

    run = planned["values"]["run"]
    [path] = run["goals"]["G1"]["tree"].values()
    path["intent"]["text"] = path["actions"][0]["text"] = "new council of Orla"
    fork = client.threads.update_state(thread, {"run": run}, checkpoint=planned["checkpoint"])
    script = world.follow(Script())
    world.search.results = lambda _: [hits("Orla")[0] | {"content": "The mayor of Orla is Di Ny."}]
    forked = client.runs.wait(thread, "treeseeker", checkpoint=fork["checkpoint"])

    assert [item["quote"] for item in forked["result"]["evidence"]] == [
        "The mayor of Orla is Di Ny."
    ]
    assert (world.search.queries[0], script.prompts("plan")) == ("new council of Orla", [])
    first = client.threads.get_state(thread, checkpoint=last["checkpoint"])
    assert first["values"]["result"]["answer"] == "Ann Ek"


def test_a_faulty_edit_of_the_plan_is_sent_back_and_a_sound_one_is_what_runs(client, thread, world):
    def resume(*goals):
        return client.runs.wait(thread, "treeseeker", command={"resume": {"goals": goals}})

    paused = client.runs.wait(thread, "treeseeker", input=ASKED, context={"review_plan": True})
    [planned] = paused["__interrupt__"][0]["value"]["goals"]
    assert planned["question"] == QUESTION
    assert client.threads.get(thread)["status"] == "interrupted"

    refused = resume(planned | {"depends_on": ["G7"]})
    assert "G7" in refused["__interrupt__"][0]["value"]["problem"]
    assert world.search.queries == []

    assert resume(planned | {"question": TARN})["result"]["answer"] == "Bo Lund"
    assert world.search.queries[0] == TARN
    assert not [query for query in world.search.queries if "Orla" in query]
