"""Typed answers: a value with evidence for each field, or null."""

import json
from datetime import date
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel

import treeseeker
from tests.jobs.reading import quotes
from tests.scripted import Library, Page, Script, goal
from treeseeker.jobs.fields import coerced
from treeseeker.state.jobs import FieldSpec


class Mayor(BaseModel):
    name: str
    born: date | None


class Ferry(BaseModel):
    name: str
    seats: int


class Town(BaseModel):
    population: int
    kind: Literal["city", "village"]
    motto: str
    mayor: Mayor
    ferries: list[Ferry]


def test_a_schema_is_filled_field_by_field_with_null_where_there_is_no_evidence():
    script = Script(
        goal("What is the population of Orla?", label="population"),
        goal("What is the rank of Orla?", label="kind"),
        goal("What is the motto of Orla?", label="motto"),
        goal("What is the mayor of Orla?", label="mayor.name"),
        goal("What is the birthday of {G4}?", label="mayor.born"),
        goal("What is the fleet of Orla?", "list", label="ferries[].name"),
        goal("What is the capacity of {G6}?", label="ferries[].seats"),
    )
    facts = "population of Orla is 1.2 million", "rank of Orla is a port city"
    facts += "mayor of Orla is Ann Ek", "fleet of Orla is Tern, Skua"
    library = Library(
        Page("Orla", " ".join(f"The {said}." for said in facts)),
        Page("Ann Ek", "The birthday of Ann Ek is 4 May 1971."),
        Page("Skua", "The capacity of Skua is 240 people."),
    )
    result = treeseeker.ask("Describe Orla.", schema=Town, model=script.model(), search=library)
    assert result.data == {
        "population": 1_200_000,
        "kind": "city",
        "motto": None,
        "mayor": {"name": "Ann Ek", "born": "1971-05-04"},
        "ferries": [{"name": "Tern", "seats": None}, {"name": "Skua", "seats": 240}],
    }
    assert (result.status, result.fields["motto"].status) == ("partial", "not_found")
    assert quotes(result.model_dump(), result.fields["mayor.born"].evidence) == [
        "The birthday of Ann Ek is 4 May 1971.",
        "The mayor of Orla is Ann Ek.",
    ]
    assert result.fields["ferries[0].seats"].evidence == []


@pytest.mark.parametrize(("reply", "status"), [("unrelated", "not_found"), ("?", "failed")])
def test_a_value_whose_quote_is_not_found_to_support_it_is_null(office, reply, status):
    judged = {"statements": [{"statement": 1, "reason": "", "stance": reply}]}
    office.script = Script(goal("What is the mayor of Orla?", label="mayor"), stances=judged)
    office.write(orla="The mayor of Orla is Ann Ek.")
    Path("s.json").write_text(json.dumps({"properties": {"mayor": {"type": ["string", "null"]}}}))
    result = office.ask("Orla?", "--schema", "s.json")
    assert (result["data"], result["status"]) == ({"mayor": None}, status)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "is not JSON"),
        ("[]", "an object that has properties"),
        ('{"properties": {"a": 3}}', "not a valid JSON Schema"),
        ('{"properties": {"a": {"$ref": "#"}}}', "contains itself"),
        ('{"properties": {"a": {"type": "object"}}}', "a must be one of"),
        (json.dumps({"properties": {f"f{n}": {} for n in range(31)}}), "more than 30"),
    ],
)
def test_a_schema_that_cannot_be_filled_is_refused_before_any_call(office, text, cause):
    Path("s.json").write_text(text)
    refused = office.start("ask", "Orla?", "--schema", "s.json")
    assert (refused.status, cause in refused.err, office.calls) == (2, True, [])


@pytest.mark.parametrize(
    ("name", "type", "text", "value"),
    [
        ("staff", "integer", "1,250 people", 1250),
        ("staff", "integer", "2.5", None),
        ("staff", "integer", "two million", 2_000_000),
        ("staff", "integer", "twenty-two", None),
        ("staff", "integer", "10 to 20", None),
        ("staff", "integer", "4 May 1921", None),
        ("birth_year", "integer", "4 May 1921", 1921),
        ("depth", "number", "-3.5 m", -3.5),
        ("born", "date", "1921", None),
        ("listed", "boolean", "No", False),
    ],
)
def test_nothing_is_guessed_to_fit_a_type(name, type, text, value):
    assert coerced(FieldSpec(name=name, type=type), text) == value


@pytest.mark.parametrize(
    ("text", "choice"),
    [("Active.", "active"), ("no longer active", None), ("non-profit", None), ("A+", None)],
)
def test_a_choice_is_not_taken_from_words_that_deny_it(text, choice):
    assert coerced(FieldSpec(name="a", choices=["active", "profit", "A"]), text) == choice


@pytest.mark.parametrize(
    ("written", "value", "qualifier"),
    [("about 16.000 Euro", 16000, "about"), ("up to 40", 40, "up to"), ("12 to 14", None, None)],
)
def test_a_number_keeps_its_qualifier_and_the_words_of_its_source(written, value, qualifier):
    class Offer(BaseModel):
        price: float | None

    script = Script(goal("What is the price of Tern?", label="price"))
    library = Library(Page("Tern", f"The price of Tern is {written}."))
    result = treeseeker.ask("Price?", schema=Offer, model=script.model(), search=library)
    field = result.fields["price"]
    assert (result.data["price"], field.qualifier, field.text) == (value, qualifier, written)
