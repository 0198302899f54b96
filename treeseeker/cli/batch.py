"""`treeseeker batch`"""

import asyncio
import sys
from argparse import Namespace
from contextlib import aclosing, closing, nullcontext

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from treeseeker.batch import summary
from treeseeker.batch.ledger import BatchLedger
from treeseeker.batch.output import OutputFile, check_destination
from treeseeker.batch.questions import Questions, RowQuestion
from treeseeker.batch.runner import Batch
from treeseeker.batch.table import read_table
from treeseeker.batch.totals import TotalReachedError, Totals, within_totals
from treeseeker.cli.research import EXIT_STATUS, flags
from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.graph.resources import Resources
from treeseeker.paths import expanded
from treeseeker.profiles import resources_for
from treeseeker.report.phrases import counted
from treeseeker.report.plain import one_line
from treeseeker.settings import load_settings
from treeseeker.text.words import clip


def run(arguments: Namespace) -> int:
    for flag in ("limit", "concurrency"):
        if (number := getattr(arguments, flag)) is not None and number < 1:
            raise SettingsError(f"--{flag} must be 1 or more")
    questions = Questions.of(arguments.question, arguments.column)
    totals = Totals(arguments.total_tokens, arguments.total_cost)
    source, path = expanded(arguments.file), expanded(arguments.output)
    table = read_table(source, questions, arguments.sheet)
    check_destination(source, path)
    resources = resources_for(load_settings(**flags(arguments)))
    resources.progress = True
    totals.check_priced(resources.model)

    with closing(BatchLedger(path)) as ledger:
        batch = Batch(table, questions, ledger, OutputFile(path, table, questions.headers, ledger))
        resources.model = within_totals(resources.model, totals, ledger)
        chosen = list(table.inquiries.values())[: arguments.limit]
        sheet = f', sheet "{table.sheet.name}"' if table.sheet.name else ""
        _say(f"{source}{sheet}: {counted(len(table.inquiries), 'row')}, as: {chosen[0].question}")
        for line in summary.skipped_rows(table):
            _say(line)
        try:
            pause = asyncio.run(_research(batch, resources, chosen, arguments.concurrency))
        except KeyboardInterrupt:
            _say("Interrupted. The same command goes on from here.")
            raise
        print(one_line(f"{path}: {summary.standing(batch.cells())}"))
        print(summary.spending(ledger.spent))
        if arguments.limit:
            print(summary.projection(table, ledger))
        left = batch.left(chosen)

    if pause:
        cure = (
            "with a higher total" if isinstance(pause, TotalReachedError) else "once that is cured"
        )
        _say(f"Paused: {str(pause).rstrip('.')}. Run the same command {cure}, and it goes on.")
        return 2 if isinstance(pause, SettingsError) else EXIT_STATUS["failed"]
    if left:
        _say(f"{counted(len(left), 'question')} failed. The same command tries again.")
    return EXIT_STATUS["failed" if left else "answered"]


async def _research(
    batch: Batch, resources: Resources, chosen: list[RowQuestion], at_once: int
) -> TreeSeekerError | None:
    left, total = batch.left(chosen), len(set(chosen))
    done = total - len(left)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # A row can take minutes, and the default estimate forgets all but the last half minute.
    bar = Progress(*columns, console=console, speed_estimate_period=3600)
    task = bar.add_task("", total=total, completed=done)

    def tell(inquiry: RowQuestion, outcome: str) -> None:
        nonlocal done
        done += 1
        bar.advance(task)
        line = f"[{done}/{total}] {clip(inquiry.question, 100)} {clip(outcome, 300)}"
        console.print(one_line(line), soft_wrap=True)

    async with aclosing(resources):
        for warning in await resources.prepare():
            _say(f"Warning: {warning}")
        search = (await resources.tools()).description
        _say(
            f"{resources.model.name}, searching {search}: {len(left):,} to do, {done:,} done before"
        )
        with bar if console.is_terminal else nullcontext():
            return await batch.run(resources, left, at_once, tell)


def _say(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)
