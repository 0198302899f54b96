"""What a batch has done, in a SQLite file beside its output. Each change is on disk at once."""

import sqlite3
import threading
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from treeseeker.batch.questions import RowQuestion
from treeseeker.errors import SettingsError, StoreError
from treeseeker.state.usage import Usage

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS entries (questions TEXT PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS outputs (digest TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS spent (id INTEGER PRIMARY KEY, usage TEXT NOT NULL);
COMMIT;
"""


class Entry(BaseModel):
    run_id: str
    cells: list[str] | None = None
    """None while the run has not ended."""
    failed: bool = False
    usage: Usage = Usage()
    warning: str = ""
    unreadable: bool = False
    stamp: str = ""
    digest: str = ""
    """With `stamp`, the version of the row's document that the run began on."""

    @property
    def is_finished(self) -> bool:
        return self.cells is not None and not self.failed


def ledger_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.progress")


class BatchLedger:
    """Keeps other processes out while it is open. The system lets go if this one is killed."""

    def __init__(self, output: Path) -> None:
        self._path = ledger_path(output)
        self._lock = threading.Lock()
        try:
            self._db = sqlite3.connect(
                self._path, timeout=0.2, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise SettingsError(f"--output: cannot write {self._path}: {error}") from None
        try:
            self._db.executescript(_SCHEMA)
        except sqlite3.Error as error:
            self._db.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise SettingsError(f"another batch is writing {output}") from None
            raise SettingsError(
                f"cannot use {self._path} ({error}): delete it to start afresh"
            ) from None
        stored = self._execute("SELECT questions, entry FROM entries")
        self._entries = {key: Entry.model_validate_json(entry) for key, entry in stored}
        spent = self._execute("SELECT usage FROM spent")
        self.spent = Usage.model_validate_json(spent[0][0]) if spent else Usage()
        """Every model call of every start, those of failed and unfinished rows included."""

    def get(self, inquiry: RowQuestion) -> Entry | None:
        return self._entries.get(inquiry.key)

    def put(self, inquiry: RowQuestion, entry: Entry) -> None:
        self._execute("REPLACE INTO entries VALUES (?, ?)", inquiry.key, entry.model_dump_json())
        self._entries[inquiry.key] = entry

    def forget(self, inquiry: RowQuestion) -> None:
        self._execute("DELETE FROM entries WHERE questions = ?", inquiry.key)
        del self._entries[inquiry.key]

    def charge(self, usage: Usage) -> None:
        self.spent += usage
        self._execute("REPLACE INTO spent VALUES (1, ?)", self.spent.model_dump_json())

    def note_output(self, digest: str) -> None:
        self._execute("REPLACE INTO outputs VALUES (?)", digest)

    def wrote(self, digest: str) -> bool:
        return bool(self._execute("SELECT 1 FROM outputs WHERE digest = ?", digest))

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _execute(self, statement: str, *values: str) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"cannot use {self._path}: {error}") from None
