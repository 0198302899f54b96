"""What the terminal, Markdown, HTML, notebook and Word views must each say."""

import io
import re

import lxml.html
import pytest
from rich.console import Console

from tests.report import samples
from tests.report.samples import BRIEF, CHECK, FILES, evidence, result
from tests.report.views import SOURCES, in_order
from treeseeker.report.brief import brief_markdown
from treeseeker.report.html import as_page
from treeseeker.report.markdown import as_markdown
from treeseeker.report.terminal.printing import print_result


def test_the_answer_comes_before_its_claims_and_their_quotes(read):
    assert in_order(read(result()), "9 m", "nine metres deep", "1 source", "Orla is 9 m deep.")


def test_a_revision_shows_old_against_new_and_what_went_with_it(read):
    text = read(samples.repaired().result)
    assert in_order(text, "Revised", "is Bo Lind.", "is Ann Ek.", "ithdrawn with it", "Kalmar")


def test_a_dispute_shows_both_sides(read):
    text = read(result(disputes=[{"evidence": ["E1", "E2"], "reason": "Neither is dated."}]))
    dispute = text.partition("Disputed")[2].lower().partition("quotes")[0]
    assert all(part in dispute for part in ("9 m deep", "7 m deep", "neither is dated."))


def test_a_refresh_that_found_nothing_says_so_and_names_its_parent(read):
    text = read(result(changed=False, parent_run_id="f00d"))
    assert "Nothing changed." in text
    assert "from run f00d" in text


def test_a_source_that_could_not_be_checked_is_not_called_unchanged(read):
    change = {"kind": "unchecked", "text": "It timed out.", "uri": "https://x.org", "evidence": []}
    text = read(result(changed=False, changes=[change]))
    assert "Nothing changed in what could be checked. 1 could not be checked." in text


def test_a_refresh_names_each_change_and_its_source(read):
    change = {"kind": "changed", "text": "Now 9.", "uri": "file:///a/b.md", "evidence": ["E1"]}
    assert in_order(read(result(changed=True, changes=[change])), "1 changed", "Now 9.", "/a/b.md")


def test_typed_fields_show_their_evidence_and_false_is_not_missing(read):
    fields = {"depth": {"status": "partial", "evidence": ["E2"]}}
    text = read(result(data={"depth": 7.5, "items": False, "fees": None}, fields=fields))
    assert in_order(text, "depth", "7.5", "partial", "items", "false", "fees", "no evidence")
    assert in_order(text, "7.5", "E2", "Orla is 7 m deep.")


def test_a_check_gives_every_sentence_a_verdict_and_lists_no_claims(read):
    text = read(result(**CHECK))
    wanted = ["It is 5 m deep.", "9 metres", "contradicted", "no evidence", "not checkable"]
    assert all(part in text for part in wanted)
    assert "nine metres deep" not in text


def test_a_brief_marks_inference_and_says_what_it_left_out(read):
    text = read(result(**BRIEF))
    assert in_order(text, "Overview", "deeper port.", "suits liners.", "inference")
    assert in_order(text, "deeper port.", "E1", "Orla is 9 m deep.")
    assert in_order(text, "Depth", "Fees", "Orla", "9 m", "—", "Tarn", "—", "Cheap")
    assert in_order(text, "Not covered", "Ice in winter")
    assert "nine metres deep" not in text


def test_every_file_is_accounted_for_and_one_that_differs_leads_with_both_pages(read):
    text = read(result(**FILES))
    assert in_order(text, "Files", "old.pdf", "seven metres", "page 2", "nine metres", "page 4")
    assert in_order(text, "differing", "unreadable", "agreeing", "not stated")
    assert in_order(text, "scan.pdf", "it is a scan", "same.pdf", "menu.pdf")


def test_a_correction_is_cited_as_the_users_own(read):
    text = read(result(evidence=[evidence("E1", "It is 9 m.", kind="user", uri="user:1")]))
    assert in_order(text, "nine metres deep", "your correction", "It is 9 m.")
    assert "user:1" not in text
    assert "1 source" not in text


def test_no_answer_is_told_apart_from_a_failure(read):
    assert "No answer was found." in read(result(status="not_found", answer=None))
    assert "The research failed" in read(result(status="failed", answer=None))


def test_a_reply_in_a_conversation_starts_with_the_answer():
    assert as_markdown(result()).startswith("**9 m**\n")


def test_a_section_of_a_brief_reads_the_same_whatever_stands_beside_it():
    first, second = result(**BRIEF).sections
    alone = [brief_markdown([section], []) for section in (first, second)]
    gaps = "## Not covered\n\n- Ice"
    assert brief_markdown([first, second], ["Ice"]) == "\n\n".join([*alone, gaps])
    assert alone[0].endswith("Orla is the deeper port. [E1]\nSo it suits liners. *(inference)*")
    assert alone[1].endswith("| Orla | 9 m [E1] | — |\n| Tarn | — | Cheap [E2] |")


def hostile_results():
    """A check and a brief hide the claims, so a plain result is needed too."""
    whole = samples.hostile_result()
    return [whole, whole.model_copy(update={"verdicts": [], "sections": []})]


def test_hostile_text_is_shown_as_written_without_its_control_characters(read):
    for hostile in hostile_results():
        text = read(hostile)
        assert samples.HOSTILE_AS_TEXT in text
        # Every copy is whole, so no field has lost a part to markup.
        parts = ("<script>", "<img", "[blink]", "![pixel](", "[go](javascript:")
        assert len({text.count(part) for part in parts}) == 1
        assert not {"\x1b", "\x07", "\x9b"} & set(text)


def test_a_terminal_with_colour_gets_no_escape_but_our_own_styles():
    for hostile in hostile_results():
        console = Console(file=io.StringIO(), force_terminal=True, color_system="standard")
        print_result(hostile, console)
        printed = console.file.getvalue()
        unstyled, styles = re.subn(r"\x1b\[[\d;]+m", "", printed)
        assert styles
        assert "\x1b[5m" not in printed  # Blink.
        assert "javascript:alert(4)" in unstyled
        assert not {"\x1b", "\x07", "\x9b"} & set(unstyled)


@pytest.mark.parametrize("view", SOURCES)
def test_hostile_text_makes_no_tag_image_or_link(view):
    record = samples.hostile_run()
    pages = [SOURCES[view](hostile) for hostile in hostile_results()]
    if view == "html":
        pages.append(as_page(record.result, record.run, record.events))
    for markup in pages:
        page = lxml.html.document_fromstring(markup)
        assert len(page.xpath("//script")) == (view == "html")
        assert not page.xpath("//img | //*[@onerror] | //a[not(starts-with(@href, '#'))]")
        assert not {"\x1b", "\x07", "\x9b"} & set(markup)
