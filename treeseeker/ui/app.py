"""The addresses, and how an error is told."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from treeseeker.errors import ReadError, SettingsError, TreeSeekerError
from treeseeker.ui import forms, pages
from treeseeker.ui.guard import Guard
from treeseeker.ui.routes import asking, correcting, history, quotes, runs, tables
from treeseeker.ui.workspace import Workspace

_ROUTES: dict[str, Callable[..., Any]] = {
    "GET /": asking.show,
    "POST /ask": asking.ask,
    "GET /runs": history.show,
    "GET /runs/{id}": runs.show,
    "GET /runs/{id}/export/{suffix}": runs.download,
    "POST /runs/{id}/plan": runs.accept_plan,
    "POST /runs/{id}/stop": runs.stop,
    "POST /runs/{id}/resume": runs.resume,
    "POST /runs/{id}/delete": runs.delete,
    "POST /runs/{id}/correct": correcting.correct,
    "POST /runs/{id}/distrust": correcting.distrust,
    "POST /runs/{id}/refresh": correcting.refresh,
    "POST /runs/{id}/follow-up": correcting.follow_up,
    "GET /runs/{id}/quotes/{evidence}": quotes.show,
    "GET /runs/{id}/quotes/{evidence}/page.png": quotes.picture,
    "GET /runs/{id}/quotes/{evidence}/file": quotes.download,
    "GET /tables/{id}": tables.show,
    "GET /tables/{id}/export": tables.download,
    "POST /tables/{id}/stop": tables.stop,
    "POST /tables/{id}/resume": tables.resume,
    "POST /tables/{id}/delete": tables.delete,
}
_STATUSES = ((SettingsError, 400), (ReadError, 404))


def app_for(flags: dict[str, Any], token: str, port: int) -> ASGIApp:
    """Raises at once what is wrong with the settings."""
    space = Workspace(flags, token)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        await asyncio.to_thread(space.uploads.sweep)
        yield
        await space.tasks.stop(*space.tasks)

    routes = [
        Route(where.split()[1], partial(handler, space), methods=where.split()[:1])
        for where, handler in _ROUTES.items()
    ]
    static = Mount("/static", StaticFiles(packages=[("treeseeker.ui", "static")]))
    app = Starlette(
        routes=[Mount(space.root, routes=[*routes, static])],
        exception_handlers=dict.fromkeys(
            (TreeSeekerError, HTTPException, OSError), partial(_told, space)
        ),
        lifespan=lifespan,
    )
    return Guard(app, token, port, pages.policy())


def _told(space: Workspace, request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    else:
        status = next((code for kind, code in _STATUSES if isinstance(error, kind)), 500)
        message = str(error)
    message = pages.sentence(space.uploads.shortened(message))
    if request.method == "POST":
        return forms.refusal(message, status)
    return pages.page(space, "error.html", status, message=message)
