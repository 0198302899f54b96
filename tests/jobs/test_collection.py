"""Questions about a whole collection: counts, sums and sweeps, with proof of what they covered."""

import pytest

from tests.jobs.reading import evidence_id
from tests.jobs.sweeping import EACH, judge, result_of
from tests.scripted import Script, extraction, fact, goal, sentences

REJECTED = {"tool": "scan", "pattern": "^Status: rejected", "limit": 0}


@pytest.fixture
def proposals(office):
    office.write(**{f"p{n}": f"Status: {'Rejected' if n < 3 else 'Final'}" for n in range(8)})
    office.script = Script(goal("How many?", actions=[REJECTED]), extract=result_of("that match"))
    return office


def test_a_count_is_evidence_with_the_rows_behind_it_and_its_coverage(proposals):
    result = proposals.ask()
    assert (result["status"], result["answer"]) == ("answered", "3")
    [evidence] = result["evidence"]
    assert evidence["source"]["kind"] == "computed"
    assert [row["uri"][-6:] for row in evidence["computation"]["rows"]] == [
        "p0.txt",
        "p1.txt",
        "p2.txt",
    ]
    assert result["coverage"] == {
        "documents": 8,
        "scanned": 8,
        "read": 0,
        "unreadable": 0,
        "not_reached": 0,
    }
    assert "8 documents scanned for /^Status: rejected/" in proposals.script.prompts("verify")[0]
    for format in ("text", "markdown", "html"):
        shown = proposals.go_on("show", result["run_id"], "--format", format).out
        assert "Status: Rejected (p2.txt)" in shown and "Of 8 documents: 8 scanned." in shown


def test_a_refresh_counts_again_and_asks_the_model_only_if_a_row_has_changed(proposals):
    first = proposals.ask()
    proposals.write(other="Status: Final")
    same = proposals.child("refresh", first)
    assert (same["changed"], same["answer"], proposals.calls) == (False, "3", [])
    proposals.write(late="Status: Rejected")
    changed = proposals.child("refresh", same)
    assert (changed["status"], changed["answer"], len(changed["revisions"])) == ("answered", "4", 1)
    assert changed["changes"][0]["text"] == "late.txt now counts"


def test_a_distrusted_file_leaves_the_count(proposals):
    assert proposals.child("correct", proposals.ask(), "--distrust", "docs/p1.txt")["answer"] == "2"


def test_a_count_of_zero_is_an_answer(proposals):
    proposals.write(**{f"p{n}": "Status: Final" for n in range(3)})
    result = proposals.ask()
    assert (result["status"], result["answer"]) == ("answered", "0")


def test_a_count_is_partial_where_a_file_could_not_be_read(proposals):
    (proposals.folder / "torn.pdf").write_bytes(b"%PDF-1.4 torn")
    result = proposals.ask()
    assert (result["status"], result["coverage"]["unreadable"]) == ("partial", 1)
    assert result["unresolved"][0]["goal"].startswith("1 of the files could not be read")


def test_a_count_checks_a_draft(proposals):
    def read(prompt):
        return (
            result_of("that match")(prompt)
            if "From Scan" in prompt
            else extraction(next=[REJECTED])
        )

    proposals.script = Script(extract=read)
    ended = proposals.start("check", "The status count of rejected proposals is 12.", "--json")
    [verdict] = ended.json["verdicts"]
    assert (verdict["verdict"], verdict["correction"]) == ("contradicted", "3")


def test_every_row_counts_in_a_sum_and_a_corrected_row_changes_it(office):
    def notices(last):
        rows = [f"Boeing,{24 if n % 2 else 10}" for n in range(39)] + [f"Boeing,{last}", "Acme,5"]
        (office.folder / "notices.csv").write_text("\n".join(["Firm,Jobs", *rows]))

    notices(100)
    sql = "SELECT sum(jobs) AS total FROM notices WHERE firm = 'Boeing'"
    office.script = Script(
        goal("Jobs?", actions=[{"tool": "query", "sql": sql}]), extract=result_of("total")
    )
    first = office.ask()
    assert (first["answer"], first["evidence"][0]["computation"]["row_count"]) == ("756", 40)
    assert "notices(firm text, jobs integer), 41 rows" in office.script.prompts("plan")[0]
    notices(101)
    assert office.child("refresh", first)["answer"] == "757"


def test_a_sum_over_collected_facts_follows_a_correction_of_one(office):
    office.write(a="The fare of Tern is 4.", b="The fare of Skua is 6.")
    adding = {"tool": "query", "sql": "SELECT sum(value) AS total FROM facts"}

    def read(prompt):
        if "From Query" in prompt:
            return result_of("total")(prompt)
        fares = [fact(n, text.split()[3], "fare", text[-2]) for n, text in sentences(prompt)]
        return extraction(fares, next=[adding])

    again = {
        "value": 3,
        "uncertainty": 1,
        "risk": 0,
        "actions": [adding],
        "relies_on": [],
        "branch": 1,
    }
    decide = {"goals": [{"goal": 1, "exploit": again, "explore": None, "prune": None}]}
    office.script = Script(goal("All fares?", queries=["fare"]), extract=read, decide=decide)
    first = office.ask()
    flags = "--evidence", evidence_id(first, "Skua"), "--statement", "7"
    assert (first["answer"], office.child("correct", first, *flags)["answer"]) == ("10", "11")


@pytest.mark.parametrize(
    "refused",
    [{"tool": "query", "sql": "DROP TABLE facts"}, {"tool": "scan", "pattern": "(?<=a)b"}],
)
def test_the_model_gets_the_reason_for_a_refusal_and_goes_on(proposals, refused):
    def read(prompt):
        return (
            extraction(next=[REJECTED])
            if "refused: " in prompt
            else result_of("that match")(prompt)
        )

    proposals.script = Script(goal("How many?", actions=[refused]), extract=read)
    result = proposals.ask()
    assert (result["status"], result["answer"], result["warnings"]) == ("answered", "3", [])


@pytest.fixture
def sweep(office):
    def doubting(prompt):
        reply = judge(prompt)
        for member in reply["goals"][0]["answers"]:
            member["assumes"] = "It means today." if member["value"] == "Memo20" else None
        return reply

    office.write(
        **{f"m{n}": f"Memo{n} is {'urgent' if n % 20 == 0 else 'calm'}." for n in range(45)}
    )
    each = EACH | {"having": ["memo"]}
    office.script = Script(
        goal("Which are urgent?", "list", actions=[each]), extract=doubting, write=""
    )
    return office


def test_a_question_is_put_to_every_document_many_to_a_call_after_stating_its_cost(sweep):
    ended = sweep.start("ask", "Which?", "--json")
    assert ended.err.index("will put its question to 45 documents") < ended.err.index("found [E1]")
    assert (ended.json["status"], ended.json["answer"]) == ("answered", "Memo0, Memo20, Memo40")
    assert (sweep.calls.count("extract"), ended.json["coverage"]["read"]) == (3, 45)
    assert ended.json["assumptions"] == ["It means today. (Memo20)"]
    assert "every document that has /memo/" in sweep.script.prompts("verify")[0]


def test_a_sweep_that_the_budget_stops_says_what_it_did_not_reach_and_resumes_there(sweep):
    first = sweep.ask("Which?", "--max-rounds", "2")
    assert (first["status"], first["coverage"]["not_reached"]) == ("partial", 27)
    rest = sweep.child("resume", first, "--max-rounds", "9")
    assert (rest["status"], rest["answer"]) == ("answered", "Memo0, Memo20, Memo40")
    assert sum(len(sentences(prompt)) for prompt in sweep.script.prompts("extract")) == 27
