"""A picture of a PDF's page, with a quote marked on it."""

import ctypes
import io
import unicodedata
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as raw  # type: ignore[import-untyped]
from PIL import Image, ImageChops, ImageDraw

from treeseeker.errors import ReadError
from treeseeker.state.facts import Quote
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.pdf.pages import open_pdf

_LONGER_SIDE = 1900
_MARKER = (253, 229, 130)
_MARGIN = 150
"""Pixels above and below the quote, in a detail."""
_CONTEXT = 30
_TELLING = 12
"""So many letters and digits are unlikely to be another row's too."""

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class MarkedPage:
    picture: Image.Image
    boxes: list[Box]
    """Empty for a scan, or where the page no longer has the words."""

    def png(self, *, detail: bool = False) -> bytes:
        picture = self.picture
        if detail:
            _, tops, _, bottoms = zip(*self.boxes, strict=True)
            top, bottom = max(0, min(tops) - _MARGIN), min(picture.height, max(bottoms) + _MARGIN)
            picture = picture.crop((0, top, picture.width, bottom))
            left, _, right, _ = ImageChops.invert(picture).getbbox() or (0, 0, picture.width, 0)
            spare = max(_MARGIN // 4, (picture.width // 2 - (right - left)) // 2)
            left, right = max(0, left - spare), min(picture.width, right + spare)
            picture = picture.crop((left, 0, right, picture.height))
        data = io.BytesIO()
        picture.save(data, "PNG", compress_level=3)
        return data.getvalue()


def marked_page(data: bytes, quote: Quote) -> MarkedPage:
    """It blocks."""
    number = quote.source.page or 1
    try:
        with open_pdf(data) as pdf:
            if number > pdf.count:
                raise ReadError(f"the file no longer has a page {number}: refresh the run")
            with pdf.opened(number - 1) as page:
                bitmap = page.render(scale=_LONGER_SIDE / max(page.get_size()))
                picture = bitmap.to_pil().convert("RGB").copy()
                bitmap.close()
                boxes = _boxes(page, quote, picture.size)
    except UnreadableError as error:
        raise ReadError(f"the file cannot be read now: {error}") from None
    marker = Image.new("RGB", picture.size, "white")
    for box in boxes:
        ImageDraw.Draw(marker).rectangle(box, fill=_MARKER)
    return MarkedPage(ImageChops.multiply(picture, marker), boxes)


def _boxes(page: Any, quote: Quote, size: tuple[int, int]) -> list[Box]:
    text = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    letters = "".join(chr(code) if code < 0x110000 else " " for code in codes)

    def pixel(x: float, y: float) -> tuple[int, int]:
        across, down = ctypes.c_int(), ctypes.c_int()
        raw.FPDF_PageToDevice(page.raw, 0, 0, *size, 0, x, y, across, down)
        return across.value, down.value

    boxes = []
    for first, last in spans_of(quote, letters):
        for index in range(text.count_rects(first, last - first + 1)):
            left, bottom, right, top = text.get_rect(index)
            (x0, x1), (y0, y1) = map(
                sorted, zip(pixel(left, top), pixel(right, bottom), strict=True)
            )
            boxes.append((x0 - 4, y0 - 4, x1 + 4, y1 + 4))
    return boxes


def spans_of(quote: Quote, page: str) -> list[tuple[int, int]]:
    """Where the quote stands in the page's text, whatever its spacing, hyphens and ligatures."""
    places = [place for place, character in enumerate(page) for _ in _letters(character)]
    letters, text = "".join(map(_letters, page)), _letters(quote.text)
    before, after = _letters(quote.before)[-_CONTEXT:], _letters(quote.after)[:_CONTEXT]
    for lead, tail in ((before, after), (before, ""), ("", after), ("", "")):
        if text and (start := letters.find(lead + text + tail)) >= 0:
            return [(places[start + len(lead)], places[start + len(lead) + len(text) - 1])]
    rows = [_row(line, letters) for line in quote.text.splitlines() if _letters(line)]
    return [(places[row[0]], places[row[1]]) for row in rows if row]


def _row(line: str, letters: str) -> tuple[int, int] | None:
    """A row is quoted as `Name: value | Name: value`, and the page has the names elsewhere."""
    cells = [_letters(cell.split(": ", 1)[-1]) for cell in line.split(" | ")]
    values, rest = "".join(cells), "".join(cells[1:])
    if values not in letters and cells[0] in letters and len(rest) >= _TELLING:
        values = rest  # A first cell that spans several rows stands in only one of them.
    start = letters.find(values)
    return (start, start + len(values) - 1) if values and start >= 0 else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
