"""The first page, the page about the teacher's data, and what every page shares."""

from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date
from functools import partial
from importlib.resources import files
from typing import IO

from fastapi import APIRouter, Request, Response

from whywrong.app.consent import recipient
from whywrong.app.desk import AtDesk
from whywrong.app.forms import Id
from whywrong.app.guard import MOST_UPLOADED
from whywrong.app.pages import download, page
from whywrong.app.store.assignments import assignments_of, class_names
from whywrong.app.store.drafts import unfinished
from whywrong.app.store.jobs import job_with
from whywrong.models.cache import cache_folder

_RECENT = 4
_PIECE = 2**20

router = APIRouter()


@router.get("/report.css")
def report_style() -> Response:
    return Response((files("whywrong.reports") / "templates" / "report.css").read_bytes(), media_type="text/css")


@router.get("/")
def home(request: Request, desk: AtDesk) -> Response:
    with desk.database.reading() as db:
        classes = [(id, name, assignments_of(db, id, _RECENT)) for id, name in class_names(db).items()]
        drafts = unfinished(db)
    classes.sort(key=lambda found: max((one.id for one in found[2]), default=0), reverse=True)
    return page(request, "home.html", classes=classes, drafts=drafts, most=MOST_UPLOADED)


@router.get("/data")
def data(request: Request, desk: AtDesk) -> Response:
    with desk.database.reading() as db:
        tables = "classes", "students", "responses"
        counts = {table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}
    model = desk.llm and recipient(desk.llm)
    return page(request, "data.html", store=desk.database.path, cache=cache_folder(), counts=counts, model=model)


@router.get("/backup")
def backup(desk: AtDesk) -> Response:
    """A store with scans in it can be larger than the memory."""
    with ExitStack() as kept:
        desk.database.copy_to(copy := kept.enter_context(desk.scratch()) / "copy.db")
        file, size = kept.enter_context(copy.open("rb")), copy.stat().st_size
        return download(f"whywrong {date.today()}.db", _emptied(file, kept.pop_all()), size)


def _emptied(file: IO[bytes], kept: ExitStack) -> Iterator[bytes]:
    with kept:
        yield from iter(partial(file.read, _PIECE), b"")


@router.get("/jobs/{id}")
def job_progress(request: Request, desk: AtDesk, id: Id) -> Response:
    """Asked again and again by the page that waits for it, which reloads once it is over."""
    with desk.database.reading() as db:
        job = job_with(db, id)
    if job is None or not job.is_active:
        return Response(headers={"HX-Refresh": "true"})
    return page(request, "progress.html", job=job, progress=desk.worker.progress)


@router.post("/jobs/{id}/stop")
def stop_job(desk: AtDesk, id: Id) -> Response:
    desk.worker.stop(id)
    return Response(status_code=204)
