"""A quote in the file that it comes from."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from treeseeker.errors import ReadError
from treeseeker.runs.record import Record
from treeseeker.state.facts import Quote
from treeseeker.ui import sources
from treeseeker.ui.pages import page
from treeseeker.ui.pdf_page import marked_page
from treeseeker.ui.routes.runs import stored
from treeseeker.ui.workspace import Workspace


def _located(space: Workspace, request: Request) -> tuple[Record, Quote, Path]:
    record = stored(space, request.path_params["id"])
    item = record.run.evidence.get(request.path_params["evidence"])
    path = item and sources.file_of(record, item.quote.source)
    if not (item and path):
        raise HTTPException(404, "the run has no such quote from one of its files")
    return record, item.quote, path


def show(space: Workspace, request: Request) -> Response:
    record, quote, path = _located(space, request)
    is_page = sources.is_pdf_page(record, quote.source)
    marked = marked_page(sources.contents(path), quote) if is_page else None
    return page(
        space,
        "quote.html",
        address=f"{space.root}/runs/{record.run.id}/quotes/{request.path_params['evidence']}",
        quote=quote,
        name=path.name,
        marked=marked,
        around=None if is_page else sources.surroundings(path, quote),
    )


def picture(space: Workspace, request: Request) -> Response:
    """With `detail`, only the lines around the quote, or nothing if they cannot be shown."""
    record, quote, path = _located(space, request)
    is_detail = "detail" in request.query_params
    if not sources.is_pdf_page(record, quote.source):
        raise HTTPException(404, "that quote is not from a page of a PDF")
    try:
        marked = marked_page(sources.contents(path), quote)
    except ReadError:
        if is_detail:
            return Response(status_code=204)
        raise
    if is_detail and not marked.boxes:
        return Response(status_code=204)
    return Response(marked.png(detail=is_detail), media_type="image/png")


def download(space: Workspace, request: Request) -> Response:
    """Always as a download: an HTML file shown under this address would hold the token."""
    path = sources.existing(_located(space, request)[2])
    return FileResponse(path, media_type="application/octet-stream", filename=path.name)
