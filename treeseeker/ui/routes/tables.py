"""A table with a row for each document."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from treeseeker.settings import Settings
from treeseeker.ui.forms import go_to
from treeseeker.ui.pages import page
from treeseeker.ui.rows import as_workbook, rows_of
from treeseeker.ui.tables import StoredTable
from treeseeker.ui.tasks import Task
from treeseeker.ui.workspace import Workspace

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _stored(space: Workspace, request: Request) -> StoredTable:
    if not space.tables.exists(id := request.path_params["id"]):
        raise HTTPException(404, "there is no such table. It may have been deleted")
    return space.tables.load(id)


def settings_for(space: Workspace, table: StoredTable) -> Settings:
    """Each row is answered from its own file alone."""
    return space.choices.settings_for([table.folder], False, table.effort)


def start(space: Workspace, table: StoredTable, settings: Settings) -> None:
    if not space.tasks.is_running(table.id):
        task = Task()
        task.start(lambda: space.tables.fill(table, settings))
        space.tasks.add(table.id, task)


def show(space: Workspace, request: Request) -> Response:
    id = request.path_params["id"]
    is_working, error = space.tasks.is_running(id), space.tasks.error(id)
    table = _stored(space, request)
    return page(
        space,
        "table.html",
        table=table,
        rows=rows_of(table, space.store),
        state="working" if is_working else "stopped",
        error=error and space.uploads.shortened(error),
    )


def download(space: Workspace, request: Request) -> Response:
    table = _stored(space, request)
    return Response(
        as_workbook(table, rows_of(table, space.store)),
        media_type=_WORKBOOK,
        headers={"Content-Disposition": f'attachment; filename="treeseeker-{table.id}.xlsx"'},
    )


async def stop(space: Workspace, request: Request) -> Response:
    await space.tasks.stop(id := request.path_params["id"])
    return go_to(space, f"tables/{id}")


async def resume(space: Workspace, request: Request) -> Response:
    table = await asyncio.to_thread(_stored, space, request)
    start(space, table, settings_for(space, table))
    return go_to(space, f"tables/{table.id}")


async def delete(space: Workspace, request: Request) -> Response:
    await space.tasks.stop(request.path_params["id"])
    await asyncio.to_thread(_delete, space, request)
    return go_to(space, "runs")


def _delete(space: Workspace, request: Request) -> None:
    table = _stored(space, request)
    for id in table.runs:
        space.store.delete(id)
    space.tables.delete(table.id)
    space.uploads.discard_unused([table.id])
