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
from treeseeker.ui.tasks import Task
from treeseeker.ui.workspace import Workspace

_SECONDS_FOR_REFUSAL = 3


async def correct(space: Workspace, request: Request) -> Response:
    """With no statement, the fact is only withdrawn."""
    parent = await _parent(space, request)
    async with form_of(request) as form:
        statement = form.text("statement").strip() or None
        what = form.text("evidence"), statement, statement is None, None
    child = await asyncio.to_thread(to_correct, parent.run.id, space.choices.inherited, *what)
    task = _continuing(parent)
    reply = await _launched(space, child, task)
    # The run itself finds out whether the statement has a value, and the form is still open.
    for _ in range(_SECONDS_FOR_REFUSAL * 20):
        own = task.events[len(parent.events) :]
        if not task.is_running or any(event.type == "amendment" for event in own):
            break
        await asyncio.sleep(0.05)
    if task.error and task.error.startswith("statement: "):
        raise SettingsError(task.error.removeprefix("statement: "))
    return reply


async def distrust(space: Workspace, request: Request) -> Response:
    parent = await _parent(space, request)
    async with form_of(request) as form:
        item, is_site = parent.run.evidence.get(form.text("evidence")), form.text("reach") == "site"
    if item is None or item.quote.source.kind in (USER, COMPUTED):
        raise SettingsError("that quote has no source to distrust")
    uri = item.quote.source.uri
    what = None, None, False, (is_site and urlsplit(uri).hostname) or uri
    child = await asyncio.to_thread(to_correct, parent.run.id, space.choices.inherited, *what)
    return await _launched(space, child, _continuing(parent))


async def refresh(space: Workspace, request: Request) -> Response:
    parent = await _parent(space, request)
    child = await asyncio.to_thread(to_refresh, parent.run.id, space.choices.inherited)
    return await _launched(space, child, _continuing(parent))


async def follow_up(space: Workspace, request: Request) -> Response:
    id = (await _parent(space, request)).run.id
    async with form_of(request) as form:
        wanted = to_ask(form.text("text"))
    child = await asyncio.to_thread(to_follow_up, id, space.choices.inherited, wanted)
    return await _launched(space, child, Task(parent_id=id))


async def _parent(space: Workspace, request: Request) -> Record:
    return await asyncio.to_thread(stored, space, request.path_params["id"])


def _continuing(parent: Record) -> Task:
    """With the parent's events, progress shows which steps stay and which are done again."""
    return Task(list(parent.events), parent.run.id)


async def _launched(space: Workspace, child: ChildRun, task: Task) -> Response:
    return go_to(space, f"runs/{await space.launch(child.settings, child.work, task=task)}")
