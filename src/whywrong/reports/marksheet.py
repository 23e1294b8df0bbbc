"""The marksheet: a workbook with a grid of marks, and a row for each response."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from xlsxwriter import Workbook

from whywrong.records import Grade, Verdict
from whywrong.reports.marked import Marked
from whywrong.reports.overview import ClassResults, Overview, StudentResults
from whywrong.reports.points import Points, figure
from whywrong.reports.wording import APPLIES, clip
from whywrong.tables import Student

_LONGEST_CELL, _MOST_COLUMNS, _MOST_ROWS = 32_767, 16_384, 1_048_575
"""Excel's, less a header. XlsxWriter drops what lies beyond them without a word."""
_MARKS = {Verdict.CORRECT: 1, Verdict.INCORRECT: 0}
_TALLIES = {
    "Correct": (Verdict.CORRECT,),
    "Incorrect": (Verdict.INCORRECT,),
    "Blank": (Verdict.BLANK,),
    "Undecided": (Verdict.UNSURE, Verdict.UNREADABLE),
}
_STYLES: Mapping[str, Mapping[str, object]] = {
    "header": {"bold": True, "bottom": 1, "text_wrap": True, "num_format": "@"},
    # The text format keeps =HYPERLINK(...) and 3/4 as text even after the teacher edits the cell.
    "text": {"num_format": "@", "text_wrap": True},
    "number": {"align": "center"},
    "range": {"align": "center", "bg_color": "#FDF0C8", "num_format": "@"},
    Verdict.CORRECT: {"align": "center", "bg_color": "#DFF1E3"},
    Verdict.INCORRECT: {"align": "center", "bg_color": "#FBDDD7"},
    Verdict.UNSURE: {"align": "center", "bg_color": "#FDF0C8"},
    Verdict.UNREADABLE: {"align": "center", "bg_color": "#FDF0C8"},
    Verdict.BLANK: {"align": "center", "font_color": "#666666"},
}
_RESPONSE_WIDTHS = {
    "ID": 8,
    "Class": 8,
    "Student": 20,
    "Question ID": 12,
    "Question": 32,
    "Working": 32,
    "Answer": 14,
    "Key": 14,
    "Verdict": 12,
    "First wrong line": 10,
    "Diagnosis": 36,
    "Reason": 44,
    "Hint": 44,
    "Needs review": 10,
}
_IDS = {"student_id": "Student ID", "email": "Email", "username": "Username", "canvas_id": "Canvas ID"}
_GRADE_WIDTHS = {"Score": 10, "Out of": 8, "Rubric": 60}

Cell = str | float | Points | Marked | None
"""Text, a number, a score, the mark of a response, or nothing."""
_Row = Iterable[tuple[int, Cell]]
"""Each cell with its column. Where classes have questions of their own, most of a row is empty."""


def render_marksheet(overview: Overview, students: Mapping[int, Student] | None = None) -> bytes:
    """Write the workbook. Nothing undecided is a zero: such a verdict is a word, and such a score a range.

    `students` says whose each response is, by its number. With it, the grid has their ids.
    """
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        styles = {name: book.add_format({"valign": "top", **style}) for name, style in _STYLES.items()}
        if overview.classes:
            columns, grid = _marks(overview, students or {})
            if len(columns) <= _MOST_COLUMNS and len(grid) <= _MOST_ROWS:
                _write(book.add_worksheet("Marks"), styles, columns, grid)
        rows = [enumerate((*_response(item), *_grade(item))) for item in overview.marked]
        widths = _RESPONSE_WIDTHS | (_GRADE_WIDTHS if overview.graded else {})
        for more, start in enumerate(range(0, len(rows) or 1, _MOST_ROWS)):
            sheet = book.add_worksheet(f"Responses {more + 1}" if more else "Responses")
            _write(sheet, styles, list(widths.items()), rows[start : start + _MOST_ROWS])
    return output.getvalue()


def _marks(overview: Overview, students: Mapping[int, Student]) -> tuple[list[tuple[str, int]], list[_Row]]:
    has_classes = any(group.name for group in overview.classes)
    columns = [("Student", 24), *([("Class", 10)] if has_classes else [])]
    ids = {field: heading for field, heading in _IDS.items() if any(getattr(one, field) for one in students.values())}
    columns += [(heading, 16) for heading in ids.values()]
    places = {question: at for at, question in enumerate(overview.questions, len(columns))}
    after = len(columns) + len(places)
    labels = [f"{q.label} (check the key)" if q.key_in_doubt else q.label for q in overview.questions]
    columns += [(heading, 12) for heading in (*labels, *(("Score", "Out of") if overview.graded else ()), *_TALLIES)]

    def row(group: ClassResults, student: StudentResults) -> _Row:
        known = (getattr(students[next(iter(student.marked.values())).number], field) for field in ids)
        score = (student.points, student.points.out_of) if overview.graded else ()
        yield from enumerate((student.name, *([group.name] if has_classes else []), *known))
        yield from sorted((places[question], item) for question, item in student.marked.items())
        yield from enumerate((*score, *(student.tally(*verdicts) for verdicts in _TALLIES.values())), after)

    return columns, [row(group, student) for group in overview.classes for student in group.students]


def _response(item: Marked) -> list[Cell]:
    response, marking, step = item.response, item.marking, item.wrong_step
    return [
        response.id,
        response.class_id,
        response.student,
        response.question.id,
        response.question.text,
        response.working,
        response.answer or marking.answer,
        marking.key,
        marking.verdict,
        marking.first_wrong_step,
        marking.diagnosis.name if marking.diagnosis else None,
        " ".join(filter(None, (marking.reason or (step.reason if step else None), *marking.notes))),
        marking.hint,
        "yes" if marking.needs_review else None,
    ]


def _grade(item: Marked) -> list[Cell]:
    grade = item.marking.grade
    return [item.points, grade.out_of, _items(grade)] if grade else []


def _items(grade: Grade) -> str:
    return "\n".join(
        f"{APPLIES[item.applies]} [{figure(item.points)}] {item.text}: {item.reason}" for item in grade.items
    )


def _write(sheet: Any, styles: Mapping[str, Any], columns: Sequence[tuple[str, int]], rows: Sequence[_Row]) -> None:
    for x, (heading, width) in enumerate(columns):
        sheet.set_column(x, x, width)
        sheet.write_string(0, x, _text(heading), styles["header"])
    for y, row in enumerate(rows, 1):
        for x, cell in row:
            match cell.points if isinstance(cell, Marked) and cell.marking.grade else cell:
                case None | "":
                    pass
                case Verdict() as verdict:
                    sheet.write_string(y, x, verdict.value, styles[verdict])
                case str(text):
                    sheet.write_string(y, x, _text(text), styles["text"])
                case Points(exact=None) as points:
                    sheet.write_string(y, x, points.score, styles["range"])
                case Points(exact=score):
                    sheet.write_number(y, x, score, styles["number"])
                case Marked(marking=marking) if marking.verdict in _MARKS:
                    sheet.write_number(y, x, _MARKS[marking.verdict], styles[marking.verdict])
                case Marked(marking=marking):
                    sheet.write_string(y, x, marking.verdict.value, styles[marking.verdict])
                case int() | float():
                    sheet.write_number(y, x, cell, styles["number"])
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    sheet.set_landscape()
    sheet.repeat_rows(0)
    sheet.fit_to_pages(1, 0)


def _text(text: str) -> str:
    return clip(text, _LONGEST_CELL)
