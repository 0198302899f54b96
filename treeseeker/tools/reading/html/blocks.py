"""All the visible text of an HTML tree as blocks, each with the element that it came from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from treeseeker.tools.reading.html.styles import tag_styled_text
from treeseeker.tools.reading.html.tree import Element, load
from treeseeker.tools.reading.limits import check_cells
from treeseeker.tools.reading.notation import lowered, raised
from treeseeker.tools.reading.passages import Block
from treeseeker.tools.reading.tables import EMPTY, Cell, Row, is_number, table_blocks

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | set(
    re.findall(
        r"\w+",
        "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
        "figcaption figure footer form header hr li main menu nav ol p pre section summary table "
        "tbody td tfoot th thead tr ul",
    )
)
_UNSEEN = re.compile(
    "script|style|template|svg|rt|rp|select|button|textarea|iframe|video|audio"
    "|del|s|strike"  # Seen, but as what is no longer so.
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_CONTROL = re.compile(r"editsection|headerlink|sortkey|sr-only|visually-?hidden|screen-reader")
_FOOTNOTE = re.compile(r"ref|note|cit|\bfn", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


class Placed(NamedTuple):
    block: Block
    element: Element


def fragment_blocks(text: str) -> Iterator[Block]:
    tree = load(text)
    flatten_notation(tree)
    return (placed.block for placed in walk(tree))


def flatten_notation(tree: Element) -> None:
    """Drops what no reader sees, and rewrites in plain text what only position conveys."""
    tag_styled_text(tree)
    for element in list(tree.iter("math")):
        formula = element.get("alttext") or element.findtext(".//annotation")
        if formula:
            _rewrite(element, re.sub(r"^\{\\\w+style (.*)\}$", r"\1", formula.strip()))
            element.getparent().attrib.pop("style", None)
    total = len(tree.text_content())
    for element in list(tree.iterdescendants()):
        hidden = _HIDDEN.search(element.get("style", "")) or element.get("hidden") == ""
        # A script reveals a hidden page, or the rest of a collapsed table.
        hidden = (
            hidden and element.tag != "tr" and len(element.text_content()) < min(300, total / 2)
        )
        control = element.tag in ("span", "a") and _CONTROL.search(element.get("class", ""))
        if hidden or control or _UNSEEN.fullmatch(element.tag):
            element.drop_tree()
    for element in reversed(list(tree.iter("sup", "sub", "a"))):
        text = element.text_content()
        if _is_footnote_mark(element, text):
            _rewrite(element, f"[{text.strip()}]")
        elif element.tag == "sup":
            _rewrite(element, raised(_text_before(element), text))
        elif element.tag == "sub":
            _rewrite(element, lowered(text))


def _is_footnote_mark(element: Element, text: str) -> bool:
    if not re.fullmatch(r"\s*\d{1,3}\s*", text):
        return False
    if element.tag == "a":
        glued = _text_before(element)[-1:].strip("([ \n")
        return bool(glued) and "#" in element.get("href", "")
    linked = element.find(".//a") is not None or element.getparent().tag == "a"
    return element.tag == "sup" and bool(linked or _FOOTNOTE.search(element.get("class", "")))


def _text_before(element: Element) -> str:
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        return str(previous.tail or previous.text_content())
    return str(parent.text or ("" if parent.tag in _BLOCKS else _text_before(parent)))


def _rewrite(element: Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text


def walk(element: Element, *, tables: bool = True) -> Iterator[Placed]:
    if tables and element.tag == "table" and (grid := _data_grid(element)):
        for caption in element.findall("caption"):
            yield Placed(Block(_cell_text(caption)), element)
        yield from (Placed(block, element) for block in table_blocks(grid))
        return
    if element.tag == "dl" and (pairs := _definitions(element)):
        yield from (Placed(Block(pair, "row"), element) for pair in pairs)
        return
    run: list[str] = []
    for part in _inline_parts(element):
        if isinstance(part, str):
            run.append(part)
        else:
            yield from _paragraphs("".join(run), element)
            yield from walk(part, tables=tables)
            run = []
    yield from _paragraphs("".join(run), element)


def _definitions(element: Element) -> list[str]:
    """`Term: value` lines, or nothing if the list only indents or holds whole sections."""
    pairs: list[str] = []
    terms: list[str] = []
    for child in element.xpath("./dt | ./dd | ./div/dt | ./div/dd"):
        if len(child.text_content()) > 400 or (child.tag == "dd" and not terms and not pairs):
            return []
        text = " ".join(_cell_text(child).split())
        if child.tag == "dt":
            terms.append(text.rstrip(":： "))
        elif terms:
            pairs.append(f"{', '.join(terms)}: {text}".removeprefix(": "))
            terms = []
        else:
            pairs[-1] += f"; {text}"
    return pairs and pairs + terms


def _inline_parts(element: Element, verbatim: bool = False) -> Iterator[str | Element]:
    """The text in document order, broken by the block elements within it."""
    verbatim = verbatim or element.tag == "pre"
    spaced = str if verbatim else lambda text: re.sub(r"\s+", " ", text)
    yield spaced(element.text or "")
    for child in element:
        if child.tag in _BLOCKS:
            yield child
        elif child.tag == "br":
            yield "\n"
        elif child.tag not in ("title", "noscript"):
            yield from _inline_parts(child, verbatim)
        yield spaced(child.tail or "")


def _paragraphs(run: str, element: Element) -> Iterator[Placed]:
    run = run.translate(_INVISIBLE)
    if not run.strip():
        return
    if element.tag == "pre":
        yield Placed(Block(run), element)
    elif element.tag in _HEADINGS:
        yield Placed(Block(" ".join(run.split()), "heading"), element)
    elif element.tag in ("li", "dt", "dd"):
        text = "- " + " ".join(run.split())
        yield Placed(Block(text, "term" if element.tag == "dt" else "item"), element)
    else:
        lines = "\n".join(" ".join(line.split()) for line in run.split("\n"))
        yield from (
            Placed(Block(part.strip()), element) for part in lines.split("\n\n") if part.strip()
        )


def _data_grid(table: Element) -> list[Row]:
    """The table's cells, or nothing if it only lays out the page."""
    rows = table.xpath("./tr | ./*[not(self::table or self::tfoot)]/tr") + table.xpath("./tfoot/tr")
    cells = [row.xpath("./td | ./th") for row in rows]
    marked = any(
        cell.tag == "th" or cell.getparent().getparent().tag == "thead"
        for row in cells
        for cell in row
    )
    if table.get("role") == "presentation" or sum(len(row) > 1 for row in cells) < 2 - marked:
        return []
    if not marked and (
        table.xpath(".//table | .//h1 | .//h2 | .//pre")
        or any(len(cell.text_content()) > 1000 for row in cells for cell in row)
    ):
        return []
    grid = _spread(cells)
    if not marked and max(map(len, grid)) == 2 and not _opens_with_header(cells[0], grid):
        # Two unmarked columns on a web page are nearly always names and their values.
        for row in filter(None, grid):
            row[0].header = row[0] is not EMPTY
    return grid


def _opens_with_header(first: list[Element], grid: list[Row]) -> bool:
    bold = all(cell.xpath(".//b | .//strong") for cell in first)
    return bold or any(
        all(
            is_number(row[column].text) == bool(index)
            for index, row in enumerate(grid)
            if len(row) == 2
        )
        for column in (0, 1)
    )


def _spread(rows: list[list[Element]]) -> list[Row]:
    slots: list[dict[int, Cell]] = [{} for _ in rows]
    count = 0
    for top, sources in enumerate(rows):
        left = 0
        for source in sources:
            while left in slots[top]:
                left += 1
            header = source.tag == "th" or source.getparent().getparent().tag == "thead"
            cell, width = Cell(_cell_text(source), header), _span(source, "colspan") or 1
            covered = slots[top : top + (_span(source, "rowspan") or len(rows))]
            check_cells(count := count + width * len(covered))
            for row in covered:
                row.update(dict.fromkeys(range(left, left + width), cell))
            left += width
    return [[row.get(left, EMPTY) for left in range(max(row, default=-1) + 1)] for row in slots]


def _span(cell: Element, name: str) -> int:
    digits = re.match(r"\s*(\d{1,4})", cell.get(name, ""))
    return min(int(digits[1]), 1000 if name == "colspan" else 9999) if digits else 1


def _cell_text(cell: Element) -> str:
    if not len(cell):
        return str(cell.text or "").translate(_INVISIBLE)
    parts = [
        block.text.removeprefix("- ") if block.role in ("item", "term") else block.text
        for block, _ in walk(cell, tables=False)
    ]
    text = ("\n" if cell.tag == "td" else " ").join(parts)
    if cell.tag == "td":
        # Lines of a cell are separate values, unless punctuation already joins them.
        text = re.sub(r"(?<![.,;:!?。])\n(?![(\[a-z])", "; ", text)
    return text or " ".join(cell.xpath(".//img/@alt[not(contains(., '.'))]"))
