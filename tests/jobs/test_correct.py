"""`correct`: the user's word against a fact or a source."""

import pytest

import treeseeker
from tests.jobs.reading import evidence_id, quotes, to_the_point
from tests.runs.commands import statuses
from tests.scripted import Library, Page, Script, answer, extraction, fact, goal
from treeseeker.jobs.correct import value_in
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.facts import Assertion

GOALS = [
    goal("What is the length of Tarn?"),
    goal("What is the depth of Vik?"),
    goal("What is the mayor of Orla?"),
    goal("What is the birthplace of {G3}?"),
]


@pytest.fixture
def first(office):
    office.script = Script(*GOALS, extract=to_the_point)
    office.write(
        tarn="The length of Tarn is 88 km.",
        vik="The depth of Vik is 9 m.",
        orla="The mayor of Orla is Bo Lind.",
        bo="The birthplace of Bo Lind is Kalmar.",
        ann="The birthplace of Ann Ek is Visby.",
    )
    return office.ask()


def test_a_correction_redoes_only_what_rested_on_it_for_under_half_the_calls():
    library = Library(
        Page("Tarn", "The length of Tarn is 88 km."),
        Page("Vik", "The depth of Vik is 9 m."),
        Page("Orla", "The mayor of Orla is Bo Lind."),
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar.", found_by="birthplace of Bo"),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
    )
    tools = {"model": Script(*GOALS).model(), "search": library}
    first = treeseeker.ask("A question?", **tools)
    library.queries.clear()
    id = evidence_id(first.model_dump(), "mayor")
    second = treeseeker.correct(first, evidence=id, statement="The mayor is Ann Ek.", **tools)
    assert (first.answer, second.answer, second.status) == ("Kalmar", "Visby", "answered")
    assert library.queries
    assert all("Ann Ek" in query for query in library.queries)
    assert second.usage.model_calls < first.usage.model_calls / 2


def test_the_statement_is_cited_as_the_users_and_the_parent_stays_whole(office, first):
    id = evidence_id(first, "mayor")
    second = office.child("correct", first, "--evidence", id.lower(), "--statement", "Ann Ek")
    assert (second["answer"], second["parent_run_id"]) == ("Visby", first["run_id"])
    [revision] = second["revisions"]
    [new] = [item for item in second["evidence"] if item["id"] in revision["new"]]
    assert (revision["old"], new["quote"], new["source"]["kind"]) == ([id], "Ann Ek", "user")
    assert quotes(second, revision["withdrawn"]) == ["The birthplace of Bo Lind is Kalmar."]
    assert evidence_id(second, "Tarn") == evidence_id(first, "Tarn")
    assert office.child("show", first) == first
    assert "your correction" in office.go_on("show", second["run_id"], "--format", "html").out


def test_no_page_overrules_the_user_even_after_a_refresh(office, first):
    id, statement = evidence_id(first, "mayor"), "The mayor of Orla is Ann Ek."
    second = office.child("correct", first, "--evidence", id, "--statement", statement)
    office.script = Script(*GOALS)  # It now reads every sentence, on its goal or not.
    office.write(news="The mayor of Orla is Cy Berg.\n\nThe birthplace of Ann Ek is Visby.")
    third = office.child("refresh", second)
    assert (third["answer"], third["disputes"]) == ("Visby", [])
    assert third["revisions"][-1]["reason"] == "Your correction stands."
    assert "confirm" not in office.calls


def test_a_fact_marked_wrong_is_searched_again_and_never_returns(office, first):
    office.write(
        copy="Orla votes.\n\nThe mayor of Orla is Bo Lind.", n="The mayor of Orla is Ann Ek."
    )
    second = office.child("correct", first, "--evidence", evidence_id(first, "mayor"), "--wrong")
    assert (second["answer"], second["disputes"]) == ("Visby", [])
    assert all("Bo Lind" not in e["quote"] for e in second["evidence"] if e["status"] == "active")


def test_with_nothing_in_its_place_the_answer_goes(office, first):
    second = office.child("correct", first, "--evidence", evidence_id(first, "Kalmar"), "--wrong")
    assert second["answer"] is None
    assert "What is the birthplace of Bo Lind?" in [gap["goal"] for gap in second["unresolved"]]


def test_distrust_lets_back_what_the_source_had_outweighed():
    library = Library(
        Page("Orla", "The mayor of Orla is Ann Ek.", "2016", url="https://town.example/orla"),
        Page("Orla", "The mayor of Orla is Bo Lind.", "2024", url="https://a.rumour.example/x"),
    )
    tools = {"model": Script().model(), "search": library}
    first = treeseeker.ask("What is the mayor of Orla?", **tools)
    second = treeseeker.correct(first.run_id, distrust="Rumour.example", **tools)
    assert (first.answer, second.answer, second.disputes) == ("Bo Lind", "Ann Ek", [])


def test_a_fact_with_another_source_survives_distrust_of_a_path(office):
    office.script = Script(extract=to_the_point)
    office.write(
        a="The mayor of Orla is Ann Ek.", b="Orla has voted.\n\nThe mayor of Orla is Ann Ek."
    )
    first = office.ask("What is the mayor of Orla?")
    second = office.child("correct", first, "--distrust", "docs/a.txt")
    assert (len(first["evidence"]), second["answer"], office.calls) == (2, "Ann Ek", [])
    standing = {item["source"]["uri"][-5:]: item["status"] for item in second["evidence"]}
    assert standing == {"b.txt": "active", "a.txt": "withdrawn"}


def test_a_yes_or_no_is_judged_anew_from_the_statement():
    def read(prompt):
        said = "No, it is closed to ships" if "closed to ships" in prompt else "It is open"
        found = fact(1, "Orla", "port", said.split()[-1])
        return extraction([found], [answer("no" if "closed" in said else "yes", 1)])

    script = Script(goal("Is the port of Orla open?", "yes_no"), extract=read)
    tools = {"model": script.model(), "search": Library(Page("Orla", "It is open"))}
    first = treeseeker.ask("Is it?", **tools)
    second = treeseeker.correct(
        first, evidence="E1", statement="No, it is closed to ships", **tools
    )
    assert (first.answer, second.answer) == ("yes", "no")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "give evidence with either"),
        (["--evidence", "E1", "--wrong", "--statement", "x"], "give evidence with either"),
        (["--evidence", "E99", "--wrong"], "has no 'E99'"),
        (["--evidence", "E1", "--statement", " "], "statement is empty"),
        (["--evidence", "E1", "--statement", "It is 88 km."], "the value that the run has"),
        (["--evidence", "E1", "--statement", "that is surely not what I was told"], "no value"),
        (["--evidence", "E3", "--statement", "That is wrong"], "no value"),
        (["--evidence", "E3", "--statement", "Not Bo Lind"], "no value"),
        (["--distrust", "example.org"], "nothing in the run comes from"),
        (["--distrust", ""], "nothing in the run comes from"),
    ],
)
def test_a_correction_that_cannot_be_made_is_refused_and_leaves_no_run(office, first, flags, cause):
    refused = office.go_on("correct", first["run_id"], *flags)
    assert (refused.status, cause in refused.err) == (2, True), refused.err
    assert list(statuses()) == [first["run_id"]]


@pytest.mark.parametrize(
    ("old", "statement", "value"),
    [
        ("Bo Lind", "The mayor of Orla is Ann Lind.", "Ann Lind"),
        ("Bo Lind", "Ann Ek is Orla's mayor", "Ann Ek"),
        ("Bo Lind", "It is not Ann Ek.", None),
        ("Bo Lind", "Ann Ek beat Cy Berg.", None),
        ("88 km", "It is about 91.5 km.", "about 91.5 km"),
        ("88 km", "12 square kilometres", "12 square kilometres"),
        ("88 km", "−5", "−5"),
        ("88万", "120万", "120万"),
        ("$4bn", "up to $5bn", "up to $5bn"),
        ("1921", "500 BC", "500 BC"),
        ("Bo Lind", "eBay Inc", "eBay Inc"),
        ("Bo Lind", "The mayor is Orla Smith.", "Orla Smith"),
        ("Bo Lind", "It is in The Hague.", "The Hague"),
        ("$4 million", "Orla spent $5.2 million in all.", None),
        ("88 km", "It was 90 km in 2020.", None),
        ("1921", "It was on 4 May 1922.", "4 May 1922"),
        ("1921", "Built in 1922 and opened in 1923.", None),
        ("yes", "No.", "no"),
    ],
)
def test_code_takes_a_value_from_a_statement_only_where_there_is_no_doubt(old, statement, value):
    known = Assertion(entity="Orla", attribute="mayor", value=old, statement="")
    assert value_in(statement, known) == value


@pytest.mark.parametrize(
    ("uri", "bar", "barred"),
    [
        ("https://news.example.org/a", "example.org", True),
        ("https://badexample.org/a", "example.org", False),
        ("https://example.org/blog/a", "example.org/blog/", True),
        ("https://example.org/blogs", "example.org/blog", False),
        ("file:///d/old/a.txt", "file:///d/old", True),
        ("file:///d/older.txt", "file:///d/old", False),
        ("file:///d/a.jsonl#7", "file:///d/a.jsonl", True),
    ],
)
def test_a_bar_covers_what_lies_below_it_and_no_lookalike(uri, bar, barred):
    assert is_blocked(uri, "", [bar]) == barred
