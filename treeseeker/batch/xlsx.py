"""Adds cells of text to one sheet of a workbook, and copies all else as it is.

Saving through openpyxl would drop the formulas' saved values, shapes, slicers and much of a
chart's looks, so the sheet's XML is edited instead.
"""

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl  # type: ignore[import-untyped]
from lxml import etree  # type: ignore[import-untyped]
from openpyxl.utils import get_column_letter  # type: ignore[import-untyped]
from openpyxl.utils.cell import coordinate_to_tuple  # type: ignore[import-untyped]

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Excel reads `_x0020_` as an escaped character, unless it is split between two runs of text.
_WITHIN_ESCAPE = re.compile("(?<=_)(?=x[0-9A-Fa-f]{4}_)")
# Excel calls a workbook corrupt if a cell has more, and counts in UTF-16.
_MAX_CELL_UNITS = 32_767

Additions = Mapping[int, Sequence[str]]
"""The texts to put in each row, by the row's index."""


def new_workbook(rows: Additions) -> bytes:
    book = openpyxl.Workbook()
    book.save(blank := io.BytesIO())
    return with_cells(blank.getvalue(), book.active.path.lstrip("/"), 0, rows)


def with_cells(
    package: bytes, member: str, start: int, additions: Additions, header: int | None = None
) -> bytes:
    """The workbook with cells from column `start` on. Those of `header` look like its others."""
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(package)) as source, ZipFile(copy, "w", ZIP_DEFLATED) as target:
        for item in source.infolist():
            data = source.read(item)
            is_ours = item.filename == member
            target.writestr(item, _edited(data, start, additions, header) if is_ours else data)
    return copy.getvalue()


def _edited(xml: bytes, start: int, additions: Additions, header: int | None) -> bytes:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    data = root.find(f"{_MAIN}sheetData")
    rows, number = {}, 0
    for row in data.iterfind(f"{_MAIN}row"):
        # A row or cell that gives no position follows the one before it.
        number = int(float(row.get("r", number + 1)))
        row.set("r", str(number))
        rows[number] = row
    for index, texts in additions.items():
        if index + 1 not in rows:
            rows[index + 1] = etree.SubElement(data, f"{_MAIN}row", r=str(index + 1))
        _extend(rows[index + 1], start, texts, styled=index == header)
    data[:] = [rows[number] for number in sorted(rows)]
    if (dimension := root.find(f"{_MAIN}dimension")) is not None:
        # Readers that stream, pandas among them, may stop at the size that is stated here.
        right = start + max(map(len, additions.values()))
        dimension.set("ref", f"A1:{get_column_letter(right)}{max(rows)}")
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True))


def _extend(row: Any, start: int, texts: Sequence[str], *, styled: bool) -> None:
    cells, column = {}, 0
    for cell in row.findall(f"{_MAIN}c"):
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        cells[column] = cell
        row.remove(cell)
    last = max((column for column, cell in cells.items() if len(cell)), default=None)
    style = cells[last].get("s") if styled and last else None
    for column, text in enumerate(texts, start + 1):
        if text:
            own = cells[column].get("s") if column in cells else None
            cells[column] = _text_cell(text, style or own)
    for column, cell in cells.items():
        cell.set("r", f"{get_column_letter(column)}{row.get('r')}")
    row[:0] = [cells[column] for column in sorted(cells)]
    row.attrib.pop("spans", None)


def _text_cell(text: str, style: str | None) -> Any:
    """A cell of this type is never read as a formula, whatever it starts with."""
    units = _NOT_XML.sub("\ufffd", text).encode("utf-16-le")[: 2 * _MAX_CELL_UNITS]
    cell = etree.Element(f"{_MAIN}c", {"t": "inlineStr"} | ({"s": style} if style else {}))
    string = etree.SubElement(cell, f"{_MAIN}is")
    runs = _WITHIN_ESCAPE.split(units.decode("utf-16-le", "ignore"))
    for run in runs:
        parent = etree.SubElement(string, f"{_MAIN}r") if len(runs) > 1 else string
        etree.SubElement(parent, f"{_MAIN}t", {_SPACE: "preserve"}).text = run
    return cell
