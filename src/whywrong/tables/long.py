"""The long layout: a row for each response."""

import re
from collections.abc import Iterator

from whywrong.records import Question, Response
from whywrong.tables.key import Key, question_in
from whywrong.tables.students import is_summary, students_in
from whywrong.tables.table import Table, fold
from whywrong.tables.work import Work, response_in

_NUMBERED_LINE = re.compile(r"(?:step|line|working)\d+")


def is_line(header: str) -> bool:
    """Whether a column holds one line of the working, as ``Step 2`` does."""
    return bool(_NUMBERED_LINE.fullmatch(fold(header)))


def long_work(table: Table) -> Work:
    """Find the columns that hold the work."""
    lines = [position for position, header in enumerate(table.headers) if is_line(header)]
    return Work([*table.columns.get("working", ()), *lines], table.columns.get("answer", ()))


def read_long(table: Table, work: Work, key: Key) -> Iterator[Response | None]:
    """Read each row: its response, or None for a student who was absent."""
    questions: dict[Question, Question] = {}
    for row, student in zip(table.rows, students_in(table), strict=True):
        if not is_summary(table, row):
            given = question_in(table, row)
            if given not in questions:
                questions[given] = key.complete(given)
            yield response_in(table, row, work, questions[given], student)
