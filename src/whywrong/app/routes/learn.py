"""Learn: the button, how each model did, and the labels as a file."""

from fastapi import APIRouter, Request, Response

from whywrong.app.correcting import label_names
from whywrong.app.desk import AtDesk
from whywrong.app.learning import count_labels, teacher_labels
from whywrong.app.pages import download, go, page
from whywrong.app.store.jobs import Work, add_job, job_of
from whywrong.app.store.trials import drop_model, trial_in_use, trials
from whywrong.records import InputError
from whywrong.reports.label_sheet import label_row, render_label_sheet

_TRIALS_SHOWN = 5

router = APIRouter(prefix="/learn")


@router.get("")
def learn_page(request: Request, desk: AtDesk) -> Response:
    with desk.database.reading() as db:
        return page(
            request,
            "learn.html",
            labels=count_labels(db),
            names=label_names(desk.catalogue(db)),
            trials=trials(db, _TRIALS_SHOWN),
            in_use=trial_in_use(db),
            job=job_of(db, None),
            progress=desk.worker.progress,
        )


@router.post("")
def start(request: Request, desk: AtDesk) -> Response:
    with desk.database.writing() as db:
        add_job(db, Work.LEARN)
    desk.worker.wake()
    return go(request, "/learn")


@router.post("/forget")
def forget(request: Request, desk: AtDesk) -> Response:
    with desk.database.writing() as db:
        drop_model(db)
    return go(request, "/learn")


@router.get("/labels")
def labels(desk: AtDesk) -> Response:
    with desk.database.reading() as db:
        rows = [label_row(row.response, row.label) for row in teacher_labels(db)]
    if not rows:
        raise InputError("There are no labels yet. Confirm or correct a cause in Review.")
    return download("labels.xlsx", render_label_sheet(rows))
