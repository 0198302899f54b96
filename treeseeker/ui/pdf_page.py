"""A picture of a PDF's page, with a quote marked on it."""

import ctypes
import io
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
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
_LEAST_FOUND = 0.8

Box = tuple[int, int, int, int]
Word = tuple[str, list[int]]
"""Its letters and digits, and where each stands in the page's text."""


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
    words, wanted = _words(page), _words(quote.text)
    letters, places = "".join(w for w, _ in words), [at for _, own in words for at in own]
    before, text, after = (
        "".join(word for word, _ in _words(part))
        for part in (quote.before, quote.text, quote.after)
    )
    for lead, tail in ((before[-30:], after[:30]), (before[-30:], ""), ("", after[:30]), ("", "")):
        if text and (start := letters.find(lead + text + tail)) >= 0:
            start += len(lead)
            return [(places[start], places[start + len(text) - 1])]
    return _row(words, [word for word, _ in wanted])


def _row(words: list[Word], wanted: list[str]) -> list[tuple[int, int]]:
    """A table's row is quoted with its column names, which the page has elsewhere."""
    on_page = [word for word, _ in words]
    known, present = set(wanted), set(on_page)
    numbers = {word for word in known if word.isdigit()}
    if not wanted or numbers - present or len(known & present) < _LEAST_FOUND * len(known):
        return []

    def matched(start: int) -> list[int]:
        window = on_page[start : start + len(wanted)]
        blocks = SequenceMatcher(None, window, wanted, autojunk=False).get_matching_blocks()
        return [start + block.a + n for block in blocks for n in range(block.size)]

    def telling(found: list[int]) -> float:
        """A header has more of the quote's words than the row does, but none of its figures."""
        return sum(3 if on_page[n] in numbers else 1 for n in found) - 0.1 * (found[-1] - found[0])

    best = max((matched(n) for n, word in enumerate(on_page) if word in known), key=telling)
    return [(words[n][1][0], words[n][1][-1]) for n in best]


def _words(text: str) -> list[Word]:
    words: list[Word] = [("", [])]
    for place, character in enumerate(text):
        for letter in unicodedata.normalize("NFKD", character).casefold():
            if letter.isalnum():
                words[-1] = (words[-1][0] + letter, [*words[-1][1], place])
            elif words[-1][0] and not unicodedata.combining(letter):
                words.append(("", []))
    return [word for word in words if word[0]]
