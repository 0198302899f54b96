"""Excel workbooks: a heading for each sheet, and values as the sheet shows them."""

import io
import re
from datetime import datetime, time
from typing import Any
from zipfile import ZipFile

import openpyxl  # type: ignore[import-untyped]
from openpyxl.utils import range_boundaries  # type: ignore[import-untyped]

from treeseeker.tools.reading.limits import check_cells, open_package
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import EMPTY, Cell, Row, table_blocks

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_CURRENCY = re.compile(r"[€£¥₹]|(?<!\[)\$")
_LITERAL = re.compile(r'"[^"]*"|\\.')


def parse(data: bytes, uri: str) -> Content:
    archive, book = open_book(data)
    blocks: list[Block] = []
    for sheet in book.worksheets:
        if rows := list(table_blocks(merged_grid(sheet, archive))):
            blocks += [Block(sheet.title, "heading"), *rows]
    return Content(blocks, book.properties.title or "")


def open_book(data: bytes, *, formulas: bool = False) -> tuple[ZipFile, Any]:
    """The archive and the workbook in it. Without `formulas`, a formula is its saved value."""
    archive = open_package(data)
    return archive, openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=not formulas)


def merged_grid(sheet: Any, archive: ZipFile) -> list[Row]:
    grid = _grid(sheet)
    for bounds in merged_ranges(sheet, archive):
        _merge(grid, *bounds)
    return grid


def merged_ranges(sheet: Any, archive: ZipFile) -> list[tuple[int, int, int, int]]:
    """Left, top, right and bottom. Streaming saves most of the memory, but does not report them."""
    found = _MERGED.findall(archive.read(sheet._worksheet_path))
    return [range_boundaries(merged.decode()) for merged in found]


def _grid(sheet: Any) -> list[Row]:
    # Many programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    grid: list[Row] = []
    width = 0
    for cells in sheet.iter_rows():
        row = [EMPTY if cell.value is None else Cell(_shown(cell)) for cell in cells]
        while row and row[-1] is EMPTY:
            row.pop()
        if row:
            width = max(width, len(row))
            check_cells(width * (len(grid) + 1))
        grid.append(row)
    return [row + [EMPTY] * (width - len(row)) if row else row for row in grid]


def _merge(grid: list[Row], left: int, top: int, right: int, bottom: int) -> None:
    rows = [row for row in grid[top - 1 : bottom] if len(row) >= left]
    for row in rows:
        row[left - 1 : right] = [rows[0][left - 1]] * len(row[left - 1 : right])


def _shown(cell: Any) -> str:
    value, style = cell.value, cell.number_format or ""
    if isinstance(value, datetime):
        return (
            value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
        )
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in _LITERAL.sub("", style):
        return f"{value * 100:.12g}%"
    number = str(value) if isinstance(value, int) else f"{value:.15g}"
    if set(style) == {"0"}:
        return number.zfill(len(style))
    currency = _CURRENCY.search(style)
    return f"{currency[0]}{number}" if currency else number
