"""The graph's own costs, in the full profile, with a scripted model of fixed latency.

python -m benchmarks.overhead [--latency SECONDS] [--rounds N]
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from tests.scripted import Library, Page, Script, goal, move, options
from treeseeker.evaluation.ablations import ABLATIONS
from treeseeker.evaluation.table import markdown
from treeseeker.graph.resources import Resources
from treeseeker.graph.wiring import RECURSION_LIMIT, wire
from treeseeker.profiles import resources_for
from treeseeker.report.result import Result
from treeseeker.runs.driver import Driver
from treeseeker.runs.requests import RunRequest
from treeseeker.settings import Settings, load_settings

QUESTION = "What is asked?"
NEAR, REPEATS = 4, 3
TOWNS = {"Orla": "Ann Ek", "Tresk": "Bo Lind", "Vaxa": "Cy Moe", "Roma": "Di Noor"}


@dataclass(frozen=True)
class Timed:
    result: Result
    wall: float
    cpu: float


async def _timed(work: Awaitable[Result]) -> Timed:
    wall, cpu = time.perf_counter(), time.process_time()
    result = await work
    return Timed(result, time.perf_counter() - wall, time.process_time() - cpu)


async def research(resources: Resources, *, stored: bool = False) -> Timed:
    """`stored` adds the checkpoints and the run record that the command line keeps."""
    graph = wire(resources)

    async def bare() -> Result:
        output = await graph.ainvoke({"question": QUESTION}, {"recursion_limit": RECURSION_LIMIT})
        return Result.model_validate(output["result"])

    await resources.deps({})
    timed = await _timed(Driver(resources).start(RunRequest(QUESTION)) if stored else bare())
    await resources.aclose()
    return timed


async def two_hop_calls(settings: Settings, *, challenge: bool) -> Counter[str]:
    script = Script(goal("What is the mayor of Orla?"), goal("What is the birthplace of {G1}?"))
    library = Library(
        Page("Orla", "The mayor of Orla is Ann Ek."),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
        # Without a page that is still unread, a challenge would cost no call at all.
        Page("Gazette", "The mayor of Orla is Ann Ek. So it says.", found_by="mayor Ann Ek"),
        Page("Almanac", "The birthplace of Ann Ek is Visby. So it is.", found_by="Visby"),
    )
    resources = resources_for(settings, script.model(), library)
    resources = resources if challenge else replace(resources, overrides=ABLATIONS["no-challenge"])
    assert (await research(resources)).result.answer == "Visby"
    return Counter(name for name, _ in script.calls)


async def independent_goals(settings: Settings, goals: int, latency: float) -> Timed:
    towns = list(TOWNS)[:goals]
    script = Script(*(goal(f"What is the mayor of {town}?") for town in towns))
    library = Library(*(Page(town, f"The mayor of {town} is {TOWNS[town]}.") for town in towns))
    timed = await research(resources_for(settings, script.model(latency), library))
    assert len(timed.result.claims) == goals
    return timed


class Endless(BaseRetriever):
    """Every query brings a new fact about one town, and never the one that is sought."""

    def _get_relevant_documents(self, query, *, run_manager=None):
        number = query.split()[-1]
        text = f"The keeper {number} of Orla is Keeper Number {number}."
        return [Document(text, metadata={"title": "Orla", "url": f"library:{number}"})]


class Digging(Script):
    """Deepens one branch for ever, and notes each round's largest prompt and its start."""

    def __init__(self) -> None:
        numbers = count(1002)
        super().__init__(
            goal("What is the mayor of Orla?", queries=["Orla 1001"]),
            decide=lambda _: {"goals": [options(exploit=move(f"Orla {next(numbers)}", branch=1))]},
        )
        self.largest, self.starts = [0], [time.process_time()]

    def __call__(self, instructions, prompt):
        reply = super().__call__(instructions, prompt)
        name = self.calls[-1][0]
        if name == "decide":
            self.largest.append(0)
            self.starts.append(time.process_time())
        if name not in ("plan", "write", "verify"):  # Those belong to no round.
            self.largest[-1] = max(self.largest[-1], len(instructions) + len(prompt))
        return reply


async def dig(settings: Settings, rounds: int, *, stored: bool = False) -> Digging:
    script = Digging()
    limits = {"max_rounds": rounds, "max_tokens": 10**9, "max_seconds": 3600}
    resources = resources_for(settings.model_copy(update=limits), script.model(), Endless())
    timed = await research(resources, stored=stored)
    assert timed.result.usage.searches == len(script.largest) == rounds
    return script


def cpu_at(round: int, runs: list[Digging]) -> float:
    """The median over the rounds around it, in milliseconds."""
    near = (pairwise(run.starts[round - 1 - NEAR : round + NEAR + 1]) for run in runs)
    return 1000 * statistics.median(end - start for start, end in chain(*near))


async def measure(settings: Settings, latency: float, rounds: int) -> list[list[str]]:
    rows = [["Scripted model, full profile", "Figure"]]
    for challenge, label in [(False, "without the challenge"), (True, "with it")]:
        calls = await two_hop_calls(settings, challenge=challenge)
        names = ", ".join(f"{name} {number}" for name, number in calls.items())
        rows.append([f"Calls for a clean two-hop question, {label}", f"{calls.total()} ({names})"])

    one, four = [await independent_goals(settings, goals, latency) for goals in (1, 4)]
    rows.append(
        [
            f"Four independent goals against one, at {latency} s a call",
            f"{four.wall / one.wall:.2f} times: {four.wall:.2f} s against {one.wall:.2f} s wall "
            f"({four.cpu:.2f} s against {one.cpu:.2f} s CPU)",
        ]
    )

    for stored in (False, True):
        runs = [await dig(settings, rounds + NEAR + 1, stored=stored) for _ in range(REPEATS)]
        rows.append(
            [
                f"CPU time a round{', with the run store' * stored}",
                ", ".join(f"{cpu_at(n, runs):.0f} ms at round {n}" for n in (10, rounds)),
            ]
        )
    largest = runs[0].largest[:rounds]
    rows.append(
        [
            f"Largest prompt at round {rounds} against round 10",
            f"{largest[-1] / largest[9]:.2f} times: {largest[-1]:,} characters against "
            f"{largest[9]:,}; the most in any round is {max(largest):,}",
        ]
    )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the graph with a scripted model.")
    parser.add_argument("--latency", type=float, default=0.5, help="seconds a call (default 0.5)")
    parser.add_argument("--rounds", type=int, default=100, help="of the long run; 10 or more")
    given = parser.parse_args()
    if given.rounds < 10:
        parser.error("--rounds must be 10 or more")
    with tempfile.TemporaryDirectory() as home:
        # An engine or a second model named in the environment must not take part.
        own = {"search": None, "extract_model": None}
        settings = load_settings(home=home, docs=[], profile="full").model_copy(update=own)
        print(markdown(asyncio.run(measure(settings, given.latency, given.rounds))))


if __name__ == "__main__":
    main()
