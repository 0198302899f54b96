"""One SQLite connection that a query can read, and do nothing else with, within limits."""

import sqlite3
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from treeseeker.tools.collection.results import QueryError
from treeseeker.tools.collection.sql.functions import add_functions
from treeseeker.tools.collection.sql.statement import READ_ONLY, refusal
from treeseeker.tools.collection.tables.table import Table

MAX_QUERY_SECONDS = 10
MAX_VALUE_BYTES = 1_000_000
MAX_COLUMNS = 1_000
_TYPES = {"integer": "INTEGER", "number": "REAL", "date": "TEXT", "text": "TEXT"}
_BARRED_FUNCTIONS = ("load_extension", "fts3_tokenizer", "sqlite_")


class Database:
    """The caller lets one thread in at a time."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        # Sorts and subqueries that outgrow a few MB go to a file, so they cannot exhaust memory.
        self._connection.execute("PRAGMA temp_store = FILE")
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, MAX_COLUMNS)
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 1_000)
        self._refusals: list[QueryError] = []
        self._is_late = False
        add_functions(self._connection, self._refusals)

    def load(self, name: str, table: Table, *, is_extra: bool) -> None:
        """Row n of the table gets the rowid n + 1. An extra table hides another of its name."""
        columns = table.info.columns
        if len(columns) > MAX_COLUMNS:
            raise refusal(f"{name} is past the limit of {MAX_COLUMNS:,} columns")
        target = f"{'temp' if is_extra else 'main'}.{_quoted(name)}"
        declared = ", ".join(f"{_quoted(column.name)} {_TYPES[column.type]}" for column in columns)
        marks = ", ".join("?" * len(columns))
        try:
            with self._connection:
                self._connection.execute(f"DROP TABLE IF EXISTS {target}")
                self._connection.execute(f"CREATE TABLE {target} ({declared})")
                rows = zip(*table.values, strict=True)
                self._connection.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)
        except sqlite3.Error as error:
            raise refusal(f"{name} cannot be loaded: {error}") from error

    def drop_extra(self, name: str) -> None:
        self._connection.execute(f"DROP TABLE IF EXISTS temp.{_quoted(name)}")

    @contextmanager
    def reading(self, tables: Collection[str]) -> Iterator[None]:
        """For the statements of one query, which share its time."""

        def authorize(action: int, first: str | None, second: str | None, *_: object) -> int:
            if action == sqlite3.SQLITE_FUNCTION:
                is_allowed = not (second or "").lower().startswith(_BARRED_FUNCTIONS)
            elif action == sqlite3.SQLITE_READ:
                # With no column named, this may be a count of a subquery's rows.
                is_allowed = (first or "").lower() in tables or not second
            else:
                is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE)
            return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY

        done = threading.Event()
        watch = threading.Thread(target=self._interrupt_when_late, args=[done], daemon=True)
        self._is_late = False
        self._connection.set_authorizer(authorize)
        watch.start()
        try:
            yield
        finally:
            done.set()
            watch.join()
            self._connection.set_authorizer(None)

    @contextmanager
    def run(self, sql: str, more_bytes: int = 0) -> Iterator[sqlite3.Cursor]:
        """Only while `reading`."""
        self._refusals.clear()
        usual = self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES + more_bytes)
        cursor = self._connection.cursor()
        try:
            yield cursor.execute(sql)
        except (sqlite3.Error, MemoryError) as error:
            raise self._explained(error) from error
        finally:
            cursor.close()
            self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, usual)

    def _interrupt_when_late(self, done: threading.Event) -> None:
        # An interrupt between two statements is lost, so it is repeated.
        delay: float = MAX_QUERY_SECONDS
        while not done.wait(delay):
            self._is_late, delay = True, 0.02
            self._connection.interrupt()

    def _explained(self, error: Exception) -> QueryError:
        if self._refusals:
            return self._refusals[0]
        if self._is_late:
            return refusal(
                f"the query ran past the limit of {MAX_QUERY_SECONDS} seconds;"
                " give each join a condition and each recursion an end"
            )
        if isinstance(error, MemoryError | sqlite3.DataError):
            return refusal(
                f"the query ran past the limit of memory, {MAX_VALUE_BYTES / 1e6:g} MB for a value"
            )
        if "authoriz" in str(error) or "prohibited" in str(error):
            return refusal(READ_ONLY)
        return refusal(f"the query failed: {error!s:.200}")


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))
