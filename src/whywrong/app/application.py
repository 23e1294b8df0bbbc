"""The routes, the guard and the worker, put together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from whywrong.app import learning
from whywrong.app.desk import Desk
from whywrong.app.guard import Guard
from whywrong.app.marker import mark_assignment
from whywrong.app.refusals import REFUSED, refuse
from whywrong.app.routes import api, assignments, exports, home, imports, learn, review, scans, students, tutor
from whywrong.app.scanning import read_scans
from whywrong.app.sittings import Sittings
from whywrong.app.store.jobs import Work

_TASKS = {Work.MARK: mark_assignment, Work.READ: read_scans, Work.LEARN: learning.learn}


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
        exception_handlers=dict.fromkeys(REFUSED, refuse),
    )
    app.state.desk, app.state.sittings = desk, Sittings()
    for routes in (home, imports, scans, assignments, review, exports, students, learn, tutor):
        app.include_router(routes.router, include_in_schema=False)
    app.include_router(api.router)
    app.include_router(tutor.api)
    # Windows takes these from its registry, where another program may have made them plain text.
    for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/static", StaticFiles(packages=[("whywrong.app", "static")]))
    app.add_middleware(Guard, token=token)
    return app
