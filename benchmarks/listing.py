"""The time to list and search 1,000 stored runs against 100.

python -m benchmarks.listing

Each run is a copy of one scripted run under another id, question and answer, and every five form
a chain. Exits with 1 if anything takes over twice as long with ten times the runs.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import treeseeker
from tests.scripted import Library, Page, Script
from treeseeker.evaluation.table import markdown
from treeseeker.runs.store import RunStore

MOST = 2
SIZES = (100, 1000)
REPEATS = 300
READS: dict[str, tuple[Callable[[RunStore], object], int]] = {
    "The first page of 50": (lambda store: store.page().runs, 50),
    "The oldest 50": (lambda store: store.page(cursor=50).runs, 50),
    "Search, words of every run": (lambda store: store.page("the mayor").runs, 50),
    "Search, one run's answer": (lambda store: store.page("mayor keeper 1042").runs, 1),
    "Search, no match": (lambda store: store.page("zebra").runs, 0),
    "Ancestors and children": (lambda store: store.lineage("1043").ancestors, 3),
    "Opening a run": (lambda store: [store.load("1043")], 1),
}
"""Each with the number of runs that it must find."""


def filled(home: Path, size: int) -> RunStore:
    library = Library(Page("Orla", "The mayor of Orla is Ann Ek."))
    given = {"model": Script().model(), "search": library, "home": home}
    id = treeseeker.ask("What is the mayor of Orla?", **given).run_id
    store = RunStore(home)
    record = store.load(id)
    store.delete(id)
    for n in range(1000, 1000 + size):
        record.run.id, record.run.parent_id = f"{n}abcdef", f"{n - 1}abcdef" if n % 5 else None
        record.run.question, record.result.answer = f"Who is the mayor of Town{n}?", f"Keeper {n}"
        store.save(record)
    return store


def main() -> int:
    rows, ratios = [["Median CPU time", *(f"{size:,} runs" for size in SIZES), "Ratio"]], []
    with tempfile.TemporaryDirectory() as folder:
        stores = [filled(Path(folder, str(size)), size) for size in SIZES]
        for name, (read, wanted) in READS.items():
            times: list[list[float]] = [[], []]
            for _ in range(REPEATS):
                for store, taken in zip(stores, times, strict=True):
                    started = time.process_time()
                    found = read(store)
                    taken.append(time.process_time() - started)
                    assert len(found) == wanted, name
            few, many = map(statistics.median, times)
            ratios.append(many / few)
            rows.append([name, *(f"{1000 * t:.2f} ms" for t in (few, many)), f"{many / few:.2f}"])
    print(markdown(rows))
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
