"""`check draft.docx --output x.docx`: a copy of the draft, with comments."""

import io
import os
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.jobs.reading import to_the_point
from tests.report import drafts, samples
from tests.report.drafts import (
    EDITOR,
    RIGHT,
    SOURCE,
    WRONG,
    comments,
    deleted,
    inserted,
    looks,
    note_mark,
    paragraph,
    run,
    table,
)
from treeseeker.report.export import export
from treeseeker.report.schema import Verdict
from treeseeker.runs.requests import to_check
from treeseeker.state.budget import EFFORTS
from treeseeker.state.jobs import SentenceClaim
from treeseeker.state.run import Run

DRAFT = Path("draft.docx")


def checked(*blocks, doubted="5 m", evidence=None, **more):
    """Saves a draft, and gives a check of it in which each sentence with `doubted` is wrong."""
    drafts.save(DRAFT, *blocks, **more)
    request = to_check(DRAFT)
    job, verdicts = request.job, []
    for number, text in enumerate(job.sentences):
        job.claims.append(SentenceClaim(sentence=number, text=text, value=doubted))
        name = "contradicted" if doubted in text else "supported"
        verdicts.append(Verdict(sentence=text, claim=text, verdict=name, evidence=["E1"]))
    state = {"question": request.question, "job": job, "barred": request.barred}
    result = samples.result(question=request.question, verdicts=verdicts)
    result.evidence = evidence or result.evidence
    return result, Run(id="abc123", today="2030-01-01", budget=EFFORTS["standard"], **state)


def copy_of(*blocks, **more):
    data = export("docx", *checked(*blocks, **more))
    assert looks(data) == looks(DRAFT.read_bytes())
    return data


LINK = f'<w:hyperlink w:anchor="top">{run("depth of Orla")}</w:hyperlink>'
CONTROL = f"<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{run(WRONG)}</w:sdtContent></w:sdt>"
BOX = f"<w:txbxContent>{paragraph(WRONG)}</w:txbxContent>"
BREAKS = f"<w:r><w:t>Go.</w:t><w:tab/><w:t>{WRONG}</w:t><w:br/><w:t>End.</w:t></w:r>"
TRACKED_LOOK = f'<w:b/><w:rPrChange w:id="7" {EDITOR}><w:rPr/></w:rPrChange>'
SHAPES = {
    "within one run": [paragraph(f"{RIGHT} {WRONG} {RIGHT}")],
    "over runs": [paragraph(f"{RIGHT} The de", run("pth of Or", "<w:b/>"), "la is 5 m. It is.")],
    "a bullet": [paragraph(RIGHT, style="ListBullet"), paragraph(WRONG, style="ListBullet")],
    "a numbered item": [paragraph(WRONG, style="ListNumber")],
    "a heading": [paragraph(WRONG, style="Heading1")],
    "a link": [paragraph(f"{RIGHT} The ", LINK, " is 5 m.")],
    "tracked": [paragraph("The depth of Orla is ", deleted("4"), inserted("5 m. It is old."))],
    "a tracked look": [paragraph(run(f"{RIGHT} {WRONG} {RIGHT}", TRACKED_LOOK))],
    "after a hidden twin": [paragraph(run(WRONG, "<w:vanish/>"), deleted(WRONG), WRONG)],
    "after a power": [
        paragraph("It has 10", run("6", '<w:vertAlign w:val="superscript"/>'), f" fish. {WRONG}")
    ],
    "before an equation": [
        paragraph(f"{WRONG} It is ", "<m:oMath><m:r><m:t>x=2</m:t></m:r></m:oMath>")
    ],
    "between breaks": [paragraph(BREAKS)],
    "a control": [paragraph(CONTROL)],
    "a text box": [
        paragraph(f"<w:r><w:pict><v:shape><v:textbox>{BOX}</v:textbox></v:shape></w:pict></w:r>")
    ],
    "a table for layout": [table([RIGHT, f"It is old. {WRONG}"])],
    "a long paragraph": [paragraph(f"{RIGHT} " * 50 + WRONG + f" {RIGHT}" * 30)],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_comment_covers_exactly_its_sentence_and_the_rest_is_as_it_was(shape):
    data = copy_of(*SHAPES[shape])
    assert [comment.about for comment in comments(data)] == [WRONG]
    body = drafts.part(data, "document")
    changes = drafts.find(body, "//*[@w:author]/@w:id")
    assert len(changes) == len(set(changes))
    assert not drafts.find(body, "(//w:sdtContent | //w:txbxContent)//w:commentRangeStart")


@settings(max_examples=12)
@given(st.sets(st.integers(1, 70), max_size=12))
def test_it_does_not_matter_where_an_editor_has_cut_the_runs(cuts):
    text = f"“It is 5 m.” {RIGHT} (So it is 5 m!) 它深5 m。很好。"
    bounds = [0, *sorted(cuts), len(text)]
    runs = [run(text[a:b], "<w:i/>" * (a % 2)) for a, b in pairwise(bounds)]
    found = [comment.about for comment in comments(copy_of(paragraph(*runs)))]
    assert found == ["“It is 5 m.”", "(So it is 5 m!)", "它深5 m。"]


def test_a_repeated_sentence_has_its_own_verdict_in_each_place():
    result, state = checked(paragraph(WRONG), paragraph(f"{WRONG} {WRONG}"), paragraph(WRONG))
    result.verdicts[1].verdict, result.verdicts[3].verdict = "supported", "no_evidence"
    data = export("docx", result, state)
    found = [(c.paragraph, c.about, c.lines[0]) for c in comments(data)]
    assert found == [
        (0, WRONG, "Contradicted."),
        (1, WRONG, "Contradicted."),
        (2, WRONG, "No evidence."),
    ]
    before = "string(//w:p[2]/w:commentRangeStart/preceding-sibling::w:r)"
    assert drafts.find(drafts.part(data, "document"), before) == f"{WRONG} "


def test_in_a_table_the_comment_is_on_the_doubted_cell_of_the_right_row():
    rows = [["Port", "Depth", "Quay"], ["Tarn", "7 m", "15 km"], ["Orla", "5 m", "long, of stone"]]
    data = copy_of(table(*rows, rows[1], ["Vik", "5 m", ""]))
    assert [(c.paragraph, c.about) for c in comments(data)] == [(7, "5 m"), (13, "5 m")]


def test_a_sentence_of_a_footnote_gets_its_comment_on_the_notes_mark():
    body = paragraph(RIGHT, note_mark(2), " It is old.", note_mark(3))
    [comment] = comments(copy_of(body, footnotes={2: "See the map.", 3: f"So. {WRONG}"}))
    assert (comment.about, comment.lines[0]) == ("3", f"In this note: “{WRONG}”")


def test_comments_that_the_draft_had_stay_and_so_does_every_other_part():
    data = copy_of(paragraph(f"{RIGHT} {WRONG}"), comment="Too long?", footnotes={2: "Old."})
    theirs, ours = comments(data)
    assert (theirs.author, theirs.about, theirs.lines) == (
        "Editor",
        f"{RIGHT} {WRONG}",
        ["Too long?"],
    )
    assert (ours.author, ours.about) == ("TreeSeeker", WRONG)
    with zipfile.ZipFile(DRAFT) as old, zipfile.ZipFile(io.BytesIO(data)) as new:
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
    assert changed <= {"word/document.xml", "word/comments.xml", "docProps/app.xml", "_rels/.rels"}


def test_an_opinion_gets_no_comment_and_a_skipped_or_merely_likely_claim_does():
    result, state = checked(paragraph("It is fine. It is big. It is old. It is wet."))
    opinion, skipped, likely, _ = result.verdicts
    opinion.verdict = skipped.verdict = "not_checkable"
    skipped.note, skipped.evidence = "The budget ended first.", []
    likely.evidence, result.evidence[1].assumption = ["E2"], "Deep ports are old."
    first, second = comments(export("docx", result, state))
    assert (first.about, first.lines) == ("It is big.", ["Not checked.", skipped.note])
    assert (second.about, second.lines[0]) == ("It is old.", "Likely.")
    assert second.lines[-1].endswith("Deep ports are old.")


def test_markup_and_control_characters_stay_harmless_text():
    bad = f"</w:t></w:r>&amp;{samples.HOSTILE}\0\uffff"
    evidence = [samples.evidence("E1", bad, title=bad, uri="javascript:alert(4)")]
    data = copy_of(paragraph(f"<b>&amp; {WRONG}"), evidence=evidence)
    [comment] = comments(data)
    assert comment.lines[1].count(f"</w:t></w:r>&amp;{samples.HOSTILE_AS_TEXT}\ufffd\ufffd") == 2
    assert not drafts.find(drafts.part(data, "comments"), "//w:hyperlink")


def test_in_a_changed_draft_comments_follow_their_sentences_and_the_lost_ones_are_listed():
    moved, gone = "The quay is 5 m wide.", "The mole is 5 m high."
    old = [paragraph(moved), paragraph(RIGHT), paragraph(WRONG, note_mark(2)), paragraph(gone)]
    result, state = checked(*old, footnotes={2: "Old."})
    new = [paragraph("Hello."), old[1], paragraph(WRONG, note_mark(5)), old[0]]
    drafts.save(DRAFT, *new, paragraph("The mole is 5 m high no more."), footnotes={5: "Old."})
    data = export("docx", result, state, warn=(warnings := []).append)
    notice, *others = comments(data)
    assert [(c.paragraph, c.about) for c in others] == [(2, f"{WRONG}5"), (3, moved)]
    assert notice.lines[:3] == [*warnings, f"Not found here: “{gone}”", "Contradicted."]
    assert warnings[0].endswith("Not checked: 2 new or reworded sentences.")
    assert looks(data) == looks(DRAFT.read_bytes())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (DRAFT.unlink, "it is gone"),
        (lambda: DRAFT.write_bytes(b"PK torn"), "it is damaged"),
        (lambda: drafts.save(DRAFT, paragraph("Other.")), "none of its checked sentences is left"),
    ],
)
def test_without_the_draft_the_verdicts_come_as_a_report_that_says_why(spoil, cause):
    result, state = checked(paragraph(WRONG))
    spoil()
    data = export("docx", result, state, warn=(warnings := []).append)
    assert cause in warnings[0]
    assert {warnings[0], "contradicted", WRONG} <= set(drafts.lines(drafts.part(data, "document")))


@pytest.fixture
def first(office):
    """A check by the command line, whose commented copy lies among the documents."""
    office.script.replies["extract"] = to_the_point
    office.write(orla=SOURCE)
    drafts.save(DRAFT, paragraph("The depth of Orla is great."), paragraph(RIGHT))
    return office.start("check", DRAFT, "--output", "docs/out.docx")


def test_check_writes_the_verdict_the_quote_and_its_source(first):
    [comment] = comments(Path("docs/out.docx").read_bytes())
    assert (first.status, comment.about) == (1, "The depth of Orla is great.")
    assert comment.lines == [
        "Contradicted.",
        "The sources say: 9 m",
        "“The depth of Orla is 9 m.” — orla (orla.txt)",
    ]


def test_the_copy_is_no_source_and_can_be_written_again(office, first):
    drafts.save(DRAFT, paragraph("The depth of Orla is great."))
    again = office.start("check", DRAFT, "--json", "--output", "docs/out.docx")
    assert [verdict["verdict"] for verdict in again.json["verdicts"]] == ["contradicted"]
    assert "out.docx is a report of TreeSeeker's own" in again.err
    shown = office.go_on("show", first.id, "--output", "docs/out.docx")
    assert "Warning: The draft has changed" in shown.err


def test_the_draft_is_never_overwritten_under_any_name(office, first):
    os.link(DRAFT, "twin.docx")
    ours = Path("docs/out.docx")
    second = office.start("check", ours)
    before = DRAFT.read_bytes(), ours.read_bytes()
    for words in (
        ["show", first.id, "--output", DRAFT],
        ["show", first.id, "--output", "twin.docx"],
        ["show", second.id, "--output", ours],
        ["check", ours, "--output", ours, "--model", "any", "--base-url", office.model.url],
    ):
        ended = office.go_on(*words)
        assert (ended.status, office.calls) == (2, [])
        assert "choose another name" in ended.err
    assert (DRAFT.read_bytes(), ours.read_bytes()) == before
