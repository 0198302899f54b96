"""Excel workbooks: a heading for each sheet, and values as the sheet shows them."""

import io
import re
from typing import Any
from zipfile import ZipFile

import openpyxl  # type: ignore[import-untyped]
from openpyxl.utils import range_boundaries  # type: ignore[import-untyped]

from treeseeker.tools.reading.limits import check_cells, open_package
from treeseeker.tools.reading.notation import Run, joined
from treeseeker.tools.reading.office.cell_formats import shown
from treeseeker.tools.reading.office.sheets import Filled, Merge, grid_of, sheet_blocks
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import Cell, Row

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")


def parse(data: bytes, uri: str) -> Content:
    archive, book = open_book(data)
    blocks: list[Block] = []
    for sheet in book.worksheets:
        filled = _filled(sheet, struck=False)
        blocks += sheet_blocks(sheet.title, filled, _merges(sheet, archive))
    return Content(blocks, book.properties.title or "")


def open_book(data: bytes, *, formulas: bool = False) -> tuple[ZipFile, Any]:
    """The archive and the workbook in it. Without `formulas`, a formula is its saved value."""
    archive = open_package(data)
    options = {"read_only": True, "data_only": not formulas, "rich_text": True}
    return archive, openpyxl.load_workbook(io.BytesIO(data), **options)


def merged_grid(sheet: Any, archive: ZipFile) -> list[Row]:
    """Every cell in its own place, for a sheet that is to be written out again."""
    filled = _filled(sheet, struck=True)
    width = max((max(row) + 1 for row in filled.values()), default=0)
    height = max(filled, default=-1) + 1
    return grid_of(filled, _merges(sheet, archive), range(height), range(width))


def merged_ranges(sheet: Any, archive: ZipFile) -> list[tuple[int, int, int, int]]:
    """Left, top, right and bottom. Streaming saves most of the memory, but does not report them."""
    found = _MERGED.findall(archive.read(sheet._worksheet_path))
    return [range_boundaries(merged.decode()) for merged in found]


def _merges(sheet: Any, archive: ZipFile) -> list[Merge]:
    return [
        (range(top - 1, bottom), range(left - 1, right))
        for left, top, right, bottom in merged_ranges(sheet, archive)
    ]


def _filled(sheet: Any, *, struck: bool) -> Filled:
    # Many programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    filled: Filled = {}
    count = 0
    for number, cells in enumerate(sheet.iter_rows()):
        if row := {
            column: Cell(_text(cell, struck))
            for column, cell in enumerate(cells)
            if cell.value is not None
        }:
            filled[number] = row
            check_cells(count := count + len(row))
    return filled


def _text(cell: Any, struck: bool) -> str:
    if not isinstance(cell.value, list):
        is_left_out = not struck and cell.has_style and cell.font.strike
        return "" if is_left_out else shown(cell.value, cell.number_format or "")
    # Rich text. A part with no font of its own has the cell's.
    parts = [(str(part), getattr(part, "font", cell.font)) for part in cell.value]
    return joined(Run(text, font.vertAlign) for text, font in parts if struck or not font.strike)
