"""The first page, and starting what it asks for."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from treeseeker.errors import SettingsError, StoreError
from treeseeker.graph.opening import new_run_id
from treeseeker.runs.requests import RunRequest, to_ask, to_check
from treeseeker.tools.reading import SUFFIXES
from treeseeker.ui.forms import TOO_MUCH, Form, form_of, go_to
from treeseeker.ui.pages import page
from treeseeker.ui.routes import history, runs, tables
from treeseeker.ui.tables import StoredTable
from treeseeker.ui.uploads import MAX_FILES, MAX_MEGABYTES
from treeseeker.ui.workspace import Workspace

_RECENT = 5


def show(space: Workspace, request: Request) -> Response:
    recent, mode, text = [], "question", ""
    with suppress(StoreError):  # The list of runs says what is wrong, and asking may still work.
        recent = history.entries(space, limit=_RECENT)[0][:_RECENT]
    if id := request.query_params.get("again"):
        run = runs.stored(space, id).run
        mode = "draft" if run.job.sentences else "brief" if run.job.length else mode
        text = run.question
    limits = {"files": MAX_FILES, "megabytes": MAX_MEGABYTES, "message": TOO_MUCH}
    return page(
        space,
        "ask.html",
        choices=space.choices,
        model=space.model,
        recent=recent,
        mode=mode,
        text=text,
        limits=limits,
        accept=",".join(sorted(SUFFIXES)),
    )


async def ask(space: Workspace, request: Request) -> Response:
    id = new_run_id()
    async with form_of(request) as form:
        try:
            docs = space.choices.folders(form.texts("folder"))
            if files := form.files("files"):
                docs.append(await asyncio.to_thread(space.uploads.save, id, "files", files))
            start = _table if form.text("mode") == "table" else _run
            return go_to(space, await start(space, id, form, docs))
        except Exception:
            await asyncio.to_thread(space.uploads.discard, id)
            raise


async def _run(space: Workspace, id: str, form: Form, docs: list[Path]) -> str:
    settings = space.choices.settings_for(docs, bool(form.text("web")), form.text("effort"))
    wanted = await asyncio.to_thread(_request, space, id, form)
    review = bool(form.text("review")) and not wanted.job.sentences
    await space.launch(settings, lambda driver: driver.start(wanted, id), review=review)
    return f"runs/{id}"


def _request(space: Workspace, id: str, form: Form) -> RunRequest:
    text, drafts = form.text("text"), form.files("draft")
    match form.text("mode"):
        case "question":
            return to_ask(text)
        case "brief":
            return to_ask(text, length=form.text("length") or "page")
        case "draft" if len(drafts) + bool(text.strip()) > 1:
            raise SettingsError("give one draft: paste its text or choose its file, not both")
        case "draft" if drafts:
            return _to_check_file(next(space.uploads.save(id, "draft", drafts).iterdir()))
        case "draft":
            return to_check(text)
    raise SettingsError("choose a question, a brief, a draft or a table")


def _to_check_file(draft: Path) -> RunRequest:
    try:
        return to_check(draft)
    except SettingsError as error:
        if not str(error).startswith(("cannot read ", "the draft cannot be read")):
            raise
        raise SettingsError(
            f"{str(error).rstrip('.')}. Open it in its own program and save a copy without a "
            "password, or paste its text"
        ) from None


async def _table(space: Workspace, id: str, form: Form, docs: list[Path]) -> str:
    if len(docs) != 1 or not await asyncio.to_thread(docs[0].is_dir):
        raise SettingsError("a table takes one set of documents: add files, or tick one folder")
    table = StoredTable(
        id=id,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        folder=docs[0],
        columns=[line.strip() for line in form.text("text").splitlines() if line.strip()],
        effort=form.text("effort"),
    )
    settings = tables.settings_for(space, table)
    await asyncio.to_thread(space.tables.create, table)
    tables.start(space, table, settings)
    return f"tables/{id}"
