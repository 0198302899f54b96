"""A SQLite checkpointer that keeps only the latest step, and writes only what the step changed."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.constants import START
from langgraph.types import Overwrite, Send

from treeseeker.graph.channels import Json
from treeseeker.runs.database import failure
from treeseeker.runs.delta_log import DeltaLog

_GROWING = ("run", "events", "step")
Swap = Callable[[str, Any], Any]
T = TypeVar("T")


class LatestOnlySaver(SqliteSaver):
    """For a file that holds one run, saved with `sync` durability.

    A checkpoint holds each value that grows with the run as a number in the `DeltaLog`. Each call
    is one job for `thread`, where `AsyncSqliteSaver` would change threads for every statement.
    """

    def __init__(self, conn: sqlite3.Connection, thread: ThreadPoolExecutor, first: Json) -> None:
        super().__init__(conn)
        self._thread, self._log = thread, DeltaLog(conn, first)

    def setup(self) -> None:
        if not self.is_setup:
            # Each step commits a few small rows, and a commit writes whole pages.
            self.conn.execute("PRAGMA page_size = 1024")
            # With a write-ahead log, only a power cut can then lose steps, and only the last few.
            self.conn.execute("PRAGMA synchronous = NORMAL")
            super().setup()
            self.conn.execute(DeltaLog.TABLE)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        def put() -> RunnableConfig:
            small = checkpoint.copy()
            small["channel_values"] = _swapped(checkpoint["channel_values"], self._log.add)
            if not config["configurable"].get("checkpoint_ns"):
                # Ids rise with time, so this also drops the branches of the step that has ended.
                ended = [checkpoint["id"]]
                self.conn.execute("DELETE FROM checkpoints WHERE checkpoint_id < ?", ended)
                self.conn.execute("DELETE FROM writes WHERE checkpoint_id < ?", ended)
            return self.put(config, small, metadata, new_versions)

        return await self._in_thread(put)

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        def put() -> None:
            small = [(name, _swapped_write(name, value, self._log.add)) for name, value in writes]
            self.put_writes(config, small, task_id, task_path)

        await self._in_thread(put)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        def get() -> CheckpointTuple | None:
            if (saved := self.get_tuple(config)) is None:
                return None
            checkpoint = saved.checkpoint
            checkpoint["channel_values"] = _swapped(checkpoint["channel_values"], self._log.get)
            writes = [
                (task, name, _swapped_write(name, value, self._log.get))
                for task, name, value in saved.pending_writes or []
            ]
            return saved._replace(pending_writes=writes)

        return await self._in_thread(get)

    async def adelete_thread(self, thread_id: str) -> None:
        await self._in_thread(lambda: self.delete_thread(thread_id))

    async def _in_thread(self, job: Callable[[], T]) -> T:
        def transaction() -> T:
            self.setup()
            try:
                return job()
            except sqlite3.Error:
                self.conn.rollback()
                self._log.forget()
                raise

        return await asyncio.wrap_future(self._thread.submit(transaction))


def _swapped(channels: Json, swap: Swap) -> Json:
    return {name: _swapped_value(name, value, swap) for name, value in channels.items()}


def _swapped_value(channel: str, value: Any, swap: Swap) -> Any:
    """With each growing value swapped, also where a step is on its way to a branch."""
    if isinstance(value, Overwrite):
        return Overwrite(_swapped_value(channel, value.value, swap))
    if channel in _GROWING:
        return swap(channel, value)
    if channel == "steps":
        return [swap("step", step) for step in value]
    if channel == START and isinstance(value, dict):
        return _swapped(value, swap)
    if isinstance(value, Send):
        return Send(value.node, _swapped(value.arg, swap))
    if isinstance(value, list) and value and isinstance(value[0], Send):
        return [_swapped_value(channel, send, swap) for send in value]
    return value


def _swapped_write(channel: str, value: Any, swap: Swap) -> Any:
    """An ordinary write to `events` holds only the new ones, so it is kept as it is."""
    is_addition = channel == "events" and isinstance(value, list)
    return value if is_addition else _swapped_value(channel, value, swap)


@asynccontextmanager
async def saver_at(path: Path, first: Json) -> AsyncIterator[LatestOnlySaver]:
    """`first` is the first version of the run's record."""
    thread = ThreadPoolExecutor(1, "treeseeker-checkpoints")
    connecting = thread.submit(sqlite3.connect, path)

    def close() -> None:
        if not connecting.exception():
            connecting.result().close()

    try:
        yield LatestOnlySaver(await asyncio.shield(asyncio.wrap_future(connecting)), thread, first)
    except sqlite3.Error as error:
        raise failure(path, error) from None
    finally:
        # It waits its turn, so a write whose caller was cancelled still ends first.
        closing = thread.submit(close)
        thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closing))
