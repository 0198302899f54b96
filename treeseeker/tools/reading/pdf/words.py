"""A page's characters as words, in the order of reading."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as raw  # type: ignore[import-untyped]

from treeseeker.tools.reading.notation import lowered, raised
from treeseeker.tools.reading.pdf.direction import RIGHT_TO_LEFT, in_reading_order, runs_backward
from treeseeker.tools.reading.pdf.shapes import Upright, Word

_LINE_END_HYPHENS = (0x02, 0xAD, 0xFFFE)
_PRINTED_FORM = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]")


def words_of(text: Any) -> tuple[list[Word], Upright]:
    """A page that mostly runs from right to left is mirrored, so that one layout serves both."""
    plain = text.get_text_range()
    mirrored = runs_backward(plain)
    upright = _upright(text, mirrored=mirrored)
    glyphs = _glyphs(text.raw, text.count_chars(), upright)
    if RIGHT_TO_LEFT.search(plain):
        glyphs = in_reading_order(glyphs, mirrored=mirrored)
    return _words(glyphs), upright


def _upright(text: Any, *, mirrored: bool) -> Upright:
    """Turns the page the way that most of its text runs, whatever rotation it declares."""
    count = text.count_chars()
    angles = [
        raw.FPDFText_GetCharAngle(text.raw, index) for index in range(0, count, count // 15 + 1)
    ]
    turns = [round(angle / (math.pi / 2)) % 4 for angle in angles]
    cos, sin = ((1, 0), (0, -1), (-1, 0), (0, 1))[max(turns, key=turns.count, default=0)]
    way = -1 if mirrored else 1
    return lambda x, y: (way * (x * cos + y * sin), x * sin - y * cos)


def _glyphs(text: Any, count: int, upright: Upright) -> Iterator[Word | None]:
    """Each character as a word of its own, and None for a space."""
    box, matrix, x, y = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    size, shape, sideways = 0.0, (0.0, 0.0), False
    anchor: tuple[float, float] | None = None
    for index in range(count):
        code = raw.FPDFText_GetUnicode(text, index)
        character = "-" if code in _LINE_END_HYPHENS else chr(min(code, 0x10FFFF))
        if character <= " " or character.isspace():
            if character not in "\r\n":
                yield None
            continue
        raw.FPDFText_GetLooseCharBox(text, index, box)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        (left, top), (right, bottom) = upright(box.left, box.top), upright(box.right, box.bottom)
        baseline = upright(x.value, y.value)[1]
        if shape != (shape := (baseline, top - bottom)):
            raw.FPDFText_GetMatrix(text, index, matrix)
            size = abs(raw.FPDFText_GetFontSize(text, index)) * math.hypot(matrix.c, matrix.d)
            along, across = upright(matrix.a, matrix.b)
            sideways = abs(across) > abs(along) / 2
        # A stamp in the margin or a turned header is gathered at one point, to stay one line.
        anchor = (anchor or ((left + right) / 2, baseline)) if sideways else None
        if anchor:
            left, right, baseline, size = anchor[0], anchor[0], anchor[1], min(size, 6)
        if _PRINTED_FORM.match(character):
            # Ligatures, the joined forms of Arabic, and radicals given for Chinese characters.
            character = unicodedata.normalize("NFKC", character)
        elif "\uf000" <= character <= "\uf0ff":
            character = "•"
        yield Word(character, min(left, right), max(left, right), baseline, size or 1)


def _words(glyphs: Iterator[Word | None]) -> list[Word]:
    words: list[Word] = []
    word: Word | None = None
    shifted, above, spaced = "", False, False
    for glyph in [*glyphs, Word("", -math.inf, 0, 0, 1)]:
        if glyph is None:
            spaced = True
            continue
        near = (
            word is not None
            and not spaced
            and -word.size < glyph.left - word.right < word.size * 0.3
        )
        rise = (word.baseline - glyph.baseline) / word.size if word else 0
        spaced = False
        if word and near and 0.1 < abs(rise) < 0.7 and glyph.size < word.size * 0.9:
            shifted, above, word.right = shifted + glyph.text, rise > 0, glyph.right
            continue
        if word and shifted:
            word.text += raised(word.text, shifted) if above else lowered(shifted)
            shifted = ""
        if word and near and abs(rise) < 0.2:
            word.text, word.right = word.text + glyph.text, glyph.right
        elif glyph.text:
            words.append(word := glyph)
    for word in words:
        # Characters beyond the basic plane arrive as two halves.
        word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return words
