"""The operator's side of a graph: its settings, and the clients that they call for."""

import asyncio
from dataclasses import dataclass, field

from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig

from treeseeker.jobs.registry import JOBS
from treeseeker.models.choose import ModelChoice
from treeseeker.models.request import Model
from treeseeker.nodes.deps import Deps, Overrides
from treeseeker.settings import Settings
from treeseeker.text.preload import preload
from treeseeker.tools.toolbox import Toolbox


@dataclass
class _Clients:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    tools: Toolbox | None = None
    is_prepared: bool = False
    model: Model | None = None


@dataclass
class Resources:
    """Makes clients on first use, one set for each event loop. They hold nothing of any run."""

    settings: Settings
    model: ModelChoice
    retriever: BaseRetriever | None = None
    overrides: Overrides = field(default_factory=dict)
    progress: bool = False
    _clients: dict[asyncio.AbstractEventLoop, _Clients] = field(default_factory=dict)

    def _here(self) -> _Clients:
        for loop in [loop for loop in list(self._clients) if loop.is_closed()]:
            self._clients.pop(loop, None)
        return self._clients.setdefault(asyncio.get_running_loop(), _Clients())

    async def tools(self) -> Toolbox:
        clients = self._here()
        async with clients.lock:
            clients.tools = clients.tools or await asyncio.to_thread(
                Toolbox, self.settings, self.retriever, progress=self.progress
            )
        return clients.tools

    async def prepare(self) -> list[str]:
        """Bring the index up to date, as each run does before any model loads."""
        warnings = await (await self.tools()).prepare()
        self._here().is_prepared = True
        return warnings

    async def deps(self, config: RunnableConfig) -> Deps:
        clients = self._here()
        if not clients.is_prepared:  # A run that began in another process.
            await self.prepare()
        tools = await self.tools()
        async with clients.lock:
            if clients.model is None:
                await asyncio.to_thread(preload)
                clients.model = await asyncio.to_thread(self.model.connect)
        return Deps(clients.model, tools, JOBS, self.overrides, config)

    async def aclose(self) -> None:
        clients = self._clients.pop(asyncio.get_running_loop(), None)
        if clients and clients.tools:
            await clients.tools.aclose()
