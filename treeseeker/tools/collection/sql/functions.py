"""Functions that SQLite lacks, and that a question about a table often needs."""

import sqlite3
import statistics
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from treeseeker.text.numbers import numbers
from treeseeker.tools.collection.results import QueryError, Value
from treeseeker.tools.collection.scan.patterns import Pattern
from treeseeker.tools.collection.tables.dates import AmbiguousDatesError, column_dates

_MAX_CELL_CHARS = 2_000
_MAX_MEDIAN_VALUES = 10_000_000

_pattern = lru_cache(maxsize=8)(Pattern)


def add_functions(database: sqlite3.Connection, refusals: list[QueryError]) -> None:
    """SQLite drops the message of a function that raises, so it is kept in `refusals`."""

    def add(name: str, count: int, function: Callable[..., Value]) -> None:
        def call(*arguments: Value) -> Value:
            try:
                return None if None in arguments else function(*map(str, arguments))
            except QueryError as error:
                refusals.append(error)
                raise

        database.create_function(name, count, call, deterministic=True)

    add("regexp", 2, lambda pattern, text: _pattern(pattern).occurs_in(text))
    add("regexp_extract", 2, _extract)
    add("regexp_extract", 3, _extract)
    add("number", 1, _number)
    add("iso_date", 1, _date)
    for place, name in enumerate(["year", "month", "day"]):
        add(name, 1, partial(_date_part, place))
    # SQLite's own know only ASCII.
    add("lower", 1, str.lower)
    add("upper", 1, str.upper)
    database.create_aggregate("median", 1, _Median)  # type: ignore[arg-type]


def _extract(text: str, pattern: str, group: str = "") -> str | None:
    return _pattern(pattern).extract(text, int(group) if group.isdecimal() else None)


def _number(text: str) -> float | int | None:
    """The first number in the text, or NULL if that has two readings."""
    value = next((number.value for number in numbers(text[:_MAX_CELL_CHARS])), None)
    return int(value) if value is not None and value.is_integer() and abs(value) < 2**53 else value


@lru_cache(maxsize=4096)
def _date(text: str) -> str | None:
    try:
        return column_dates([text]).get(text) if len(text) < 80 else None
    except AmbiguousDatesError:
        return None


def _date_part(place: int, text: str) -> int | None:
    parts = (_date(text[:80]) or "")[:10].split("-")
    return int(parts[place]) if parts[0] and place < len(parts) else None


class _Median:
    def __init__(self) -> None:
        self._values: list[float] = []

    def step(self, value: Any) -> None:
        if len(self._values) >= _MAX_MEDIAN_VALUES:
            raise MemoryError
        if value is not None:
            self._values.append(float(value))

    def finalize(self) -> float | None:
        return statistics.median(self._values) if self._values else None
