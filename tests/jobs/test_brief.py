"""Open questions: a brief, written and refreshed section by section."""

import re

import pytest

import treeseeker
from tests.jobs.reading import kinds
from tests.scripted import (
    Library,
    Page,
    Script,
    extract,
    goal,
    sentence,
)

TOPICS = ["fare", "speed", "crew", "range", "noise"]
FERRIES = ["Tern", "Skua", "Auk", "Gull", "Petrel", "Eider", "Shag", "Loon", "Swan", "Teal"]


def on_the_goal(prompt):
    """Takes the sentences whose attribute the goal names."""
    asked = re.search(r"Goal 1 \(\w+\): (.*)", prompt)
    return extract(prompt, keeps=lambda subject: not asked or subject[0] in asked[1])


def sections_of(result):
    return dict(block.strip().split("\n", 1) for block in result["report"].split("## ")[1:])


@pytest.fixture
def first(office):
    goals = [goal(f"Which {topic}?", "findings", label=topic.title()) for topic in TOPICS]
    office.script = Script(*goals, extract=on_the_goal)
    for topic in TOPICS:
        for number, ferry in enumerate(FERRIES, start=11):
            office.write(**{f"{topic}-{ferry}": f"The {topic} of {ferry} is {number} units."})
    return office.ask("What are the main options for a ferry?", "--length", "long")


def test_a_brief_over_fifty_documents_cites_a_quote_for_every_sentence(office, first):
    assert (first["status"], first["answer"]) == (
        "answered",
        "A brief in 5 sections, from 50 sources",
    )
    by_id = {item["id"]: item for item in first["evidence"]}
    lines = [line for text in sections_of(first).values() for line in text.strip().splitlines()]
    assert len(lines) == 50
    for line in lines:
        text, id = re.fullmatch(r"(.*) \[(E\d+)\]", line).groups()
        source = office.folder / by_id[id]["source"]["uri"].rpartition("/")[2]
        assert text == by_id[id]["quote"] == source.read_text()
    assert all(p.count("\nFact ") == 10 for p in office.script.prompts("section"))


def test_a_refresh_rewrites_the_sections_concerned_and_no_byte_of_the_others(office, first):
    office.write(
        **{"fare-Auk": "The fare of Auk is 99 units.", "crew-Ibis": "The crew of Ibis is 4."}
    )
    # A writer never says the same twice.
    plain = office.script.replies["section"]
    office.script.replies["section"] = lambda prompt: {
        "sentences": plain(prompt)["sentences"][::-1]
    }
    second = office.child("refresh", first)
    before, after = sections_of(first), sections_of(second)
    assert list(before) == list(after)
    assert [name for name in after if after[name] != before[name]] == ["Fare", "Crew"]
    assert ("Auk is 99" in after["Fare"], "Auk is 13" in after["Fare"]) == (True, False)
    assert "Ibis is 4" in after["Crew"]
    assert (kinds(second), office.calls.count("section")) == (["changed", "added"], 2)
    third = office.child("refresh", second)
    assert (third["report"], third["changed"], office.calls) == (second["report"], False, [])


def test_options_by_criteria_make_a_table_and_an_empty_cell_is_listed():
    script = Script(
        goal("What is the fleet of Orla?", "list"),
        goal("What of {G1}?", "findings", constraints=["fare", "speed"], label="{G1}"),
    )
    library = Library(
        Page("Orla", "The fleet of Orla is Tern, Skua."),
        Page("Tern", "The fare of Tern is 4 crowns. The speed of Tern is 12 knots."),
        Page("Skua", "The speed of Skua is 20 knots."),
    )
    result = treeseeker.ask("Which ferry is best?", model=script.model(), search=library)
    assert result.report.splitlines()[2:] == [
        "|  | fare | speed |",
        "| --- | --- | --- |",
        "| Tern | 4 crowns [E2] | 12 knots [E3] |",
        "| Skua | — | 20 knots [E4] |",
        "",
        "## Not covered",
        "",
        "- Skua: fare",
    ]


def test_what_its_quotes_do_not_bear_out_is_dropped_and_an_inference_is_marked():
    written = [
        sentence("Tern costs 4 crowns.", 1),
        sentence("Tern is cheap to insure.", 1),
        sentence("Tern costs 5 crowns.", 1),
        sentence("That makes it a fair choice."),
        sentence("It beats the Albatross."),
    ]
    verdicts = [{"claim": 1, "entailed": True}, {"claim": 2, "entailed": False}]
    script = Script(
        goal("What of Tern?", "findings", label="Cost"),
        goal("What of Skua?", "findings", label="Rivals"),
        section={"sentences": written},
        verify={"claims": verdicts, "answer_follows": True},
    )
    library = Library(Page("Tern", "The fare of Tern is 4 crowns."))
    result = treeseeker.ask("Ferries?", length="Page", model=script.model(), search=library)
    assert result.report == (
        "## Cost\n\nTern costs 4 crowns. [E1]\nThat makes it a fair choice. *(inference)*\n\n"
        "## Not covered\n\n- What of Skua?"
    )
    assert result.status == "partial"
