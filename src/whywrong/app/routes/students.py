"""A class's own page, and each student's."""

from fastapi import APIRouter, Request, Response

from whywrong.app.deleting import delete
from whywrong.app.desk import AtDesk
from whywrong.app.forms import Id, Posted
from whywrong.app.pages import go, page
from whywrong.app.store.assignments import assignments_of, rename_class, tidy_name
from whywrong.app.store.database import Db, one
from whywrong.app.store.responses import responses_of
from whywrong.app.store.students import member, members, renamed
from whywrong.app.term import ENOUGH, Standing, threads
from whywrong.models.cache import forget_student
from whywrong.reports.points import total

router = APIRouter()


@router.get("/classes/{id}")
def class_page(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        name, assignments, students = _class_name(db, id), assignments_of(db, id), members(db, id)
        rows = db.execute(
            "SELECT student_id, count(DISTINCT assignment_id), total(verdict NOT IN ('unsure', 'unreadable')),"
            " total(verdict = 'correct')"
            " FROM responses WHERE student_id IN (SELECT id FROM students WHERE class_id = ?) GROUP BY student_id",
            (id,),
        )
        tallies = {student_id: tally for student_id, *tally in rows}
    return page(request, "class.html", id=id, name=name, assignments=assignments, students=students, tallies=tallies)


@router.post("/classes/{id}/rename")
def rename(request: Request, desk: AtDesk, id: Id, form: Posted) -> Response:
    with desk.database.writing() as db:
        rename_class(db, id, form.text("name"))
    return go(request, f"/classes/{id}")


@router.post("/classes/{id}/delete")
def delete_class(request: Request, desk: AtDesk, id: Id) -> Response:
    delete(desk, "classes", id)
    return go(request, "/")


@router.get("/students/{id}")
def student_page(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        who = member(db, id)
        assignments = db.execute(
            "SELECT a.id, a.title, a.day, group_concat(r.id) ids FROM responses r JOIN assignments a"
            " ON a.id = r.assignment_id WHERE r.student_id = ? GROUP BY a.id ORDER BY a.day, a.id",
            (id,),
        ).fetchall()
        work = {row["id"]: responses_of(db, row["id"], map(int, row["ids"].split(","))) for row in assignments}
        attempts = db.execute(
            "SELECT title, question, working FROM attempts JOIN assignments a ON a.id = assignment_id"
            " WHERE student_id = ? AND working != '' ORDER BY attempts.id",
            (id,),
        ).fetchall()
        return page(
            request,
            "student.html",
            who=who,
            class_name=_class_name(db, who.class_id),
            assignments=assignments,
            work=work,
            totals={id: total(row.marked.points for row in rows) for id, rows in work.items()},
            threads=threads(db, work),
            attempts=attempts,
            classmates=members(db, who.class_id),
            Standing=Standing,
            enough=ENOUGH,
        )


@router.post("/students/{id}/rename")
def rename_student(request: Request, desk: AtDesk, id: Id, form: Posted) -> Response:
    with desk.database.writing() as db:
        # The cache knows them by the old name, and a later deletion would not find its entries.
        for (name,) in db.execute("SELECT DISTINCT student FROM responses WHERE student_id = ?", (id,)).fetchall():
            forget_student(name)
        id = renamed(db, member(db, id), tidy_name(form.text("name"), "student"))
    return go(request, f"/students/{id}")


@router.post("/students/{id}/delete")
def delete_student(request: Request, desk: AtDesk, id: Id) -> Response:
    with desk.database.reading() as db:
        class_id = member(db, id).class_id
    delete(desk, "students", id)
    return go(request, f"/classes/{class_id}")


def _class_name(db: Db, id: int) -> str:
    return str(one(db, "class", "SELECT name FROM classes WHERE id = ?", id)[0])
