"""A list, a count or a "no" is whole only where nothing was left out."""

import re

import pytest

from tests.jobs.reading import evidence_id
from tests.jobs.sweeping import EACH, judge, result_of
from tests.scripted import Script, answer, extract, extraction, fact, goal, read, sentences

URGENT = {"tool": "scan", "pattern": "is urgent"}


def listing(office, action, read=judge, kind="list"):
    office.script = Script(goal("Which?", kind, actions=[action]), extract=read, write="")
    return office.ask()


def gaps(result):
    return result["status"], [gap["goal"].partition(":")[0] for gap in result["unresolved"]]


def test_matches_left_by_one_scan_are_not_forgotten_after_another(office):
    def read(prompt):
        reply = judge(prompt)
        if "skip=60" in prompt:
            reply["goals"][0] |= {"done": False, "next": [{"tool": "scan", "pattern": "pressing"}]}
        return reply

    office.write(**{f"m{n}": f"Memo{n} is urgent." for n in range(70)})
    result = listing(office, URGENT, read)
    assert gaps(result) == ("partial", ["10 of the matches were not read"])
    assert result["coverage"]["not_reached"] == 10
    counted = listing(office, URGENT, result_of("that match"), "value")
    assert (counted["answer"], *gaps(counted)) == ("70", "answered", [])


def test_rows_that_a_query_did_not_show_are_missing_from_a_list(office):
    def read(prompt):
        rows = [(n, re.fullmatch(r"name: (\w+)", text)[1]) for n, text in sentences(prompt)]
        facts = [fact(n, name, "name", name) for n, name in rows]
        return extraction(facts, [answer(name, n) for n, name in rows])

    (office.folder / "t.csv").write_text("Name,Jobs\n" + "".join(f"F{n},1\n" for n in range(103)))
    result = listing(office, {"tool": "query", "sql": "SELECT name FROM t"}, read)
    assert gaps(result) == ("partial", ["3 of the matches were not read"])


def test_an_unreadable_file_leaves_a_no_and_a_count_of_matches_in_doubt(office):
    def deny(prompt):
        return extraction(judge(prompt)["facts"], [answer("no", 1)])

    office.write(m0="Memo0 is calm.")
    (office.folder / "torn.pdf").write_bytes(b"%PDF-1.4 torn")
    sql = {"tool": "query", "sql": "SELECT count(*) AS n FROM matches", "matches": {"pattern": "m"}}
    for result in (
        listing(office, EACH, deny, "yes_no"),
        listing(office, sql, result_of("n"), "value"),
    ):
        assert gaps(result) == ("partial", ["1 of the files could not be read"])


def test_a_document_that_cannot_be_judged_is_a_gap_and_ends_no_refresh_in_a_loop(office):
    office.write(m0="Memo0 is urgent.", m1="Memo1 is smudged.")
    first = listing(office, EACH)
    assert gaps(first) == ("partial", ["1 of the documents could not be judged"])
    office.write(m2="Nothing to judge here")
    second = office.child("refresh", first)
    assert office.calls.count("extract") == 1
    assert [change["kind"] for change in second["changes"]] == ["unchecked"]


@pytest.mark.parametrize("action", [EACH, URGENT])
def test_a_member_whose_document_no_longer_meets_the_conditions_leaves(office, action):
    office.write(m0="Memo0 is urgent.", m1="Memo1 is urgent.")
    first = listing(office, action | {"without": ["^Status: closed"]})
    office.write(m1="Memo1 is urgent.\n\nStatus: closed")
    second = office.child("refresh", first)
    assert (first["answer"], second["answer"], second["changed"]) == ("Memo0, Memo1", "Memo0", True)


def test_a_member_stays_while_another_row_supports_it(office):
    def read(prompt):
        facts = extract(prompt)["facts"]
        return extraction(facts, [answer(found["value"], found["id"]) for found in facts])

    office.write(a="The buyer of Order1 is Ann Ek.", b="The buyer of Order2 is Ann Ek.")
    first = listing(office, {"tool": "scan", "pattern": "buyer"}, read)
    flags = "--evidence", evidence_id(first, "Order1"), "--statement", "Bo Lund"
    assert office.child("correct", first, *flags)["answer"] == "Ann Ek, Bo Lund"


def test_a_total_follows_its_table_and_falls_with_it(office):
    table = office.folder / "t.csv"
    table.write_text("Firm,Jobs\nAcme,4\nBolt,6\n")
    adding = {"tool": "query", "sql": "SELECT sum(jobs) AS total FROM t"}
    first = listing(office, adding, result_of("total"), "value")
    table.write_text("Firm,Jobs\nAcme,4\nBolt,6\nZed,95\n")
    assert (first["answer"], office.child("refresh", first)["answer"]) == ("10", "105")
    table.write_text("Firm,Staff\nAcme,400\nBolt,600\n")
    gone = office.child("refresh", first)
    assert (gone["answer"], gone["changed"]) == (None, True)


def test_a_verdict_after_more_reading_takes_the_place_of_unclear(office):
    def read_on(prompt):
        if "This step: read" in prompt:
            return extraction([fact(1, "Memo1", "urgent", "no")], done=True)
        reply = judge(prompt)
        reply["goals"][0] |= {"done": False, "next": [read("m1.txt")], "relies_on": ["N2"]}
        return reply

    office.write(m0="Memo0 is urgent.", m1="Memo1 is smudged.")
    result = listing(office, EACH, read_on)
    assert (result["answer"], *gaps(result)) == ("Memo0", "answered", [])
    assert "unclear" not in office.script.prompts("write")[0]


def test_after_a_refresh_no_more_documents_are_covered_than_there_are(office):
    office.write(m0="Memo0 is urgent.", m1="Memo1 is calm.")
    first = listing(office, EACH)
    (office.folder / "m1.txt").unlink()
    covered = office.child("refresh", first)["coverage"]
    assert [covered[name] for name in ("documents", "scanned", "read")] == [1, 1, 1]
