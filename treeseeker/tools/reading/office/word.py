"""Word documents. The XML is walked, since the library's `text` skips insertions and controls."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from treeseeker.tools.reading.limits import check_cells, open_package
from treeseeker.tools.reading.notation import lowered, raised
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import EMPTY, Cell, Row, table_blocks

_P, _TABLE, _ROW, _CELL, _RUN = (qn(f"w:{name}") for name in ("p", "tbl", "tr", "tc", "r"))
_TEXT = (qn("w:t"), qn("m:t"))
_SIGNS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_NOTES = {qn("w:footnoteReference"): "", qn("w:endnoteReference"): "e"}
# Formatting, tracked deletions, ruby readings, and the second copy that a text box has.
_SKIPPED = {
    *(qn(f"w:{name}") for name in ("pPr", "rPr", "del", "moveFrom", "rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_HEADING = re.compile(r"heading \d|title", re.IGNORECASE)


def parse(data: bytes, uri: str) -> Content:
    archive = open_package(data)
    document = docx.Document(io.BytesIO(data))
    styles = {style.style_id: style.name or "" for style in document.styles}
    blocks = list(_blocks(document.element.body, styles))
    for part, prefix in (("word/footnotes.xml", ""), ("word/endnotes.xml", "e")):
        for note in parse_xml(archive.read(part)) if part in archive.namelist() else []:
            if text := _text(note).strip():
                blocks.append(Block(f"[{prefix}{note.get(qn('w:id'))}] {text}"))
    opening = blocks[0].text if blocks and blocks[0].role == "heading" else ""
    return Content(blocks, document.core_properties.title or opening)


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    """The nearest descendants with these tags, through wrappers such as content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _children(child, *tags)


def _setting(element: Any, group: str, name: str) -> str | None:
    found = element.find(f"{qn(f'w:{group}')}/{qn(f'w:{name}')}")
    return None if found is None else str(found.get(qn("w:val"), ""))


def _blocks(parent: Any, styles: dict[str, str]) -> Iterator[Block]:
    for element in _children(parent, _P, _TABLE):
        if element.tag == _TABLE:
            grid = _grid(element, styles)
            if len(grid) > 1 and any(len(row) > 1 for row in grid):
                yield from table_blocks(grid)
            else:
                yield from _blocks(element, styles)
        elif text := _text(element).strip():
            style = styles.get(_setting(element, "pPr", "pStyle") or "", "")
            if _HEADING.fullmatch(style):
                yield Block(" ".join(text.split()), "heading")
            elif style.startswith("List") or _setting(element, "pPr", "numPr") is not None:
                yield Block(f"- {text}", "item")
            else:
                yield Block(text)


def _text(element: Any, text: str = "") -> str:
    """`text` with the element's own added, since a raised run depends on what comes before."""
    for child in element:
        if child.tag in _TEXT:
            text += child.text or ""
        elif child.tag in _SIGNS:
            text += _SIGNS[child.tag]
        elif child.tag in _NOTES:
            text += f"[{_NOTES[child.tag]}{child.get(qn('w:id'))}]"
        elif child.tag == _P:
            text += f"\n{_text(child)}\n"
        elif child.tag == qn("m:sup"):
            text += raised(text, _text(child))
        elif child.tag == qn("m:den"):
            text += f"/({_text(child)})"
        elif child.tag == _RUN:
            position, run = _setting(child, "rPr", "vertAlign"), _text(child)
            if position == "superscript":
                run = raised(text, run)
            text += lowered(run) if position == "subscript" else run
        elif child.tag not in _SKIPPED:
            text = _text(child, text)
    return text


def _grid(table: Any, styles: dict[str, str]) -> list[Row]:
    grid: list[Row] = []
    for element in _children(table, _ROW):
        row = [EMPTY] * min(int(_setting(element, "trPr", "gridBefore") or 0), 63)
        for source in _children(element, _CELL):
            continued = _setting(source, "tcPr", "vMerge") in ("", "continue")
            if continued and grid and len(row) < len(grid[-1]):
                cell = grid[-1][len(row)]
            else:
                parts = (block.text.removeprefix("- ") for block in _blocks(source, styles))
                cell = Cell("; ".join(parts).replace(".; ", ". "))
            # Word itself allows 63 columns.
            row += [cell] * min(int(_setting(source, "tcPr", "gridSpan") or 1), 63)
        grid.append(row)
        check_cells(len(grid) * len(row))
    return grid
