"""What the commands that research have in common: settings from flags, progress, the result."""

import asyncio
import os
import secrets
import shutil
import sys
from argparse import Namespace
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.paths import expanded
from treeseeker.profiles import resources_for
from treeseeker.report.destination import format_of, refuse_draft
from treeseeker.report.export import draft_of, export
from treeseeker.report.outline import contradicts
from treeseeker.report.plain import one_line
from treeseeker.report.replay import dated
from treeseeker.report.result import Result
from treeseeker.report.terminal.live import following
from treeseeker.report.terminal.printing import print_result
from treeseeker.settings import Settings, load_settings
from treeseeker.state.run import Event, Run

if TYPE_CHECKING:
    from treeseeker.runs.driver import Driver

EXIT_STATUS = {"answered": 0, "partial": 0, "not_found": 1, "failed": 3}


def flags(arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments).items()
    return {k: v for k, v in given if k in Settings.model_fields and v is not None}


def carry_out(
    arguments: Namespace, settings: Settings, work: "Callable[[Driver], Awaitable[Result]]"
) -> int:
    if arguments.output and arguments.output.exists():
        _protect_inputs(arguments, settings)
    return present(_research(settings, work), arguments)


def _protect_inputs(arguments: Namespace, settings: Settings) -> None:
    from treeseeker.tools.reading.reports import is_report

    output = arguments.output.resolve()
    if draft := vars(arguments).get("draft"):
        refuse_draft(output, expanded(draft))
    named = filter(None, (vars(arguments).get(name) for name in ("draft", "schema")))
    inputs = [*settings.docs, *(Path(os.path.realpath(expanded(name))) for name in named)]
    if any(output.is_relative_to(path) for path in inputs) and not is_report(output):
        raise SettingsError(f"output: {arguments.output} is one of the inputs: choose another name")


def _research(settings: Settings, work: "Callable[[Driver], Awaitable[Result]]") -> Result:
    from treeseeker.runs.driver import Driver

    resources = resources_for(settings)
    resources.progress = True
    seen: list[str] = []

    async def drive(show: Callable[[Event], None]) -> Result:
        def tell(event: Event) -> None:
            seen[:] = [event.run_id]
            show(event)

        async with aclosing(resources):
            return await work(Driver(resources, tell))

    try:
        with following() as show:
            return asyncio.run(drive(show))
    except KeyboardInterrupt:
        if seen:
            print(f"\nInterrupted. To go on: treeseeker resume {seen[0]}", file=sys.stderr)
        raise


def present(result: Result, arguments: Namespace) -> int:
    """Print the result, and write `--output`. Either happens even if the other fails."""
    format = "json" if arguments.json else getattr(arguments, "format", None) or "text"
    if result.revisions:
        result = dated(result, *_stored(result))
    try:
        if format == "text":
            print(file=sys.stderr)
            print_result(result, Console())
        elif format == "html":
            # The page declares UTF-8, whatever the locale says, and entities suit any encoding.
            page = _rendered(result, format).decode()
            print(page.encode("ascii", "xmlcharrefreplace").decode(), end="")
        else:
            print(_rendered(result, format).decode(), end="")
        sys.stdout.flush()
    finally:
        if arguments.output:
            _write(result, Path(arguments.output))
    if result.verdicts:  # A build that it guards must not pass on claims that went unchecked.
        return 1 if contradicts(result) else 0 if result.status == "answered" else 3
    return EXIT_STATUS[result.status]


def _write(result: Result, path: Path) -> None:
    if result.verdicts:
        refuse_draft(path, draft_of(_stored(result)[0]))
    try:
        _replace(path, _rendered(result, format_of(path)))
    except OSError as error:
        raise TreeSeekerError(
            f"cannot write {path} ({error.strerror}): "
            f"`treeseeker show {result.run_id} --output FILE` tries again"
        ) from None
    print(f"Wrote {one_line(str(path))}", file=sys.stderr)


def _replace(path: Path, content: bytes) -> None:
    """An earlier file stays as it is until the new one is whole."""
    target = Path(os.path.realpath(path))
    if path.exists() and not (path.is_file() and os.access(target.parent, os.W_OK)):
        # A pipe, or a file in a read-only folder, cannot be swapped for another.
        path.write_bytes(content)
        return
    draft = target.with_name(f".treeseeker-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # Some file systems report a full disk only here.
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _rendered(result: Result, format: str) -> bytes:
    def warn(text: str) -> None:
        print(f"Warning: {one_line(text)}", file=sys.stderr)

    run, events = _stored(result) if format in ("html", "docx") else (None, [])
    return export(format, result, run, events, warn)


def _stored(result: Result) -> tuple[Run, list[Event]]:
    from treeseeker.runs.store import RunStore

    record = RunStore(load_settings().home).load(result.run_id)
    return record.run, record.events
