"""Tables in a PDF that are found by their ruled lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from treeseeker.tools.reading.pdf.lines import lines_of, merged, unwrapped
from treeseeker.tools.reading.pdf.shapes import Rule, Word
from treeseeker.tools.reading.tables import Cell, Row, is_number

SLACK = 2.5
"""Points by which rules may miss each other and still meet."""

Slot = tuple[int, int]


class PdfTable(NamedTuple):
    grid: list[Row]
    words: list[Word]
    columns: list[tuple[float, float]]
    """The left and right of each."""


def ruled_tables(words: list[Word], rules: list[Rule]) -> Iterator[PdfTable]:
    for frame in _frames(rules):
        level = [rule for rule in frame if rule.bottom - rule.top < 1]
        plumb = [rule for rule in frame if rule.right - rule.left < 1]
        # The frame's extent counts as a rule, since many tables leave their sides open.
        xs = _positions(
            [*(r.left for r in plumb), min(r.left for r in frame), max(r.right for r in frame)]
        )
        # An upright rule that begins part-way down opens a row, as under a group's name.
        ys = _positions([*(r.top for r in frame), max(r.bottom for r in frame)])
        if len(xs) < 3 or len(ys) < 2 or not level:
            continue
        owners = _owners(xs, ys, level, plumb)
        held: dict[Slot, list[Word]] = defaultdict(list)
        for word in words:
            slot = (
                bisect(ys, word.baseline - word.size * 0.3) - 1,
                bisect(xs, (word.left + word.right) / 2) - 1,
            )
            if slot in owners:
                held[owners[slot]].append(word)
        if len({column for _, column in held}) > 1:
            grid = _grid(
                [[owners[top, left] for left in range(len(xs) - 1)] for top in range(len(ys) - 1)],
                held,
            )
            inside = [word for cell in held.values() for word in cell]
            yield PdfTable(grid, inside, list(pairwise(xs)))


def _frames(rules: list[Rule]) -> list[list[Rule]]:
    """Groups of rules whose extents touch."""
    frames: list[tuple[Rule, list[Rule]]] = []
    for rule in sorted(set(rules), key=lambda rule: rule.top):
        box, members, apart = rule, [rule], []
        for other, held in frames:
            across = other.left - SLACK <= box.right and box.left - SLACK <= other.right
            if across and box.top - SLACK <= other.bottom:
                held.extend(members)
                box, members = (
                    Rule(*map(min, box[:2], other[:2]), *map(max, box[2:], other[2:])),
                    held,
                )
            else:
                apart.append((other, held))
        frames = [*apart, (box, members)]
    return [members for _, members in frames if len(members) > 2]


def _positions(values: Iterable[float]) -> list[float]:
    ordered = sorted(values)
    return ordered[:1] + [value for last, value in pairwise(ordered) if value - last > SLACK]


def _owners(
    xs: list[float], ys: list[float], level: list[Rule], plumb: list[Rule]
) -> dict[Slot, Slot]:
    """For each slot of the grid, the top left slot of the cell that covers it."""
    middles_x, middles_y = ([(a + b) / 2 for a, b in pairwise(edges)] for edges in (xs, ys))
    above = {
        (bisect(ys, rule.top) - 1, left)
        for rule in level
        for left in range(bisect(middles_x, rule.left), bisect(middles_x, rule.right))
    }
    beside = {
        (top, bisect(xs, rule.left) - 1)
        for rule in plumb
        for top in range(bisect(middles_y, rule.top), bisect(middles_y, rule.bottom))
    }
    owners: dict[Slot, Slot] = {}
    upper: set[tuple[int, int]] = set()
    for top in range(len(middles_y)):
        starts = [left for left in range(len(middles_x)) if not left or (top, left) in beside]
        spans = set(pairwise([*starts, len(middles_x)]))
        for start, end in spans:
            # A cell is a rectangle, so a change of width ends it even where no rule is drawn.
            joined = (start, end) in upper and (top, start) not in above
            owner = owners[top - 1, start] if joined else (top, start)
            owners.update({(top, left): owner for left in range(start, end)})
        upper = spans
    return owners


def _grid(rows: list[list[Slot]], held: dict[Slot, list[Word]]) -> list[Row]:
    lines = {
        owner: sorted(map(merged, lines_of(held.get(owner, []))), key=lambda line: line.baseline)
        for owner in {owner for row in rows for owner in row}
    }
    cells = {owner: Cell(unwrapped(line.text for line in found)) for owner, found in lines.items()}
    grid: list[Row] = []
    for top, row in enumerate(rows):
        if top and row == rows[top - 1]:
            continue
        stacks = {owner: lines[owner] for owner in row if owner[0] == top and lines[owner]}
        baselines = _stacked_rows(list(stacks.values()))
        if not baselines:
            grid.append([cells[owner] for owner in row])
            continue
        parts: list[dict[Slot, list[str]]] = [defaultdict(list) for _ in baselines]
        bounds = [(upper + lower) / 2 for upper, lower in pairwise(baselines)]
        # One line in the first column, beside several, names the whole group.
        shared = row[0] if len(lines[row[0]]) == 1 else None
        for owner, stack in stacks.items():
            for line in stack:
                parts[bisect(bounds, line.baseline)][owner].append(line.text)
        for part in parts:
            own = {owner: Cell(unwrapped(part[owner])) for owner in stacks if owner != shared}
            grid.append([own.get(owner, cells[owner]) for owner in row])
    return grid


def _stacked_rows(stacks: list[list[Word]]) -> list[float]:
    """The baselines of several rows that share a band with no rule between them."""
    if sum(len(stack) > 1 for stack in stacks) < 2:
        return []
    numbers = [
        stack
        for stack in stacks
        if sum(is_number(line.text) for line in stack) > max(1, len(stack) / 2)
    ]
    return [line.baseline for line in max(numbers, key=len, default=[])]
