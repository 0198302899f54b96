"""The algorithm and its ablations with a simulated reader. No figure here measures a model.

python -m benchmarks.simulation SUITE_FOLDER [--form late] [--lists] [--error-rate 0.15]
"""

import argparse
import asyncio
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from langchain_core.language_models import GenericFakeChatModel

from benchmarks.cascade import FORMS, in_form
from benchmarks.simulated_reader import ChainReader, ListReader, Triple, is_chain
from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.evaluation.bench import POLICIES, Bench, Substitutes
from treeseeker.evaluation.runner import Runner, settings_for
from treeseeker.evaluation.scores import Scores, summary
from treeseeker.evaluation.suites import Question, Suite, load_suite
from treeseeker.evaluation.table import compared, markdown, share
from treeseeker.profiles import resources_for
from treeseeker.settings import load_settings
from treeseeker.text.values import members
from treeseeker.tools.toolbox import Toolbox

LIST_LENGTH = 4


def as_lists(questions: Sequence[Question]) -> list[Question]:
    """Each question's first hop with those of the next three. Its own takes each place in turn."""
    simple = [q for q in questions if len(members(q.triples[0][2])) == 1]
    lists = []
    for number, question in enumerate(simple):
        hops = [simple[(number + n) % len(simple)].triples[0] for n in range(LIST_LENGTH)]
        turn = number % LIST_LENGTH
        order = [Triple(*hop) for hop in hops[1 : turn + 1] + hops[:1] + hops[turn + 1 :]]
        changes = {
            "question": " ".join(hop.asked for hop in order),
            "answers": [", ".join(sorted({hop.value for hop in order}))],
            "triples": hops,
            "order": order,
            "supporting": [],
            "wrong_answers": [],
        }
        lists.append(Question(**question.model_dump() | changes))
    return lists


def workload(given: argparse.Namespace) -> Suite:
    suite = load_suite(given.suite)
    suite = in_form(suite, given.form) if given.form else suite
    chains = list(filter(is_chain, suite.questions))
    if not chains or not suite.corpus:
        raise SettingsError("suite: it needs a corpus, and two-hop questions with their triples")
    questions = (as_lists(chains) if given.lists else chains)[: given.limit]
    seeded = [
        question.model_copy(update={"id": f"{question.id}/{seed}"})
        for seed in range(given.seeds)
        for question in questions
    ]
    return replace(suite, questions=seeded)


async def simulate(given: argparse.Namespace) -> Scores:
    suite, reader = workload(given), ListReader if given.lists else ChainReader

    def substitution(question: Question, tools: Toolbox) -> Substitutes:
        tools = FORMS[given.form](question, tools) if given.form else tools
        return {"overrides": reader(question, given.error_rate).overrides(), "tools": tools}

    with tempfile.TemporaryDirectory() as home:
        settings = settings_for(suite, load_settings(home=home, docs=[], profile="compact"))
        never_asked = GenericFakeChatModel(messages=iter([]))
        runner = Runner(
            suite, Bench(resources_for(settings, never_asked), substitution), Path(home)
        )
        return summary({"suite": suite.name}, await runner.run(given.method or list(POLICIES)))


def report(scores: Scores) -> str:
    rows = [["Simulation", "Exact match", "Wrong", "Abstained", "Failed", "Searches", "Repeated"]]
    for method, own in scores["methods"].items():
        counts = (str(own[name]) for name in ("wrong", "abstained", "failed"))
        means = (f"{own[name]:.2f}" for name in ("searches", "repeated_searches"))
        rows.append([method, share(own, "exact_match"), *counts, *means])
    return "\n".join([markdown(rows), "", *map(compared, scores["comparisons"])])


def arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Compare the ablations, in simulation.")
    flag = parser.add_argument
    flag("suite", type=Path, help="a suite whose questions have triples")
    flag("--form", choices=FORMS, help="a harder form of the cascade suite")
    flag("--lists", action="store_true", help="four look-ups on one branch, not two-hop chains")
    flag("--error-rate", type=float, default=0.15, help="for each reading (default 0.15)")
    flag("--method", action="append", choices=POLICIES, help="repeatable; all by default")
    flag("--limit", type=int, help="questions")
    flag("--seeds", type=int, default=1, help="runs of each question, each with its own errors")
    return parser.parse_args(argv)


def main(argv: Sequence[str]) -> None:
    given = arguments(argv)
    wall, cpu = time.perf_counter(), time.process_time()
    scores = asyncio.run(simulate(given))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    shape = "lists" if given.lists else "chains"
    print(f"SIMULATION, no model: {scores['suite']}, {scores['questions']} {shape} a method,")
    print(f"reader's error rate {given.error_rate:.0%}; {wall:.0f} s wall, {cpu:.0f} s CPU\n")
    print(report(scores))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except TreeSeekerError as error:
        sys.exit(str(error))
