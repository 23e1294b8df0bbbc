"""An assignment's pages: what to reteach, its questions, and asking a language model about it."""

from fastapi import APIRouter, Request, Response

from whywrong.app.asking import MOST_SHOWN, proposal, save_questions
from whywrong.app.class_view import overview_of
from whywrong.app.consent import agreed_to, is_remote, recipient, rehearsal, scan_terms
from whywrong.app.deleting import delete
from whywrong.app.desk import AtDesk, Desk
from whywrong.app.forms import Id, Number, Posted
from whywrong.app.marker import for_a_model, markings_for
from whywrong.app.pages import go, page
from whywrong.app.store.assignments import assignment, receipt_of, tidy_name
from whywrong.app.store.database import Db
from whywrong.app.store.edits import count_remembered
from whywrong.app.store.jobs import Work, add_job, job_of
from whywrong.app.store.questions import questions_of
from whywrong.scans import ScanSettings

router = APIRouter(prefix="/assignments/{id}")


def frame(desk: Desk, db: Db, id: int) -> dict[str, object]:
    """What the heading of each of an assignment's pages shows."""
    return {"assignment": assignment(db, id), "job": job_of(db, id), "progress": desk.worker.progress}


@router.get("")
def reteach(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        values = frame(desk, db, id) | {"receipt": receipt_of(db, id), "remembered": count_remembered(db, id)}
        is_marked = assignment(db, id).is_marked
    if not is_marked:
        return page(request, "waiting.html", 200, **values)
    overview, rows = overview_of(desk, id)
    review = f"/assignments/{id}/review"
    return page(
        request,
        "reteach_page.html",
        200,
        overview=overview,
        letters=overview.letters,
        links={number: f"{review}/{row.id}?one=1" for number, row in enumerate(rows, 1)},
        question_links=[f"{review}/{rows[question.alike[0][0].number - 1].id}" for question in overview.questions],
        student_links={number: row.student_id and f"/students/{row.student_id}" for number, row in enumerate(rows, 1)},
        workings_link=review,
        model=desk.llm and desk.llm.settings.name,
        **values,
    )


@router.get("/questions")
def questions(request: Request, desk: AtDesk, id: Id, start: Number = 0) -> Response:
    with desk.database.reading() as db:
        values, paper, catalogue = frame(desk, db, id), list(questions_of(db, id).values()), desk.catalogue(db)
    shown = [
        proposal(asked, number, catalogue) for number, asked in enumerate(paper[start : start + MOST_SHOWN], start + 1)
    ]
    more = start + MOST_SHOWN if len(paper) > start + MOST_SHOWN else None
    return page(
        request,
        "questions.html",
        200,
        proposals=shown,
        more=more,
        fewer=max(start - MOST_SHOWN, 0) if start else None,
        **values,
    )


@router.post("/questions")
def edit_questions(request: Request, desk: AtDesk, id: Id, form: Posted) -> Response:
    with desk.database.writing() as db:
        save_questions(db, id, form, desk.catalogue(db))
    desk.worker.wake()
    return go(request, f"/assignments/{id}")


@router.post("/retry")
def retry(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.writing() as db:
        if (job := job_of(db, id)) and job.state == "failed":
            add_job(db, Work(job.kind), id, job.consent, job.scans)
    desk.worker.wake()
    return go(request, f"/assignments/{id}")


@router.post("/rename")
def rename(request: Request, desk: AtDesk, id: Id, form: Posted) -> Response:
    with desk.database.writing() as db:
        title, day = tidy_name(form.text("title"), "assignment"), form.day("day")
        db.execute("UPDATE assignments SET title = ?, day = ? WHERE id = ?", (title, day, id))
    return go(request, f"/assignments/{id}/questions")


@router.post("/delete")
def delete_assignment(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        class_id = assignment(db, id).class_id
    delete(desk, "assignments", id)
    return go(request, f"/classes/{class_id}")


@router.get("/ask")
def offer_model(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        values, rows = frame(desk, db, id), for_a_model(db, id)
    with rehearsal(desk) as llm:
        list(markings_for(desk, rows, llm, scans=ScanSettings(send_names=True)))
    values["has_scans"] = any(row.response.transcript for row in rows)
    return page(request, "ask.html", 200, llm=llm, recipient=recipient(llm), remote=is_remote(llm), **values)


@router.post("/ask")
def ask_model(request: Request, desk: AtDesk, id: Id, form: Posted) -> Response:
    with desk.database.writing() as db:
        has_scans = any(row.response.transcript for row in for_a_model(db, assignment(db, id).id))
        add_job(db, Work.MARK, id, agreed_to(desk, form), scan_terms(form, desk.llm if has_scans else None))
    desk.worker.wake()
    return go(request, f"/assignments/{id}")
