"""`treeseeker batch`"""

import asyncio
import sys
from argparse import Namespace
from contextlib import aclosing, closing, nullcontext
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from treeseeker.batch import summary
from treeseeker.batch.folder import Folder, read_folder
from treeseeker.batch.ledger import BatchLedger
from treeseeker.batch.output import OutputFile, check_destination
from treeseeker.batch.questions import Questions, RowQuestion
from treeseeker.batch.runner import Batch
from treeseeker.batch.sources import Prepared
from treeseeker.batch.table import Table, read_table
from treeseeker.batch.totals import TotalReachedError, Totals, within_totals
from treeseeker.cli.ask import _schema
from treeseeker.cli.research import EXIT_STATUS, flags
from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.graph.resources import Resources
from treeseeker.jobs.fields import fields_of
from treeseeker.paths import expanded
from treeseeker.profiles import resources_for
from treeseeker.report.phrases import counted
from treeseeker.report.plain import one_line
from treeseeker.settings import Settings, load_settings
from treeseeker.text.words import clip


def run(arguments: Namespace) -> int:
    for flag in ("limit", "concurrency"):
        if (number := getattr(arguments, flag)) is not None and number < 1:
            raise SettingsError(f"--{flag} must be 1 or more")
    source, path = expanded(arguments.file), expanded(arguments.output)
    questions = _questions(arguments, source)
    totals = Totals(arguments.total_tokens, arguments.total_cost)
    settings = load_settings(**flags(arguments))
    table = _rows(arguments, questions, settings)
    check_destination(source, path)
    resources = resources_for(settings)
    resources.progress = True
    totals.check_priced(resources.model)

    with closing(BatchLedger(path)) as ledger:
        batch = Batch(table, questions, ledger, OutputFile(path, table, questions.headers, ledger))
        resources.model = within_totals(resources.model, totals, ledger)
        chosen = list(table.inquiries.values())[: arguments.limit]
        _introduce(source, table, ledger)
        try:
            pause = asyncio.run(_research(batch, table, resources, chosen, arguments.concurrency))
        except KeyboardInterrupt:
            _say("Interrupted. The same command goes on from here.")
            raise
        print(one_line(f"{path}: {summary.standing(batch.statuses())}"))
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


def _questions(arguments: Namespace, source: Path) -> Questions:
    # An unset shell variable must not stand for the current folder.
    if not arguments.file.strip():
        raise SettingsError("the path of the file or folder is empty")
    if not source.exists():
        raise SettingsError(f"no such file or folder: {source}")
    fields = [] if arguments.schema is None else fields_of(_schema(expanded(arguments.schema)))
    return Questions.of(arguments.question, arguments.column, fields, of_folder=source.is_dir())


def _rows(arguments: Namespace, questions: Questions, settings: Settings) -> Table:
    source = expanded(arguments.file)
    if not questions.of_folder:
        return read_table(source, questions, arguments.sheet)
    if arguments.sheet is not None:
        raise SettingsError(f"--sheet is for workbooks, and {source} is a folder")
    if arguments.docs:
        raise SettingsError("--docs cannot go with a folder: each row has only its own file")
    own = [expanded(name) for name in (arguments.output, arguments.schema) if name]
    return read_folder(source, questions, [settings.home, *own])


def _introduce(source: Path, table: Table, ledger: BatchLedger) -> None:
    first = next((f", as: {inquiry.question}" for inquiry in table.inquiries.values()), "")
    if isinstance(table, Folder):
        _say(f"{source}: {counted(len(table.names), 'file')}{first}")
        if table.other_outputs:
            _say(f"Leaving out what other batches wrote: {', '.join(table.other_outputs)}")
        if changed := table.forget_outdated(ledger):
            _say(f"Asking again of {counted(changed, 'changed file')}")
    else:
        sheet = f', sheet "{table.sheet.name}"' if table.sheet.name else ""
        _say(f"{source}{sheet}: {counted(len(table.inquiries), 'row')}{first}")
    for line in summary.skipped_rows(table):
        _say(line)


async def _research(
    batch: Batch, table: Table, resources: Resources, chosen: list[RowQuestion], at_once: int
) -> TreeSeekerError | None:
    left, total = batch.left(chosen), len(set(chosen))
    done = total - len(left)
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # A row can take minutes, and the default estimate forgets all but the last half minute.
    bar = Progress(*columns, console=console, speed_estimate_period=3600)
    task = bar.add_task("", total=total, completed=done)
    files = table.names if isinstance(table, Folder) else {}
    names = {inquiry: files[index] for index, inquiry in table.inquiries.items() if files}

    def tell(inquiry: RowQuestion, outcome: str) -> None:
        nonlocal done
        done += 1
        bar.advance(task)
        row = f"{names[inquiry]}:" if names else clip(inquiry.question, 100)
        line = f"[{done}/{total}] {row} {clip(outcome, 300)}"
        console.print(one_line(line), soft_wrap=True)

    async with aclosing(resources):
        if not isinstance(table, Folder):
            resources = await Prepared.of(resources, resources.settings, await resources.tools())
            search, warnings = resources.toolbox.description, resources.warnings
        elif engine := resources.settings.search:
            search = f"each file and {engine}"
            warnings = [f"Queries go to {engine}, and may carry words from your documents."]
        else:
            search, warnings = "each file alone", []
        for warning in warnings:
            _say(f"Warning: {warning}")
        _say(
            f"{resources.model.name}, searching {search}: {len(left):,} to do, {done:,} done before"
        )
        with bar if console.is_terminal else nullcontext():
            return await batch.run(resources, left, at_once, tell)


def _say(line: str) -> None:
    print(one_line(line), file=sys.stderr, flush=True)
