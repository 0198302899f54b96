"""What format 1 stored must open in every later version. `format-1.jsonl` is never regenerated."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import treeseeker
from tests.runs.commands import cli, home
from tests.runs.stored import holds, in_todays_format
from tests.scripted import Library, Page, Script
from treeseeker.runs.store import RunStore

LINES = Path(__file__).with_name("format-1.jsonl").read_text(encoding="utf-8").splitlines()
RECORDS = [json.loads(line) for line in LINES]


@pytest.fixture(autouse=True)
def stored(isolated):
    home().mkdir()
    with closing(sqlite3.connect(home() / "runs.sqlite")) as db, db:
        db.execute(
            "CREATE TABLE runs (id TEXT PRIMARY KEY, parent_id TEXT, question TEXT NOT NULL, "
            "status TEXT NOT NULL, answer TEXT, started TEXT NOT NULL, record TEXT NOT NULL)"
        )
        db.execute("PRAGMA user_version = 1")
        for line, record in zip(LINES, RECORDS, strict=True):
            listed = ("run_id", "parent_run_id", "question", "status", "answer")
            row = [*(record["result"][name] for name in listed), "2026-12-26T08:00:00+00:00", line]
            db.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)", row)


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record["run"]["job"]["kind"])
def test_each_kind_of_run_opens_whole_and_is_shown(record):
    id = record["run"]["id"]
    assert holds(RunStore(home()).load(id).model_dump(mode="json"), in_todays_format(record))
    assert holds(cli("show", id, "--json").json, record["result"])
    assert record["result"]["evidence"][0]["quote"] in cli("show", id, "--format", "html").out


def test_a_stored_run_can_still_be_corrected():
    result = RECORDS[0]["result"]
    id = next(item["id"] for item in result["evidence"] if "Orla is Ann Ek" in item["quote"])
    library = Library(Page("Cy Berg", "The birthplace of Cy Berg is Lund."))
    tools = {"model": Script().model(), "search": library}
    child = treeseeker.correct(result["run_id"], evidence=id, statement="Cy Berg", **tools)
    assert child.answer == "Lund"
