"""Revisions and trees over a line of real runs, with a scripted model."""

import lxml.html
import pytest

from tests.jobs.reading import evidence_id, to_the_point
from tests.runs.commands import home
from tests.scripted import Script, goal
from treeseeker.report.replay import changes, dated, replay
from treeseeker.runs.store import RunStore

MAYOR, BIRTH = "The mayor of Orla is Bo Lind.", "The birthplace of Bo Lind is Kalmar."


@pytest.fixture
def town(office):
    goals = goal("What is the mayor of Orla?"), goal("What is the birthplace of {G1}?")
    office.script = Script(*goals, extract=to_the_point)
    office.write(orla=MAYOR, bo=BIRTH, ann="The birthplace of Ann Ek is Visby.")
    return office


def record(result):
    return RunStore(home()).load(result["run_id"])


def board_of(result):
    return replay(record(result).run, record(result).events)


def held(board, moment):
    """The goals and the facts that stand at a moment, a disputed fact with a question mark."""

    def has_come(since):
        return since is not None and since <= moment

    stages = {c.id: [s for s in c.stages if has_come(s.since)] for c in board.in_order()}
    goals = {id: (s[-1].question, s[-1].status, s[-1].answers) for id, s in stages.items() if s}
    facts = [
        find.statement + "?" * (has_come(find.disputed) and not has_come(find.settled))
        for card in board.in_order()
        for find in card.finds
        if has_come(find.since) and not has_come(find.struck)
    ]
    return goals, sorted(facts)


def correct(office, parent, words, *flags):
    return office.child("correct", parent, "--evidence", evidence_id(parent, words), *flags)


def test_of_a_fact_revised_twice_only_the_present_value_is_now_and_each_has_its_run(town):
    second = correct(town, town.ask(), "mayor", "--statement", "Ann Ek")
    third = correct(town, second, "Ann Ek", "--statement", "Eva Berg")
    today = record(third).run.today
    assert [r["run_id"] for r in third["revisions"]] == [second["run_id"], third["run_id"]]
    for format in ("text", "markdown", "html"):
        shown = town.go_on("show", third["run_id"], "--format", format).out
        if format == "html":
            shown = lxml.html.fromstring(shown).get_element_by_id("revised").text_content()
        text = " ".join(shown.split()).partition("Revised")[2].partition("Quotes")[0]
        before, now = text.split(" now")
        assert "Ann Ek" in before.partition("then, for a time")[2]
        assert "Eva Berg" in now and "Eva Berg" not in before
        assert f"run {second['run_id']})" in text and f"({today}, run {third['run_id']})" in text


def test_a_revision_of_an_earlier_run_has_the_day_that_its_run_began_with(town):
    second = correct(town, town.ask(), "mayor", "--statement", "Ann Ek")
    last = record(town.child("refresh", second))
    [start] = [e for e in last.events if (e.type, e.run_id) == ("start", second["run_id"])]
    start.data["date"] = "2020-02-02"
    [revision] = dated(last.result, last.run, last.events).revisions
    assert (revision.run_id, revision.date) == (second["run_id"], "2020-02-02")


def test_a_goal_whose_premise_was_marked_wrong_waits_with_that_answer_taken_out(town):
    first = town.ask()
    board, end = board_of(correct(town, first, "mayor", "--wrong")), board_of(first).moment
    assert held(board, end) == held(board_of(first), end)
    repair = board.moments.index("Repair")
    goals, facts = held(board, repair)
    assert (goals["G2"], facts) == (("What is the birthplace of {G1}?", "waiting", []), [])
    assert changes(board)[repair].startswith(f"Withdrawn: {MAYOR[:-1]}; Withdrawn: {BIRTH[:-1]}")


def test_a_distrusted_quote_falls_at_its_step_while_its_fact_stands_and_revised_lists_it(town):
    town.write(news=f"Votes are in at last, after a long count. {MAYOR}")
    first = town.ask()
    second = town.child("correct", first, "--distrust", "docs/news.txt")
    third = town.child("refresh", second)
    board = board_of(third)
    moment = board.moments.index("Correction")
    assert held(board, moment - 1)[1] == [BIRTH, MAYOR, MAYOR]
    assert held(board, moment)[1] == [BIRTH, MAYOR]
    [revision] = third["revisions"]
    names = {item["id"]: item["source"]["title"] for item in third["evidence"]}
    assert [names[id] for id in revision["old"] + revision["new"]] == ["news", "orla"]
    assert revision["run_id"] == second["run_id"]
    shown = town.go_on("show", third["run_id"]).out
    assert f"distrusted: {MAYOR}" in shown and f"still stands: {MAYOR}" in shown


def test_a_dispute_shows_from_when_it_arose_until_one_side_fell(town):
    rival = "The mayor of Orla is Ann Ek."
    town.write(news=rival)
    first = town.ask()
    assert len(first["disputes"]) == 1
    board = board_of(correct(town, first, rival, "--wrong"))
    goals, facts = held(board, board_of(first).moment)
    assert sorted(goals["G1"][2]) == ["Ann Ek", "Bo Lind"]
    assert {f"{MAYOR}?", f"{rival}?"} <= set(facts)
    goals, facts = held(board, board.moments.index("Repair"))
    assert (goals["G1"][1:], facts) == (("resolved", ["Bo Lind"]), [BIRTH, MAYOR])


def test_a_goal_is_set_aside_at_the_step_where_the_plan_was_revised(office):
    office.write(bo=BIRTH)
    office.script = Script(
        goal("What is the mayor of Orla?"),
        goal("What is the birthplace of {G1}?"),
        extract=to_the_point,
        replan={"goals": [goal("What is the birthplace of Bo Lind?")], "relies_on": []},
    )
    board = board_of(office.ask())
    revised = board.cards["G3"].stages[0].since
    assert 0 < revised < board.moment
    assert [held(board, at)[0]["G2"][1] for at in (revised - 1, revised)] == ["waiting", "shelved"]
