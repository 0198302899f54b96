"""Reviewing a plan before anything is searched."""

import pytest

from tests.runs.commands import cli
from tests.scripted import Script, goal
from tests.ui.serving import texts

RIVER, MAYOR = "What is the river of Orla?", "What is the mayor of Orla?"
BIRTH = "What is the birthplace of [answer 2]?"


def goals_read(towns):
    return {call.goal for call in towns.calls} - {None}


def test_a_plan_waits_with_nothing_searched_and_is_not_made_twice(client, towns):
    path = client.ask(review="on")
    assert texts(client.page(path), "//textarea") == [RIVER, MAYOR, BIRTH]
    assert [call.name for call in towns.calls] == ["plan"]
    client.finish(f"{path}/plan", step=[RIVER, MAYOR, BIRTH])
    assert client.result(path)["answer"] == "Kalmar"
    assert len(towns.script.prompts("plan")) == 1
    assert "already begun" in client.refusal(f"{path}/plan", step=[RIVER])


def test_steps_keep_their_references_when_one_is_removed_and_one_added(client, towns):
    path = client.ask(review="on")
    client.finish(f"{path}/plan", step=["", MAYOR, BIRTH, "What is the river of [answer 3]?"])
    assert {"What is the birthplace of Bo Lind?", "What is the river of Kalmar?"} < goals_read(
        towns
    )
    assert RIVER not in goals_read(towns)


def test_a_reworded_step_is_searched_in_its_new_words_alone(client, towns):
    towns.script = Script(goal(RIVER, queries=["boats"]))
    path = client.ask(review="on")
    client.finish(f"{path}/plan", step=[MAYOR])
    assert client.result(path)["answer"] == "Bo Lind"
    assert "boats" not in texts(client.page(path), "//*[@id='search']")[0]


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        ([RIVER, "", BIRTH], "Step 3 needs the answer of step 2, which is not in the plan."),
        ([RIVER, "Who is [answer 3]?", BIRTH], "The steps depend on each other in a cycle."),
        (["", "", ""], "A plan has from 1 to 40 steps."),
        ([RIVER, "?", BIRTH], "The text of step 2 is empty."),
    ],
)
def test_a_plan_that_cannot_work_is_refused_and_still_waits(client, steps, problem):
    path = client.ask(review="on")
    assert client.refusal(f"{path}/plan", step=steps) == problem
    assert texts(client.page(path), "//textarea") == [RIVER, MAYOR, BIRTH]


def test_a_step_added_to_a_brief_becomes_a_section(client, towns):
    towns.script = Script(goal("Which river has Orla?", "findings", label="River"))
    path = client.ask("What is Orla like?", mode="brief", review="on")
    client.finish(f"{path}/plan", step=["Which river has Orla?", "Which birthplace has Ann Ek?"])
    headings = [section["heading"] for section in client.result(path)["sections"]]
    assert headings == ["River", "Which birthplace has Ann Ek?"]


def test_the_command_line_resumes_a_waiting_plan_as_it_stands(client):
    path = client.ask(review="on")
    assert cli("resume", path.removeprefix("runs/"), "--json").json["answer"] == "Kalmar"
    assert texts(client.page(path), "//h1") == ["Kalmar"]
