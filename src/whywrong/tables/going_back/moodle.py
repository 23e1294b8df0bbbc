"""The teacher's own Moodle grading worksheet, filled in."""

import html
import re
from collections.abc import Sequence

from whywrong.records import InputError
from whywrong.tables.files import grids_in
from whywrong.tables.going_back.matching import Export, Total, match, replacement
from whywrong.tables.platforms.moodle_worksheet import worksheet_in
from whywrong.tables.students import student_in
from whywrong.tables.table import Table, fold
from whywrong.tables.writing import csv_file, figure, points_in

_NO = frozenset({"no", "non", "nein", "nao", "nee"})
# The class lets a later export replace our own words, and nothing that the teacher wrote.
_OURS = re.compile(r'<p class="whywrong">.*?</p>', re.DOTALL)


def moodle_worksheet(totals: Sequence[Total], name: str, data: bytes) -> Export:
    """Set the grade, and add to the feedback, of each student with a score. Every other cell stays as it was."""
    table = _worksheet(name, data)
    matching = match(totals, [student_in(table, row) for row in table.rows], "worksheet")
    rows = [list(row.cells) for row in table.rows]
    (grade, *_), feedback = table.columns["grade"], table.columns.get("feedback", ())
    sent, left_out, notes = 0, matching.left_out, matching.notes
    for place, total in matching.totals.items():
        row, student = table.rows[place], matching.names[place]
        written = table.text(row, "maximum")
        maximum = points_in(written)
        if fold(table.text(row, "changeable")) in _NO:
            left_out.append((student, "their grade is locked in Moodle"))
        elif not maximum:
            left_out.append((student, "their row has no maximum grade"))
        else:
            sent += 1
            score = figure(total.scaled(maximum)).replace(".", "," if re.search(r",\d\d?$", written) else ".")
            notes += [(student, said)] if (said := replacement(row.cells[grade], score)) else []
            rows[place][grade] = score
            for position in feedback[:1]:
                rows[place][position] = _with_feedback(row.cells[position], total.feedback)
    return Export(
        "moodle-worksheet.csv", csv_file([table.headers, *rows]), "the Moodle assignment", sent, left_out, notes
    )


def _worksheet(name: str, data: bytes) -> Table:
    table = next(filter(None, map(worksheet_in, grids_in(name, data))), None)
    if table is None:
        raise InputError(
            f"{name}: this is not a Moodle grading worksheet. In the assignment, choose Download grading worksheet."
        )
    if "maximum" not in table.columns:
        raise InputError(f"{name}: the assignment has no maximum grade. In Moodle, grade it by points, not by a scale.")
    if doubt := next((row.doubt for row in table.rows if row.doubt), None):
        raise InputError(f"{name}: {doubt}")
    return table


def _with_feedback(old: str, feedback: str) -> str:
    """Moodle takes the cell for the whole comment, as HTML."""
    ours = f'<p class="whywrong">{"<br>".join(map(html.escape, feedback.splitlines()))}</p>' if feedback else ""
    return _OURS.sub("", old) + ours
