"""All that one server holds, and the one way in which it starts a run."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import Any

from treeseeker.errors import SettingsError
from treeseeker.profiles import resources_for
from treeseeker.report.result import Result
from treeseeker.runs.driver import Driver
from treeseeker.runs.store import RunStore
from treeseeker.settings import Settings, load_settings
from treeseeker.state.run import Event
from treeseeker.ui import plans
from treeseeker.ui.choices import Choices
from treeseeker.ui.tables import Tables
from treeseeker.ui.tasks import Task, Tasks
from treeseeker.ui.uploads import Uploads


class _PlannedError(Exception):
    """The plan is saved, and its first round is about to begin."""


class Workspace:
    def __init__(self, flags: dict[str, Any], token: str) -> None:
        settings = load_settings(**flags)
        self.model = resources_for(settings).model.name
        self.root = f"/{token}"
        self.choices = Choices(settings, flags)
        self.store = RunStore(settings.home)
        self.tables = Tables(settings.home)
        self.uploads = Uploads(settings.home, self.store, self.tables)
        self.tasks = Tasks()

    async def launch(
        self,
        settings: Settings,
        work: Callable[[Driver], Awaitable[Result]],
        *,
        task: Task | None = None,
        resumes: str | None = None,
        review: bool = False,
    ) -> str:
        """Returns the run's id as soon as it is stored. What fails before that is raised."""
        if resumes and self.tasks.is_running(resumes):
            return resumes
        task = task or Task()
        stored: asyncio.Future[str] = asyncio.get_running_loop().create_future()

        def tell(event: Event) -> None:
            if not stored.done():
                self.tasks.add(event.run_id, task)
                stored.set_result(event.run_id)
            if review and event.type == "round":
                raise _PlannedError
            task.events.append(event)

        async def drive() -> None:
            resources = await asyncio.to_thread(resources_for, settings)
            resources.model, resources.progress = task.spending.watching(resources.model), True
            try:
                async with aclosing(resources):
                    await work(Driver(resources, tell))
            except _PlannedError:
                await asyncio.to_thread(plans.hold, self.store, stored.result())

        task.start(drive)
        if resumes:
            self.tasks.add(resumes, task)
            return resumes
        assert task.future
        either: list[asyncio.Future[Any]] = [stored, task.future]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not stored.done():
            raise SettingsError(task.error or "the run was stopped before it began")
        return stored.result()
