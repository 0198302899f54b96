"""Nodes and routers that serve `invoke` as well as `ainvoke`.

`RunnableLambda` would too, but it starts a traced run of its own for each call, which costs more
than most nodes do. And LangGraph would hand each router to a thread.
"""

from collections.abc import Callable, Coroutine
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig

from treeseeker.graph.channels import Json
from treeseeker.graph.loop import wait_for


class NodeRunnable(Runnable[Any, Json]):
    def __init__(self, work: Callable[[Any, RunnableConfig], Coroutine[Any, Any, Json]]) -> None:
        self._work = work

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Json:
        return wait_for(self._work(input, config or {}))

    async def ainvoke(
        self, input: Any, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Json:
        return await self._work(input, config or {})


class Router(Runnable[Any, Any]):
    def __init__(self, route: Callable[[Any], Any]) -> None:
        self.name, self._route = route.__name__, route

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return self._route(input)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        return self._route(input)
