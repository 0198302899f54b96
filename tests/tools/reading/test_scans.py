import io

import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from treeseeker.errors import ReadError
from treeseeker.tools.reading import limits
from treeseeker.tools.reading.pdf import scans

needs_ocr = pytest.mark.skipif(not scans.OCR_INSTALLED, reason="treeseeker[ocr] is not installed")


def picture(*rows, mode="L"):
    """A table with rules. In colour, its paper is transparent."""
    image = Image.new(mode, (1200, 400), "white" if mode == "L" else None)
    draw = ImageDraw.Draw(image)
    for top, row in enumerate(rows):
        for left, text in enumerate(row):
            x, y = 50 + 500 * left, 50 + 90 * top
            draw.rectangle((x, y, x + 500, y + 90), outline="black", width=3)
            draw.text((x + 25, y + 20), text, fill="black", font_size=44)
    return image


def saved(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def typed_then_scanned(stamp=""):
    canvas = Canvas(io.BytesIO(), pagesize=(288, 96))
    canvas.drawString(20, 50, "Typed.")
    canvas.showPage()
    canvas.drawImage(ImageReader(picture(["Town", "People"], ["Moss", "5120"])), 0, 0, 288, 96)
    canvas.drawString(250, 5, stamp)
    return canvas.getpdfdata()


@needs_ocr
def test_only_pages_with_no_text_layer_are_read_by_ocr_and_they_say_so(read, warnings):
    assert [(p.page, p.ocr, p.text) for p in read("a.pdf", typed_then_scanned()).passages] == [
        (1, False, "Typed."),
        (2, True, "Town: Moss | People: 5120"),
    ]
    assert not warnings


@needs_ocr
def test_a_picture_with_transparent_paper_is_read(read):
    (passage,) = read(
        "a.png", saved(picture(["Town", "People"], ["Oslo", "709"], mode="RGBA"))
    ).passages
    assert (passage.page, passage.ocr, passage.text) == (None, True, "Town: Oslo | People: 709")


@needs_ocr
def test_text_that_ocr_cannot_make_out_is_refused_and_not_guessed(read):
    with pytest.raises(ReadError, match="OCR made out no text"):
        read("a.png", saved(picture(["Harbour dues", "were raised"]).rotate(180)))


@pytest.mark.parametrize("stamp", ["", "B-17"])
def test_without_the_extra_the_warning_names_the_pages_and_the_extra(
    read, warnings, monkeypatch, stamp
):
    monkeypatch.setattr(scans, "OCR_INSTALLED", False)
    assert read("a.pdf", typed_then_scanned(stamp)).passages[0].text == "Typed."
    assert warnings[0].endswith("were left out: 2; install treeseeker[ocr] to read scans")
    with pytest.raises(ReadError, match=r"a\.png: .*treeseeker\[ocr\]"):
        read("a.png", saved(picture()))


@pytest.mark.parametrize("limit", ["MAX_OCR_PAGES", "MAX_PIXELS"])
def test_a_scan_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(scans, "OCR_INSTALLED", True)
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(ReadError, match="past the limit of 0"):
        read("a.png", saved(picture()))
