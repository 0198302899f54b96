"""The page's templates, which stand beside the report's and share its style and escaping."""

from datetime import datetime
from functools import cache

from jinja2 import Environment, PackageLoader
from starlette.responses import HTMLResponse

from treeseeker.report.html import templates
from treeseeker.text.words import clip
from treeseeker.ui.progress import cost
from treeseeker.ui.workspace import Workspace

_STATUSES = {"interrupted": "paused", "running": "working", "not_found": "not found"}


@cache
def environment() -> Environment:
    made = templates(PackageLoader("treeseeker.ui"))
    made.filters.update(when=_when, clip=clip, cost=cost, sentence=sentence, status=_status)
    return made


def policy() -> str:
    """Behind the escaping, a second guard: only this server's own code and pictures load."""
    own = environment().globals
    return (
        f"default-src 'none'; style-src 'self' {own['style_hash']}; "
        f"script-src 'self' {own['script_hash']}; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )


def page(
    space: Workspace, template: str, status_code: int = 200, **context: object
) -> HTMLResponse:
    shared = {"root": space.root, "shortened": space.uploads.shortened}
    markup = environment().get_template(template).render(context | shared)
    return HTMLResponse(markup, status_code)


def sentence(message: str) -> str:
    """An error's line, as the page prints it. A file's name at its start keeps its case."""
    if message.partition(" ")[0].rstrip(":").isalpha():
        message = message[0].upper() + message[1:]
    return message + "." * (not message.endswith((".", "?", "!")))


def _when(stamp: str) -> str:
    moment = datetime.fromisoformat(stamp).astimezone()
    return f"{moment.day} {moment:%b %Y, %H:%M}"


def _status(name: str) -> str:
    return _STATUSES.get(name, name)
