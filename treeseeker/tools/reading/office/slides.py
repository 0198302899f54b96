"""PowerPoint files: each slide's text, tables, charts and notes, under the slide's number."""

import io
import re
from collections.abc import Iterator
from typing import Any

import pptx
from openpyxl.styles.numbers import is_date_format  # type: ignore[import-untyped]
from openpyxl.utils.datetime import from_excel  # type: ignore[import-untyped]
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn

from treeseeker.tools.reading.limits import check_cells, check_pages, open_package
from treeseeker.tools.reading.notation import Run, joined
from treeseeker.tools.reading.office.cell_formats import shown
from treeseeker.tools.reading.office.decks import as_notes, on_slide
from treeseeker.tools.reading.office.equations import EQUATION, linear
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import Row, cell_of, table_blocks

_PARAGRAPH, _TABLE, _CHART, _SHAPE = map(qn, ("a:p", "a:tbl", "c:chart", "p:sp"))
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MARGIN_KINDS = ("sldNum", "dt", "hdr", "sldImg")


def parse(data: bytes, uri: str) -> Content:
    open_package(data)
    deck = pptx.Presentation(io.BytesIO(data))
    check_pages(len(deck.slides), "slides")
    blocks: list[Block] = []
    for number, slide in enumerate(deck.slides, 1):
        found = list(_blocks(slide.element, slide.part))
        if slide.has_notes_slide:
            found += as_notes(list(_blocks(slide.notes_slide.element, slide.notes_slide.part)))
        blocks += on_slide(found, number, is_hidden=slide.element.get("show") in ("0", "false"))
    opening = next((b.text for b in blocks if b.role == "heading" and b.page == 1), "")
    return Content(blocks, opening)


def _blocks(parent: Any, part: Any) -> Iterator[Block]:
    for element in parent:
        if element.tag == _PARAGRAPH:
            if text := joined(_runs(element)).strip():
                yield Block(text)
        elif element.tag == _TABLE:
            yield from table_blocks(_grid(element, part))
        elif element.tag == _CHART and element.get(qn("r:id")):
            yield from _chart(part.related_part(element.get(qn("r:id")))._element, part)
        elif element.tag == _DIAGRAM:
            yield from _blocks(parse_xml(part.related_part(element.get(qn("r:dm"))).blob), part)
        elif element.tag == _SHAPE:
            yield from _shape(element, part)
        elif element.tag != _FALLBACK:
            yield from _blocks(element, part)


def _shape(shape: Any, part: Any) -> Iterator[Block]:
    kinds = shape.xpath("./p:nvSpPr/p:nvPr/p:ph/@type")
    if {"title", "ctrTitle"} & set(kinds):
        yield Block(" ".join(" ".join(b.text for b in _blocks(shape, part)).split()), "heading")
    elif not set(_MARGIN_KINDS) & set(kinds):
        yield from _blocks(shape, part)


def _runs(paragraph: Any) -> Iterator[Run]:
    for element in paragraph:
        look = element.find(qn("a:rPr"))
        attributes = {} if look is None else look.attrib
        if element.tag == qn("a:br"):
            yield Run("\n")
        elif (equation := element.find(f".//{EQUATION}")) is not None:
            yield Run(linear(equation))
        elif attributes.get("strike", "noStrike") == "noStrike":
            rise = float(attributes.get("baseline", "0").rstrip("%"))
            position = "superscript" if rise > 0 else "subscript" if rise < 0 else None
            yield Run(element.findtext(qn("a:t"), ""), position)


def _grid(table: Any, part: Any) -> list[Row]:
    grid: list[Row] = []
    for line in table.tr_lst:
        row: Row = []
        for source in line.tc_lst:
            if source.hMerge and row:
                row.append(row[-1])
            elif source.vMerge and grid:
                row.append(grid[-1][len(row)])
            else:
                row.append(cell_of(_blocks(source, part)))
        grid.append(row)
        check_cells(len(grid) * len(row))
    return grid


def _chart(chart: Any, part: Any) -> Iterator[Block]:
    """Its titles, then a row for each category, from the values that the chart was saved with."""
    yield from _blocks(chart, part)
    rows: dict[tuple[str, str], list[str]] = {}
    for series in chart.iter(qn("c:ser")):
        name = "".join(series.xpath("./c:tx//c:v/text()")) or "Value"
        categories = _points(series, "c:cat", "c:xVal")
        for index, value in _points(series, "c:val", "c:yVal").items():
            rows.setdefault((index, categories.get(index, index)), []).append(f"{name}: {value}")
    for (_, category), values in rows.items():
        yield Block(" | ".join([f"Category: {category}", *values]), "row")


def _points(series: Any, *tags: str) -> dict[str, str]:
    points: dict[str, str] = {}
    for source in series.iterchildren(*map(qn, tags)):
        style = source.findtext(f".//{qn('c:formatCode')}")
        for point in source.iter(qn("c:pt")):
            text = point.findtext(qn("c:v"), "")
            if style and re.fullmatch(r"-?[\d.]+(?:[eE][+-]?\d+)?", text):
                value = from_excel(float(text)) if is_date_format(style) else float(text)
                text = shown(value, style)
            points[point.get("idx")] = f"{text} {points.get(point.get('idx'), '')}".strip()
    return points
