"""What a Word paragraph or run takes from its styles, and the numbers that Word gives to lists."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from docx.oxml.ns import qn

from treeseeker.tools.reading.notation import numeral

_LEVELS = 9


def setting(element: Any, *path: str) -> str | None:
    """The value at a path such as pPr/pStyle: "" if it is only present, None if it is absent."""
    for name in path:
        element = None if element is None else element.find(qn(f"w:{name}"))
    return None if element is None else str(element.get(qn("w:val"), ""))


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


class Styles:
    def __init__(self, styles: Any) -> None:
        self._by_id = {style.get(qn("w:styleId")): style for style in styles.iter(qn("w:style"))}
        self._known: dict[tuple[str | None, tuple[str, ...]], str | None] = {}

    def of_style(self, style_id: str | None, *path: str) -> str | None:
        if (key := (style_id, path)) not in self._known:
            values = (setting(style, *path) for style in self._lineage(style_id))
            self._known[key] = next((value for value in values if value is not None), None)
        return self._known[key]

    def of_paragraph(self, paragraph: Any, *path: str) -> str | None:
        own = setting(paragraph, *path)
        return self.of_style(setting(paragraph, "pPr", "pStyle"), *path) if own is None else own

    def of_run(self, run: Any, paragraph_style: str | None, name: str) -> str | None:
        properties = run.find(qn("w:rPr"))
        values = (
            setting(properties, name),
            self.of_style(setting(properties, "rStyle"), "rPr", name),
            self.of_style(paragraph_style, "rPr", name),
        )
        return next((value for value in values if value is not None), None)

    def _lineage(self, style_id: str | None) -> Iterator[Any]:
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = setting(self._by_id[style_id], "basedOn")


class Numbering:
    """Word stores no clause number. It counts them as it lays out the page, and so does this."""

    def __init__(self, definitions: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists = {e.get(qn("w:numId")): e for e in definitions.iter(qn("w:num"))}
        self._schemes = {
            e.get(qn("w:abstractNumId")): e for e in definitions.iter(qn("w:abstractNum"))
        }
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[str | None, int]] = set()

    def next_label(self, paragraph: Any) -> str | None:
        """Such as "7.2" or "(b)", "-" for a bullet, or None outside a list."""
        list_id = self._styles.of_paragraph(paragraph, "pPr", "numPr", "numId")
        if list_id not in self._lists:
            return None
        scheme, levels, restarts = self._definition(list_id)
        depth = self._depth(paragraph, levels)
        if depth not in levels or setting(levels[depth], "numFmt") == "bullet":
            return "-"
        # Lists of one scheme count on from each other, unless one says where it starts.
        counts = self._counts[scheme]
        for level in range(depth + 1):
            start = int(setting(levels.get(level), "start") or 0)
            if level in restarts and (list_id, level) not in self._restarted:
                self._restarted.add((list_id, level))
                counts[level] = restarts[level]
            elif level not in counts:
                counts[level] = restarts.get(level, start)
            elif level == depth:
                counts[level] += 1
        for level in range(depth + 1, _LEVELS):
            if setting(levels.get(level), "lvlRestart") != "0":
                counts.pop(level, None)
        is_legal = is_on(setting(levels[depth], "isLgl"))

        def spelled(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            form = "decimal" if is_legal else setting(levels.get(level), "numFmt")
            return numeral(counts.get(level, 1), form or "decimal")

        return re.sub(r"%([1-9])", spelled, setting(levels[depth], "lvlText") or "").strip()

    def _definition(self, list_id: str | None) -> tuple[str | None, dict[int, Any], dict[int, int]]:
        scheme = setting(self._lists[list_id], "abstractNumId")
        if style := setting(self._schemes.get(scheme), "numStyleLink"):
            linked = self._styles.of_style(style, "pPr", "numPr", "numId")
            scheme = setting(self._lists.get(linked), "abstractNumId")
        sources = [e for e in (self._schemes.get(scheme), self._lists[list_id]) if e is not None]
        levels = {_level_of(e): e for source in sources for e in source.iter(qn("w:lvl"))}
        overrides = self._lists[list_id].iter(qn("w:lvlOverride"))
        starts = {_level_of(e): setting(e, "startOverride") for e in overrides}
        return scheme, levels, {level: int(start) for level, start in starts.items() if start}

    def _depth(self, paragraph: Any, levels: dict[int, Any]) -> int:
        if depth := self._styles.of_paragraph(paragraph, "pPr", "numPr", "ilvl"):
            return min(int(depth), _LEVELS)
        style = setting(paragraph, "pPr", "pStyle")
        return next((n for n, e in levels.items() if style and setting(e, "pStyle") == style), 0)


def _level_of(element: Any) -> int:
    return int(element.get(qn("w:ilvl"), 0))
