"""The values that a run's checkpoints refer to, each kept as a delta from the channel's last."""

import sqlite3
from typing import Any

from pydantic_core import from_json, to_json

from treeseeker.graph.channels import Json
from treeseeker.runs.deltas import applied, difference


class DeltaLog:
    """Number 0 is the channel's value in `first`, the run's first record, which the store holds.

    Values are compared with the objects last given, so nobody may change those in place.
    """

    TABLE = """CREATE TABLE IF NOT EXISTS deltas (
        number INTEGER PRIMARY KEY, base INTEGER NOT NULL, body BLOB NOT NULL)"""

    def __init__(self, conn: sqlite3.Connection, first: Json) -> None:
        self._conn, self._first = conn, first
        self._latest: dict[str, tuple[int, Any]] = {}

    def add(self, channel: str, value: Any) -> int:
        """The row is committed with the checkpoint or write that refers to it."""
        number, latest = self._latest.get(channel, (0, self._first.get(channel)))
        if value is not latest:
            row = number, to_json(difference(latest, value))
            added = self._conn.execute("INSERT INTO deltas VALUES (NULL, ?, ?)", row).lastrowid
            assert added
            self._latest[channel] = (number := added), value
        return number

    def get(self, channel: str, number: Any) -> Any:
        """Raises ValueError if the log is damaged."""
        wanted, deltas = number, []
        for found, base, body in self._conn.execute("SELECT * FROM deltas ORDER BY number DESC"):
            if found == wanted:
                wanted = base
                deltas.append(from_json(body))
        if wanted != 0:
            raise ValueError("a delta is missing")
        value = from_json(to_json(self._first.get(channel)))
        for delta in reversed(deltas):
            value = applied(value, delta)
        self._latest[channel] = number, value
        return value

    def forget(self) -> None:
        """After a rollback, so that no later row is based on one that is gone."""
        self._latest.clear()
