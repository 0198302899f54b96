"""What ten times the work costs in bytes kept, bytes written and CPU time. It needs Linux.

python -m benchmarks.storage [--only refreshes|follow-ups|rounds] [--repeats N]

The model is scripted. Each refresh finds a changed fact, each follow-up asks for a new one, and
each round finds one. Exits with 1 if ten times the work costs over twelve times any of the three.
"""

import argparse
import asyncio
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

import treeseeker
from benchmarks.overhead import dig
from tests.scripted import Library, Page, Script
from treeseeker.evaluation.table import markdown
from treeseeker.runs.usage import disk_use
from treeseeker.settings import Settings, load_settings

MOST = 12


async def refreshes(number: int, home: Path) -> None:
    page = home.with_name("orla.txt")
    page.write_text("The mayor of Orla is Mayor 1000.")
    given = {"model": Script().model(), "home": home}
    result = await treeseeker.aask("What is the mayor of Orla?", docs=[page], **given)
    for n in range(1001, 1001 + number):
        page.write_text(f"The mayor of Orla is Mayor {n}.")
        result = await treeseeker.arefresh(result, **given)
        assert result.answer == f"Mayor {n}", result


async def follow_ups(number: int, home: Path) -> None:
    result = None
    for n in range(1000, 1001 + number):
        library = Library(Page(f"Town{n}", f"The mayor of Town{n} is Mayor {n}."))
        given = {"model": Script().model(), "search": library, "home": home}
        result = await treeseeker.aask(f"What is the mayor of Town{n}?", follows=result, **given)
        assert result.answer == f"Mayor {n}", result


async def rounds(number: int, home: Path) -> None:
    await dig(load_settings(home=home), number, stored=True)


Work = Callable[[int, Path], Awaitable[None]]
CASES: dict[str, tuple[Work, int]] = {
    "refreshes": (refreshes, 5),
    "follow-ups": (follow_ups, 5),
    "rounds": (rounds, 30),
}


class Cost(NamedTuple):
    kept: int
    """In the run store. An index is not counted."""
    written: int
    """All that the process wrote, with journals, checkpoints and any index."""
    cpu: float


def bytes_written() -> int:
    return int(re.findall(r"wchar: (\d+)", Path("/proc/self/io").read_text())[0])


def cost_of(work: Work, number: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        written, started = bytes_written(), time.process_time()
        asyncio.run(work(number, home))
        cpu = time.process_time() - started
        kept = sum(use.bytes for use in disk_use(home) if use.kind != "index")
        return Cost(kept, bytes_written() - written, cpu)


def compared(work: Work, few: int, repeats: int) -> tuple[list[float], list[float]]:
    """Mean costs. Short runs go before and after each long one, as a machine's speed drifts."""
    cost_of(work, 2)  # Imports are no part of the work.
    costs: dict[int, list[Cost]] = {few: [], 10 * few: []}
    for number in [few, few, few, 10 * few] * repeats + [few] * 3:
        costs[number].append(cost_of(work, number))
    short, long = ([*map(statistics.mean, zip(*each, strict=True))] for each in costs.values())
    return short, long


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=CASES)
    parser.add_argument("--repeats", type=int, choices=range(1, 11), default=2, metavar="N")
    given = parser.parse_args()
    Settings.model_config["env_file"] = None
    for name in [n for n in os.environ if n.startswith(("TREESEEKER_", "LANGSMITH_"))]:
        del os.environ[name]

    rows, ratios = [["Work", "Kept", "Written", "CPU time"]], []
    for name in [given.only] if given.only else CASES:
        work, few = CASES[name]
        short, long = compared(work, few, given.repeats)
        for number, (kept, written, cpu) in [(few, short), (10 * few, long)]:
            sizes = [f"{kept / 1e3:,.0f} kB", f"{written / 1e6:.1f} MB"]
            rows.append([f"{number} {name}", *sizes, f"{cpu:.2f} s"])
        growth = [large / small for small, large in zip(short, long, strict=True)]
        rows.append(["Ratio", *(f"{ratio:.1f}" for ratio in growth)])
        ratios += growth
    print(markdown(rows))
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
