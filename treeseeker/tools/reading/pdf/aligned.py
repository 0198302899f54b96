"""Tables in a PDF that have no upright rules, and are found by the alignment of their words."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from treeseeker.tools.reading.pdf.lines import Line, merged, phrases
from treeseeker.tools.reading.pdf.shapes import Word
from treeseeker.tools.reading.pdf.tables import SLACK, PdfTable
from treeseeker.tools.reading.tables import EMPTY, Cell, Row, has_values, names_numbers

_MARKER = re.compile(r"\W|[\[(]?(?:\d{1,3}|[a-z])[.)\]]|\[\S{1,12}\]")
_MAX_HEADER_LINES = 3


def aligned_parts(lines: list[Line]) -> Iterator[PdfTable | list[Word]]:
    """Tables, and the lines of text between them."""
    text: list[Word] = []
    for run in _runs([phrases(line) for line in lines]):
        strips = _strips(run) if len(run) > 1 else []
        columns: list[list[Word]] = [[] for _ in range(len(strips) + 1)]
        for phrase in (phrase for line in run for phrase in line):
            columns[bisect(strips, phrase.left)].append(phrase)
        if not strips or not all(columns):
            text += map(merged, run)
        elif all(median((p.right - p.left) / p.size for p in column) > 12 for column in columns):
            # Columns of prose that were drawn across the page, a line of each in turn.
            text += (phrase for column in columns for phrase in column)
        elif len(run) + len(columns) < 5:
            text += map(merged, run)
        else:
            yield text
            yield _table(run, strips)
            text = []
    yield text


def _runs(lines: list[list[Word]]) -> Iterator[list[list[Word]]]:
    """Neighbouring lines that all have wide gaps, and each other line alone."""
    run: list[list[Word]] = []
    gaps = [len(line) > 1 + bool(_MARKER.fullmatch(line[0].text)) for line in lines]
    for index, line in enumerate(lines):
        gapped = gaps[index]
        if run and not gapped and any(gaps[index + 1 : index + 3]):
            # A row with one value, or the rest of a wrapped cell, keeps within one column.
            under = [p for p in run[0] if p.left < line[-1].right and line[0].left < p.right]
            gapped = len(under) == 1 and line[0].baseline - run[-1][0].baseline < line[0].size * 2
        if run and not (gapped and 0 < line[0].baseline - run[-1][0].baseline < line[0].size * 3.5):
            yield run
            run = []
        if gapped:
            run.append(line)
        else:
            yield [line]
    if run:
        yield run


def _columns(lines: list[Line]) -> list[tuple[float, float]]:
    """The left and right of the text between the white strips that run through these lines."""
    widest = max(map(len, lines))
    # A header that spans columns has fewer phrases, and would bridge a strip.
    spans = sorted((p.left, p.right) for line in lines if len(line) == widest for p in line)
    columns = spans[:1]
    for left, right in spans:
        if left - columns[-1][1] > SLACK:
            columns.append((left, right))
        columns[-1] = columns[-1][0], max(columns[-1][1], right)
    return columns


def _strips(lines: list[Line]) -> list[float]:
    return [(right + left) / 2 for (_, right), (left, _) in pairwise(_columns(lines))]


def _table(lines: list[Line], strips: list[float]) -> PdfTable:
    grid: list[Row] = []
    for line in lines:
        row = [EMPTY] * (len(strips) + 1)
        for phrase in line:
            column = bisect(strips, _middle(phrase))
            row[column] = Cell(f"{row[column].text} {phrase.text}")
        grid.append(row)
    columns = _columns(lines)
    if (depth := _header_depth(grid)) > 1:
        for index in range(depth - 1):
            _spread_groups(grid[index], lines[index], grid[index + 1], columns)
        for cell in (cell for row in grid[:depth] for cell in row if cell.text):
            cell.header = True
    return PdfTable(grid, [phrase for line in lines for phrase in line], columns)


def _middle(phrase: Word) -> float:
    return (phrase.left + phrase.right) / 2


def _header_depth(grid: list[Row]) -> int:
    """How many lines at the top name the columns, as far as numbers or repeats prove it."""
    body = next((index for index, row in enumerate(grid) if has_values(row)), len(grid))
    for depth in range(min(body, _MAX_HEADER_LINES), 1, -1):
        if names_numbers(grid[depth - 1], grid[body : body + 3]):
            return depth
    gaps = sum(not cell.text for cell in grid[0])
    return 2 if body > 1 and gaps > 1 and len(_repeated_runs(grid[1])) > 1 else 1


def _repeated_runs(row: Row) -> list[range]:
    """The columns of each group in `Town, Men, Women, Men, Women`."""
    names = [cell.text for cell in row]
    opening = next((name for name in names if name and names.count(name) > 1), None)
    starts = [column for column, name in enumerate(names) if name == opening]
    if not starts:
        return []
    end = min(2 * starts[-1] - starts[-2], len(row))
    return [range(start, stop) for start, stop in pairwise([*starts, end])]


def _spread_groups(row: Row, line: Line, below: Row, columns: list[tuple[float, float]]) -> None:
    """Puts each name of an upper header line above all the columns that it is meant for."""
    named = [column for column, cell in enumerate(row) if cell.text]
    groups = [(run, [c for c in named if c in run]) for run in _repeated_runs(below)]
    if groups and all(len(inside) == 1 for _, inside in groups):
        for run, (column,) in groups:
            row[run.start : run.stop] = [row[column]] * len(run)
        return
    for column, phrase in zip(named, line, strict=False):
        # The widest run of free columns over which the name is centred.
        start = max((c + 1 for c in range(column) if row[c].text), default=1)
        stop = min((c for c in named if c > column), default=len(row))
        fits = [
            (last - first, first, last)
            for first in range(start, column + 1)
            for last in range(column, stop)
            if abs((columns[first][0] + columns[last][1]) / 2 - _middle(phrase)) < phrase.size * 2
        ]
        _, first, last = max(fits, default=(0, column, column))
        row[first : last + 1] = [row[column]] * (last + 1 - first)
