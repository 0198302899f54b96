"""A sheet's filled cells as a table, however far apart they lie."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from treeseeker.tools.reading.limits import check_cells
from treeseeker.tools.reading.passages import Block
from treeseeker.tools.reading.tables import EMPTY, Cell, Row, table_blocks

Filled = dict[int, dict[int, Cell]]
"""Cells by row, then by column, both from 0."""
Merge = tuple[range, range]
"""The rows and the columns of a merged cell."""


def sheet_blocks(title: str, filled: Filled, merges: Iterable[Merge]) -> list[Block]:
    # One empty row is kept below each filled one, since a gap may part two tables.
    rows = sorted({number for row in filled for number in (row, row + 1)})
    columns = sorted({column for row in filled.values() for column in row})
    blocks = list(table_blocks(grid_of(filled, merges, rows, columns)))
    return [Block(title, "heading"), *blocks] if blocks else []


def grid_of(
    filled: Filled, merges: Iterable[Merge], rows: Sequence[int], columns: Sequence[int]
) -> list[Row]:
    check_cells(len(filled) * len(columns))
    grid = [[filled[r].get(c, EMPTY) for c in columns] if r in filled else [] for r in rows]
    for down, across in merges:
        cell = filled.get(down.start, {}).get(across.start, EMPTY)
        left, right = bisect_left(columns, across.start), bisect_left(columns, across.stop)
        for row in filter(None, grid[bisect_left(rows, down.start) : bisect_left(rows, down.stop)]):
            row[left:right] = [cell] * (right - left)
    return grid
