"""The run store's file: its tables, its migration, and what to tell the user when it fails."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from treeseeker.errors import StoreError
from treeseeker.runs import listing

SCHEMA = 2
_TABLES = (
    *listing.TABLES,
    """CREATE TABLE versions (number INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL,
    base INTEGER, body TEXT NOT NULL)""",
    "CREATE INDEX by_run ON versions (run)",
    "CREATE INDEX by_base ON versions (base)",
)
# Schema 1 kept each record whole, in a column of `runs`.
_VERSIONS_IN_1 = "SELECT rowid AS number, id AS run, NULL AS base, record AS body FROM {}"
_FROM_1 = (
    "ALTER TABLE runs RENAME TO earlier",
    *_TABLES,
    "INSERT INTO runs SELECT rowid, id, parent_id, question, status, answer, started FROM earlier",
    "INSERT INTO versions " + _VERSIONS_IN_1.format("earlier"),
    "DROP TABLE earlier",
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, "SQLITE_FULL", "SQLITE_IOERR_WRITE")

logger = logging.getLogger(__name__)


class DamagedError(StoreError):
    """The file is no longer a sound database."""


def failure(path: Path, error: sqlite3.Error | OSError) -> StoreError:
    """One line, with the cause and the cure."""
    cause = getattr(error, "strerror", None) or error
    code = error.errno if isinstance(error, OSError) else getattr(error, "sqlite_errorname", "")
    if str(code).startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return DamagedError(
            f"{path} is damaged ({cause}): restore it from a backup, or move it away. "
            "New questions still work"
        )
    if code in (*_NO_ROOM, "SQLITE_IOERR_SHMSIZE"):
        cure = "free some disk space, as `treeseeker runs --prune 0` does, and try again"
    elif code == "SQLITE_BUSY":
        cure = "close the program that holds it, and try again"
    else:
        cure = "set TREESEEKER_HOME to a folder that you can read and write"
    return StoreError(f"cannot use {path} ({cause}): {cure}")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise failure(path, error) from None


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view. Nothing is made or migrated, so a read-only home can be read."""
    with explained(path), closing(_connect(path if path.exists() else ":memory:")) as db:
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute("BEGIN")
        schema = _schema(db, path)
        if schema == 0:
            for statement in _TABLES:
                db.execute(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))
        elif schema == 1:
            db.execute("CREATE TEMP VIEW versions AS " + _VERSIONS_IN_1.format("runs"))
        yield db


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, which includes any migration."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(_connect(path)) as db, db:
            if _schema(db, path) == 0:
                with suppress(OSError):
                    path.chmod(0o600)  # Records quote the user's files.
                db.execute("PRAGMA auto_vacuum = FULL")
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            # Read again, since another process may have migrated it while this one waited.
            if (schema := _schema(db, path)) < SCHEMA:
                for statement in _FROM_1 if schema else _TABLES:
                    db.execute(statement)
                listing.Listing(db).build_index("main")
                db.execute(f"PRAGMA user_version = {SCHEMA}")
            yield db


def set_aside(path: Path) -> None:
    """Makes way for a new file. The damaged one is kept, since most of it may be recoverable."""
    lock = FileLock(path.with_suffix(".lock"))
    with explained(path), lock:
        with suppress(DamagedError), reading(path) as db:
            if db.execute("PRAGMA main.integrity_check(1)").fetchone()[0] == "ok":
                return  # Another run has already replaced it.
        kept = path.with_suffix(f".damaged-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite")
        path.rename(kept)
    logger.warning(
        "The stored runs were damaged. They are kept in %s; new ones start afresh.", kept
    )


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=60, isolation_level=None)


def _schema(db: sqlite3.Connection, path: Path) -> int:
    schema: int = db.execute("PRAGMA user_version").fetchone()[0]
    if schema > SCHEMA:
        raise StoreError(f"{path} is from a newer TreeSeeker: upgrade to use it")
    return schema
