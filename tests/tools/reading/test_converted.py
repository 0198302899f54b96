"""The samples were made for these tests and saved by LibreOffice 7."""

import gzip
import io
import zipfile
from pathlib import Path

import pytest

from treeseeker.errors import ReadError


def sample(name):
    return gzip.decompress((Path(__file__).parent / "samples" / f"{name}.gz").read_bytes())


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize("name", ["lakes.doc", "lakes.odt"])
def test_a_text_keeps_raised_digits_and_loses_struck_hidden_and_deleted_words(lines, name):
    found = lines(name, sample(name))
    # "12" is italic and "5" bold, and the paragraph after it is italic by its style.
    assert found[1:3] == ["It holds 10^6 litres of H₂O in Tromsø 125 inserted", "Quoted 1998"]
    assert found[4:7] == ["1. One", "2. Two", "- Dot"]
    assert found[-2:] == ["Year: 1993 | Men: Al | Women: Bea", "Year: 1993 | Women: Cy"]


def test_rich_text_keeps_raised_digits_and_loses_struck_hidden_and_deleted_words(lines):
    text = (
        r"{\rtf1\ansi Troms\'f8 has 10\super 6\nosupersub  {\i 1}{\b 2} in C:\\b"
        r"{\strike  no}{\v  no}{\deleted  no}.\par}"
    )
    assert lines("a.rtf", text) == [r"Tromsø has 10^6 12 in C:\b."]


@pytest.mark.parametrize("name", ["costs.xls", "costs.ods"])
def test_a_sheet_gives_values_as_shown_with_hidden_rows_and_without_struck_cells(lines, name):
    assert lines(name, sample(name)) == [
        "Costs",
        "Year: 1993 | Item: Paint | Value: CHF 5,200",
        "Year: 1993 | Item: Work | Value: 26:15",
        "Year: 1994 | Item: Start | Value: Aug 1994",
        "Year: 1995 | Item: Tar",
    ]


def test_open_document_slides_keep_their_numbers_past_an_empty_one(read):
    passages = read("a.odp", sample("deck.odp")).passages
    assert [(p.page, p.heading) for p in passages] == [(1, "Title 1"), (3, None), (4, "Title 4")]
    assert passages[1].text == "- Body 3 10^6\n\nNotes: Note 3"


def test_old_slides_keep_notes_and_raised_digits(lines):
    title, body, notes, *_ = lines("a.ppt", sample("deck.ppt"))
    assert (title, body[:13], notes) == ("Title 1", "- Body 1 10^6", "Notes: Note 1")


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.doc", r"{\rtf1 Plain.\par}", "Plain."),
        (
            "a.xls",
            "<table><tr><th>Town<th>People<tr><td>Moss<td>5</table>",
            "Town: Moss | People: 5",
        ),
        ("a.xls", "Town\tPeople\nMoss\t5\n", "Town: Moss | People: 5"),
        ("a.docx", sample("lakes.doc"), "Lakes"),
    ],
    ids=["rtf", "html", "tabs", "doc"],
)
def test_a_file_under_another_formats_suffix_is_read_as_what_it_is(lines, name, content, line):
    assert lines(name, content)[0] == line


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
    "book/all.opf": '<package><title>Tides</title><item id="a" href="a%201.xhtml"/>'
    '<item id="b" href="b.xhtml"/><itemref idref="b"/><itemref idref="a"/></package>',
    "book/a 1.xhtml": "<html><head><title/></head><body><p>The end.</p></body></html>",
    "book/b.xhtml": "<link rel='stylesheet' href='s.css'/><h1>One</h1>10<span class='up'>6</span>",
    "book/s.css": ".up { vertical-align: super }",
}


def test_a_book_is_read_in_the_order_of_its_spine(read):
    book = read("a.epub", zipped(BOOK))
    assert (book.title, book.passages[0].text) == ("Tides", "One\n\n10^6\n\nThe end.")


def test_a_missing_chapter_is_named_in_a_warning(read, warnings):
    read("a.epub", zipped({name: text for name, text in BOOK.items() if "b.x" not in name}))
    assert warnings[0].endswith("chapters are missing from it: book/b.xhtml")


def test_a_locked_book_is_called_encrypted(read):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="book/b.xhtml"/></e>'}
    with pytest.raises(ReadError, match="it is encrypted"):
        read("a.epub", zipped(BOOK | lock))


def test_rich_text_that_a_script_wrote_in_utf_8_is_read(lines):
    assert lines("a.rtf", r"{\rtf1\ansi Zürich é 街 🚢\par}") == ["Zürich é 街 🚢"]


def test_a_hidden_section_is_left_out(lines):
    source = zipfile.ZipFile(io.BytesIO(sample("lakes.odt")))
    members = {name: source.read(name) for name in source.namelist()}
    hidden = b'<text:section text:display="none"><text:p>Hint</text:p></text:section></office:text>'
    members["content.xml"] = members["content.xml"].replace(b"</office:text>", hidden)
    assert lines("a.odt", zipped(members))[-1] == "Year: 1993 | Women: Cy"


def test_rich_text_that_is_cut_short_says_so(lines, warnings):
    assert lines("a.rtf", r"{\rtf1 One \}.\par Tw")[0] == "One }."
    assert warnings[0].endswith("it is cut short, so its end is missing")
