"""Marks on their way back: the markbook, feedback slips, and the files for Canvas and Moodle."""

from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, Request, Response

from whywrong.app.class_view import overview_of
from whywrong.app.desk import AtDesk, Desk
from whywrong.app.forms import Form, Id, Posted
from whywrong.app.pages import download, page
from whywrong.app.routes.assignments import frame
from whywrong.app.store.assignments import Assignment, assignment
from whywrong.app.store.database import Db
from whywrong.app.store.responses import responses_of
from whywrong.app.store.students import members, seated
from whywrong.records import InputError, Marking, Verdict
from whywrong.reports.marksheet import render_marksheet
from whywrong.reports.slips import slips_from
from whywrong.reports.totals import totals
from whywrong.tables import Export, Student, Total, canvas_gradebook, moodle_worksheet
from whywrong.tables.going_back.matching import usual_out_of

Platform = Literal["canvas", "moodle"]

router = APIRouter(prefix="/assignments/{id}")


@router.get("/export")
def export(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        students, about = seated(db, id), assignment(db, id)
        scores = _totals(db, about)
        return page(
            request,
            "export.html",
            200,
            totals=scores,
            out_of=usual_out_of(scores),
            absent=[who for who in members(db, about.class_id) if who.id not in students],
            has_canvas_ids=any(student.canvas_id for student in students.values()),
            column=_column(about),
            **frame(desk, db, id),
        )


@router.get("/markbook")
def markbook(desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        about, students = assignment(db, id), seated(db, id)
    overview, rows = overview_of(desk, id, _unless_in_review)
    accounts = {number: students.get(row.student_id or 0, Student()) for number, row in enumerate(rows, 1)}
    return download(f"{about.title} - markbook.xlsx", render_marksheet(overview, accounts))


@router.get("/slips")
def slips(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        values = frame(desk, db, id)
    overview, _ = overview_of(desk, id, _unless_in_review)
    return page(request, "slips_page.html", 200, slips=slips_from(overview), **values)


@router.post("/export/{platform}/check")
def check(request: Request, desk: AtDesk, id: Id, platform: Platform, form: Posted) -> Response:
    try:
        return page(request, "export_check.html", export=_for_platform(desk, id, platform, form), refusal=None)
    except InputError as error:
        return page(request, "export_check.html", export=None, refusal=str(error))


@router.post("/export/{platform}")
def for_platform(desk: AtDesk, id: Id, platform: Platform, form: Posted) -> Response:
    made = _for_platform(desk, id, platform, form)
    return download(made.name, made.data)


def _for_platform(desk: Desk, id: int, platform: Platform, form: Form) -> Export:
    """The teacher's own file is filled in and sent back. It is never kept."""
    with desk.database.reading() as db:
        about = assignment(db, id)
        scores = _totals(db, about)
    file = form.files[0] if form.files else None
    if platform == "canvas":
        return canvas_gradebook(scores, form.text("column") or _column(about), file)
    if file is None:
        raise InputError("Choose the grading worksheet that you downloaded from Moodle.")
    return moodle_worksheet(scores, *file)


def _column(about: Assignment) -> str:
    """Not the quiz's own, whose full marks ours must not change."""
    return f"{about.title} - whywrong"


def _totals(db: Db, about: Assignment) -> list[Total]:
    students, rows = seated(db, about.id), responses_of(db, about.id)
    by_student: dict[int | None, list[tuple[Student, Marking]]] = {}
    for row in rows:
        question = row.response.question.id
        marking = replace(row.marking, question_id=question if question != row.response.question.text else None)
        student = students.get(row.student_id or 0, Student("Work with no name"))
        by_student.setdefault(row.student_id, []).append((student, marking))
    # One at a time, so that two who have only a name in common are not added together.
    return [total for work in by_student.values() for total in totals(work)]


def _unless_in_review(marking: Marking) -> Marking:
    """What nobody has settled goes out as undecided, with the whole range of its marks."""
    if not marking.needs_review:
        return marking
    grade = marking.grade
    if grade and grade.low == grade.high:
        grade = replace(grade, low=0, high=grade.out_of)
    return replace(marking, verdict=Verdict.UNSURE, grade=grade, diagnosis=None, hint=None)
