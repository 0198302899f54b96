"""Run records in SQLite. Every method blocks, and is safe across threads and processes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from treeseeker.errors import SettingsError, StoreError
from treeseeker.runs.record import Record, parse_record, refuse_newer

SCHEMA = 1
_UNFINISHED = "interrupted"
_TABLE = """CREATE TABLE IF NOT EXISTS runs (
    id TEXT PRIMARY KEY, parent_id TEXT, question TEXT NOT NULL, status TEXT NOT NULL,
    answer TEXT, started TEXT NOT NULL, record TEXT NOT NULL)"""


class _TakenError(Exception):
    """Another thread or process holds the run's lock."""


class ListedRun(BaseModel):
    run_id: str
    parent_run_id: str | None
    question: str
    status: str
    """A result's status, or running, or interrupted."""
    answer: str | None
    started: str


class RunStore:
    def __init__(self, home: Path) -> None:
        self._path = home / "runs.sqlite"
        self._unfinished = home / "unfinished"

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=60)) as db, db:
                [version] = db.execute("PRAGMA user_version").fetchone()
                if version > SCHEMA:
                    raise StoreError(f"{self._path} is from a newer TreeSeeker: upgrade to use it")
                if version < SCHEMA:
                    # Records quote the user's files.
                    with suppress(OSError):
                        self._path.chmod(0o600)
                    db.execute("PRAGMA auto_vacuum = FULL")
                    db.execute(_TABLE)
                    db.execute(f"PRAGMA user_version = {SCHEMA}")
                # Saving rewrites a record, and no earlier copy may outlive its deletion.
                db.execute("PRAGMA secure_delete = ON")
                yield db
        except (sqlite3.Error, OSError) as error:
            raise StoreError(f"cannot use {self._path} (see TREESEEKER_HOME): {error}") from None

    def save(self, record: Record) -> None:
        run, result = record.run, record.result
        status, answer = (result.status, result.answer) if result else (_UNFINISHED, None)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._connected() as db:
            db.execute(
                """INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                status = excluded.status, answer = excluded.answer, record = excluded.record""",
                (
                    run.id,
                    run.parent_id,
                    run.question,
                    status,
                    answer,
                    now,
                    record.model_dump_json(),
                ),
            )

    def full_id(self, id: str) -> str:
        """The id of the one run whose id starts so."""
        with self._connected() as db:
            rows = db.execute(
                "SELECT id FROM runs WHERE substr(id, 1, length(?1)) = ?1 LIMIT 2",
                (id.strip().lower() or "-",),
            ).fetchall()
        if len(rows) != 1:
            problem = "several runs start with" if rows else "there is no run"
            raise SettingsError(f"{problem} {id!r}: see `treeseeker runs`")
        return str(rows[0][0])

    def load(self, id: str) -> Record:
        id = self.full_id(id)
        with self._connected() as db:
            [text] = db.execute("SELECT record FROM runs WHERE id = ?", (id,)).fetchone()
        return parse_record(text)

    def listing(self) -> list[ListedRun]:
        """Newest first."""
        with self._connected() as db:
            rows = db.execute(
                "SELECT id, parent_id, question, status, answer, started FROM runs "
                "ORDER BY started DESC, rowid DESC"
            ).fetchall()
        found = [ListedRun(**dict(zip(ListedRun.model_fields, row, strict=True))) for row in rows]
        for run in found:
            if run.status == _UNFINISHED and self._is_claimed(run.run_id):
                run.status = "running"
        return found

    def delete(self, id: str) -> None:
        with self.claim(id), self._connected() as db:
            for [text] in db.execute("SELECT record FROM runs WHERE id = ?", (id,)).fetchall():
                refuse_newer(text)
            db.execute("DELETE FROM runs WHERE id = ?", (id,))

    def checkpoints(self, id: str, graph_version: str) -> Path:
        """Checkpoints name the graph's nodes, so each version of the graph keeps its own."""
        return self._unfinished / f"{id}.{graph_version}.sqlite"

    def drop_checkpoints(self, id: str) -> None:
        for path in self._unfinished.glob(f"{id}.*.sqlite*"):
            path.unlink(missing_ok=True)

    @contextmanager
    def claim(self, id: str) -> Iterator[None]:
        """Keeps others off a run. Afterwards only an unfinished run still has checkpoints."""
        with self._connected():
            self._unfinished.mkdir(mode=0o700, exist_ok=True)
        self._sweep()
        try:
            # Whoever lists or sweeps the runs holds a lock for a moment.
            with self._locked(id, wait=0.5):
                try:
                    yield
                finally:
                    self._tidy(id)
        except _TakenError:
            raise SettingsError(f"run {id} is still running") from None

    @contextmanager
    def _locked(self, id: str, wait: float = 0) -> Iterator[None]:
        """The system lets go if this process is killed."""
        path = self._unfinished / f"{id}.lock"
        lock = FileLock(path, timeout=wait, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise _TakenError from None
        try:
            yield
        finally:
            # Before the release, so that a waiter finds the file gone and makes another.
            # Windows refuses, and there the release removes it.
            with suppress(OSError):
                path.unlink()
            lock.release()

    def _is_claimed(self, id: str) -> bool:
        if not (self._unfinished / f"{id}.lock").exists():
            return False
        try:
            with self._locked(id):
                return False
        except _TakenError:
            return True

    def _is_unfinished(self, id: str) -> bool:
        with self._connected() as db:
            query = "SELECT 1 FROM runs WHERE id = ? AND status = ?"
            return db.execute(query, (id, _UNFINISHED)).fetchone() is not None

    def _tidy(self, id: str) -> None:
        if not self._is_unfinished(id):
            self.drop_checkpoints(id)

    def _sweep(self) -> None:
        """Clears up after processes that were killed before their first save or after the last."""
        for id in {path.name.partition(".")[0] for path in self._unfinished.iterdir()}:
            with suppress(_TakenError), self._locked(id):
                self._tidy(id)
