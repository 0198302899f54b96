"""The report as a Word document."""

import io
import shutil
import subprocess
from pathlib import Path

import docx
import pytest

from tests.report import drafts, samples
from tests.report.drafts import WRONG, find, lines, note_mark, paragraph, part, table
from tests.report.samples import BRIEF, evidence, result
from tests.report.test_comments import DRAFT, SHAPES, checked
from treeseeker.errors import SettingsError
from treeseeker.report.export import export


def notes(data):
    """By the words before its mark, the lines of each footnote."""
    texts = part(data, "footnotes")
    return {
        find(mark, "string(preceding::w:t[. != '['][1])").strip(): lines(
            find(texts, f"w:footnote[@w:id={find(mark, 'string(@w:id)')}]")[0]
        )
        for mark in find(part(data, "document"), "//w:footnoteReference")
    }


def test_a_brief_has_real_headings_a_table_and_a_footnote_for_each_cited_statement():
    data = export("docx", result(**BRIEF))
    document = docx.Document(io.BytesIO(data))
    headings = [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    assert headings == ["Overview", "Side by side", "Not covered"]
    # The brackets hold the mark, which must not read as a power.
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == [
        ["", "Depth", "Fees"],
        ["Orla", "9 m[]", "—"],
        ["Tarn", "—", "Cheap[]"],
    ]
    deep = [" [E1] “Orla is 9 m deep.” — Port, page 4 (https://example.org/E1)"]
    cheap = [" [E2] “Orla is 7 m deep.” — Port, page 2 (old.pdf)"]
    assert notes(data) == {"Orla is the deeper port.": deep, "9 m": deep, "Cheap": cheap}


def test_a_sum_of_many_keeps_its_footnote_short_and_loses_no_quote():
    many = [evidence(f"E{n}", f"Crate {n} weighs a ton.") for n in range(1, 41)]
    total = samples.claim("They weigh 40 tons.", *(item.id for item in many))
    data = export("docx", result(claims=[total], evidence=many))
    [note] = notes(data).values()
    assert len(note) == 6
    assert note[-1].startswith("Also [E6–E40]")
    text = " ".join(note + lines(part(data, "document")))
    assert [text.count(item.quote) for item in many] == [1] * 40


def test_hostile_text_makes_no_link_or_field():
    data = export("docx", samples.hostile_result())
    for name in ("document", "footnotes"):
        assert not find(part(data, name), "//w:hyperlink | //w:fldSimple | //w:instrText")
        assert samples.HOSTILE_AS_TEXT in " ".join(lines(part(data, name)))


def test_an_unknown_format_is_refused():
    with pytest.raises(SettingsError, match="html, markdown, json, docx"):
        export("pdf", result())


@pytest.fixture
def convert(tmp_path):
    """Opens Word files in LibreOffice, and gives them as it saves them in another format."""
    program = shutil.which("soffice")
    if not program:
        pytest.skip("LibreOffice is not on PATH")

    def convert(format, **files):
        for name, data in files.items():
            Path(f"{name}.docx").write_bytes(data)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [program, profile, "--headless", "--convert-to", format, "--outdir", "out"]
        subprocess.run([*command, *(f"{name}.docx" for name in files)], check=True, timeout=300)
        return [Path("out", f"{name}.{format.partition(':')[0]}").read_bytes() for name in files]

    return convert


@pytest.mark.browser
def test_libreoffice_reads_the_reports_headings_table_footnotes_and_steps(convert):
    brief = result(**{"sections": BRIEF["sections"] + samples.STEPS["sections"] * 2})
    files = {"brief": export("docx", brief), "hostile": export("docx", samples.hostile_result())}
    saved, hostile = convert("docx", **files)
    document = docx.Document(io.BytesIO(saved))
    assert "Overview" in [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    assert document.tables[0].cell(2, 2).text == "Cheap[]"
    assert "“Orla is 7 m deep.”" in notes(saved)["Cheap"][0]
    assert samples.HOSTILE_AS_TEXT in lines(part(hostile, "document"))
    [text] = convert("txt:Text (encoded):UTF8", brief=files["brief"])
    assert text.decode().count("1. Sound the channel.") == 2


@pytest.mark.browser
def test_libreoffice_finds_every_comment_and_the_same_text_as_in_the_draft(convert):
    blocks = [block for shape in SHAPES.values() for block in shape]
    blocks += [paragraph("See.", note_mark(2)), table(["Port", "Depth"], ["Orla", "5 m"])]
    copy = export("docx", *checked(*blocks, footnotes={2: WRONG}, comment="Too long?"))
    original, commented = convert("txt:Text (encoded):UTF8", a=DRAFT.read_bytes(), b=copy)
    assert WRONG in original.decode()
    assert commented == original
    [saved] = convert("docx", b=copy)
    ours = [comment.lines for comment in drafts.comments(copy)]
    assert len(ours) == len(SHAPES) + 3
    assert sorted(lines(comment) for comment in part(saved, "comments")) == sorted(ours)
