"""How well a judge tells passages that contradict each other from those that do not.

python -m benchmarks.conflicts CONFLICT_PAIRS.jsonl [--limit N] [--offset N] [--model MODEL]
"""

import argparse
import asyncio
import json
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dotenv import load_dotenv

from treeseeker.errors import TreeSeekerError
from treeseeker.evaluation.inference import wilson
from treeseeker.evaluation.table import markdown
from treeseeker.models.choose import choose_model
from treeseeker.models.request import Model
from treeseeker.nodes.asking import topic_of
from treeseeker.nodes.deps import Overrides
from treeseeker.nodes.retree.check_conflicts import is_suspect, pairs_to_compare
from treeseeker.nodes.retree.confirm_conflicts import pair_in_context, rule_on
from treeseeker.nodes.retree.extract import read_passages
from treeseeker.nodes.treemem.update_memory import remember
from treeseeker.nodes.treesearch.decide import without_choice
from treeseeker.nodes.treesearch.step import Task, step_view
from treeseeker.profiles import PROFILES
from treeseeker.settings import load_settings
from treeseeker.state import plan
from treeseeker.state.budget import EFFORTS
from treeseeker.state.cases import advance
from treeseeker.state.goals import GoalSpec
from treeseeker.state.jobs import JobRules
from treeseeker.state.run import Run
from treeseeker.state.steps import Observation
from treeseeker.state.usage import Meter
from treeseeker.text.words import is_unspaced
from treeseeker.tools import passage_ranking
from treeseeker.tools.reading import read_text

Pair = dict[str, Any]
TODAY = "2026-01-01"
"""Fixed, so that the prompts are the same on any day."""


@dataclass(frozen=True)
class Judged:
    pair: Pair
    values: list[list[str]]
    """What was read from each passage."""
    flagged: bool
    """The user is told of it, as a repair or as a dispute."""
    repaired: bool
    failed: bool


def sample(path: Path, offset: int, limit: int | None) -> list[Pair]:
    """The English pairs, each kind in one fixed random order, so that offsets do not overlap."""
    pairs = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    english = [pair for pair in pairs if not is_unspaced(pair["question"])]
    random.Random(0).shuffle(english)
    kinds = sorted({pair["kind"] for pair in english})
    return [p for k in kinds for p in [p for p in english if p["kind"] == k][offset:][:limit]]


async def judged(model: Model, steps: Overrides, pair: Pair) -> Judged:
    """Each passage is read without the other, then filed and compared as in a run.

    The second is dated later, so that a judge who is sure of a conflict can repair it.
    """
    question, meter = pair["question"], Meter()
    run = Run(id=pair["id"], question=question, today=TODAY, budget=EFFORTS["standard"])
    plan.adopt(run, [GoalSpec(question=question)])
    advance(run)
    decision = without_choice(run, run.goals["G1"])
    assert decision
    read, suspect, rule = (steps.get(step, step) for step in (read_passages, is_suspect, rule_on))
    view, values = step_view(run, decision), []
    for side, year in zip("ab", ("2020", "2025"), strict=True):
        document = read_text(
            pair[side], uri=f"passage:{side}", title="", kind="file", published=year
        )
        excerpts = passage_ranking.from_page(document, question, lambda excerpt: excerpt)
        task = Task(view=view, observation=Observation(decision=decision), excerpts=excerpts)
        [reading] = await read(model, [task], meter)
        remember(run, Observation(decision=decision, reading=reading), JobRules())
        values.append([finding.value for finding in reading.findings])
    pairs, topic = [pair_in_context(run, facts) for facts in pairs_to_compare(run)], topic_of(run)
    suspects = list(filter(suspect, pairs))
    rulings = [r for r in await rule(model, topic, suspects, meter) if r] if suspects else []
    repaired = any(ruling.winner is not None for ruling in rulings)
    return Judged(pair, values, bool(rulings), repaired, meter.failed)


def _share(hits: Sequence[bool]) -> str:
    if not hits:
        return "none to count"
    low, high = wilson(sum(hits), len(hits))
    return f"{sum(hits) / len(hits):.1%} ({100 * low:.0f} to {100 * high:.0f})"


def report(results: Sequence[Judged]) -> str:
    rows = [["Kind", "Conflict", "Pairs", "Both read", "Failed", "Repaired", "Disputed"]]
    for kind in sorted({result.pair["kind"] for result in results}):
        own = [result for result in results if result.pair["kind"] == kind]
        counts = [
            len(own),
            sum(all(r.values) for r in own),
            sum(r.failed for r in own),
            sum(r.repaired for r in own),
            sum(r.flagged and not r.repaired for r in own),
        ]
        rows.append([kind, "yes" if own[0].pair["conflict"] else "no", *map(str, counts)])
    lines = [markdown(rows), ""]
    for name, said in [
        ("Repairs", [r.repaired for r in results]),
        ("Repairs and disputes", [r.flagged for r in results]),
    ]:
        judged = list(zip(said, (r.pair["conflict"] for r in results), strict=True))
        precision = _share([is_true for is_said, is_true in judged if is_said])
        recall = _share([is_said for is_said, is_true in judged if is_true])
        lines.append(f"{name}: precision {precision}, recall {recall}")
    return "\n".join(lines)


async def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description="Score the conflict judge, by kind of pair.")
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--limit", type=int, help="pairs of each kind")
    parser.add_argument("--offset", type=int, default=0, help="skip this many of each kind")
    for flag in ("--model", "--base-url", "--profile"):
        parser.add_argument(flag)
    given = parser.parse_args(argv)
    pairs = sample(given.pairs, given.offset, given.limit)
    choice = choose_model(
        load_settings(model=given.model, base_url=given.base_url, profile=given.profile)
    )
    model, results = await asyncio.to_thread(choice.connect), []
    for number, pair in enumerate(pairs, 1):
        results.append(result := await judged(model, PROFILES[choice.profile], pair))
        mark = "right" if result.repaired == pair["conflict"] else "WRONG"
        where = f"{number}/{len(pairs)} {pair['id']} {pair['kind']}"
        print(f"{where}: {mark}, read {result.values}", file=sys.stderr, flush=True)
    print(f"{choice.name}, {choice.profile} profile. In brackets: 95% confidence intervals.\n")
    print(report(results))


if __name__ == "__main__":
    load_dotenv(".env")
    try:
        asyncio.run(main(sys.argv[1:]))
    except TreeSeekerError as error:
        sys.exit(str(error))
