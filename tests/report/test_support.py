"""Every view says how far an answer can be trusted."""

import io

import lxml.html
import pytest
from rich.console import Console

from tests.report import samples
from tests.report.samples import STEPS, claim, evidence, result, verdict
from tests.report.views import SOURCES, in_order, in_terminal
from treeseeker.report.brief import marks
from treeseeker.report.terminal.printing import print_result
from treeseeker.state.facts import Computation, InputRow


def test_a_likely_answer_is_called_so_with_what_it_assumes(read):
    likely = result(status="partial")
    likely.evidence[0].assumption = "The chart is current."
    text = read(likely)
    assert in_order(text, "9 m", "likely", "no source states it (E1)", "nine metres", "likely")
    assert "if this is assumed: The chart is current." in text
    assert "partial" not in text
    likely.stop_reason = "max_rounds"
    assert in_order(read(likely), "9 m", "likely", "partial")


def test_a_total_shows_its_operation_and_the_rows_and_documents_behind_it(read):
    uris = [f"file:///{year}/jobs.csv" for year in (2023, 2024)]
    total = evidence("E1", "total: 756", kind="computed", uri="computed:1", title="Query")
    rows = [InputRow(uri=uris[0], text="Acme | 24", page=3)]
    total.computation = Computation(operation="sum(jobs)", documents=uris, rows=rows, row_count=40)
    text = read(result(evidence=[total]))
    assert in_order(text, "nine metres deep", "computed", "computed by code", "sum(jobs)")
    assert in_order(text, "Acme | 24 (2023/jobs.csv, page 3)", "and 39 more", "2024/jobs.csv")
    assert "computed:1" not in text


@pytest.mark.parametrize(
    ("status", "counts", "said"),
    [
        ("answered", (8, 2, 1, 3), "8 scanned, 2 read by the model, 1 unreadable, 3 not reached"),
        ("not_found", (0, 2, 0, 0), "2 read by the model"),
    ],
)
def test_coverage_stands_under_the_answer(read, status, counts, said):
    coverage = dict(zip(("scanned", "read", "unreadable", "not_reached"), counts, strict=True))
    text = read(result(status=status, coverage=coverage | {"documents": 9}))
    assert in_order(text, f"Of 9 documents: {said}.", "nine metres deep")


def test_a_quote_read_by_ocr_is_flagged_at_the_answer_the_claim_and_the_quote(read):
    text = read(result(evidence=[evidence("E1", "It is 9 m.", ocr=True)]))
    assert in_order(text, "digit may be wrong (E1)", "1 source, read by OCR", "Port, read by OCR")


def test_a_field_keeps_its_qualifier_and_the_words_that_fit_no_value(read):
    fields = {
        "cost": {"status": "answered", "evidence": ["E1"], "text": "~$4M", "qualifier": "about"},
        "fee": {"status": "partial", "evidence": ["E2"], "text": "3 to 5"},
    }
    text = read(result(data={"cost": 4000000, "fee": None}, fields=fields))
    assert in_order(text, "about 4000000", "“~$4M”", "fee", "no value of this type", "“3 to 5”")
    assert "no evidence" not in text


@pytest.mark.parametrize("view", SOURCES)
def test_an_explanation_is_a_paragraph_and_its_steps_a_numbered_list(view):
    page = lxml.html.document_fromstring(SOURCES[view](result(**STEPS)))
    assert page.xpath("//p[contains(., 'Docking takes care.')][contains(., 'The tide matters')]")
    steps = [step.text_content().strip().partition(".")[0] for step in page.xpath("//ol/li")]
    assert steps == ["Sound the channel", "Call the pilot"]


def test_a_terminal_has_the_paragraph_on_one_line_and_a_line_for_each_step():
    assert (
        "  Docking takes care. [E1] The tide matters most. [E2]\n"
        "  1. Sound the channel. [E1]\n  2. Call the pilot. [E2]\n"
    ) in in_terminal(result(**STEPS))


def test_every_member_of_a_large_set_is_there_with_its_quote(read):
    crew = samples.crew()
    text = read(crew)
    assert all(item.quote in text for item in crew.evidence)
    assert all(said.text in text for said in crew.claims)


def test_a_screen_gets_the_first_members_and_every_unverified_one_and_is_told_of_the_rest():
    console = Console(file=io.StringIO(), force_terminal=True, color_system=None)
    print_result(samples.crew(), console)
    text = console.file.getvalue()
    assert in_order(text, "[E1–E60]", "Sailor 50 sails. [E50] (UNVERIFIED)", "and 30 more")
    assert "Sailor 49" not in text


def test_many_marks_become_ranges_that_leave_gaps_open():
    ids = [f"E{number}" for number in (12, 1, 2, 3, 4, 6, 7, 9, 10, 11)]
    assert marks(ids, ranges=True) == "[E1–E4][E6][E7][E9–E12]"


def test_a_model_that_failed_is_blamed_and_no_larger_limit_is_advised(read):
    text = read(result(status="failed", answer=None, stop_reason="model_failed"))
    assert "the model did not answer" in text
    assert "limit" not in text


def test_a_half_checked_sentence_is_not_supported_and_a_skipped_one_is_no_opinion(read):
    sentences = ["It is 9 m deep and 3 km long.", "It has a ferry."]
    checked = verdict(sentences[0], "supported", "E1", claim="It is 9 m deep.")
    rest, skipped = (verdict(text, "not_checkable") for text in sentences)
    rest.claim, rest.note, skipped.note = "", "No claim covers: 3.", "The budget ended first."
    text = read(result(question=" ".join(sentences), verdicts=[checked, rest, skipped]))
    assert in_order(text, "partly checked", "not checked", "budget ended first")
    assert "not checkable" not in text


def test_a_claim_that_was_challenged_says_so_in_plain_words(read):
    tested = claim("It is deep.", "E1").model_copy(update={"challenged": True})
    assert "1 source, tested by a second search" in read(result(claims=[tested]))
