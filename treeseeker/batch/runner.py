"""Researches the rows that are left, several at a time, until all are done or the batch pauses."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from treeseeker.batch.cells import cells_of
from treeseeker.batch.ledger import BatchLedger, Entry
from treeseeker.batch.output import OutputFile
from treeseeker.batch.questions import Questions, RowQuestion
from treeseeker.batch.sources import UnreadableDocumentError, scratch_folder, sources_of
from treeseeker.batch.table import Table
from treeseeker.errors import ModelError, SearchError, SettingsError, StoreError, TreeSeekerError
from treeseeker.graph.opening import new_run_id
from treeseeker.graph.resources import Resources
from treeseeker.report.plain import plain
from treeseeker.report.result import Result
from treeseeker.runs.driver import Driver
from treeseeker.runs.record import Record
from treeseeker.runs.requests import RunRequest
from treeseeker.runs.store import RunStore
from treeseeker.state.jobs import JobSpec
from treeseeker.text.user_input import checked_question

SECONDS_BETWEEN_WRITES = 5.0

Listener = Callable[[RowQuestion, str], None]
"""Told of each inquiry that has ended, with its outcome in a few words."""

log = logging.getLogger(__name__)


class Batch:
    def __init__(
        self, table: Table, questions: Questions, ledger: BatchLedger, output: OutputFile
    ) -> None:
        self._table = table
        self._questions = questions
        self._ledger = ledger
        self._output = output
        self._pause: TreeSeekerError | None = None

    def left(self, inquiries: Sequence[RowQuestion]) -> list[RowQuestion]:
        """Those still to research. Retries come last, so that they never hold up new rows."""
        entries = {inquiry: self._ledger.get(inquiry) for inquiry in inquiries}
        failed = [inquiry for inquiry, entry in entries.items() if entry and entry.failed]
        return [i for i, entry in entries.items() if not entry or entry.cells is None] + failed

    def cells(self) -> dict[int, list[str]]:
        return {index: self._table.row(index, *own) for index, own in self._results().items()}

    def statuses(self) -> list[list[str]]:
        outcomes = (self._questions.outcomes(cells) for cells, _ in self._results().values())
        return [[status for _, status in row] for row in outcomes]

    def _results(self) -> dict[int, tuple[list[str], str]]:
        """The cells of each row's run, and its warning."""
        skipped = self._questions.unanswered(self._table.skipped_status)
        pending = self._questions.unanswered("pending")
        rows = {index: (skipped, reason) for index, reason in self._table.skipped.items()}
        for index, inquiry in self._table.inquiries.items():
            entry = self._ledger.get(inquiry)
            rows[index] = (entry.cells, entry.warning) if entry and entry.cells else (pending, "")
        return rows

    async def run(
        self, resources: Resources, inquiries: Sequence[RowQuestion], at_once: int, tell: Listener
    ) -> TreeSeekerError | None:
        """Returns what paused the batch, if anything did. The output is written however it ends."""
        queue = deque(inquiries)

        async def work(scratch: Path) -> None:
            while queue and not self._pause:
                inquiry = queue.popleft()
                try:
                    tell(inquiry, await self._research(resources, inquiry, scratch))
                except (ModelError, SettingsError, StoreError) as error:
                    # No other row would fare better. This one keeps its run, to go on with.
                    self._pause = self._pause or error

        await asyncio.to_thread(self._output.write, self.cells())
        over = asyncio.Event()
        writer = asyncio.create_task(self._keep_writing(over))
        try:
            with scratch_folder(resources.settings.home, self._output.path) as scratch:
                async with asyncio.TaskGroup() as workers:
                    for _ in range(min(at_once, len(queue))):
                        workers.create_task(work(scratch))
        finally:
            over.set()
            await writer
            await asyncio.to_thread(self._output.write, self.cells())
        return self._pause

    async def _keep_writing(self, over: asyncio.Event) -> None:
        written = self.cells()
        while not over.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(over.wait(), SECONDS_BETWEEN_WRITES)
            if not over.is_set() and (cells := self.cells()) != written:
                # Someone may have it open for a look. Only the last write has to succeed.
                with suppress(TreeSeekerError, OSError):
                    await asyncio.to_thread(self._output.write, cells)
                    written = cells

    async def _research(self, shared: Resources, inquiry: RowQuestion, scratch: Path) -> str:
        entry, record = await self._begun(RunStore(shared.settings.home), inquiry)
        id = entry.run_id

        def end(cells: list[str], warning: str, **more: object) -> None:
            ended = {"cells": cells, "warning": warning, **more}
            self._ledger.put(inquiry, entry.model_copy(update=ended))

        try:
            async with sources_of(inquiry, shared, scratch) as resources:
                result = await _result(Driver(resources), inquiry, id, record)
            cells = cells_of(inquiry, result)
        except UnreadableDocumentError as error:
            end(self._questions.unanswered("unreadable"), str(error), unreadable=True)
            return f"unreadable: {error}"
        except (ModelError, SettingsError, StoreError):
            raise
        except Exception as error:  # Whatever one row has met must not cost the others.
            log.debug("Run %s failed", id, exc_info=True)
            reason = plain(f"{type(error).__name__}: {error}")
            end(self._questions.unanswered("failed", id), reason, failed=True)
            return f"failed: {reason}"
        answers = self._questions.outcomes(cells)
        cut_off = result.stop_reason == "search_failed"
        failed = cut_off or any(status == "failed" for _, status in answers)
        reason = next(reversed(result.warnings), result.stop_reason)
        # Only a folder's sheet has a column for them. A table's rows would all repeat the same.
        warnings = "\n".join(result.warnings or [reason] * failed) if inquiry.document else ""
        end(cells, warnings, failed=failed, usage=result.usage)
        if cut_off:
            self._pause = self._pause or SearchError(f"searching no longer works. {reason}")
        if failed:
            return f"failed: {reason}"
        return "; ".join(f"{answer} ({status})" if answer else status for answer, status in answers)

    async def _begun(self, store: RunStore, inquiry: RowQuestion) -> tuple[Entry, Record | None]:
        """The row's entry, with the record of its run if that was in flight at the last stop."""
        entry = self._ledger.get(inquiry)
        if entry and not entry.failed:
            record = await asyncio.to_thread(_stored, store, entry.run_id)
            if record:
                return entry, record
        stamp, digest = await asyncio.to_thread(self._table.version, inquiry)
        entry = Entry(run_id=new_run_id(), stamp=stamp, digest=digest)
        self._ledger.put(inquiry, entry)
        return entry, None


def _stored(store: RunStore, id: str) -> Record | None:
    """None for a run that was killed before it was first saved, or has been deleted since."""
    try:
        return store.load(id)
    except (SettingsError, StoreError):
        return None


async def _result(driver: Driver, inquiry: RowQuestion, id: str, record: Record | None) -> Result:
    if record:
        return record.result or await driver.resume(record)
    wanted = inquiry.wanted
    job = JobSpec(kind="typed" if wanted else "answer", wanted=wanted)
    return await driver.start(RunRequest(checked_question(inquiry.question), job), id)
