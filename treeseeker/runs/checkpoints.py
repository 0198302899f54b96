"""A SQLite checkpointer that keeps only the latest step, and writes only what the step changed."""

import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiosqlite
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.constants import START
from langgraph.types import Overwrite, Send

from treeseeker.graph.channels import Json
from treeseeker.runs.database import failure
from treeseeker.runs.delta_log import DeltaLog

_GROWING = ("run", "events", "step")
Swap = Callable[[str, Any], Awaitable[Any]]


class LatestOnlySaver(AsyncSqliteSaver):
    """For a file that holds one run, saved with `sync` durability.

    A checkpoint holds each value that grows with the run as a number in the `DeltaLog`.
    """

    def __init__(self, conn: aiosqlite.Connection, first: Json) -> None:
        super().__init__(conn)
        self._log = DeltaLog(conn, self.lock, first)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        checkpoint = checkpoint.copy()
        checkpoint["channel_values"] = await _swapped(checkpoint["channel_values"], self._log.add)
        saved = await super().aput(config, checkpoint, metadata, new_versions)
        if not config["configurable"].get("checkpoint_ns"):
            # Ids rise with time, so this also drops the branches of the step that has ended.
            async with self.lock:
                await self.conn.execute(
                    "DELETE FROM checkpoints WHERE checkpoint_id < ?", (checkpoint["id"],)
                )
                await self.conn.execute(
                    "DELETE FROM writes WHERE checkpoint_id < ?", (checkpoint["id"],)
                )
                await self.conn.commit()
        return saved

    async def aput_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        small = [(name, await _swapped_write(name, value, self._log.add)) for name, value in writes]
        await super().aput_writes(config, small, task_id, task_path)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        saved = await super().aget_tuple(config)
        if saved is None:
            return None
        checkpoint = saved.checkpoint
        checkpoint["channel_values"] = await _swapped(checkpoint["channel_values"], self._log.get)
        writes = [
            (task, name, await _swapped_write(name, value, self._log.get))
            for task, name, value in saved.pending_writes or []
        ]
        return saved._replace(pending_writes=writes)


async def _swapped(channels: Json, swap: Swap) -> Json:
    return {name: await _swapped_value(name, value, swap) for name, value in channels.items()}


async def _swapped_value(channel: str, value: Any, swap: Swap) -> Any:
    """With each growing value swapped, also where a step is on its way to a branch."""
    if isinstance(value, Overwrite):
        return Overwrite(await _swapped_value(channel, value.value, swap))
    if channel in _GROWING:
        return await swap(channel, value)
    if channel == "steps":
        return [await swap("step", step) for step in value]
    if channel == START and isinstance(value, dict):
        return await _swapped(value, swap)
    if isinstance(value, Send):
        return Send(value.node, await _swapped(value.arg, swap))
    if isinstance(value, list) and value and isinstance(value[0], Send):
        return [await _swapped_value(channel, send, swap) for send in value]
    return value


async def _swapped_write(channel: str, value: Any, swap: Swap) -> Any:
    """An ordinary write to `events` holds only the new ones, so it is kept as it is."""
    is_addition = channel == "events" and isinstance(value, list)
    return value if is_addition else await _swapped_value(channel, value, swap)


@asynccontextmanager
async def saver_at(path: Path, first: Json) -> AsyncIterator[AsyncSqliteSaver]:
    """`first` is the first version of the run's record."""
    try:
        async with aiosqlite.connect(path) as conn:
            saver = LatestOnlySaver(conn, first)
            # Each step commits a few small rows, and a commit writes whole pages.
            await conn.execute("PRAGMA page_size = 1024")
            await saver.setup()
            # With a write-ahead log, only a power cut can then lose steps, and only the last few.
            await conn.execute("PRAGMA synchronous = NORMAL")
            await conn.execute(DeltaLog.TABLE)
            try:
                yield saver
            finally:
                # A cancelled write leaves its transaction open, and its cursor would keep the
                # file locked even after the connection has closed.
                async with saver.lock:
                    await conn.rollback()
                    await conn.close()
    except sqlite3.Error as error:
        raise failure(path, error) from None
