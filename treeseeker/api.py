"""The Python interface."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import aclosing
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec

from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langgraph.types import Checkpointer

from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.graph.loop import wait_for
from treeseeker.graph.resources import Resources
from treeseeker.graph.wiring import RECURSION_LIMIT, Graph, wire
from treeseeker.profiles import resources_for
from treeseeker.report.result import Result
from treeseeker.runs.children import ChildRun, objects_in, to_correct, to_follow_up, to_refresh
from treeseeker.runs.driver import Driver
from treeseeker.runs.requests import Schema, to_ask, to_check
from treeseeker.settings import load_settings

P = ParamSpec("P")

TOOL_DESCRIPTION = (
    "Researches a factual question, in several steps if need be, and answers with a verbatim quote "
    "and a source for every claim. It says so when it finds nothing or when sources disagree."
)


def resources_from(
    model: str | BaseChatModel | None = None,
    search: str | BaseRetriever | None = None,
    **settings: Any,
) -> Resources:
    for setting, given, kind in (
        ("model", model, BaseChatModel),
        ("search", search, BaseRetriever),
    ):
        if not isinstance(given, str | kind | None):
            raise SettingsError(
                f"{setting}: give a name or a {kind.__name__} itself, not a {type(given).__name__}"
            )
    chat, name = (model, None) if isinstance(model, BaseChatModel) else (None, model)
    retriever, engine = (search, None) if isinstance(search, BaseRetriever) else (None, search)
    return resources_for(load_settings(model=name, search=engine, **settings), chat, retriever)


def build_graph(
    *,
    model: str | BaseChatModel | None = None,
    search: str | BaseRetriever | None = None,
    checkpointer: Checkpointer = None,
    **settings: Any,
) -> Graph:
    """The compiled graph. It takes a `question` or `messages`, and gives `result` and a message."""
    return wire(resources_from(model, search, **settings), checkpointer)


def as_tool(
    *, name: str = "treeseeker", description: str | None = None, **settings: Any
) -> BaseTool:
    """A tool for an agent. It returns the cited answer as text, with the `Result` as artifact."""
    graph = wire(resources_from(**settings), checkpointer=False)

    async def aresearch(
        question: Annotated[str, "One self-contained question."],
    ) -> tuple[str, Result]:
        try:
            output = await graph.ainvoke(
                {"question": question}, {"recursion_limit": RECURSION_LIMIT}
            )
        except TreeSeekerError as error:
            raise ToolException(str(error)) from error
        text, result = output["messages"][-1].text, Result.model_validate(output["result"])
        if result.status == "failed":
            raise ToolException(text)
        return text, result

    def research(question: Annotated[str, "One self-contained question."]) -> tuple[str, Result]:
        return wait_for(aresearch(question))

    return StructuredTool.from_function(
        research,
        aresearch,
        name=name,
        description=description or TOOL_DESCRIPTION,
        response_format="content_and_artifact",
        handle_tool_error=True,
    )


async def aask(
    question: str,
    *,
    schema: Schema | None = None,
    length: str | None = None,
    follows: Result | str | None = None,
    **settings: Any,
) -> Result:
    """Research a question. Settings are named like the flags: `docs=[...]`, `max_rounds=5`.

    `model` also takes any LangChain chat model, and `search` any LangChain retriever.
    `schema`, a pydantic model or a JSON Schema, fills `data`. `length` asks for a brief.
    `follows` names a run whose evidence and settings the question builds on.
    """
    request = to_ask(question, schema, length)
    if follows is None:
        return await _driven(
            partial(resources_from, **settings), lambda driver: driver.start(request)
        )
    return await _child(to_follow_up, follows, settings, request)


async def acheck(draft: str | Path, **settings: Any) -> Result:
    """Give each claim of a draft a verdict. A string is the text itself, and a `Path` its file."""
    request = await asyncio.to_thread(to_check, draft)
    return await _driven(partial(resources_from, **settings), lambda driver: driver.start(request))


async def acorrect(
    run: Result | str,
    *,
    evidence: str | None = None,
    statement: str | None = None,
    wrong: bool = False,
    distrust: str | Path | None = None,
    **settings: Any,
) -> Result:
    """A new run, in which one fact is replaced or withdrawn, or one source is distrusted.

    It has the run's settings. A model or retriever that was an object must be given again.
    """
    return await _child(to_correct, run, settings, evidence, statement, wrong, distrust)


async def arefresh(run: Result | str, **settings: Any) -> Result:
    """A new run, brought up to date with its sources. `changed` and `changes` say what differs."""
    return await _child(to_refresh, run, settings)


def _blocking(function: Callable[P, Coroutine[Any, Any, Result]]) -> Callable[P, Result]:
    """The same for synchronous code, a notebook included."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> Result:
        return wait_for(function(*args, **kwargs))

    call.__name__ = call.__qualname__ = function.__name__.removeprefix("a")
    return call


ask = _blocking(aask)
check = _blocking(acheck)
correct = _blocking(acorrect)
refresh = _blocking(arefresh)


async def _driven(
    make_resources: Callable[[], Resources], work: Callable[[Driver], Awaitable[Result]]
) -> Result:
    async with aclosing(await asyncio.to_thread(make_resources)) as resources:
        return await work(Driver(resources))


async def _child(
    prepare: Callable[..., ChildRun], parent: Result | str, given: dict[str, Any], *what: object
) -> Result:
    id, objects = parent.run_id if isinstance(parent, Result) else parent, objects_in(given)
    child = await asyncio.to_thread(prepare, id, given, *what)
    chat, retriever = objects.get("model"), objects.get("search")
    return await _driven(partial(resources_for, child.settings, chat, retriever), child.work)
