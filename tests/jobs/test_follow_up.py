"""A question that follows another, with `--continue` or on a thread."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver

import treeseeker
from tests.jobs.reading import evidence_id, to_the_point
from tests.scripted import Library, Page, Script, goal

MAYOR = "What is the mayor of Orla?"
BORN = "What is the birthplace of Bo Lind?"


def plan(prompt):
    if "Question: Where was he born?" in prompt:
        assert f"Asked earlier: {MAYOR}\nAnswered: Bo Lind" in prompt
        return {"restated": BORN, "goals": [goal(BORN)]}
    steps = [goal(MAYOR), goal("What is the birthplace of {G1}?")]
    return {"goals": steps if "Question: In which town" in prompt else steps[:1]}


@pytest.fixture
def first(office):
    office.script = Script(plan=plan, extract=to_the_point)
    office.write(
        orla="The mayor of Orla is Bo Lind.",
        bo="The birthplace of Bo Lind is Kalmar.",
        ann="The birthplace of Ann Ek is Visby.",
    )
    return office.ask(MAYOR)


def follow(office, parent, question):
    return office.go_on("ask", question, "--continue", parent["run_id"], "--json").json


def test_a_follow_up_cites_the_earlier_evidence_and_falls_with_it(office, first):
    second = follow(office, first, "Where was he born?")
    assert (second["answer"], second["parent_run_id"]) == ("Kalmar", first["run_id"])
    assert second["assumptions"] == [f'The question was taken as: "{BORN}"']
    id = evidence_id(first, "mayor")
    assert evidence_id(second, "mayor") == id
    third = office.child("correct", second, "--evidence", id, "--statement", "Ann Ek")
    assert (third["answer"], third["question"]) == ("Visby", "Where was he born?")
    assert office.go_on("show", third["run_id"], "--format", "html").status == 0


def test_a_goal_that_was_answered_before_is_not_searched_again(office, first):
    second = follow(office, first, "In which town was the mayor of Orla born?")
    assert (second["answer"], second["status"]) == ("Kalmar", "answered")
    assert not any(f"Goal (value): {MAYOR}" in p for p in office.script.prompts("extract"))
    again = follow(office, second, "In which town was the mayor of Orla born?")
    assert (again["answer"], again["usage"]["searches"]) == ("Kalmar", 0)


def test_what_an_earlier_question_left_open_stays_out_of_the_next(office):
    office.write(orla="The mayor of Orla is Bo Lind.")
    first = office.ask("What is the depth of Vik?")
    second = follow(office, first, MAYOR)
    assert (first["status"], second["status"], second["unresolved"]) == (
        "not_found",
        "answered",
        [],
    )


@pytest.mark.parametrize("has_thread", [True, False])
async def test_a_chat_follows_up_with_or_without_a_thread(has_thread):
    library = Library(
        Page("Orla", "The mayor of Orla is Bo Lind."),
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
    )

    def in_chat(prompt):
        return plan(prompt.replace("**", ""))

    saver, config = InMemorySaver() if has_thread else None, {"configurable": {"thread_id": "1"}}
    graph = treeseeker.build_graph(
        model=Script(plan=in_chat).model(), search=library, checkpointer=saver
    )
    first = await graph.ainvoke({"messages": [("user", MAYOR)]}, config)
    turns = [*([] if has_thread else first["messages"]), ("user", "Where was he born?")]
    result = (await graph.ainvoke({"messages": turns}, config))["result"]
    assert result["answer"] == "Kalmar"
    assert result["parent_run_id"] == (first["result"]["run_id"] if has_thread else None)
