"""Takes a run to its end, with checkpoints on the way and a record that is saved each round."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import ExitStack, aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import cast

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.types import Overwrite, StateSnapshot

from treeseeker.errors import SettingsError
from treeseeker.graph.channels import Json
from treeseeker.graph.opening import Start, budget_for_job, new_run_id, open_run
from treeseeker.graph.resources import Resources
from treeseeker.graph.wiring import GRAPH_VERSION, RECURSION_LIMIT, Graph, wire
from treeseeker.jobs import lineage
from treeseeker.report.result import Result
from treeseeker.runs.checkpoints import LatestOnlySaver, saver_at
from treeseeker.runs.database import DamagedError
from treeseeker.runs.record import FORMAT, Record
from treeseeker.runs.requests import RunRequest
from treeseeker.runs.resuming import kept_settings
from treeseeker.runs.store import RunStore
from treeseeker.settings import RunOptions
from treeseeker.state.goals import AS_ASKED
from treeseeker.state.jobs import Amendment
from treeseeker.state.run import Event, Run

Listener = Callable[[Event], None]

# After these nodes no round is under way, so the record alone is enough to go on from.
_AT_REST = {"begin", "decompose", "resolve_goals", "replan", "verify"}


@contextmanager
def _outside_any_graph() -> Iterator[dict[str, object]]:
    """Called from a node or a tool, a run keeps the caller's config but not its checkpoints."""
    inherited = var_child_runnable_config.get() or RunnableConfig()
    own = {
        key: value
        for key, value in inherited.get("configurable", {}).items()
        if not key.startswith(("__", "checkpoint_"))
    }
    token = var_child_runnable_config.set(inherited | RunnableConfig(configurable=own))
    try:
        yield own
    finally:
        var_child_runnable_config.reset(token)


def _leads_on(saved: StateSnapshot, record: Record) -> bool:
    """Whether the checkpoint is of unfinished work, on the terms that the record now has."""
    terms = record.run.model_dump(mode="json", include={"budget", "repair_mode"})
    run = saved.values.get("run")
    # `next` would not do: it leaves out a step whose work is saved but not yet applied.
    return bool(saved.tasks and run and not record.result and terms.items() <= run.items())


@dataclass
class _Recorder:
    """One run's record as JSON, so that each save can write only what has changed."""

    store: RunStore
    settings: Json
    first: Json
    last: Json | None = None

    async def save(self, run: Json, events: list[Json], result: Json | None = None) -> None:
        record = _as_record(self.settings, run, events, result)
        await asyncio.to_thread(self.store.advance, self.first, self.last, record)
        self.last = record


def _as_record(settings: Json, run: Json, events: list[Json], result: Json | None = None) -> Json:
    return {
        "format": FORMAT,
        "settings": settings,
        "run": run,
        "events": list(events),
        "result": result,
    }


class Driver:
    def __init__(self, resources: Resources, listener: Listener | None = None) -> None:
        self._resources = resources
        self._listener = listener
        self._store = RunStore(resources.settings.home)

    async def start(self, request: RunRequest, id: str | None = None) -> Result:
        return await self._begin(self._opened(request, id), [])

    async def follow_up(self, parent: Record, request: RunRequest) -> Result:
        answer = parent.result.answer if parent.result else None
        run = lineage.followed_up(parent.run, self._opened(request), answer)
        return await self._begin(run, parent.events)

    async def amend(self, parent: Record, amendment: Amendment) -> Result:
        """A child run in which the amendment is carried out. The parent stays as it is."""
        fresh = self._opened(RunRequest(parent.run.question, parent.run.job))
        try:
            return await self._begin(lineage.amended(parent.run, fresh, [amendment]), parent.events)
        except SettingsError:  # It could not be carried out, so there is nothing to resume.
            await asyncio.to_thread(self._store.delete, fresh.id)
            raise

    def _opened(self, request: RunRequest, id: str | None = None) -> Run:
        settings = self._resources.settings
        run = open_run(id or new_run_id(), request.question, settings, RunOptions())
        run.job, run.barred = request.job.model_copy(deep=True), request.barred
        run.budget = budget_for_job(settings, request.job)
        return run

    async def _begin(self, run: Run, earlier: list[Event]) -> Result:
        start = Start(run, [event.model_dump(mode="json") for event in earlier])
        settings = await asyncio.to_thread(kept_settings, self._resources)
        first = _as_record(settings, run.model_dump(mode="json"), start.events)
        recorder = _Recorder(self._store, settings, first)
        async with self._claimed(run.id), self._graph(first, start) as (graph, config):
            return await self._follow(graph, config, recorder, start.events, first["run"])

    async def resume(self, record: Record) -> Result:
        """Go on from the last checkpoint, or from the record where there is none to use."""
        settings = await asyncio.to_thread(kept_settings, self._resources)
        async with self._claimed(record.run.id):
            first, last = await asyncio.to_thread(self._store.first_and_last, record.run.id)
            recorder = _Recorder(self._store, settings, first, last)
            saved = await self._checkpoint(first)
            async with self._graph(first, Start(record.run, [])) as (graph, config):
                if saved and _leads_on(saved, record):
                    events = saved.values["events"]
                else:
                    events = await self._enter(graph, config, record)
                return await self._follow(graph, config, recorder, events)

    async def _enter(self, graph: Graph, config: RunnableConfig, record: Record) -> list[Json]:
        """Makes a checkpoint of the record, and returns its events."""
        run = record.run.model_copy(update={"stop_reason": None, "draft": None, "impaired": False})
        events = [event.model_dump(mode="json") for event in record.events]
        state = {"run": run.model_dump(mode="json"), "events": Overwrite(events)}
        await cast(LatestOnlySaver, graph.checkpointer).adelete_thread(run.id)
        is_planned = AS_ASKED in run.goals and not run.amendments
        await graph.aupdate_state(config, state, "confirm_conflicts" if is_planned else "begin")
        return events

    async def _checkpoint(self, first: Json) -> StateSnapshot | None:
        try:
            async with self._graph(first) as (graph, config):
                return await graph.aget_state(config)
        except (DamagedError, ValueError):  # The file, or the state in it, is damaged.
            await asyncio.to_thread(self._store.drop_checkpoints, first["run"]["id"])
            return None

    @asynccontextmanager
    async def _claimed(self, id: str) -> AsyncIterator[None]:
        held = ExitStack()
        taking = asyncio.create_task(asyncio.to_thread(held.enter_context, self._store.claim(id)))
        try:
            await asyncio.shield(taking)
            yield
        finally:
            # A thread cannot be cancelled, so a cancelled run may still come to hold the claim.
            await asyncio.wait([taking])
            await asyncio.to_thread(held.close)

    @asynccontextmanager
    async def _graph(
        self, first: Json, start: Start | None = None
    ) -> AsyncIterator[tuple[Graph, RunnableConfig]]:
        id = first["run"]["id"]
        with _outside_any_graph() as callers:
            config = RunnableConfig(
                configurable=callers | {"thread_id": id},
                recursion_limit=RECURSION_LIMIT,
                metadata={"treeseeker_run_id": id},
            )
            async with saver_at(self._store.checkpoints(id, GRAPH_VERSION), first) as saver:
                yield wire(self._resources, saver, start), config

    async def _follow(
        self,
        graph: Graph,
        config: RunnableConfig,
        recorder: _Recorder,
        earlier: list[Json],
        opened: Json | None = None,
    ) -> Result:
        events, result = list(earlier), None
        given = opened and {"question": opened["question"]}
        stream = graph.astream(given, config, stream_mode=["custom", "updates"], durability="sync")
        # Closed here, so that no call or write outlives the checkpointer.
        async with aclosing(cast(AsyncGenerator[tuple[str, Json], None], stream)) as chunks:
            async for mode, chunk in chunks:
                if mode == "custom":
                    if (event := Event.model_validate(chunk)).seq:
                        events.append(chunk)
                    if opened and event.type == "start":
                        # Indexing may take minutes, and an id that was shown must be resumable.
                        await recorder.save(opened | {"events_logged": event.seq}, events)
                    self._tell(event)
                    continue
                for update in [chunk[node] for node in _AT_REST & chunk.keys()]:
                    result = update.get("result")
                    await recorder.save(update["run"], events, result)
        return Result.model_validate(result)

    def _tell(self, event: Event) -> None:
        if self._listener:
            self._listener(event)
