"""Scans beside ripgrep, and a grouped sum beside bare SQLite, at two sizes ten times apart.

python benchmarks/collection.py TEXT_FOLDER
"""

import argparse
import multiprocessing
import random
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle
from pathlib import Path

from treeseeker.tools.collection import ScanRequest
from treeseeker.tools.index import LocalIndex

PATTERNS = [
    "walrus",
    "Victor Stinner",
    "^Status: (Rejected|Withdrawn)",
    "deprecat(ed|ion)|obsolete",
    r"\b\d{4}-\d\d-\d\d\b",
    r"\w+@\w+\.org",
    "python",
    r"\bpython\b",
]
SUMS = {
    "sum": "SELECT city, sum(amount) FROM sales GROUP BY city",
    "filtered sum": "SELECT city, sum(amount) FROM sales WHERE units > 50 GROUP BY city",
}
REPEATS = 3

Figures = dict[str, tuple[float, float | None]]
"""Each of ours, with its peer's if it has one."""


def seconds(work: Callable[[], object]) -> float:
    """Of CPU, in this process and those that it starts, so that waiting for a core is left out."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    work()
    return used() - start


def race(ours: Callable[[], object], peer: Callable[[], object]) -> tuple[float, float]:
    """The best milliseconds of each. They take turns, so that other load falls on both."""
    times = [(seconds(ours), seconds(peer)) for _ in range(REPEATS)]
    return 1000 * min(pair[0] for pair in times), 1000 * min(pair[1] for pair in times)


def peak_memory() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def index_texts(source: Path, folder: Path, size: int) -> None:
    """Indexes copies of the source's files, and writes the index's text to one file for ripgrep."""
    (folder / "docs").mkdir(parents=True)
    copies = []
    for number, path in enumerate(cycle(sorted(p for p in source.rglob("*") if p.is_file()))):
        copies.append(folder / "docs" / f"{number}{path.suffix}")
        if (size := size - copies[-1].write_bytes(path.read_bytes())) <= 0:
            break
    index = LocalIndex([folder / "docs"], folder / "home")
    with (folder / "text").open("w", encoding="utf-8") as file:
        for document in filter(None, (index.open(path.resolve().as_uri()) for path in copies)):
            file.writelines(f"{passage.text}\n" for passage in document.passages)


def index_sales(folder: Path, rows: int) -> None:
    (folder / "docs").mkdir(parents=True)
    chance, bare = random.Random(0), sqlite3.connect(folder / "bare.db")
    sales = [
        (n, f"City {chance.randrange(500)}", chance.randrange(100), chance.randrange(10**6) / 100)
        for n in range(rows)
    ]
    lines = (",".join(map(str, sale)) for sale in sales)
    (folder / "docs" / "sales.csv").write_text("\n".join(["Id,City,Units,Amount", *lines]))
    with bare:
        bare.execute("CREATE TABLE sales (id INTEGER, city TEXT, units INTEGER, amount REAL)")
        bare.executemany("INSERT INTO sales VALUES (?, ?, ?, ?)", sales)
    LocalIndex([folder / "docs"], folder / "home").update()


def first_use(folder: Path, question: str) -> float:
    index = LocalIndex([folder / "docs"], folder / "home")
    index.update()
    return 1000 * seconds(index.tables if question == "tables" else partial(scan, index, "walrus"))


def scan(index: LocalIndex, pattern: str) -> int:
    return index.scan(ScanRequest(pattern)).matches


def scans(folder: Path) -> Figures:
    figures: Figures = {"first scan of a later start, ms": (first_use(folder, "scan"), None)}
    index = LocalIndex([folder / "docs"], folder / "home")
    for pattern in PATTERNS:
        command = ["rg", "--no-config", "-ic", pattern, str(folder / "text")]
        ripgrep = partial(subprocess.run, command, capture_output=True)
        counts = f"{scan(index, pattern)} : {int(ripgrep().stdout or 0)} lines"
        print(f"{folder.name} /{pattern}/ {counts}", file=sys.stderr)
        figures[f"/{pattern}/, ms"] = race(partial(scan, index, pattern), ripgrep)
    return figures | {"peak memory of scans, MB": (peak_memory(), None)}


def sums(folder: Path) -> Figures:
    index, bare = LocalIndex([folder / "docs"], folder / "home"), sqlite3.connect(":memory:")
    index.update()
    figures: Figures = {
        "tables of a later start, ms": (1000 * seconds(index.tables), None),
        "loading, ms": (1000 * seconds(partial(index.query, "SELECT 1 FROM sales LIMIT 1")), None),
        "peak memory of loading, MB": (peak_memory(), None),
    }
    sqlite3.connect(folder / "bare.db").backup(bare)
    for name, sql in SUMS.items():
        rounded = [(city, round(total, 2)) for city, total in bare.execute(sql)]
        assert [
            (c, round(float(t or 0), 2)) for c, t in index.query(sql, limit=500).rows
        ] == rounded
        peer = partial(lambda sql: bare.execute(sql).fetchall(), sql)
        figures[f"{name}, ms"] = race(partial(index.query, sql), peer)
    return figures


def measure(source: Path, scratch: Path, megabytes: int, rows: int) -> Figures:
    texts, sales = scratch / f"{megabytes}-MB", scratch / f"{rows}-rows"
    # A new process for each step, so that neither memory nor caches carry over.
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        if not texts.exists():
            pool.submit(index_texts, source, texts, megabytes * 10**6).result()
        if not sales.exists():
            pool.submit(index_sales, sales, rows).result()
        for kept in scratch.glob("*/home/index/*/derived/*"):
            kept.unlink()
        return {
            "first scan ever, ms": (pool.submit(first_use, texts, "scan").result(), None),
            **pool.submit(scans, texts).result(),
            "first tables ever, ms": (pool.submit(first_use, sales, "tables").result(), None),
            **pool.submit(sums, sales).result(),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure scans and queries beside their peers.")
    parser.add_argument(
        "texts", type=Path, help="a folder of text files, copied as often as needed"
    )
    parser.add_argument("--megabytes", type=int, default=100, help="the larger size of the text")
    parser.add_argument("--rows", type=int, default=1_000_000, help="the larger size of the table")
    parser.add_argument(
        "--keep", type=Path, help="a folder that keeps the indexes for the next run"
    )
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (
            measure(given.texts, given.keep or Path(scratch), given.megabytes // n, given.rows // n)
            for n in (10, 1)
        )
    print(
        f"{'':<40}{'a tenth':>9}{'whole':>9}{'growth':>8}{'peer':>9}{'ratio':>7}{'its growth':>12}"
    )
    for name, (ours, peer) in large.items():
        tenth, peer_tenth = small[name]
        beside = (
            f"{peer:>9.0f}{ours / peer:>7.1f}{peer / peer_tenth:>12.1f}"
            if peer and peer_tenth
            else ""
        )
        print(f"{name:<40}{tenth:>9.0f}{ours:>9.0f}{ours / tenth:>8.1f}{beside}")


if __name__ == "__main__":
    main()
