"""Searches and pages already fetched, as compressed JSON in one SQLite file.

The cache only saves time, so nothing that goes wrong with it may fail a run.
"""

import asyncio
import hashlib
import json
import logging
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from treeseeker.errors import StoreError
from treeseeker.settings import Settings

MAX_BYTES = 256 * 2**20
FORMAT = 1
"""Part of every key. Raise it when the meaning of an entry changes."""

_SCHEMA = """
CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, stored REAL, size INTEGER, body BLOB);
CREATE INDEX IF NOT EXISTS by_age ON entries (stored, size);
"""
_DROP_OLDEST = """
DELETE FROM entries WHERE rowid IN (
    SELECT id FROM (
        SELECT rowid AS id, SUM(size) OVER (ORDER BY stored DESC) AS total FROM entries
    ) WHERE total > ?
)
"""

Entry = TypeVar("Entry", bound=BaseModel)
logger = logging.getLogger(__name__)


def cache_key(*parts: object) -> str:
    """A hash, so that a password in an endpoint's address is not stored."""
    return hashlib.sha256(json.dumps([FORMAT, *parts], default=str).encode()).hexdigest()


class Cache:
    def __init__(self, settings: Settings) -> None:
        self._path = settings.home / "cache" / "web.sqlite"
        self._lifetime = settings.cache_hours * 3600
        self._off = settings.no_cache

    async def get(self, key: str, shape: type[Entry]) -> Entry | None:
        return None if self._off else await asyncio.to_thread(self._get, key, shape)

    async def put(self, key: str, entry: BaseModel) -> None:
        if not self._off:
            await asyncio.to_thread(self._put, key, entry)

    def prune(self, days: int) -> None:
        """Removes what was stored that long ago, and gives the room back. It blocks."""
        before = time.time() - days * 86_400
        try:
            if self._holds_any_since(before):
                with self._connect() as db:
                    with db:
                        db.execute("DELETE FROM entries WHERE stored <= ?", (before,))
                    db.execute("VACUUM")
            else:
                self._path.unlink(missing_ok=True)  # This works even on a full disk.
        except (sqlite3.Error, OSError) as error:
            raise StoreError(f"cannot prune {self._path} ({error}): delete the file") from None

    def _holds_any_since(self, moment: float) -> bool:
        if self._path.exists():
            with self._forgiving(), self._connect() as db:
                query = "SELECT 1 FROM entries WHERE stored > ?"
                return db.execute(query, (moment,)).fetchone() is not None
        return False

    def _get(self, key: str, shape: type[Entry]) -> Entry | None:
        with self._forgiving(), self._connect() as db:
            row = db.execute(
                "SELECT body FROM entries WHERE key = ? AND stored > ?",
                (key, time.time() - self._lifetime),
            ).fetchone()
            if row:
                return shape.model_validate_json(zlib.decompress(row[0]))
        return None

    def _put(self, key: str, entry: BaseModel) -> None:
        body = zlib.compress(entry.model_dump_json().encode())
        if len(body) > MAX_BYTES // 4:
            return
        now = time.time()
        with self._forgiving(), self._connect() as db, db:
            db.execute("REPLACE INTO entries VALUES (?, ?, ?, ?)", (key, now, len(body), body))
            db.execute("DELETE FROM entries WHERE stored <= ?", (now - self._lifetime,))
            if db.execute("SELECT TOTAL(size) FROM entries").fetchone()[0] > MAX_BYTES:
                db.execute(_DROP_OLDEST, (MAX_BYTES,))

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        # What someone searched for is private, hence the mode.
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=5, isolation_level="IMMEDIATE")) as db:
            db.executescript(_SCHEMA)
            yield db

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, zlib.error, ValidationError) as error:
            logger.info("The cache at %s was passed over: %s", self._path, error)
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                with suppress(OSError):
                    self._path.unlink()
