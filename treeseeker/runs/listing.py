"""The list of stored runs, which can be paged and searched without opening any record."""

import sqlite3

from pydantic import BaseModel

from treeseeker.text.words import tokens

TABLES = (
    """CREATE TABLE runs (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, parent_id TEXT,
    question TEXT NOT NULL, status TEXT NOT NULL, answer TEXT, started TEXT NOT NULL)""",
    "CREATE INDEX by_parent ON runs (parent_id)",
)
_WORDS = """CREATE VIRTUAL TABLE {}.words
    USING fts5(text, columnsize = 0, tokenize = "ascii tokenchars '.,'")"""
_COLUMNS = "id, parent_id, question, status, answer, started"
_LAST_NUMBER = 2**63 - 1


class ListedRun(BaseModel):
    run_id: str
    parent_run_id: str | None
    question: str
    status: str
    """A result's status, or running, or interrupted."""
    answer: str | None
    started: str


class RunPage(BaseModel):
    runs: list[ListedRun]
    """Newest first."""
    next: int | None
    """The cursor of the page that follows. Runs added or deleted meanwhile do not shift it."""


class Lineage(BaseModel):
    ancestors: list[ListedRun]
    """Oldest first, and back only as far as the first that was deleted."""
    run: ListedRun
    children: list[ListedRun]
    """Its own corrections, refreshes and follow-ups, oldest first."""


class Listing:
    """For use within one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def put(self, run: ListedRun) -> None:
        """Of a run that is already listed, only the status and the answer change."""
        changed = self._db.execute(
            f"""INSERT INTO runs ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id)
            DO UPDATE SET status = excluded.status, answer = excluded.answer
            WHERE (status, answer) IS NOT (excluded.status, excluded.answer)""",
            tuple(run.model_dump().values()),
        )
        if changed.rowcount:
            self._index("WHERE id = ?", run.run_id)

    def remove(self, id: str) -> None:
        self._db.execute(
            "DELETE FROM words WHERE rowid = (SELECT rowid FROM runs WHERE id = ?)", (id,)
        )
        self._db.execute("DELETE FROM runs WHERE id = ?", (id,))
        # Until it is merged, the index still holds the words of a deleted row.
        self._db.execute("INSERT INTO words (words) VALUES ('optimize')")

    def build_index(self, schema: str) -> None:
        self._db.execute(_WORDS.format(schema))
        self._index("")

    def _index(self, where: str, *values: str) -> None:
        rows = self._db.execute(f"SELECT rowid, question, answer FROM runs {where}", values)
        self._db.executemany(
            "INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)",
            [(n, _words(f"{question} {answer or ''}")) for n, question, answer in rows.fetchall()],
        )

    def starting_with(self, start: str) -> list[ListedRun]:
        """At most two of the runs whose id starts so."""
        if not start or not start.isprintable():
            return []
        return self._select("WHERE id >= ?1 AND id < ?1 || char(1114111) LIMIT 2", start)

    def get(self, id: str | None) -> ListedRun | None:
        return next(iter(self._select("WHERE id = ?", id)), None)

    def page(self, search: str, limit: int | None, cursor: int | None) -> RunPage:
        source, values = "runs WHERE", []
        if search.strip():
            if not self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'words'").fetchone():
                self.build_index("temp")  # The store has not been migrated yet.
            source, values = "words WHERE words MATCH ? AND", [_match(search)]
        upto = _LAST_NUMBER if cursor is None else max(0, min(cursor, _LAST_NUMBER))
        rows = self._db.execute(
            f"""SELECT rowid, {_COLUMNS} FROM runs WHERE rowid IN (
                SELECT rowid FROM {source} rowid <= ? ORDER BY rowid DESC LIMIT ?
            ) ORDER BY rowid DESC""",
            (*values, upto, -1 if limit is None else limit + 1),
        ).fetchall()
        runs = [_listed(row[1:]) for row in rows[:limit]]
        return RunPage(runs=runs, next=rows[-1][0] if len(rows) > len(runs) else None)

    def lineage(self, run: ListedRun) -> Lineage:
        line, oldest = {run.run_id: run}, run
        while (parent := self.get(oldest.parent_run_id)) and parent.run_id not in line:
            line[parent.run_id] = oldest = parent
        children = self._select("WHERE parent_id = ? ORDER BY rowid", run.run_id)
        return Lineage(ancestors=[*line.values()][:0:-1], run=run, children=children)

    def _select(self, where: str, id: str | None) -> list[ListedRun]:
        return list(map(_listed, self._db.execute(f"SELECT {_COLUMNS} FROM runs {where}", (id,))))


def _listed(row: tuple[str | None, ...]) -> ListedRun:
    return ListedRun.model_validate(dict(zip(ListedRun.model_fields, row, strict=True)))


def _words(text: str) -> str:
    return " ".join(tokens(text))


def _match(search: str) -> str:
    """Every word must begin some word of the run. Nothing typed is read as FTS5's syntax."""
    return " ".join(f'"{words}"*' for words in map(_words, search.split()) if words) or '""'
