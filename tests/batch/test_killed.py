import subprocess
import sys
import threading
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from treeseeker.batch.ledger import BatchLedger
from treeseeker.batch.questions import Questions, RowQuestion
from treeseeker.runs.store import RunStore

NAMES = ["".join(parts) for parts in product("BDFGHKLMNP", "aeiou", ["rn", "lt", "sk", "mp"])]


def killed_when(servers, is_halfway, *flags):
    halfway = threading.Event()

    def reply(body):
        if is_halfway():
            halfway.set()
        return servers.script.over_http(body)

    servers.model.reply = reply
    command = [sys.executable, "-m", "treeseeker", *servers.command(*flags)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not halfway.wait(0.1):
            pass
        process.kill()


@pytest.mark.slow
def test_25_notes_and_a_damaged_pdf_killed_halfway_give_26_rows_with_none_done_twice(notes):
    said = {f"note {n}.md": f"The end of the lease is {2030 + n}." for n in range(1, 26)}
    notes.write(**said, **{"damaged.pdf": b"%PDF-1.7 cut off"})
    killed_when(notes, lambda: len(notes.script.prompts("verify")) >= 12)
    assert notes.column("file") == ["damaged.pdf", *said]

    questions = Questions.of("What is the end of the lease?", None, of_folder=True)
    with closing(BatchLedger(Path("out.csv"))) as ledger:
        entries = {n: ledger.get(questions.about(Path("notes", n).resolve())) for n in said}
    finished = {name: e.run_id for name, e in entries.items() if e and e.is_finished}
    assert 8 <= len(finished) < 25
    calls = len(notes.script.calls)

    assert notes.run() == 0
    damaged, *rows = notes.rows()
    assert (damaged["status"], damaged["quote"]) == ("unreadable", "")
    assert "corrupt" in damaged["warning"]
    assert {row["file"]: row["quote"] for row in rows} == said
    assert all(row["file"] in row["source"] and row["status"] == "answered" for row in rows)
    assert finished.items() <= {(row["file"], row["run_id"]) for row in rows}
    since = "\n".join(prompt for _, prompt in notes.script.calls[calls:])
    assert not [name for name in finished if said[name] in since]
    assert not [p for _, p in notes.script.calls if sum(text in p for text in said.values()) > 1]
    # The rows that were in flight went on with their own runs.
    assert {run.run_id for run in RunStore(Path("home")).listing()} == {r["run_id"] for r in rows}
    assert not list(Path("home/batch").iterdir())


@pytest.mark.slow
def test_200_rows_killed_halfway_come_out_in_order_with_none_researched_twice(towns):
    towns.write(*NAMES)
    killed_when(towns, lambda: len(towns.planned) >= 100, "--no-cache")
    assert towns.column("town") == NAMES

    with closing(BatchLedger(Path("out.csv"))) as ledger:
        entries = {
            n: ledger.get(RowQuestion(((None, f"What is the mayor of {n}?"),))) for n in NAMES
        }
    finished = {name: e.run_id for name, e in entries.items() if e and e.is_finished}
    assert 96 <= len(finished) < 200
    calls, searches = len(towns.script.calls), len(towns.search.queries)

    assert towns.run("--no-cache") == 0
    assert towns.column("town") == NAMES
    assert towns.column("answer") == [f"Ann {name}sen" for name in NAMES]
    assert finished.items() <= {(row["town"], row["run_id"]) for row in towns.rows()}
    asked = [prompt for _, prompt in towns.script.calls[calls:]] + towns.search.queries[searches:]
    assert not [name for name in finished if f"of {name}" in "\n".join(asked)]
