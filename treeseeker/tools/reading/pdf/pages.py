"""The pages of a PDF, from PDFium."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from treeseeker.tools.reading import limits
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.pdf.forms import fields_of, with_fields
from treeseeker.tools.reading.pdf.shapes import Page, Rule, Upright
from treeseeker.tools.reading.pdf.words import words_of

# PDFium must never be entered by two threads, even for different files. The lock is taken a page
# at a time, so that a long file does not hold up a short one.
_PDFIUM = threading.Lock()
_MAX_RULES = 4000
_STAMP_WORDS = 8
"""A scanner may add a page number or a stamp to a page that is otherwise a picture."""
_OUTLINED_LETTERS = 200


class Pdf:
    def __init__(self, document: Any) -> None:
        self._document = document
        with _PDFIUM:
            document.init_forms()
            self.count: int = len(document)
            self.title: str = document.get_metadata_value("Title")

    def page(self, index: int) -> Page:
        with self.opened(index) as page:
            words, upright = words_of(page.get_textpage())
            box = page.get_bbox()
            bottom = max(upright(*box[:2])[1], upright(*box[2:])[1])
            fields = list(fields_of(page, upright))
            scanned = not fields and _is_scan(page, len(words))
            return Page(with_fields(words, fields), list(_rules(page, upright)), bottom, scanned)

    def picture(self, index: int, dpi: int) -> Any:
        """The page in shades of grey, as a Pillow image."""
        with self.opened(index) as page:
            most = math.sqrt(limits.MAX_PIXELS / 4 / math.prod(page.get_size()))
            bitmap = page.render(scale=min(dpi / 72, most), grayscale=True)
            picture = bitmap.to_pil().copy()
            bitmap.close()
            return picture

    @contextmanager
    def opened(self, index: int) -> Iterator[Any]:
        """PDFium's own page, for use within the block alone."""
        with _PDFIUM:
            page = self._document[index]
            try:
                yield page
            finally:
                # Closed here, or the garbage collector would do it outside the lock.
                page.close()


@contextmanager
def open_pdf(data: bytes) -> Iterator[Pdf]:
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise UnreadableError(
                "it is encrypted" if locked else "it is corrupt, or not a PDF"
            ) from None
    try:
        yield Pdf(document)
    finally:
        with _PDFIUM:
            document.close()


def _is_scan(page: Any, words: int) -> bool:
    if words > _STAMP_WORDS:
        return False
    pictures = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    if words:
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
        return bool(area > math.prod(page.get_size()) * 0.8)
    paths = sum(1 for _ in page.get_objects([raw.FPDF_PAGEOBJ_PATH]))
    return bool(pictures) or paths > _OUTLINED_LETTERS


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
