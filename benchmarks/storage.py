"""What ten times the work costs in bytes kept, bytes written and time. It needs Linux.

python -m benchmarks.storage [--only refreshes|follow-ups|rounds] [--repeats N]

The model is scripted. Each refresh finds a changed fact, each follow-up asks for a new one, and
each round finds one. Exits with 1 if ten times the work costs over twelve times any of the three.
"""

import argparse
import asyncio
import inspect
import os
import re
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from functools import wraps
from itertools import pairwise
from pathlib import Path

import treeseeker
from benchmarks.overhead import QUESTION, Digging, Endless
from tests.scripted import Library, Page, Script
from treeseeker.api import resources_from
from treeseeker.evaluation.table import markdown
from treeseeker.runs.checkpoints import LatestOnlySaver
from treeseeker.runs.driver import Driver
from treeseeker.runs.requests import RunRequest
from treeseeker.runs.store import RunStore
from treeseeker.runs.usage import disk_use
from treeseeker.settings import Settings
from treeseeker.state.run import Event

MOST = 12


class StoreClock:
    """Runs while any call to the run store or the checkpointer is under way."""

    def __init__(self) -> None:
        self.seconds, self._since, self._calls, self._lock = 0.0, 0.0, 0, threading.Lock()

    def watch(self, owner: type, *names: str) -> None:
        for name in names:
            setattr(owner, name, self._timed(getattr(owner, name)))

    def _timed(self, method: Callable) -> Callable:
        async def awaited(*args, **kwargs):
            with self._running():
                return await method(*args, **kwargs)

        is_async = inspect.iscoroutinefunction(method)
        return wraps(method)(awaited) if is_async else self._running()(method)

    @contextmanager
    def _running(self) -> Iterator[None]:
        with self._lock:
            self._since = self._since if self._calls else time.perf_counter()
            self._calls += 1
        try:
            yield
        finally:
            with self._lock:
                self._calls -= 1
                self.seconds += 0 if self._calls else time.perf_counter() - self._since


CLOCK = StoreClock()
ROUND_STARTS: list[tuple[float, float]] = []
"""The time, and the store's clock, at each round of the latest long run."""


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
    def note(event: Event) -> None:
        if event.type == "round":
            ROUND_STARTS.append((time.perf_counter(), CLOCK.seconds))

    ROUND_STARTS.clear()
    limits = {"max_rounds": number, "max_tokens": 10**9, "max_seconds": 36_000}
    resources = resources_from(Digging().model(), Endless(), home=home, **limits)
    async with aclosing(resources):
        result = await Driver(resources, note).start(RunRequest(QUESTION))
    assert result.usage.searches == number, result


Work = Callable[[int, Path], Awaitable[None]]
CASES: dict[str, tuple[Work, int]] = {
    "refreshes": (refreshes, 5),
    "follow-ups": (follow_ups, 5),
    "rounds": (rounds, 30),
}


@dataclass(frozen=True)
class Cost:
    kept: int
    """In the run store. An index is not counted."""
    written: int
    """All that the process wrote, with journals, checkpoints and any index."""
    seconds: float
    store_seconds: float


def bytes_written() -> int:
    return int(re.findall(r"wchar: (\d+)", Path("/proc/self/io").read_text())[0])


def cost_of(work: Work, number: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        written, started, stored = bytes_written(), time.perf_counter(), CLOCK.seconds
        asyncio.run(work(number, home))
        seconds = time.perf_counter() - started
        kept = sum(use.bytes for use in disk_use(home) if use.kind != "index")
        return Cost(kept, bytes_written() - written, seconds, CLOCK.seconds - stored)


def round_cost(number: int) -> str:
    """The median of the nine rounds around it."""
    near = list(pairwise(ROUND_STARTS[number - 5 : number + 5]))
    whole, store = (1000 * statistics.median(b[n] - a[n] for a, b in near) for n in (0, 1))
    return f"round {number}: {whole:.0f} ms, of which the store {store:.0f} ms"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=CASES)
    parser.add_argument("--repeats", type=int, default=3, help="the quickest is reported")
    given = parser.parse_args()
    Settings.model_config["env_file"] = None
    for name in [n for n in os.environ if n.startswith(("TREESEEKER_", "LANGSMITH_"))]:
        del os.environ[name]
    CLOCK.watch(RunStore, "advance", "load", "first_and_last", "drop_checkpoints")
    CLOCK.watch(LatestOnlySaver, "setup", "aput", "aput_writes", "aget_tuple")

    rows, ratios = [["Work", "Kept", "Written", "Time", "Of it, the store", "The rest"]], []
    for name in [given.only] if given.only else CASES:
        work, few = CASES[name]
        cost_of(work, 2)  # Imports are no part of the work.
        figures = []
        for number in (few, 10 * few):
            c = min((cost_of(work, number) for _ in range(given.repeats)), key=lambda c: c.seconds)
            times = [c.seconds, c.store_seconds, c.seconds - c.store_seconds]
            figures.append([c.kept, c.written, *times])
            sizes = [f"{c.kept / 1e3:,.0f} kB", f"{c.written / 1e6:.1f} MB"]
            rows.append([f"{number} {name}", *sizes, *(f"{seconds:.2f} s" for seconds in times)])
        growth = [large / small for small, large in zip(*figures, strict=True)]
        rows.append(["Ratio", *(f"{ratio:.1f}" for ratio in growth)])
        ratios += growth[:3]
    print(markdown(rows))
    if ROUND_STARTS:
        print(*map(round_cost, (10, 100, 290)), sep="\n")
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
