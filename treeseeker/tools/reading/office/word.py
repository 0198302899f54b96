"""Word documents. The XML is walked, since the library's `text` skips insertions and controls."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import docx
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn

from treeseeker.tools.reading.limits import check_cells, open_package
from treeseeker.tools.reading.notation import Run, box, joined
from treeseeker.tools.reading.office.equations import EQUATION, linear
from treeseeker.tools.reading.office.word_styles import Numbering, Styles, is_on, setting
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import EMPTY, Row, cell_of, table_blocks

_P, _TABLE, _ROW, _CELL, _RUN, _TEXT = (qn(f"w:{n}") for n in ("p", "tbl", "tr", "tc", "r", "t"))
_SIGNS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_NOTES = {qn("w:footnoteReference"): "", qn("w:endnoteReference"): "e"}
_CHECKBOX = qn("w:checkBox")
# Formatting, tracked deletions, ruby readings, and the second copy that a text box has.
_SKIPPED = {
    *(qn(f"w:{name}") for name in ("pPr", "rPr", "del", "moveFrom", "rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_HEADING = re.compile(r"heading \d|title", re.IGNORECASE)


def parse(data: bytes, uri: str) -> Content:
    file = WordFile(data)
    blocks = [block for block, _ in file.placed()]
    opening = blocks[0].text if blocks and blocks[0].role == "heading" else ""
    return Content(blocks, file.document.core_properties.title or opening)


class WordFile:
    """A document's text, and where in its XML each part of that text stands."""

    def __init__(self, data: bytes) -> None:
        self._archive = open_package(data)
        self.document = docx.Document(io.BytesIO(data))
        styles = Styles(self.document.styles.element)
        self._walk = _Walk(styles, Numbering(self._part("numbering"), styles))

    def placed(self) -> Iterator[tuple[Block, Any]]:
        """Each block with its paragraph, table or note. Lists count on, so it is called once."""
        yield from self._walk.placed(self.document.element.body)
        for name, prefix in (("footnotes", ""), ("endnotes", "e")):
            for note in self._part(name):
                if text := self._walk.text(note):
                    yield Block(f"[{prefix}{note.get(qn('w:id'))}] {text}"), note

    def text(self, paragraph: Any) -> str:
        return self._walk.text(paragraph)

    def pieces(self, paragraph: Any) -> Iterator[tuple[Any, Any, str]]:
        """Each run that shows, with each of its children and that one's text."""
        return self._walk.pieces(paragraph)

    def _part(self, name: str) -> Any:
        path = f"word/{name}.xml"
        is_there = path in self._archive.namelist()
        return parse_xml(self._archive.read(path)) if is_there else OxmlElement("w:p")


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    """The nearest descendants with these tags, through wrappers such as content controls."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _children(child, *tags)


@dataclass
class _Walk:
    styles: Styles
    numbering: Numbering

    def blocks(self, parent: Any) -> Iterator[Block]:
        return (block for block, _ in self.placed(parent))

    def placed(self, parent: Any) -> Iterator[tuple[Block, Any]]:
        for element in _children(parent, _P, _TABLE):
            if element.tag == _P:
                yield from ((block, element) for block in self._paragraph(element))
                continue
            rows = [list(_children(row, _CELL)) for row in _children(element, _ROW)]
            if len(rows) > 1 and any(len(row) > 1 for row in rows):
                yield from ((block, element) for block in table_blocks(self._grid(element)))
            else:
                yield from self.placed(element)

    def text(self, element: Any) -> str:
        return joined(self._runs(element, setting(element, "pPr", "pStyle"))).strip()

    def pieces(self, paragraph: Any) -> Iterator[tuple[Any, Any, str]]:
        style = setting(paragraph, "pPr", "pStyle")
        for run in _children(paragraph, _RUN, EQUATION):
            if run.tag == EQUATION:
                yield run, run, linear(run)
            elif self._shows(run, style):
                for child in run:
                    yield run, child, "".join(part.text for part in self._runs([child], style))

    def _shows(self, run: Any, style: str | None) -> bool:
        look = partial(self.styles.of_run, run, style)
        return not any(is_on(look(name)) for name in ("strike", "dstrike", "vanish"))

    def _paragraph(self, element: Any) -> Iterator[Block]:
        text = self.text(element)
        # A clause that is struck or empty keeps its number. One that is deleted or hidden has none.
        marks = (setting(element, "pPr", "rPr", name) for name in ("del", "moveFrom", "vanish"))
        label = None if not text and any(map(is_on, marks)) else self.numbering.next_label(element)
        if not text:
            return
        style = self.styles.of_style(setting(element, "pPr", "pStyle"), "name") or ""
        if _HEADING.fullmatch(style):
            yield Block(" ".join(f"{(label or '').strip('-')} {text}".split()), "heading")
        elif label in ("-", None) and (label or style.startswith("List")):
            yield Block(f"- {text}", "item")
        else:
            yield Block(f"{label} {text}" if label else text)

    def _runs(self, element: Any, style: str | None, position: str | None = None) -> Iterator[Run]:
        for child in element:
            if child.tag == _TEXT:
                yield Run(child.text or "", position)
            elif child.tag in _SIGNS:
                yield Run(_SIGNS[child.tag])
            elif child.tag in _NOTES:
                yield Run(f"[{_NOTES[child.tag]}{child.get(qn('w:id'))}]")
            elif child.tag == _CHECKBOX:
                state = setting(child, "checked")
                yield Run(box(is_on(setting(child, "default") if state is None else state)) + " ")
            elif child.tag == _P:
                yield Run(f"\n{self.text(child)}\n")
            elif child.tag == EQUATION:
                yield Run(linear(child))
            elif child.tag == _RUN:
                if self._shows(child, style):
                    raised = self.styles.of_run(child, style, "vertAlign")
                    yield from self._runs(child, style, raised)
            elif child.tag not in _SKIPPED:
                yield from self._runs(child, style, position)

    def _grid(self, table: Any) -> list[Row]:
        grid: list[Row] = []
        for element in _children(table, _ROW):
            row = [EMPTY] * min(int(setting(element, "trPr", "gridBefore") or 0), 63)
            for source in _children(element, _CELL):
                continued = setting(source, "tcPr", "vMerge") in ("", "continue")
                if continued and grid and len(row) < len(grid[-1]):
                    cell = grid[-1][len(row)]
                else:
                    cell = cell_of(self.blocks(source))
                # Word itself allows 63 columns.
                row += [cell] * min(int(setting(source, "tcPr", "gridSpan") or 1), 63)
            grid.append(row)
            check_cells(len(grid) * len(row))
        return grid
