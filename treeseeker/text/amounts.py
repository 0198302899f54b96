"""A number with its unit and its qualifier, and several of them in one unit."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from treeseeker.text.numbers import numbers, quantity
from treeseeker.text.numbers.currencies import (
    FAMILIES,
    currency,
    currency_after,
    currency_before,
)
from treeseeker.text.numbers.scan import normalised
from treeseeker.text.numbers.spelled import NUMBER_WORDS
from treeseeker.text.qualifiers import LOWER_BOUNDS, UPPER_BOUNDS, Qualifier, qualifier_of
from treeseeker.text.units import convert, is_unit, unit_at
from treeseeker.text.words import STOP_WORDS

_SPELLED = re.compile(rf"(?:\b(?:{'|'.join(sorted(NUMBER_WORDS))})\b ?)+", re.IGNORECASE)
_NOUN = re.compile(r"[ -]?([^\W\d_]+)")
_PER = re.compile(r"(?:/ ?|\b(?:per|pro|par|por|je|(an?|each)) )(?=[^\W\d_])")
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_PERIODS |= {"yearly": "year", "annually": "year", "annum": "year"}


@dataclass(frozen=True)
class Amount:
    value: float
    unit: str = ""
    """A currency ("EUR", or "$" for any dollar), a measure ("kilometer") or a thing counted."""
    qualifier: Qualifier | None = None
    per: str = ""
    """The "month" of "$5 a month"."""

    def __str__(self) -> str:
        unit = self.unit.replace("_", " ")
        words = (self.qualifier, f"{self.value:.15g}", unit, self.per and f"per {self.per}")
        return " ".join(filter(None, words))


@lru_cache(maxsize=4096)
def amount(text: str, context: str = "", *, locale: str = "") -> Amount | None:
    """None where `quantity` finds no single number."""
    if (value := quantity(text, context, locale=locale)) is None:
        return None
    plain = normalised(text)
    if found := numbers(text, context, locale=locale):
        start, end, money = found[0].start, found[0].end, found[0].currency
    else:
        start, end = match.span() if (match := _SPELLED.search(plain)) else (0, 0)
        money = None
    before, after = plain[:start], plain[end:].removeprefix(".")
    if money and (prefix := currency_before(before)):
        before = before[: prefix[1]]
    qualifier = qualifier_of(before, after)
    after = after.removeprefix("+")
    unit, length = currency_after(after) or unit_at(after) or _noun(after)
    if before.endswith("%"):
        unit, length = "percent", 0
    return Amount(value, money or unit, qualifier, _per(after if money else after[length:]))


def _noun(after: str) -> tuple[str, int]:
    match = _NOUN.match(after)
    is_a_noun = match and match[1].lower() not in {*STOP_WORDS, *_PERIODS, "per"}
    return (match[1].lower(), match.end()) if match and is_a_noun else ("", 0)


def _per(rest: str) -> str:
    if match := _PER.search(rest):
        unit = unit_at(rest[match.end() :])
        noun = "" if match[1] else rest[match.end() :].split()[0].strip(".,;)").lower()
        if found := (unit[0] if unit else _PERIODS.get(noun, noun)):
            return found
    return next((_PERIODS[word] for word in rest.lower().split() if word in _PERIODS), "")


def in_one_unit(amounts: Sequence[Amount]) -> list[Amount] | None:
    """All in the first unit among them, or None where that cannot be done, as with two currencies.

    A bare number takes the unit of the others if they have only one. Things that are counted, such
    as "residents" and "inhabitants", become plain numbers where their names differ.
    """
    units = list(dict.fromkeys(own.unit for own in amounts if own.unit))
    rates = {own.per for own in amounts if own.unit or own.per}
    if len(rates) > 1:
        return None
    per = min(rates, default="")
    if len(units) > 1 and all(map(is_unit, units)):
        values = [convert(own.value, own.unit, units[0]) if own.unit else None for own in amounts]
        converted = [
            Amount(value, units[0], own.qualifier, per)
            for own, value in zip(amounts, values, strict=True)
            if value is not None
        ]
        return converted if len(converted) == len(amounts) else None
    unit = _shared_name(units)
    return None if unit is None else [replace(own, unit=unit, per=per) for own in amounts]


def _shared_name(units: list[str]) -> str | None:
    if len(units) <= 1:
        return "".join(units)
    if len(units) == 2 and (shared := one_currency(*units)):
        return shared
    return None if any(is_unit(unit) or currency(unit) for unit in units) else ""


def one_currency(a: str, b: str) -> str | None:
    """The more exact of two names that may be one currency, as "$" and "USD" may."""
    for vague, exact in ((a, b), (b, a)):
        if vague == exact or exact in FAMILIES.get(vague, ()) or (vague, exact) == ("pound", "GBP"):
            return exact
    return None


def total(amounts: Sequence[Amount]) -> Amount | None:
    """The sum, as qualified as its parts. None where "from 5" meets "up to 3", or units clash."""
    alike = in_one_unit(amounts)
    qualifiers = {own.qualifier for own in amounts if own.qualifier}
    if not alike or (qualifiers & LOWER_BOUNDS and qualifiers & UPPER_BOUNDS):
        return None
    qualifier = min(qualifiers, default=None)
    if len(qualifiers) > 1:
        qualifier = "at least" if qualifiers & LOWER_BOUNDS else "up to"
    return replace(alike[0], value=math.fsum(own.value for own in alike), qualifier=qualifier)
