"""The cells of a table's column, read together so that each can settle the others' separators."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from treeseeker.text.dates import MONTHS
from treeseeker.text.numbers.context import Context
from treeseeker.text.numbers.currencies import currency
from treeseeker.text.numbers.scan import normalised, numbers
from treeseeker.text.numbers.separators import DIGITS, PLAIN_DIGITS, is_ambiguous, readings

_LONGEST_CELL = 64
_EXACT_DIGITS = 15
_ONES = str.maketrans("23456789", "11111111")
_CELL = re.compile(rf"(\D*?)(({DIGITS}|(?<!\w)\.\d+)(?:[eE][-+]?\d\d?)?)(\D*|\D*m\^?[23])")
_UNIT = re.compile(r"[%‰]|°?[^\W\d_]+\.?(?:\^?[23]|/[^\W\d_]+)?|°|sq\.? \w+")
_NO_UNITS = {"st", "nd", "rd", "th", "am", "pm", *MONTHS}


class _Frame(NamedTuple):
    """What stands around a cell's digits."""

    factor: float
    unit: str
    is_price: bool


class _Layout(NamedTuple):
    digits: str
    place: slice
    frame: _Frame


def column_numbers(
    cells: Sequence[str], context: str = "", *, locale: str = ""
) -> list[float | None]:
    """Each cell's number in its own unit, or None where it is no number or stays ambiguous.

    `context`, such as the header, and `locale` decide only what the cells leave open.
    """
    shapes = _shapes(cells)
    layouts = {shape: own for shape in set(shapes) if (own := _layout(shape, context, locale))}
    mark = _decimal_mark(layouts.values(), context, locale)
    readers = {shape: _reader(shape, layout, mark) for shape, layout in layouts.items()}
    return [
        read(cell) if (read := readers.get(shape)) else None
        for cell, shape in zip(cells, shapes, strict=True)
    ]


def column_units(cells: Sequence[str]) -> set[str]:
    """The units and currencies of a column's numbers. With several, their sum means nothing."""
    layouts = (_layout(shape, "", "") for shape in set(_shapes(cells)))
    return {layout.frame.unit for layout in layouts if layout} - {""}


def _shapes(cells: Sequence[str]) -> list[str]:
    """The cells with every digit but 0 as a 1. A million cells have few shapes to make sense of."""
    known: dict[str, str] = {}
    shapes = (cell if cell.endswith(("m2", "m3")) else cell.translate(_ONES) for cell in cells)
    return [known.setdefault(shape, shape) for shape in shapes]


def _layout(shape: str, context: str, locale: str) -> _Layout | None:
    if len(shape.strip()) > _LONGEST_CELL or not (match := _CELL.fullmatch(normalised(shape))):
        return None
    before, _, digits, after = match.groups()
    # A postcode or an account number would lose its first zero or its last digits.
    if digits.isdecimal() and (len(digits) > _EXACT_DIGITS or (digits[0] == "0" and digits[2:])):
        return None
    frame = _frame(before.strip(), after.rstrip(), context, locale)
    return _Layout(digits, slice(*match.span(2)), frame) if frame else None


def _reader(shape: str, layout: _Layout, mark: str | None) -> Callable[[str], float] | None:
    found = readings(layout.digits)
    mark = mark if is_ambiguous(found) else next(iter(found), None)
    if not mark:
        return None
    place, factor, plain = layout.place, layout.frame.factor, PLAIN_DIGITS[mark]
    is_normal = normalised(shape)[place] == shape[place]

    def read(cell: str) -> float:
        value = float((cell if is_normal else normalised(cell))[place].translate(plain)) * factor
        return value if abs(factor) == 1 else float(f"{value:.15g}")

    return read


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


def _decimal_mark(layouts: Collection[_Layout], context: str, locale: str) -> str | None:
    """The one that the cells settle. Where all are like "1.234", what their units suggest."""
    found = [(layout, readings(layout.digits)) for layout in layouts]
    marks = {mark for _, own in found if len(own) == 1 for mark in own}
    undecided = [layout for layout, own in found if is_ambiguous(own)]
    if not marks and (locale or len({layout.digits[-4] for layout in undecided}) == 1):
        units = " ".join(sorted({layout.frame.unit for layout in undecided})[:20])
        around = Context((normalised(f"{context} {units}"),), locale.replace("-", "_"))
        for digits, _, frame in undecided:
            is_scaled = abs(frame.factor) != 1
            if mark := around.decimal_mark(digits, is_price=frame.is_price, is_scaled=is_scaled):
                marks.add(mark)
    return marks.pop() if len(marks) == 1 else None
