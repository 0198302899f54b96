"""One research tool over the Model Context Protocol. Its caller picks a question and an effort."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from importlib.metadata import version
from typing import Annotated

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from treeseeker.api import TOOL_DESCRIPTION
from treeseeker.errors import TreeSeekerError
from treeseeker.graph.opening import LIMITS, budget_for
from treeseeker.graph.resources import Resources
from treeseeker.report import progress
from treeseeker.report.markdown import as_markdown
from treeseeker.report.result import Result
from treeseeker.runs.driver import Driver
from treeseeker.runs.requests import to_ask
from treeseeker.settings import Effort, RunOptions
from treeseeker.state.run import Event


def server_for(resources: Resources) -> MCPServer[None]:
    @asynccontextmanager
    async def lifespan(_: MCPServer[None]) -> AsyncIterator[None]:
        async with aclosing(resources):
            yield

    # At the SDK's own level, every HTTP request would be a line in the host's log.
    server = MCPServer(
        "treeseeker", version=version("treeseeker"), lifespan=lifespan, log_level="WARNING"
    )

    @server.tool(description=TOOL_DESCRIPTION, annotations=ToolAnnotations(read_only_hint=True))
    async def research(
        question: Annotated[str, Field(description="One self-contained question.")],
        context: Context[None],
        effort: Annotated[Effort | None, Field(description="How long to search.")] = None,
    ) -> Annotated[CallToolResult, Result]:
        try:
            result = await _with_progress(_at_effort(resources, effort), question, context)
        except TreeSeekerError as error:
            raise ToolError(str(error)) from None
        return CallToolResult(
            content=[TextContent(type="text", text=as_markdown(result))],
            structured_content=result.model_dump(mode="json"),
            is_error=result.status == "failed",
        )

    return server


def _at_effort(resources: Resources, effort: Effort | None) -> Resources:
    """The same clients with the caller's budget as settings, which the record keeps to resume."""
    if effort is None:
        return resources
    budget = budget_for(resources.settings, RunOptions(effort=effort))
    chosen = {"effort": effort, **budget.model_dump(include=set(LIMITS))}
    return replace(resources, settings=resources.settings.model_copy(update=chosen))


async def _with_progress(resources: Resources, question: str, context: Context[None]) -> Result:
    events: asyncio.Queue[Event | None] = asyncio.Queue()
    # The SDK cancels every await of a cancelled request. In a task of its own, the run is
    # cancelled once, and can still close its checkpoints.
    run = asyncio.create_task(Driver(resources, events.put_nowait).start(to_ask(question)))
    run.add_done_callback(lambda _: events.put_nowait(None))
    try:
        while event := await events.get():
            if lines := progress.lines(event):
                message = "\n".join(lines).strip()
                await context.report_progress(event.seq, message=message)
        return run.result()
    finally:
        run.cancel()
