"""A column's type, and its cells as values of that type."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from treeseeker.text.numbers import column_numbers, column_units
from treeseeker.tools.collection.results import Value
from treeseeker.tools.collection.tables.dates import AmbiguousDatesError, column_dates
from treeseeker.tools.collection.tables.notes import counted, examples

_NO_VALUE = re.compile(r"[-–—.*?/]*|n\W?[ad]\W?|nan|nil|null|none|tb[acd]|unknown|#.*", re.I)
_CODE = re.compile(r"0\d{2,}|\d{16,}")
_TWO_READINGS = re.compile(r"\D{0,4}\d{1,3}[.,]\d{3}\D{0,6}")
_FRACTION = re.compile(r"\D{0,4}\d+(?:[.,\s]\d{3})*([.,])\d\d?\D{0,4}")
_CELLS_SAMPLED = 500
_LARGEST_EXACT = 2**53


@dataclass
class TypedColumn:
    type: Literal["integer", "number", "date", "text"]
    values: Sequence[Value]
    unit: str = ""
    notes: list[str] = field(default_factory=list)
    keeps_text: bool = False
    """The values lose something of the cells, which therefore get a column of their own."""


def decimal_mark(columns: Iterable[list[str]]) -> str:
    """The one that all of a table's plain fractions have, if any. It settles "1.500" elsewhere."""
    sample = (cell for cells in columns for cell in cells[:_CELLS_SAMPLED])
    marks = {match[1] for cell in sample if (match := _FRACTION.fullmatch(cell))}
    return marks.pop() if len(marks) == 1 else ""


def numbers_in(header: str, cells: list[str], mark: str = "") -> dict[str, float]:
    """The number in each distinct cell that has one, or nothing if this is no column of numbers."""
    counts = _filled(cells)
    # A postcode or an account number is no amount, and would lose its zeros or its last digits.
    if any(map(_CODE.fullmatch, counts)):
        return {}
    own = decimal_mark([list(counts)])
    example = [f"0{mark}5"] if mark and not own else []
    read = zip(counts, column_numbers([*counts, *example], header), strict=False)
    numbers = {cell: number for cell, number in read if number is not None}
    return numbers if _are_most(numbers, counts) else {}


def typed(cells: list[str], numbers: dict[str, float]) -> TypedColumn:
    counts = _filled(cells)
    if numbers:
        return _as_numbers(cells, counts, numbers)
    text = TypedColumn("text", [cell or None for cell in cells])
    try:
        dates = column_dates(counts)
    except AmbiguousDatesError:
        text.notes = ["is text, since its dates do not show whether day or month comes first"]
        return text
    if _are_most(dates, counts):
        column = TypedColumn("date", list(map(dates.get, cells)))
        if any(" " in moment for moment in dates.values()):
            column.notes.append("has times of day, so compare its date() with a day")
        return _with_misfits(column, counts, dates)
    if _are_most({cell: 0 for cell in counts if _TWO_READINGS.fullmatch(cell)}, counts):
        text.notes = [f"is text, since its numbers have two readings: {examples(counts)}"]
    return text


def _as_numbers(cells: list[str], counts: Counter[str], numbers: dict[str, float]) -> TypedColumn:
    column = TypedColumn("number", [])
    read: Mapping[str, Value] = numbers
    if all(number.is_integer() and abs(number) < _LARGEST_EXACT for number in numbers.values()):
        column.type, read = "integer", {cell: int(number) for cell, number in numbers.items()}
    column.values = list(map(read.get, cells))
    units = column_units(list(counts))
    if len(units) > 1:
        column.notes.append(f"mixes units, so its sum means nothing: {examples(sorted(units))}")
    else:
        column.unit = "".join(units)
    # Version 3.10 is not version 3.1.
    has_twins = any(cell[-3:-2] == "." and cell[-1] == "0" and cell[:-1] in read for cell in read)
    column.keeps_text = len(units) > 1 or has_twins
    return _with_misfits(column, counts, read)


def _with_misfits(
    column: TypedColumn, counts: Counter[str], read: Mapping[str, Value]
) -> TypedColumn:
    if misfits := {cell: count for cell, count in counts.items() if cell not in read}:
        cells = counted(sum(misfits.values()), "cell that is", "cells that are")
        kind = "date" if column.type == "date" else "number"
        column.notes.append(f"is NULL for {cells} no {kind}: {examples(misfits)}")
        column.keeps_text = True
    return column


def _filled(cells: list[str]) -> Counter[str]:
    counts = Counter(cells)
    del counts[""]
    return counts


def _are_most(read: Mapping[str, object], counts: Counter[str]) -> bool:
    """ "n/a" and its like speak for no type."""
    against = (
        n for cell, n in counts.items() if cell not in read and not _NO_VALUE.fullmatch(cell)
    )
    return bool(read) and sum(counts[cell] for cell in read) >= sum(against)
