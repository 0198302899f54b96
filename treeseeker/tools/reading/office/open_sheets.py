"""OpenDocument sheets."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from treeseeker.tools.reading.limits import check_cells
from treeseeker.tools.reading.notation import Run, joined
from treeseeker.tools.reading.office.open_names import STYLE, TABLE, TEXT, rise_of
from treeseeker.tools.reading.office.sheets import Filled, Merge, sheet_blocks
from treeseeker.tools.reading.passages import Block
from treeseeker.tools.reading.tables import Cell

_DIRECTIONS = ("rows", "columns")
_GAPS = {TEXT + name for name in ("p", "s", "tab", "line-break")}


def sheets_of(content: Any) -> Iterator[Block]:
    """A cell is saved with the text that it shows, so a sheet needs no converter."""
    looks = {
        look.getparent().get(f"{STYLE}name"): look.attrib
        for look in content.iter(f"{STYLE}text-properties")
    }
    for sheet in content.iter(f"{TABLE}table"):
        filled: Filled = {}
        merges: list[Merge] = []
        top = count = 0
        for line in sheet.iter(f"{TABLE}table-row"):
            height, left = _count(line, "number-rows-repeated"), 0
            for source in line:
                width = _count(source, "number-columns-repeated")
                if source.tag == f"{TABLE}table-cell" and (text := joined(_runs(source, looks))):
                    check_cells(count := count + width * height)
                    for row, column in product(range(top, top + height), range(left, left + width)):
                        filled.setdefault(row, {})[column] = Cell(text)
                    down, across = (_count(source, f"number-{n}-spanned") for n in _DIRECTIONS)
                    if down * across > 1:
                        merges.append((range(top, top + down), range(left, left + across)))
                left += width
            top += height
        yield from sheet_blocks(sheet.get(f"{TABLE}name", ""), filled, merges)


def _count(element: Any, name: str) -> int:
    return int(element.get(TABLE + name, 1))


def _runs(element: Any, looks: dict[str, Any], position: str | None = None) -> Iterator[Run]:
    look = looks.get(element.get(f"{TEXT}style-name") or element.get(f"{TABLE}style-name"), {})
    if look.get(f"{STYLE}text-line-through-style", "none") != "none":
        return
    if rise := rise_of(look):
        position = "superscript" if rise > 0 else "subscript"
    yield Run(" " * (element.tag in _GAPS) + (element.text or ""), position)
    for child in element:
        yield from _runs(child, looks, position)
        yield Run(child.tail or "", position)
