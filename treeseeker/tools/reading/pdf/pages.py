"""What is drawn on each page of a PDF: words and ruled lines, upright, with y growing downward."""

import ctypes
import math
import threading
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from treeseeker.tools.reading import limits
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.notation import lowered, raised

# PDFium must never be entered by two threads, even for different files. The lock is taken a page
# at a time, so that a long file does not hold up a short one.
_PDFIUM = threading.Lock()
_MAX_RULES = 4000
_LINE_END_HYPHENS = (0x02, 0xAD, 0xFFFE)

Upright = Callable[[float, float], tuple[float, float]]


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float


class Rule(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Page(NamedTuple):
    words: list[Word]
    rules: list[Rule]
    bottom: float
    scanned: bool


def read_pages(data: bytes) -> tuple[str, list[Page]]:
    """The file's title and its pages."""
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise UnreadableError(
                "it is encrypted" if locked else "it is corrupt, or not a PDF"
            ) from None
    try:
        with _PDFIUM:
            count, title = len(document), document.get_metadata_value("Title")
        if count > limits.MAX_PAGES:
            raise UnreadableError(f"its {count:,} pages are past the limit of {limits.MAX_PAGES:,}")
        return title, [_read_page(document, index) for index in range(count)]
    finally:
        with _PDFIUM:
            document.close()


def _read_page(document: Any, index: int) -> Page:
    with _PDFIUM:
        page = document[index]
        try:
            text = page.get_textpage()
            upright = _upright(text)
            words = _words(text.raw, text.count_chars(), upright)
            box = page.get_bbox()
            bottom = max(upright(*box[:2])[1], upright(*box[2:])[1])
            scanned = not words and any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            return Page(words, list(_rules(page, upright)), bottom, scanned)
        finally:
            # Closed here, or the garbage collector would do it outside the lock.
            page.close()


def _upright(text: Any) -> Upright:
    """Turns the page the way that most of its text runs, whatever rotation it declares."""
    count = text.count_chars()
    angles = [
        raw.FPDFText_GetCharAngle(text.raw, index) for index in range(0, count, count // 15 + 1)
    ]
    turns = [round(angle / (math.pi / 2)) % 4 for angle in angles]
    cos, sin = ((1, 0), (0, -1), (-1, 0), (0, 1))[max(turns, key=turns.count, default=0)]
    return lambda x, y: (x * cos + y * sin, x * sin - y * cos)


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
        if "\ufb00" <= character <= "\ufb06" or "\u2f00" <= character <= "\u2fdf":
            # Ligatures, and the radicals that some fonts give for Chinese characters.
            character = unicodedata.normalize("NFKC", character)
        elif "\uf000" <= character <= "\uf0ff":
            character = "•"
        yield Word(character, min(left, right), max(left, right), baseline, size or 1)


def _words(text: Any, count: int, upright: Upright) -> list[Word]:
    words: list[Word] = []
    word: Word | None = None
    shifted, above, spaced = "", False, False
    for glyph in [*_glyphs(text, count, upright), Word("", -math.inf, 0, 0, 1)]:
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


def _rules(page: Any, upright: Upright) -> Iterator[Rule]:
    """The level and plumb edges of every path. A page with very many is a chart, not a table."""
    paths = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH], max_depth=4))
    x, y, fill, stroke = ctypes.c_float(), ctypes.c_float(), ctypes.c_int(), ctypes.c_int()
    for path in paths if len(paths) <= _MAX_RULES else []:
        matrix, holder = path.get_matrix(), path.container
        while holder is not None:
            matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
        edges, last = [], (0.0, 0.0)
        for index in range(min(raw.FPDFPath_CountSegments(path.raw), _MAX_RULES)):
            segment = raw.FPDFPath_GetPathSegment(path.raw, index)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            point = upright(*matrix.on_point(x.value, y.value))
            if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
                (left, right), (top, bottom) = map(sorted, zip(last, point, strict=True))
                edges.append(Rule(left, top, right, bottom))
            last = point
        raw.FPDFPath_GetDrawMode(path.raw, fill, stroke)
        thickness = [max(edge.right - edge.left, edge.bottom - edge.top) for edge in edges]
        # A filled shape is a rule only if it is thin. Otherwise it is a cell's shading.
        if stroke.value or min(thickness, default=0) < 3:
            for edge, length in zip(edges, thickness, strict=True):
                if min(edge.right - edge.left, edge.bottom - edge.top) < 1 and length >= 3:
                    yield edge
