"""When two values say the same, and when a text states one."""

import math
import re

from treeseeker.text.amounts import amount, in_one_unit, one_currency
from treeseeker.text.dates import DATE_FILLERS, calendar_date
from treeseeker.text.numbers import SMALL_NUMBERS, Number, numbers, numbers_occur, quantity, unit_of
from treeseeker.text.words import contains, same_words, terms, tokens, within

_BETWEEN_MEMBERS = re.compile(r"[,;]\s+(?:and\s+)?|[，；、]|\s+and\s+")


def same_value(a: str, b: str) -> bool:
    """Whether two spellings give one value, to the same precision."""
    if (first := calendar_date(a)) and (second := calendar_date(b)):
        return first == second
    same_unit = same_words(unit_of(a), unit_of(b)) and _in_one_currency(a, b)
    return same_unit and numbers_occur(a, b) and numbers_occur(b, a)


def compatible(a: str, b: str) -> bool:
    """Whether two values can both be right, one being at most a refinement of the other."""
    if (first := calendar_date(a)) and (second := calendar_date(b)):
        return all(x == y for x, y in zip(first, second, strict=False))
    left, right = numbers(a), numbers(b)
    if not len(left) == len(right) == 1:
        return within(a, b)
    units = unit_of(a), unit_of(b)
    if within(*units) or not all(map(tokens, units)):
        is_rounded = _rounds_to(left[0], right[0]) or _rounds_to(right[0], left[0])
        is_equal = bool(left[0].values & right[0].values) or not left[0].values
        return is_rounded or (is_equal and (numbers_occur(a, b) or numbers_occur(b, a)))
    return _are_one_amount(a, b)


def agree(a: str, b: str) -> bool:
    """Whether two values are compatible, and not in different currencies."""
    return compatible(a, b) and _in_one_currency(a, b)


def _in_one_currency(a: str, b: str) -> bool:
    first, second = ({n.currency for n in numbers(value) if n.currency} for value in (a, b))
    return not (first and second) or any(one_currency(x, y) for x in first for y in second)


def _are_one_amount(a: str, b: str) -> bool:
    """As "2 years" and "24 months" are. Other words, as in "2 years later", may set them apart."""
    first, second = amount(a), amount(b)
    if not (first and second and first.qualifier == second.qualifier):
        return False
    pairs = (a, first), (b, second)
    is_plain = all(len(tokens(unit_of(text))) <= 1 + own.unit.count("_") for text, own in pairs)
    alike = in_one_unit([first, second]) if is_plain and first.unit and second.unit else None
    return bool(alike and alike[0].unit and math.isclose(alike[0].value, alike[1].value))


def need_converting(a: str, b: str) -> bool:
    """Whether they are different figures in different units, which may be one amount."""
    if calendar_date(a) or calendar_date(b) or None in (quantity(a), quantity(b)):
        return False
    units = [terms(unit_of(value)) - terms(SMALL_NUMBERS) for value in (a, b)]
    return all(units) and units[0].isdisjoint(units[1]) and quantity(a) != quantity(b)


def _rounds_to(exact: Number, rough: Number) -> bool:
    if exact.value is None or rough.value is None or rough.scale == 1:
        return False
    written = rough.value / rough.scale
    decimals = len(f"{written:g}".partition(".")[2])
    return math.isclose(round(exact.value / rough.scale, decimals), written)


def members(value: str) -> list[str]:
    """The parts of a value that lists several things."""
    return [member for member in _BETWEEN_MEMBERS.split(value) if tokens(member)]


def states(text: str, value: str) -> bool:
    """Whether the text holds the value: word for word, or a date or number spelled otherwise."""
    if contains(text, value):
        return numbers_occur(value, text) or bool(calendar_date(value))
    if wanted := calendar_date(value):
        words = [word for word in tokens(text) if word not in DATE_FILLERS]
        runs = (words[start : start + len(wanted)] for start in range(len(words)))
        return any(calendar_date(sep.join(run)) == wanted for run in runs for sep in " -")
    unit = unit_of(value)
    has_unit = not tokens(unit) or contains(text, unit)
    return len(numbers(value)) == 1 and has_unit and numbers_occur(value, text)
