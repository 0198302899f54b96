"""One run: watching, stopping and resuming it, its report, and taking it away."""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from treeseeker.errors import SettingsError, StoreError
from treeseeker.report.destination import format_of
from treeseeker.report.export import MEDIA_TYPES, export, word_draft_of
from treeseeker.report.html import render_page
from treeseeker.runs.listing import ListedRun
from treeseeker.runs.record import Record
from treeseeker.runs.resuming import reopened
from treeseeker.ui import changes, plans, sources
from treeseeker.ui.forms import form_of, go_to
from treeseeker.ui.pages import environment, page
from treeseeker.ui.progress import progress_of
from treeseeker.ui.rows import files_by_run
from treeseeker.ui.spending import Spending
from treeseeker.ui.tasks import Task
from treeseeker.ui.workspace import Workspace

_EXPORTS = {"docx": "Word", "html": "Web page", "md": "Markdown", "json": "JSON"}
_COMMENTED = {"docx": "Your Word draft, with comments"}
_RELATIVES_SHOWN = 30
_GONE = "there is no such run. It may have been deleted"


@dataclass(frozen=True)
class Relative:
    listed: ListedRun
    occasion: str
    words: str


def stored(space: Workspace, id: str) -> Record:
    try:
        return space.store.load(id)
    except SettingsError:
        raise HTTPException(404, _GONE) from None


def show(space: Workspace, request: Request) -> Response:
    id = request.path_params["id"]
    task = space.tasks.get(id)
    is_ours = bool(task and task.is_running)
    error = space.uploads.shortened(task.error) if task and task.error else None
    try:
        record = space.store.load(id)
    except SettingsError:
        # A correction that cannot be carried out leaves no run behind.
        parent = task and task.parent_id
        return page(space, "error.html", 404, message=error or _GONE, parent=parent)
    except StoreError as damage:
        return page(space, "error.html", 500, message=str(damage), damaged=id)
    if record.result and not is_ours:
        return _report(space, record, error)
    is_elsewhere = not is_ours and space.store.lineage(id).run.status == "running"
    if plans.is_held(record) and not (is_ours or is_elsewhere):
        return page(space, "plan.html", run=record.run, steps=plans.steps(record.run))
    events = list(task.events) if task else record.events
    spent = task.spending.total if task else record.run.usage
    return page(
        space,
        "progress.html",
        run=record.run,
        progress=progress_of(record.run.id, events, spent),
        state="working" if is_ours else "elsewhere" if is_elsewhere else "stopped",
        seconds=int(time.monotonic() - task.began) if task else 0,
        error=error,
        is_embedded=str(record.settings.get("model")).startswith("local:"),
    )


def _report(space: Workspace, record: Record, error: str | None) -> Response:
    assert record.result
    id = record.run.id
    relatives = _relatives(space, record)
    parent = next((r for _, r in relatives if r.run.id == record.run.parent_id), None)
    first = relatives[0][0].run_id
    table = next((table for table in space.tables.listing() if first in table.runs), None)
    warnings = list(map(space.uploads.shortened, record.result.warnings))
    markup = render_page(
        environment(),
        "report.html",
        record.result.model_copy(update={"warnings": warnings}),
        record.run,
        record.events,
        hooks="controls.html",
        root=space.root,
        record=record,
        sources=sources,
        links=sources.PageLinks(record, f"{space.root}/runs/{id}"),
        relatives=[Relative(listed, *changes.occasion(own)) for listed, own in relatives],
        occasion=changes.occasion(record),
        comparison=parent and changes.compared(parent, record),
        can_go_on=space.choices.to_go_on(record) is not None,
        table=table,
        row_file=table and files_by_run(table)[first],
        exports=_EXPORTS | (_COMMENTED if word_draft_of(record.result, record.run) else {}),
        error=error,
    )
    return HTMLResponse(markup)


def _relatives(space: Workspace, record: Record) -> list[tuple[ListedRun, Record]]:
    """Its nearest ancestors, itself, and its descendants."""
    line = space.store.lineage(record.run.id)
    later = list(line.children)
    for run in later:
        if len(later) < _RELATIVES_SHOWN:
            later += space.store.lineage(run.run_id).children
    found = []
    for run in [*line.ancestors[-_RELATIVES_SHOWN:], line.run, *later[:_RELATIVES_SHOWN]]:
        try:
            found.append((run, record if run is line.run else space.store.load(run.run_id)))
        except (SettingsError, StoreError):  # Its own page says what is wrong with it.
            continue
    return found


def download(space: Workspace, request: Request) -> Response:
    record, suffix = stored(space, request.path_params["id"]), request.path_params["suffix"]
    if suffix not in _EXPORTS or not record.result:
        raise HTTPException(404, "there is no such report")
    name = f"treeseeker-{record.run.id}.{suffix}"
    format = format_of(Path(name))
    disposition = f'attachment; filename="{name}"'
    if format == "docx" and (draft := word_draft_of(record.result, record.run)):
        own = quote(f"{draft.stem} (commented).docx", errors="replace")
        disposition += f"; filename*=UTF-8''{own}"
    return Response(
        export(format, record.result, record.run, record.events),
        media_type=MEDIA_TYPES[format],
        headers={"Content-Disposition": disposition},
    )


async def accept_plan(space: Workspace, request: Request) -> Response:
    record = await asyncio.to_thread(stored, space, request.path_params["id"])
    if not plans.is_held(record):
        raise SettingsError("the search has already begun: reload the page to follow it")
    async with form_of(request) as form:
        await asyncio.to_thread(plans.release, space.store, record, form.texts("step"))
    return await resume(space, request)


async def stop(space: Workspace, request: Request) -> Response:
    await space.tasks.stop(id := request.path_params["id"])
    return go_to(space, f"runs/{id}")


async def resume(space: Workspace, request: Request) -> Response:
    record = await asyncio.to_thread(stored, space, request.path_params["id"])
    id = record.run.id
    if (given := space.choices.to_go_on(record)) is not None:
        settings, unfinished = await asyncio.to_thread(reopened, record, given)
        if settings:
            task = Task(list(record.events), record.run.parent_id, Spending(record.run.usage))
            await space.launch(
                settings, lambda driver: driver.resume(unfinished), task=task, resumes=id
            )
    return go_to(space, f"runs/{id}")


async def delete(space: Workspace, request: Request) -> Response:
    await space.tasks.stop(id := request.path_params["id"])
    await asyncio.to_thread(_delete, space, id)
    space.tasks.pop(id, None)
    return go_to(space, "runs")


def _delete(space: Workspace, id: str) -> None:
    try:
        uploads = space.uploads.used_by(stored(space, id))
    except StoreError:  # A damaged record can be deleted too.
        uploads = {space.store.full_id(id)}
    space.store.delete(space.store.full_id(id))
    space.uploads.discard_unused(uploads)
