"""The cells of a table's column, read together so that each can settle the others' separators."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from treeseeker.text.dates import MONTHS
from treeseeker.text.numbers.context import Context
from treeseeker.text.numbers.currencies import currency
from treeseeker.text.numbers.scan import normalised, numbers
from treeseeker.text.numbers.separators import DIGITS, is_ambiguous, readings

_LONGEST_CELL = 64
_EXACT_DIGITS = 15
_PLAIN = re.compile(r"-?(?:[1-9]\d{0,14}|0)(\.(?:\d\d?|\d{4,}))?")
_CELL = re.compile(rf"(\D*?)({DIGITS}|(?<!\w)\.\d+)([eE][-+]?\d\d?)?(\D*|\D+m\^?[23]| ?m\^?[23])")
_UNIT = re.compile(r"[%‰]|°?[^\W\d_]+\.?(?:\^?[23]|/[^\W\d_]+)?|°|sq\.? \w+")
_NO_UNITS = {"st", "nd", "rd", "th", "am", "pm", *MONTHS}


class _Frame(NamedTuple):
    """What stands around a cell's digits. A column has few of these, however many cells."""

    factor: float
    unit: str
    is_price: bool


def column_numbers(
    cells: Sequence[str], context: str = "", *, locale: str = ""
) -> list[float | None]:
    """Each cell's number in its own unit, or None where it is no number or stays ambiguous.

    `context`, such as the header, and `locale` decide only what the cells leave open.
    """
    read: dict[str, float | None] = dict.fromkeys(cells)
    marks: set[str] = set()
    open_cells = []
    for cell in read:
        if plain := _PLAIN.fullmatch(cell):
            read[cell] = float(cell)
            if plain[1]:
                marks.add(".")
        elif split := _split(cell, context, locale):
            digits, frame, power = split
            found = readings(digits)
            if is_ambiguous(found):
                open_cells.append((cell, digits, frame, power))
                continue
            if len(found) == 1:
                marks.update(found)
            read[cell] = _scaled(min(found.values()), frame.factor * power) if found else None
    if open_cells and not marks:
        marks = _guessed_marks(
            [(digits, frame) for _, digits, frame, _ in open_cells], context, locale
        )
    if len(marks) == 1:
        mark = marks.pop()
        for cell, digits, frame, power in open_cells:
            read[cell] = _scaled(readings(digits)[mark], frame.factor * power)
    return [read[cell] for cell in cells]


def column_units(cells: Sequence[str]) -> set[str]:
    """The units and currencies of a column's numbers. With several, their sum means nothing."""
    splits = (_split(cell, "", "") for cell in set(cells) if not _PLAIN.fullmatch(cell))
    return {split[1].unit for split in splits if split} - {""}


def _scaled(value: float, factor: float) -> float:
    return value * factor if abs(factor) == 1 else float(f"{value * factor:.15g}")


def _split(cell: str, context: str, locale: str) -> tuple[str, _Frame, float] | None:
    cell = cell.strip()
    if len(cell) > _LONGEST_CELL or not (match := _CELL.fullmatch(normalised(cell))):
        return None
    before, digits, power, after = match.groups()
    # A postcode or an account number would lose its first zero or its last digits.
    if digits.isdecimal() and (len(digits) > _EXACT_DIGITS or (digits[0] == "0" and digits[2:])):
        return None
    frame = _frame(before, after, context, locale)
    return (digits, frame, float(f"1{power}") if power else 1.0) if frame else None


@lru_cache(maxsize=1024)
def _frame(before: str, after: str, context: str, locale: str) -> _Frame | None:
    is_negative = False
    if "(" in before and ")" in after:
        before, after, is_negative = before.replace("(", "", 1), after.replace(")", "", 1), True
    elif re.search("[-–]", before):
        before, is_negative = re.sub("[-–]", "", before, count=1), True
    elif after == "-":
        after, is_negative = "", True
    before, after = before.strip(" +"), re.sub(r"^[.,][-–]+", "", after).rstrip()
    if before not in ("", "%") and not currency(before):
        return None
    sample = f"{before}1{after}"
    number, *others = numbers(sample, context, locale=locale)
    if others or number.value is None:
        return None
    unit = sample[number.end :].lstrip(". " if number.scale != 1 else " ")
    is_code = after[:1].isupper() and len(unit) == 1 and unit not in "VWL"
    if (
        unit
        and not currency(unit)
        and (not _UNIT.fullmatch(unit) or unit.lower() in _NO_UNITS or is_code)
    ):
        return None
    factor = -number.value if is_negative else number.value
    return _Frame(
        factor, number.currency or unit or before, bool(number.currency) and number.scale == 1
    )


def _guessed_marks(cells: list[tuple[str, _Frame]], context: str, locale: str) -> set[str]:
    """The decimal marks that the cells call for, where all with a separator are like "1.234"."""
    units = " ".join(sorted({frame.unit for _, frame in cells})[:20])
    around = Context((normalised(f"{context} {units}"),), locale.replace("-", "_"))
    # Only a cell's separator and its last zeros bear on the choice, so one of each kind will do.
    kinds = {
        (digits[-4], digits.endswith("0"), digits.endswith("000"), frame): digits
        for digits, frame in cells
    }
    if len({separator for separator, *_ in kinds}) > 1 and not locale:
        return set()
    found = (
        around.decimal_mark(digits, is_price=frame.is_price, is_scaled=abs(frame.factor) != 1)
        for (*_, frame), digits in kinds.items()
    )
    return {mark for mark in found if mark}
