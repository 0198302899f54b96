"""A table of any format as lines that can be quoted alone: `Year: 1993 | Film: Groundhog Day`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from treeseeker.tools.reading.passages import Block

_NUMBER = re.compile(r"[(<>~≈+−–-]?[$€£¥]?\s?\d[\d.,'\s/:-]*[%)€]?")
_PERIOD = re.compile(r"(?:1[89]|20)\d\d(?:[-/.]\d\d){0,2}")
_NO_VALUE = re.compile(
    r"n\W?[ad]\W?|nan|nil|null|none|tb[acd]|x|un\w+n|missing|pending|(not?|ca?|about)\b.*|[无無不未].*",
    re.IGNORECASE,
)
_MAX_LABEL_CHARS = 150


@dataclass(eq=False, slots=True)
class Cell:
    """A merged cell is the same object in every slot that it covers."""

    text: str = ""
    header: bool = False
    """The source marks it as a header. Without any marks, the header is told by its looks."""

    def __post_init__(self) -> None:
        self.text = " ".join(self.text.split())


Row = list[Cell]
EMPTY = Cell()


def cell_of(blocks: Iterable[Block]) -> Cell:
    """A cell that holds paragraphs or a list."""
    parts = (block.text.removeprefix("- ") for block in blocks)
    return Cell("; ".join(parts).replace(".; ", ". "))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def table_blocks(grid: list[Row], labels: list[str] | None = None) -> Iterator[Block]:
    """A block for each row. `labels` carries the header in and out, across a page break."""
    if labels is None:
        labels, grid = [], _with_groups(_without_margin(grid))
    width = _usual_width(grid)
    marked = any(cell.header for row in grid for cell in row)
    tiers: list[Row] = []
    header: Row = []
    # `first` holds until the first row of data, and `fresh` wherever a new table could begin.
    first, fresh = not labels, True
    for index, row in enumerate(grid):
        if not (cells := _distinct(row)):
            fresh = True
            continue
        may_be_title = not marked and not tiers and (first or (fresh and len(cells) == 1))
        below = grid[index + 1 : index + 4]
        # Names of groups leave much of their row empty, as a title does.
        may_be_title = may_be_title and not (below and _has_twins(below[0]) and len(cells) > 1)
        if _is_banner(row, cells) or (
            may_be_title and (_is_preamble(row, cells, width) or _is_loose_tier(row, below))
        ):
            fresh = True
            yield Block(_line(row, []))
            continue
        if marked:
            is_header = _is_marked_header(row, cells, first=first and not tiers)
        elif tiers:
            is_header = _refines(tiers[-1], row)
        elif fresh or (labels[:1] == [""] and not row[0].text):
            is_header = _heads(row, below, first=first)
        else:
            is_header = False
        if is_header or (not tiers and _repeats(row, header, labels)):
            tiers.append(row)
            continue
        if tiers:
            labels[:], header, tiers = _labels(tiers), tiers[0], []
        first = fresh = False
        yield Block(_line(row, labels), "row")
    # A header with nothing below it is still text, and may head the next page.
    for row in tiers:
        labels[:] = _labels(tiers)
        yield Block(_line(row, []), "row")


def table_rows(grid: list[Row]) -> list[int]:
    """The indexes of the rows that are neither empty nor, by their looks, a title or a note."""
    grid = _without_margin(grid)
    width = _usual_width(grid)
    return [
        index
        for index, row in enumerate(grid)
        if (cells := _distinct(row))
        and not (_is_banner(row, cells) or _is_preamble(row, cells, width))
    ]


def _usual_width(grid: list[Row]) -> int:
    counts = [sum(bool(cell.text) for cell in row) for row in grid]
    several = [count for count in counts if count > 1]
    return median_high(several) if len(several) > 1 else 1


def _without_margin(grid: list[Row]) -> list[Row]:
    starts = (next((i for i, cell in enumerate(row) if cell.text), None) for row in grid)
    margin = min((start for start in starts if start is not None), default=0)
    return [row[margin:] for row in grid] if margin else grid


def _with_groups(grid: list[Row]) -> list[Row]:
    """CSV cannot merge, so `,2023,,2024,` above `Region,Q1,Q2,Q1,Q2` leaves gaps instead."""
    for index, (above, row) in enumerate(pairwise(grid[:6])):
        if len(_distinct(above)) > 1:
            gaps = any(not cell.text for cell in above[1:])
            if gaps and _has_twins(row) and not has_values(row) and not has_values(above):
                merged = above[:1]
                for cell in above[1:]:
                    merged.append(cell if cell.text else merged[-1])
                return [*grid[:index], merged, *grid[index + 1 :]]
            break
    return grid


def _has_twins(row: Row) -> bool:
    """Two or more names that each head several columns."""
    names = Counter(cell.text for cell in _distinct(row))
    return sum(count > 1 for count in names.values()) > 1


def _is_marked_header(row: Row, cells: Row, *, first: bool) -> bool:
    """A lone header cell at the left names its row. The corner is often left unmarked."""
    judged = cells[1:] if first and len(cells) > 1 else cells
    return all(cell.header for cell in judged) and (len(cells) > 1 or row[0] is not cells[0])


def _distinct(row: Row) -> Row:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def _is_banner(row: Row, cells: Row) -> bool:
    """One cell across the whole table: its title, or that of the rows below."""
    return len(row) > 1 and len(cells) == 1 and row[0] is cells[0] is row[-1]


def _is_preamble(row: Row, cells: Row, width: int) -> bool:
    """A title or a note such as "Exported, 2024-03-09" above the header."""
    count = sum(bool(cell.text) for cell in row)
    if _is_named_value(cells) or (count > 1 and len(cells) == 1 and row[0].text):
        return True
    if count >= width or (not row[0].text and count * 2 >= width):
        return False
    return count * 2 <= width or count == 1 or (count == 2 and is_number(cells[-1].text))


def _is_loose_tier(row: Row, below: list[Row]) -> bool:
    """`Place,,Figures` above the real header. Nothing says which columns each name is for."""
    named = [cell for cell in row if cell.text]
    if not below or has_values(row) or len(set(named)) < len(named):
        return False
    return len(named) < len(_distinct(below[0])) and names_numbers(below[0], below[1:])


def _is_named_value(cells: Row) -> bool:
    return [cell.text.endswith((":", "：")) for cell in cells] == [True, False]


def has_values(row: Row) -> bool:
    """Years and dates head columns as often as they fill them, so they prove nothing."""
    return any(is_number(cell.text) and not _PERIOD.fullmatch(cell.text) for cell in row)


def _heads(row: Row, below: list[Row], *, first: bool) -> bool:
    cells = _distinct(row)
    if has_values(row) or any(len(cell.text) > _MAX_LABEL_CHARS for cell in cells):
        # A corner left empty marks a header even where the columns are named by numbers.
        return first and not row[0].text and any(other[0].text for other in below if other)
    if first:
        periods = sum(bool(_PERIOD.fullmatch(cell.text)) for cell in cells)
        return periods != 1 or _has_values_under_period(row, below)
    return names_numbers(row, below)


def names_numbers(row: Row, below: list[Row]) -> bool:
    """Words above columns of numbers, which is what it takes to be a header below the first row."""
    over_numbers = [
        cell.text.lstrip("*(%$€£")[:1].isalpha() and not _NO_VALUE.fullmatch(cell.text)
        for other in below
        for cell, under in zip(row, other, strict=False)
        if is_number(under.text)
    ]
    return len(_distinct(row)) > 1 and bool(over_numbers) and all(over_numbers)


def _has_values_under_period(row: Row, below: list[Row]) -> bool:
    column = next(index for index, cell in enumerate(row) if _PERIOD.fullmatch(cell.text))
    under = [other[column : column + 1] for other in below]
    return bool(under) and all(has_values(cell) for cell in under)


def _refines(above: Row, row: Row) -> bool:
    """A second tier of the header splits a merged cell of the first."""
    splits = any(
        above[index] is above[index + 1] and above[index].text and row[index] is not row[index + 1]
        for index in range(min(len(above), len(row)) - 1)
    )
    corner = row[0] is above[0] or not (row[0].text and above[0].text)
    return splits and not has_values(row) and (corner or _has_twins(row))


def _repeats(row: Row, header: Row, labels: list[str]) -> bool:
    texts = [cell.text for cell in row]
    if header or len(texts) != len(labels) or len(_distinct(row)) < 2:
        return texts == labels or texts == [cell.text for cell in header]
    # On a new page only the labels are known, and each begins with the header's top row.
    return all(f"{b} ".startswith(f"{a} ") for a, b in zip(texts, labels, strict=True) if a)


def _labels(tiers: list[Row]) -> list[str]:
    columns = range(max(len(tier) for tier in tiers))
    stacks = ([tier[column].text for tier in tiers if column < len(tier)] for column in columns)
    return [" ".join(dict.fromkeys(filter(None, stack))).rstrip(":： ") for stack in stacks]


def _line(row: Row, labels: list[str]) -> str:
    if not labels or any(cell.text for cell in row[len(labels) :]):
        # With more cells than headers, no value is sure of its header.
        cells = _distinct(row)
        if len(cells) == 2 and (cells[0].header or _is_named_value(cells)):
            return f"{cells[0].text.rstrip(':： ')}: {cells[1].text}"
        return " | ".join(cell.text for cell in cells)
    parts: list[str] = []
    for index, (cell, label) in enumerate(zip(row, labels, strict=False)):
        part = f"{label}: {cell.text}" if label else cell.text
        spread = index and cell is row[index - 1]
        if cell.text and not (spread and (part == parts[-1] or len(cell.text) > _MAX_LABEL_CHARS)):
            parts.append(part)
    return " | ".join(parts)
