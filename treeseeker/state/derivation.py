"""Derived answers. The model chooses the operation and its operands; code does the sum."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from treeseeker.text.amounts import Amount, amount, in_one_unit, total
from treeseeker.text.dates import calendar_date
from treeseeker.text.numbers import quantity
from treeseeker.text.values import compatible
from treeseeker.text.words import same_words, tokens

Operation = Literal[
    "equal",
    "different",
    "all_yes",
    "less_than",
    "greater_than",
    "least",
    "greatest",
    "ascending",
    "descending",
    "count",
    "sum",
    "difference",
    "product",
    "ratio",
    "mean",
    "years_between",
    "days_between",
]
_SCALES = (0.01, 1, 1e3, 1e6, 1e9)
"""A table's header may say "per cent" or "in thousands"."""


@dataclass(frozen=True)
class Operand:
    label: str
    """What the value belongs to. A comparison answers with this."""
    value: str
    read_as: str | None = None
    """The value in a common unit or name, where the model converted it."""

    @property
    def used(self) -> str:
        return self.read_as or self.value

    @property
    def is_faithful(self) -> bool:
        """False where code can tell that `read_as` is another date or figure."""
        if not self.read_as or compatible(self.value, self.read_as):
            return True
        if calendar_date(self.value) and calendar_date(self.read_as):
            return False
        written, read = amount(self.value), amount(self.read_as)
        if not (written and read) or (written.unit and written.unit != read.unit):
            return True  # Words, or a conversion, which the derivation shows.
        return any(math.isclose(written.value * scale, read.value) for scale in _SCALES)

    def __str__(self) -> str:
        value = f"{self.value}, read as {self.read_as}" if self.read_as else self.value
        return value if same_words(self.label, self.value) else f"{self.label}: {value}"


@dataclass(frozen=True)
class Formula:
    operation: Operation
    operands: Sequence[Operand]

    def result(self) -> str | None:
        """None where the operands do not fit the operation, or do not decide it."""
        fewest = 0 if self.operation == "count" else 1 if self.operation in _ON_ANY_NUMBER else 2
        if len(self.operands) < fewest or not all(o.is_faithful for o in self.operands):
            return None
        try:
            return _OPERATIONS[self.operation](self.operands)
        except (ValueError, ArithmeticError):
            return None

    def __str__(self) -> str:
        operands = "; ".join(map(str, self.operands))
        return f"{self.operation.replace('_', ' ')} ({operands}) = {self.result()}"


Operands = Sequence[Operand]


def _amounts(operands: Operands) -> list[Amount]:
    read = [found for operand in operands if (found := amount(operand.used))]
    if len(read) < len(operands) or not (alike := in_one_unit(read)):
        raise ValueError("not numbers in one unit")
    return alike


def _sum(operands: Operands) -> str:
    if not (found := total(_amounts(operands))):
        raise ValueError("a lower bound and an upper one")
    return str(found)


def _bare(operands: Operands) -> list[float]:
    """A product or a ratio may be of different units."""
    found = [number for operand in operands if (number := quantity(operand.used)) is not None]
    if len(found) < len(operands):
        raise ValueError("not a number")
    return found


def _quantities(operands: Operands) -> list[float]:
    return [found.value for found in _amounts(operands)]


def _magnitudes(operands: Operands) -> list[tuple[float, ...]]:
    dates = [found for operand in operands if (found := calendar_date(operand.used))]
    return [*dates] if len(dates) == len(operands) else [(n,) for n in _quantities(operands)]


def _is_less(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    shared = min(len(a), len(b))
    if a[:shared] == b[:shared] and len(a) != len(b):
        raise ValueError("one date lies within the other")
    return a < b


def _ordered(operands: Operands, *, reverse: bool, only_first: bool = False) -> str:
    ranked = list(zip(_magnitudes(operands), operands, strict=True))
    ranked.sort(key=lambda pair: pair[0], reverse=reverse)
    if not only_first:
        return ", ".join(operand.label for _, operand in ranked)
    if len(ranked) > 1 and not _is_less(*sorted([ranked[0][0], ranked[1][0]])):
        raise ValueError("a tie")
    return ranked[0][1].label


def _compared(operands: Operands) -> str:
    first, second = _magnitudes(operands)
    return _yes(_is_less(first, second))


def _arithmetic(
    compute: Callable[[list[float]], float], read: Callable[[Operands], list[float]] = _quantities
) -> Callable[[Operands], str]:
    return lambda operands: f"{compute(read(operands)):.12g}"


def _two_dates(operands: Operands) -> list[tuple[int, ...]]:
    first, second = sorted(found for o in operands if (found := calendar_date(o.used)))
    return [first, second]


def _years_between(operands: Operands) -> str:
    first, second = _two_dates(operands)
    shared = min(len(first), len(second))
    return str(second[0] - first[0] - (second[1:shared] < first[1:shared]))


def _days_between(operands: Operands) -> str:
    first, second = (date(year, month, day) for year, month, day in _two_dates(operands))
    return str((second - first).days)


def _all_equal(operands: Operands) -> bool:
    return all(compatible(operands[0].used, operand.used) for operand in operands[1:])


def _all_yes(operands: Operands) -> str:
    said = {tokens(operand.used) for operand in operands}
    if not said <= {("yes",), ("no",)}:
        raise ValueError("neither yes nor no")
    return _yes(("no",) not in said)


def _yes(holds: bool) -> str:
    return "yes" if holds else "no"


_ON_ANY_NUMBER = ("count", "sum", "mean", "least", "greatest", "all_yes")
_OPERATIONS: dict[Operation, Callable[[Operands], str]] = {
    "equal": lambda operands: _yes(_all_equal(operands)),
    "different": lambda operands: _yes(not _all_equal(operands)),
    "all_yes": _all_yes,
    "less_than": _compared,
    "greater_than": lambda operands: _compared(operands[::-1]),
    "least": lambda operands: _ordered(operands, reverse=False, only_first=True),
    "greatest": lambda operands: _ordered(operands, reverse=True, only_first=True),
    "ascending": lambda operands: _ordered(operands, reverse=False),
    "descending": lambda operands: _ordered(operands, reverse=True),
    "count": lambda operands: str(len(operands)),
    "sum": _sum,
    "difference": _arithmetic(lambda numbers: numbers[0] - math.fsum(numbers[1:])),
    "product": _arithmetic(math.prod, _bare),
    "ratio": _arithmetic(lambda numbers: numbers[0] / math.prod(numbers[1:]), _bare),
    "mean": _arithmetic(lambda numbers: math.fsum(numbers) / len(numbers)),
    "years_between": _years_between,
    "days_between": _days_between,
}
