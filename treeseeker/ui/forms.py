"""What a request sends, within stated limits, and the two kinds of reply that a form gets."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from treeseeker.ui.uploads import MAX_FILES, MAX_MEGABYTES
from treeseeker.ui.workspace import Workspace

TOO_MUCH = (
    f"at most {MAX_FILES} files and {MAX_MEGABYTES} MB can be added at once. For more, put them in "
    "a folder and start `treeseeker ui --docs FOLDER`"
)
_BYTES_FOR_FIELDS = 1_000_000


@dataclass(frozen=True)
class Form:
    data: FormData

    def texts(self, name: str) -> list[str]:
        """A browser sends each line break as two characters."""
        values = self.data.getlist(name)
        return [value.replace("\r\n", "\n") for value in values if isinstance(value, str)]

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def files(self, name: str) -> list[UploadFile]:
        return [v for v in self.data.getlist(name) if isinstance(v, UploadFile) and v.filename]


@asynccontextmanager
async def form_of(request: Request) -> AsyncIterator[Form]:
    """The size is checked before any of the body is read."""
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in request.headers:
        raise HTTPException(411, "the request does not state its length")
    if int(length) > MAX_MEGABYTES * 1_000_000 + _BYTES_FOR_FIELDS:
        raise HTTPException(413, TOO_MUCH)
    try:
        data = await request.form(max_files=MAX_FILES)
    except HTTPException as error:
        raise HTTPException(413, TOO_MUCH) if "many files" in error.detail else error from None
    try:
        yield Form(data)
    finally:
        await data.close()


def go_to(space: Workspace, path: str) -> JSONResponse:
    return JSONResponse({"next": f"{space.root}/{path}"})


def refusal(message: str, status: int) -> JSONResponse:
    """The page shows it beside the form, so that nothing typed or dropped is lost."""
    return JSONResponse({"error": message}, status)
