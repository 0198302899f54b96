import subprocess
import sys
import threading
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest

from treeseeker.batch.ledger import BatchLedger
from treeseeker.batch.questions import RowQuestion

NAMES = ["".join(parts) for parts in product("BDFGHKLMNP", "aeiou", ["rn", "lt", "sk", "mp"])]


@pytest.mark.slow
def test_200_rows_killed_halfway_come_out_in_order_with_none_researched_twice(towns):
    halfway = threading.Event()

    def reply(body):
        if len(towns.planned) >= 100:
            halfway.set()
        return towns.script.over_http(body)

    towns.model.reply = reply
    towns.write(*NAMES)
    command = [sys.executable, "-m", "treeseeker", *towns.command("--no-cache")]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not halfway.wait(0.1):
            pass
        process.kill()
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
