"""The versions of each run's record. Each is kept as a delta from its base, if it has one.

A run's first version is based on its parent's last, and each later one on the one before.
"""

import sqlite3
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic_core import from_json, to_json

from treeseeker.runs.deltas import Delta, applied, difference, identical

_ANCESTRY = """
WITH RECURSIVE line(number, base) AS (
    SELECT number, base FROM versions WHERE number = ?
    UNION ALL
    SELECT v.number, v.base FROM versions v JOIN line ON v.number = line.base
    WHERE v.number < line.number
)
SELECT line.base, CAST(body AS BLOB) FROM line JOIN versions USING (number) ORDER BY number
"""


def _replayed(bodies: tuple[bytes, ...]) -> Any:
    value, *deltas = map(from_json, bodies)
    for delta in deltas:
        value = applied(value, delta)
    return value


_replayed_base = lru_cache(maxsize=1)(_replayed)
"""A child is compared with its parent when it starts, and again when it ends."""


class Versions:
    """For use within one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def span(self, run: str | None) -> tuple[int | None, int | None]:
        """The numbers of the run's first and last version."""
        query = """SELECT (SELECT min(number) FROM versions WHERE run = ?1),
                          (SELECT max(number) FROM versions WHERE run = ?1)"""
        first, last = self._db.execute(query, (run,)).fetchone()
        return first, last

    def read(self, number: int | None) -> Any:
        """Raises ValueError if it, or one that it is based on, is damaged."""
        return _replayed(self._bodies(number))

    def _bodies(self, number: int | None) -> tuple[bytes, ...]:
        rows = self._db.execute(_ANCESTRY, (number,)).fetchall()
        if not rows or rows[0][0] is not None:
            raise ValueError("a version is missing")
        return tuple(body for _, body in rows)

    def add(self, run: str, value: Any, base: int | None) -> None:
        self._insert(run, *self._against(base, value))

    def add_delta(self, run: str, delta: Delta, base: int | None) -> None:
        self._insert(run, base, to_json(delta).decode())

    def remove(self, run: str) -> None:
        """Whatever is based on the run's versions first takes over what it needs of them."""
        query = "SELECT base FROM versions WHERE run = ? ORDER BY number LIMIT 1"
        [below] = self._db.execute(query, (run,)).fetchone() or [None]
        dependants = self._db.execute(
            """SELECT number FROM versions WHERE run != ?1
            AND base IN (SELECT number FROM versions WHERE run = ?1)""",
            (run,),
        ).fetchall()
        for [number] in dependants:
            with suppress(ValueError):  # It was damaged already.
                self._db.execute(
                    "UPDATE versions SET base = ?, body = ? WHERE number = ?",
                    (*self._against(below, self.read(number)), number),
                )
        self._db.execute("DELETE FROM versions WHERE run = ?", (run,))

    def _against(self, base: int | None, value: Any) -> tuple[int | None, str]:
        try:
            old = _replayed_base(self._bodies(base))
            return base, to_json(difference(old, value, identical)).decode()
        except ValueError:  # There is no base, or a damaged one, so the value is kept whole.
            return None, to_json(value).decode()

    def _insert(self, run: str, base: int | None, body: str) -> None:
        statement = "INSERT INTO versions (run, base, body) VALUES (?, ?, ?)"
        self._db.execute(statement, (run, base, body))
