import pytest

from treeseeker.batch.cells import cells_of
from treeseeker.batch.questions import Questions, RowQuestion
from treeseeker.report.result import Result
from treeseeker.report.schema import Claim, Evidence, FieldSupport
from treeseeker.state.facts import Source
from treeseeker.state.jobs import FieldSpec
from treeseeker.state.usage import Usage

QUOTES = {"E1": "Hallam is based in Orla.", "E2": "Orla elected\nAnn Ek.", "E3": "Bo Lund won."}


def result(**more):
    evidence = [
        Evidence(
            id=id,
            statement=quote,
            quote=quote,
            status="active",
            source=Source(kind="web", uri=f"https://example.org/{id}"),
        )
        for id, quote in QUOTES.items()
    ]
    known = {"run_id": "r", "question": "?", "status": "answered", "stop_reason": "resolved"}
    return Result(**known, evidence=evidence, usage=Usage(), **more)


def test_every_cited_quote_is_given_with_the_one_that_holds_the_answer_first():
    claims = [
        Claim(text="", evidence=[id], verified=True, independent_sources=1, challenged=True)
        for id in ("E1", "E2")
    ]
    assert cells_of(RowQuestion(((None, "?"),)), result(answer="Ann Ek", claims=claims)) == [
        "Ann Ek",
        "answered",
        "[1] Orla elected Ann Ek.\n[2] Hallam is based in Orla.",
        "[1] https://example.org/E2\n[2] https://example.org/E1",
        "r",
    ]


def test_each_column_has_its_own_status_quote_and_source():
    fields = {
        "seats": FieldSupport(status="partial", evidence=["E1"]),
        "size": FieldSupport(status="not_found", evidence=[]),
    }
    found = result(answer=None, data={"seats": ["Orla", 0], "size": None}, fields=fields)
    assert cells_of(RowQuestion((("seats", "?"), ("size", "?"))), found) == [
        *["Orla; 0", "partial", "Hallam is based in Orla.", "https://example.org/E1"],
        *["", "not_found", "", ""],
        "r",
    ]


@pytest.mark.parametrize(
    ("value", "support", "shown"),
    [
        (None, {"text": "on 90 days' notice"}, "on 90 days' notice"),
        ([], {"text": "none"}, "none"),
        (1200, {"text": "1,200", "qualifier": "up to"}, "up to 1200"),
        (1200, {"text": "1,200"}, "1200"),
        (False, {"text": "No"}, "no"),
    ],
)
def test_a_typed_cell_keeps_its_qualifier_or_the_words_that_its_type_cannot_hold(
    value, support, shown
):
    fields = {"size": FieldSupport(status="partial", evidence=["E1"], **support)}
    found = result(answer=None, data={"size": value}, fields=fields)
    assert cells_of(RowQuestion((("size", "?"),)), found)[0] == shown


def test_a_schemas_nested_fields_are_columns_and_the_members_of_a_list_line_up():
    names = ["seat.town", "staff[].name", "staff[].age", "sites[].town"]
    questions = Questions.of("{a}?", None, [FieldSpec(name=name) for name in names])
    data = {
        "seat": {"town": "Orla"},
        "staff": [{"name": "Ann Ek", "age": None}, {"name": "Bo Lund", "age": 40}],
        "sites": None,
    }
    known = ["seat.town", "staff[0].name", "staff[1].name", "staff[1].age"]
    fields = dict.fromkeys(known, FieldSupport(status="answered", evidence=["E1"]))
    fields |= dict.fromkeys(
        ["staff[0].age", "sites"], FieldSupport(status="not_found", evidence=[])
    )
    cells = cells_of(questions.filled({"a": "b"}), result(answer=None, data=data, fields=fields))
    assert questions.headers[:-1:4] == names
    assert questions.outcomes(cells) == [
        ("Orla", "answered"),
        ("Ann Ek; Bo Lund", "answered"),
        ("?; 40", "partial"),
        ("", "not_found"),
    ]
