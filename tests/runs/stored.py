"""Ways to make, alter and compare what the run store holds."""

import sqlite3
from contextlib import closing
from copy import deepcopy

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


def holds(now, then):
    """Fields may have been added, and none lost or changed."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def in_todays_format(record):
    """A record of format 1, with the changes that docs/runs.md lists and no others."""
    record = deepcopy(record) | {"format": FORMAT}
    run = record["run"]
    del run["condensed"]
    nodes = [node for goal in run["goals"].values() for node in goal["tree"].values()]
    for step in nodes + run["decisions"]:
        action = step.pop("action")
        if action and action["tool"] in ("open", "find"):
            action["tool"] = "read"
        step["actions"] = [action] if action else []
    return record
