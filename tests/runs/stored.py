"""Records made without a run, and a way into the store's file."""

import sqlite3
from contextlib import closing

from tests.runs.commands import home
from treeseeker.runs.record import FORMAT
from treeseeker.runs.store import RunStore


def put(id, question="Why?", answer=None, parent=None, folder=None):
    """Stores as much of a run as the list reads. Without an answer it is unfinished."""
    run = {"id": id, "parent_id": parent, "question": question}
    result = answer and {"status": "answered", "answer": answer}
    record = {"format": FORMAT, "run": run, "result": result}
    RunStore(folder or home()).advance(record, None, record)


def alter(statement, *values):
    with closing(sqlite3.connect(home() / "runs.sqlite")) as db, db:
        db.execute(statement, values)


def files():
    return {path: path.read_bytes() for path in home().rglob("*") if path.is_file()}
