"""Work that goes on between requests, so that it outlives a reload or a closed tab."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from treeseeker.errors import TreeSeekerError
from treeseeker.state.run import Event
from treeseeker.ui.spending import Spending

_BUG = "TreeSeeker met a fault of its own. The terminal has the details"

log = logging.getLogger(__name__)


@dataclass
class Task:
    """A run or a table that this server has worked on."""

    events: list[Event] = field(default_factory=list)
    parent_id: str | None = None
    spending: Spending = field(default_factory=Spending)
    error: str | None = None
    began: float = field(default_factory=time.monotonic)
    future: asyncio.Task[None] | None = None

    @property
    def is_running(self) -> bool:
        return self.future is not None and not self.future.done()

    def start(self, work: Callable[[], Awaitable[object]]) -> None:
        async def keep_error() -> None:
            try:
                await work()
            except (TreeSeekerError, OSError) as error:
                self.error = str(error)
            except Exception:
                log.exception("A run failed")
                self.error = _BUG

        self.future = asyncio.create_task(keep_error())

    async def stop(self) -> None:
        """Returns once the work has let go of its files, so that it can be resumed or deleted."""
        if self.future:
            if not self.future.cancelling():
                self.future.cancel()
            await asyncio.wait([self.future])


class Tasks(dict[str, Task]):
    """By the id of the run or table. One that has ended stays only to tell its error."""

    def add(self, id: str, task: Task) -> None:
        for ended in [id for id, old in self.items() if not (old.is_running or old.error)]:
            del self[ended]
        self[id] = task

    def is_running(self, id: str) -> bool:
        return id in self and self[id].is_running

    def error(self, id: str) -> str | None:
        return self[id].error if id in self else None

    async def stop(self, *ids: str) -> None:
        await asyncio.gather(*(self[id].stop() for id in ids if id in self))
