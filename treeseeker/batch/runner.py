"""Researches the rows that are left, several at a time, until all are done or the batch pauses."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from treeseeker.batch.cells import cells_of, has_failed, unanswered
from treeseeker.batch.ledger import BatchLedger, Entry
from treeseeker.batch.output import OutputFile
from treeseeker.batch.questions import Questions, RowQuestion, field_of
from treeseeker.batch.table import Table
from treeseeker.errors import ModelError, SearchError, SettingsError, StoreError, TreeSeekerError
from treeseeker.graph.opening import new_run_id
from treeseeker.graph.resources import Resources
from treeseeker.report.result import Result
from treeseeker.runs.driver import Driver
from treeseeker.runs.record import Record
from treeseeker.runs.requests import RunRequest
from treeseeker.runs.store import RunStore
from treeseeker.state.jobs import FieldSpec, JobSpec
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
        self._parts = len(questions.templates)
        self._ledger = ledger
        self._output = output
        self._pause: TreeSeekerError | None = None

    def left(self, inquiries: Sequence[RowQuestion]) -> list[RowQuestion]:
        """Those still to research. Retries come last, so that they never hold up new rows."""
        entries = {inquiry: self._ledger.get(inquiry) for inquiry in inquiries}
        failed = [inquiry for inquiry, entry in entries.items() if entry and entry.failed]
        return [i for i, entry in entries.items() if not entry or entry.cells is None] + failed

    def cells(self) -> dict[int, list[str]]:
        rows = {index: unanswered(self._parts, "skipped") for index in self._table.skipped}
        for index, inquiry in self._table.inquiries.items():
            entry = self._ledger.get(inquiry)
            rows[index] = (entry and entry.cells) or unanswered(self._parts, "pending")
        return rows

    async def run(
        self, resources: Resources, inquiries: Sequence[RowQuestion], at_once: int, tell: Listener
    ) -> TreeSeekerError | None:
        """Returns what paused the batch, if anything did. The output is written however it ends."""
        queue = deque(inquiries)

        async def work() -> None:
            while queue and not self._pause:
                inquiry = queue.popleft()
                try:
                    tell(inquiry, await self._research(resources, inquiry))
                except (ModelError, SettingsError, StoreError) as error:
                    # No other row would fare better. This one keeps its run, to go on with.
                    self._pause = self._pause or error

        await asyncio.to_thread(self._output.write, self.cells())
        over = asyncio.Event()
        writer = asyncio.create_task(self._keep_writing(over))
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(at_once, len(queue))):
                    workers.create_task(work())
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

    async def _research(self, resources: Resources, inquiry: RowQuestion) -> str:
        entry = self._ledger.get(inquiry)
        record = None
        if entry and not entry.failed:
            record = await asyncio.to_thread(
                _stored, RunStore(resources.settings.home), entry.run_id
            )
        id = record.run.id if record else new_run_id()
        self._ledger.put(inquiry, Entry(run_id=id))
        try:
            result = await _result(Driver(resources), inquiry, id, record)
            cells = cells_of(inquiry, result)
        except (ModelError, SettingsError, StoreError):
            raise
        except Exception as error:  # Whatever one row has met must not cost the others.
            log.debug("Run %s failed", id, exc_info=True)
            cells = unanswered(self._parts, "failed", id)
            self._ledger.put(inquiry, Entry(run_id=id, cells=cells, failed=True))
            return f"failed: {type(error).__name__}: {error}"
        cut_off = result.stop_reason == "search_failed"
        failed = cut_off or has_failed(cells)
        self._ledger.put(inquiry, Entry(run_id=id, cells=cells, failed=failed, usage=result.usage))
        reason = next(reversed(result.warnings), result.stop_reason)
        if cut_off:
            self._pause = self._pause or SearchError(f"searching no longer works. {reason}")
        if failed:
            return f"failed: {reason}"
        answers = zip(cells[0:-1:4], cells[1:-1:4], strict=True)
        return "; ".join(f"{answer} ({status})" if answer else status for answer, status in answers)


def _stored(store: RunStore, id: str) -> Record | None:
    """None for a run that was killed before it was first saved, or has been deleted since."""
    try:
        return store.load(id)
    except (SettingsError, StoreError):
        return None


async def _result(driver: Driver, inquiry: RowQuestion, id: str, record: Record | None) -> Result:
    if record:
        return record.result or await driver.resume(record)
    wanted = [
        FieldSpec(name=field_of(name), description=text) for name, text in inquiry.parts if name
    ]
    job = JobSpec(kind="typed" if wanted else "answer", wanted=wanted)
    return await driver.start(RunRequest(checked_question(inquiry.question), job), id)
