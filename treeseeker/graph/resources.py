"""The operator's side of a graph: its settings, and the clients that they call for."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig

from treeseeker.judges.compact import CompactJudge
from treeseeker.judges.full import FullJudge
from treeseeker.judges.interface import Judge
from treeseeker.models.choose import ModelChoice, choose_model
from treeseeker.models.request import Model
from treeseeker.nodes.deps import Deps, Policy
from treeseeker.settings import Settings
from treeseeker.tools.toolbox import Toolbox

JUDGES: dict[str, Callable[[Model], Judge]] = {"full": FullJudge, "compact": CompactJudge}


@dataclass
class _Clients:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    tools: Toolbox | None = None
    is_prepared: bool = False
    judge: Judge | None = None


@dataclass
class Resources:
    """Makes clients on first use, one set for each event loop. They hold nothing of any run."""

    settings: Settings
    model: ModelChoice
    retriever: BaseRetriever | None = None
    policy: Policy = field(default_factory=Policy)
    progress: bool = False
    _clients: dict[asyncio.AbstractEventLoop, _Clients] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        settings: Settings,
        chat: BaseChatModel | None = None,
        retriever: BaseRetriever | None = None,
    ) -> "Resources":
        return cls(settings, choose_model(settings, chat), retriever)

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
            if clients.judge is None:
                model = await asyncio.to_thread(self.model.connect)
                clients.judge = JUDGES[self.model.profile](model)
        return Deps(clients.judge, tools, self.policy, config)

    async def aclose(self) -> None:
        clients = self._clients.pop(asyncio.get_running_loop(), None)
        if clients and clients.tools:
            await clients.tools.aclose()
