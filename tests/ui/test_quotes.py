"""A quote in its file, and which files are served."""

import io
import json
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from reportlab.platypus import SimpleDocTemplate, Table

from tests.ui.serving import MAYOR, dropped, pdf, texts
from treeseeker.state.facts import Quote, Source
from treeseeker.tools.reading import read_file
from treeseeker.ui.pdf_page import marked_page, spans_of

ASKED = "What is the mayor of Orla?"


def quote(text, **around):
    return Quote(text=text, source=Source(kind="file", uri="file:///a.pdf", page=1), **around)


def marked(page, text, **around):
    return [page[first : last + 1] for first, last in spans_of(quote(text, **around), page)]


def test_a_quote_is_found_whatever_the_line_breaks_hyphens_and_ligatures():
    page = "Intro. The ﬁnal de-\r\ncision was\r\nmade. End."
    assert marked(page, "The final decision was made.") == ["The ﬁnal de-\r\ncision was\r\nmade"]


def test_words_that_stand_twice_are_marked_where_they_were_quoted():
    page = "Tern. It is free. Skua. It is free."
    assert spans_of(quote("It is free.", before="Skua. "), page) == [(24, 33)]


@pytest.mark.parametrize("now", ["The mayor of Orla is Ann Ek.", "Nothing of the kind.", ""])
def test_a_sentence_that_has_changed_is_not_marked(now):
    assert marked(f"{now} Bo Lind left.", MAYOR) == []


def test_a_tables_row_is_marked_and_not_its_header_or_its_neighbour():
    rows = [["Name of the ferry", "Seats", "Crew"], ["Tern", "120", "4"], ["Skua", "300", "4"]]
    grid = Table(rows, style=[("GRID", (0, 0), (-1, -1), 1, "black")])
    SimpleDocTemplate(data := io.BytesIO()).build([grid])
    Path("a.pdf").write_bytes(data.getvalue())
    [document] = read_file(Path("a.pdf").resolve(), pytest.fail)
    [line] = [line for line in document.passages[0].text.splitlines() if "Skua" in line]
    page = pypdfium2.PdfDocument(data.getvalue())[0].get_textpage().get_text_range()
    assert marked(page, line) == ["Skua 300 4"]
    assert marked(page, line.replace("300", "120")) == []


@pytest.mark.parametrize("rotation", [0, 90, 180])
def test_the_mark_covers_the_quote_on_a_turned_and_cropped_page(rotation):
    document = pypdfium2.PdfDocument(pdf([MAYOR]))
    document[0].set_rotation(rotation)
    document[0].set_cropbox(40, 300, 500, 800)
    document.save(data := io.BytesIO())
    page = marked_page(data.getvalue(), quote(MAYOR))
    ink = page.picture.convert("L").point(lambda shade: shade < 100).getbbox()
    [box] = page.boxes
    assert box == pytest.approx(ink, abs=15)


def test_a_text_file_shows_the_passages_around_its_quote(client):
    page = client.page(f"{client.ask()}/quotes/E1")
    assert texts(page, "//*[@class='draft']") == [
        "Boats are few. The river of Orla is Tarn. It is slow."
    ]
    assert texts(page, "//mark") == ["The river of Orla is Tarn."]


def test_a_file_that_has_changed_or_gone_is_said_to_have(client, notes):
    quoted = f"{client.ask()}/quotes/E2"
    assert Image.open(io.BytesIO(client.get(f"{quoted}/page.png").content)).height == 1900
    (notes / "council.pdf").write_bytes(pdf(["One."], ["Two."]))
    assert "cannot be found in the file as it is now" in client.get(quoted).text
    assert client.get(f"{quoted}/page.png?detail").status_code == 204
    (notes / "council.pdf").write_bytes(pdf(["One."]))
    assert "no longer has a page 2" in client.get(quoted).text
    (notes / "council.pdf").unlink()
    for gone in (quoted, f"{quoted}/file", f"{quoted}/page.png"):
        assert "council.pdf has been moved or deleted" in client.get(gone).text


def test_an_html_file_is_downloaded_and_never_shown(client):
    path = client.ask(ASKED, dropped(**{"a.html": f"<p>{MAYOR}</p><script>1</script>"}))
    headers = client.get(f"{path}/quotes/E1/file").headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"].startswith("attachment")


@pytest.mark.parametrize("place", ["private.txt", "notes/../private.txt", "notes/.private.txt"])
def test_a_record_that_names_another_file_does_not_get_it_served(client, notes, place):
    Path(place).write_text("Private")
    record = {"url": f"{Path.cwd().as_uri()}/{place}", "text": "The owner of Tern is Eva Berg."}
    (notes / "records.jsonl").write_text(json.dumps(record))
    path = client.ask("What is the owner of Tern?")
    assert client.result(path)["evidence"][0]["source"]["uri"] == record["url"]
    for address in ("E1", "E1/file", "E1/page.png", "E2/file", "..%2F..%2Fprivate.txt/file"):
        assert client.get(f"{path}/quotes/{address}").status_code == 404
