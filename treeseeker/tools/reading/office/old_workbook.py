"""Excel workbooks in the format from before 2007."""

import io
from collections import defaultdict
from datetime import timedelta
from itertools import pairwise
from typing import Any

import xlrd  # type: ignore[import-untyped]

from treeseeker.tools.reading import delimited
from treeseeker.tools.reading.limits import check_cells
from treeseeker.tools.reading.notation import Run, joined
from treeseeker.tools.reading.office.cell_formats import shown
from treeseeker.tools.reading.office.sheets import Filled, sheet_blocks
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import Cell
from treeseeker.tools.reading.text import decode

_LAST_DAY = 2_958_465
"""The end of the year 9999."""
_POSITIONS = {1: "superscript", 2: "subscript"}


def parse(data: bytes, uri: str) -> Content:
    if not data.startswith((b"\xd0\xcf", b"\x09")) and b"\t" in data[:2000]:
        # Many programs export tabbed text under this suffix, since Excel opens it.
        return delimited.parse(decode(data), uri)
    # Without a log of its own, the library prints its remarks on standard output.
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    blocks: list[Block] = []
    for sheet in book.sheets():
        check_cells(sum(map(sheet.row_len, range(sheet.nrows))))
        filled: Filled = defaultdict(dict)
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.value != "":
                    runs = sheet.rich_text_runlist_map.get((row, column), [])
                    filled[row][column] = Cell(_text(book, cell, runs))
        merges = [(range(*cell[:2]), range(*cell[2:])) for cell in sheet.merged_cells]
        blocks += sheet_blocks(sheet.name, filled, merges)
    return Content(blocks)


def _text(book: Any, cell: Any, runs: list[tuple[int, int]]) -> str:
    look = book.xf_list[cell.xf_index]
    style = getattr(book.format_map.get(look.format_key), "format_str", None) or ""
    text = shown(_value(book, cell, style), style)
    spans = pairwise([(0, look.font_index), *runs, (len(text), 0)])
    parts = [(text[start:end], book.font_list[font]) for (start, font), (end, _) in spans]
    return joined(Run(part, _POSITIONS.get(f.escapement)) for part, f in parts if not f.struck_out)


def _value(book: Any, cell: Any, style: str) -> object:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype != xlrd.XL_CELL_DATE or abs(cell.value) > _LAST_DAY:
        return cell.value
    if any(code in style.lower() for code in ("[h", "[m]", "[mm]", "[s")):
        return timedelta(days=cell.value)
    moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
    return moment.time() if 0 <= cell.value < 1 else moment
