"""Earlier runs and tables, newest first."""

from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response

from treeseeker.report.phrases import counted
from treeseeker.runs.listing import ListedRun
from treeseeker.text.words import tokens
from treeseeker.ui.pages import page
from treeseeker.ui.rows import Row, files_by_run
from treeseeker.ui.tables import StoredTable
from treeseeker.ui.workspace import Workspace

_PAGE = 30


@dataclass(frozen=True)
class Entry:
    path: str
    title: str
    answer: str | None
    status: str
    started: str
    note: str = ""


def show(space: Workspace, request: Request) -> Response:
    search, given = request.query_params.get("q", ""), request.query_params.get("from", "")
    cursor = int(given) if given.isdecimal() and len(given) < 20 else None
    found, next = entries(space, search, cursor)
    return page(space, "history.html", entries=found, search=search, next=next)


def entries(
    space: Workspace, search: str = "", cursor: int | None = None, limit: int = _PAGE
) -> tuple[list[Entry], int | None]:
    """A page of them, with the cursor of the next. Only a search lists the runs of table rows."""
    tables = space.tables.listing()
    rows = {id: file for table in tables for id, file in files_by_run(table).items()}
    listed = space.store.page(search, limit, cursor)
    runs = list(listed.runs)
    hidden = {} if search.strip() else rows
    while listed.next is not None and sum(run.run_id not in hidden for run in runs) < limit:
        listed = space.store.page(search, _PAGE, listed.next)
        runs += listed.runs
    found = [_of_run(run, rows.get(run.run_id)) for run in runs if run.run_id not in hidden]
    if cursor is None:
        found += [_of_table(space, table) for table in tables if _matches(table, search)]
    return sorted(found, key=lambda entry: entry.started, reverse=True), listed.next


def _of_run(run: ListedRun, file: str | None) -> Entry:
    note = "builds on an earlier run" * bool(run.parent_run_id)
    if file is not None:
        note = f"the row of {file} in a table" if file else "a row of a table"
    return Entry(f"runs/{run.run_id}", run.question, run.answer, run.status, run.started, note)


def _of_table(space: Workspace, table: StoredTable) -> Entry:
    is_done = table.rows and not any(Row(row).is_left for row in table.rows)
    status = "running" if space.tasks.is_running(table.id) else "interrupted"
    size = f"A table of {counted(len(table.rows), 'document')}"
    title = " ".join(table.columns)
    return Entry(f"tables/{table.id}", title, size, "done" if is_done else status, table.started)


def _matches(table: StoredTable, search: str) -> bool:
    words = tokens(" ".join(table.columns))
    return all(any(word.startswith(start) for word in words) for start in tokens(search))
