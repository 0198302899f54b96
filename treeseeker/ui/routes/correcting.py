"""Making a child of a finished run. The page names a quote by its id, and never gives a path."""

import asyncio
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from treeseeker.errors import SettingsError
from treeseeker.runs.children import ChildRun, to_correct, to_follow_up, to_refresh
from treeseeker.runs.record import Record
from treeseeker.runs.requests import to_ask
from treeseeker.state.facts import COMPUTED, USER
from treeseeker.ui.forms import form_of, go_to
from treeseeker.ui.routes.runs import stored
from treeseeker.ui.workspace import Workspace

_SECONDS_FOR_REFUSAL = 3


async def correct(space: Workspace, request: Request) -> Response:
    """With no statement, the fact is only withdrawn."""
    parent = await _parent(space, request)
    async with form_of(request) as form:
        statement = form.text("statement").strip() or None
        what = form.text("evidence"), statement, statement is None, None
    child = await asyncio.to_thread(to_correct, parent.run.id, space.choices.inherited, *what)
    id = await _launched(space, parent, child)
    # The run itself finds out whether the statement has a value, and the form is still open.
    task = space.tasks[id]
    for _ in range(_SECONDS_FOR_REFUSAL * 20):
        if not task.is_running or any(
            e.run_id == id and e.type == "amendment" for e in task.events
        ):
            break
        await asyncio.sleep(0.05)
    if task.error and task.error.startswith("statement: "):
        raise SettingsError(task.error.removeprefix("statement: "))
    return go_to(space, f"runs/{id}")


async def distrust(space: Workspace, request: Request) -> Response:
    parent = await _parent(space, request)
    async with form_of(request) as form:
        item, is_site = parent.run.evidence.get(form.text("evidence")), form.text("reach") == "site"
    if item is None or item.quote.source.kind in (USER, COMPUTED):
        raise SettingsError("that quote has no source to distrust")
    uri = item.quote.source.uri
    what = None, None, False, (is_site and urlsplit(uri).hostname) or uri
    child = await asyncio.to_thread(to_correct, parent.run.id, space.choices.inherited, *what)
    return go_to(space, f"runs/{await _launched(space, parent, child)}")


async def refresh(space: Workspace, request: Request) -> Response:
    parent = await _parent(space, request)
    child = await asyncio.to_thread(to_refresh, parent.run.id, space.choices.inherited)
    return go_to(space, f"runs/{await _launched(space, parent, child)}")


async def follow_up(space: Workspace, request: Request) -> Response:
    id = (await _parent(space, request)).run.id
    async with form_of(request) as form:
        wanted = to_ask(form.text("text"))
    child = await asyncio.to_thread(to_follow_up, id, space.choices.inherited, wanted)
    return go_to(space, f"runs/{await space.launch(child.settings, child.work, parent_id=id)}")


async def _parent(space: Workspace, request: Request) -> Record:
    return await asyncio.to_thread(stored, space, request.path_params["id"])


async def _launched(space: Workspace, parent: Record, child: ChildRun) -> str:
    """With the parent's events, progress shows which steps stay and which are done again."""
    return await space.launch(
        child.settings, child.work, parent_id=parent.run.id, earlier=parent.events
    )
