"""`treeseeker eval`: score methods on a suite."""

import asyncio
import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from treeseeker.cli.research import EXIT_STATUS, flags
from treeseeker.errors import SettingsError
from treeseeker.evaluation.bench import Bench, Substitution, checked_methods
from treeseeker.evaluation.experiment import Experiments
from treeseeker.evaluation.grader import Grader
from treeseeker.evaluation.runner import MethodOutcomes, Runner, settings_for
from treeseeker.evaluation.scores import summary
from treeseeker.evaluation.suites import Suite, load_suite
from treeseeker.evaluation.table import as_text
from treeseeker.paths import expanded
from treeseeker.profiles import resources_for
from treeseeker.report.plain import one_line
from treeseeker.settings import load_settings

HOSTED_CONCURRENCY = 4


def run(arguments: Namespace) -> int:
    return score(load_suite(Path(arguments.suite)), arguments)


def score(
    suite: Suite, arguments: Namespace, staging: Substitution = lambda question, tools: {}
) -> int:
    """The command, for a suite that a benchmark may have built or staged itself."""
    methods = checked_methods(arguments.method)
    runner = runner_for(suite, arguments, staging)
    conditions, judge = runner.bench.conditions, arguments.judge_model
    experiments = Experiments(runner.suite, conditions, judge) if arguments.langsmith else None
    _tell(f"{suite.name} with {conditions['model']}, {conditions['profile']} profile")
    try:
        sheets = asyncio.run(runner.run(methods))
    except KeyboardInterrupt:
        _tell("Interrupted. The same command, without --fresh, goes on from here.")
        raise
    status = present(suite.name, runner, sheets, arguments)
    for sheet in sheets:
        if experiments:
            _tell(f"Logged to LangSmith as {experiments.log(sheet)}")
    return status


def runner_for(
    suite: Suite, arguments: Namespace, staging: Substitution = lambda question, tools: {}
) -> Runner:
    if arguments.concurrency is not None and arguments.concurrency < 1:
        raise SettingsError("concurrency: must be 1 or more")
    suite = suite.part(arguments.offset, arguments.limit)
    # Documents named in the environment are the user's everyday ones, and no part of a test.
    given = load_settings(**{"docs": []} | flags(arguments))
    settings = settings_for(suite, given, search_flag=bool(arguments.search))
    resources = resources_for(settings)
    resources.progress = True
    # The embedded model takes one call at a time, so waiting would only count as time.
    usual = 1 if resources.model.name.startswith("local:") else HOSTED_CONCURRENCY
    return Runner(
        suite,
        Bench(resources, staging),
        expanded(arguments.results or settings.home / "evaluations"),
        concurrency=arguments.concurrency or usual,
        fresh=arguments.fresh,
        grader=Grader(arguments.judge_model, settings) if arguments.judge_model else None,
        tell=_tell,
    )


def present(
    name: str, runner: Runner, sheets: Sequence[MethodOutcomes], arguments: Namespace
) -> int:
    about = {key: runner.bench.conditions[key] for key in ("model", "profile", "budget")}
    scores = summary({"suite": name, **about}, sheets, arguments.judge_model)
    print(json.dumps(scores, indent=2) if arguments.json else as_text(scores))
    failed = [outcome.verdict == "failed" for sheet in sheets for outcome in sheet.outcomes]
    if any(failed):
        _tell(f"{sum(failed)} of {len(failed)} failed. Running this again retries them.")
    return EXIT_STATUS["failed"] if all(failed) else 0


def _tell(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)
