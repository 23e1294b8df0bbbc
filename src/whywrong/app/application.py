"""The routes, the guard and the worker, put together."""

import mimetypes
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from whywrong.app import learning, tutor
from whywrong.app.desk import Desk
from whywrong.app.guard import Guard
from whywrong.app.marker import mark_assignment
from whywrong.app.pages import problem
from whywrong.app.routes import api, assignments, exports, home, imports, learn, review, scans, students
from whywrong.app.scanning import read_scans
from whywrong.app.store.database import Conflict, Missing
from whywrong.app.store.jobs import Work
from whywrong.records import InputError

_TASKS = {Work.MARK: mark_assignment, Work.READ: read_scans, Work.LEARN: learning.learn}
_STATUSES: dict[type[Exception], int] = {Missing: 404, Conflict: 409}


def create_app(desk: Desk, token: str | None = None) -> FastAPI:
    """With a token, every request must bring it. Without one, only requests addressed to localhost are served."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        desk.worker.start({work: partial(task, desk) for work, task in _TASKS.items()})
        yield
        desk.close()

    app = FastAPI(
        title="whywrong",
        summary="Says where each student's maths first went wrong, and why.",
        version=version("whywrong"),
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        # FastAPI's own pages for the schema load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(
            (InputError, HTTPException, RequestValidationError, sqlite3.OperationalError), _refuse
        ),
    )
    app.state.desk = desk
    for routes in (home, imports, scans, assignments, review, exports, students, learn):
        app.include_router(routes.router, include_in_schema=False)
    app.include_router(api.router)
    app.include_router(tutor.router)
    # Windows takes these from its registry, where another program may have made them plain text.
    for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(packages=[("whywrong.app", "static")]))
    app.add_middleware(Guard, token=token)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    """One line with the cause: as JSON for the API, and otherwise for a person."""
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:])) or "the request"
        status, message = 404 if first["loc"][0] == "path" else 422, f"{place[:80]}: {first['msg']}."
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, sqlite3.OperationalError):
        status, message = (
            503,
            f"The store cannot be used ({error}), so nothing was saved. Check the disk, and try again.",
        )
    else:
        status, message = _STATUSES.get(type(error), 422), str(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
    return problem(request, message, status)
