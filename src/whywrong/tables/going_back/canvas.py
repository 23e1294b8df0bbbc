"""The file that Canvas's gradebook imports."""

from collections.abc import Sequence
from dataclasses import dataclass

from whywrong.records import InputError
from whywrong.tables.files import grids_in
from whywrong.tables.going_back.matching import Export, Total, match, replacement
from whywrong.tables.platforms.canvas import ASSIGNMENT, gradebook_in
from whywrong.tables.receipt import listed
from whywrong.tables.students import Student, student_in
from whywrong.tables.table import Table, fold
from whywrong.tables.writing import csv_file, figure, inert, points_in

_HEADERS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


@dataclass(frozen=True, slots=True)
class _Column:
    """An assignment, and the students who may have a grade in it."""

    header: str
    students: Sequence[Student]
    sections: Sequence[str] = ()
    points: float | None = None
    grades: Sequence[str] = ()
    assignments: Sequence[str] = ()


def canvas_gradebook(totals: Sequence[Total], title: str, gradebook: tuple[str, bytes] | None = None) -> Export:
    """One column of grades. A student with no score has no row, since Canvas takes an empty cell to clear a grade.

    ``gradebook`` is the name and content of the teacher's own export, which gives the assignment's id and points, and
    the Canvas ids of students whom we know by email. ``title`` is an assignment in it, or else names a new one.
    """
    if not title.strip():
        raise InputError("the Canvas gradebook needs the assignment's name. Give it as Canvas has it.")
    if gradebook:
        column = _column_in(*gradebook, title.strip())
    else:
        column = _Column(
            inert(title.strip()), list(dict.fromkeys(total.student for total in totals if total.student.accounts))
        )
    matching = match(totals, column.students, "gradebook")
    out_of = column.points or matching.out_of
    rows, notes, left_out = [], matching.notes, matching.left_out
    for place, total in matching.totals.items():
        student, name, score = column.students[place], matching.names[place], figure(total.scaled(out_of))
        old = column.grades[place] if column.grades else ""
        if old.casefold() == "ex":
            left_out.append((name, "they are excused in Canvas"))
            continue
        login = student.username or student.email
        # Where no id matches, Canvas takes the first student of that name. With the id in it, the name matches nobody.
        shown = student.name if student.canvas_id else f"{student.name} ({student.student_id or login})".strip()
        if not (student.canvas_id or student.student_id or login):
            left_out.append((name, "Canvas knows none of their ids"))
            continue
        section = column.sections[place] if column.sections else ""
        rows.append([*map(inert, (shown, student.canvas_id, student.student_id, login, section)), score])
        notes += [(name, said)] if (said := replacement(old, score)) else []
    top = [[*_HEADERS, column.header], ["Points Possible", "", "", "", "", figure(out_of) if out_of else ""]]
    is_new = column.points is None and not ASSIGNMENT.fullmatch(column.header)
    about = f"the {'new ' * is_new}Canvas assignment {column.header!r}"
    return Export(
        "canvas-gradebook.csv", csv_file([*top, *rows]), about, len(rows), left_out, notes, column.assignments
    )


def _column_in(name: str, data: bytes, title: str) -> _Column:
    table = next(filter(None, map(gradebook_in, grids_in(name, data))), None)
    if table is None:
        raise InputError(f"{name}: this is not a Canvas gradebook or a Moodle grading worksheet. Download yours again.")
    rows = [row for row in table.rows if table.text(row, "canvas_id")]
    students = [student_in(table, row) for row in rows]
    sections = [table.text(row, "class_id") for row in rows]
    position = _position(table, title)
    assignments = [header for header in table.headers if ASSIGNMENT.fullmatch(header)]
    if position is None:
        return _Column(inert(title), students, sections, assignments=assignments)
    possible = (row for row in table.rows if any(fold(cell) == "pointspossible" for cell in row.cells))
    points = next((points_in(row.cells[position]) for row in possible), None)
    if points is None:
        raise InputError(f"{name}: {title!r} has no Points Possible. Export the gradebook again, and keep that row.")
    grades = [row.cells[position].strip() for row in rows]
    return _Column(table.headers[position], students, sections, points, grades, assignments)


def _position(table: Table, title: str) -> int | None:
    """The assignment with this title, or id, or both."""
    wanted = " ".join(title.casefold().split())
    found = [
        position
        for position, header in enumerate(table.headers)
        if (parts := ASSIGNMENT.fullmatch(" ".join(header.casefold().split())))
        and wanted in (parts[0], *parts.groups())
    ]
    if len(found) > 1:
        rivals = listed([table.headers[position] for position in found])
        raise InputError(f"{table.grid.place}: {title!r} may be any of {rivals}. Give the number in brackets.")
    return found[0] if found else None
