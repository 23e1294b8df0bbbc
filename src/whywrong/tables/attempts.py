"""Of a student's several attempts, the one that counts: the last that was finished."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from whywrong.tables.layout import Layout
from whywrong.tables.moments import Moment, moment
from whywrong.tables.students import Register, Student
from whywrong.tables.table import Table


@dataclass(frozen=True, slots=True)
class Attempts:
    """Which rows of a table count. Each row is named by its place among the table's rows."""

    replaced_by: dict[int, int]
    """For each row that is set aside, the row that stands for its student: itself, if they finished none."""
    notes: list[str]
    """What the teacher should check."""


def sort_attempts(layout: Layout, students: Sequence[Student]) -> Attempts:
    """Rows with only a name are never taken for one student's attempts."""
    attempts = Attempts({}, [])
    if not layout.has_attempts:
        return attempts
    table = layout.table
    orders = list(_orders(table))
    for rows in _by_student(students):
        finished = [at for at in rows if table.rows[at].number not in layout.unfinished]
        latest = {max((order[at], at) for at in finished or rows)[1] for order in orders}
        # Platforms add each attempt at the foot, so that settles what the dates leave open.
        last = max(latest)
        attempts.replaced_by.update({at: last for at in rows if at != last or not finished})
        name, number = students[last].shown, table.rows[last].number
        if len(latest) > 1:
            attempts.notes.append(f"The dates of {name}'s attempts can be read two ways, so row {number} counts.")
        if others := {students[at].name for at in rows if _are_unalike(students[at], students[last])}:
            attempts.notes.append(f"{name} and {min(others)} have the same id or email, so only row {number} counts.")
    return attempts


def _by_student(students: Sequence[Student]) -> list[list[int]]:
    register = Register()
    rows: defaultdict[Hashable, list[int]] = defaultdict(list)
    for at, student in enumerate(students):
        place = register.place_of(student)
        # An id that a student types may be mistyped as someone else's.
        mistyped = len(student.accounts) == 1 and student.student_id and _are_unalike(student, register.students[place])
        rows[place, student.words if mistyped else None].append(at)
    return list(rows.values())


def _are_unalike(one: Student, other: Student) -> bool:
    return bool(one.name and other.name) and not (one.words <= other.words or other.words <= one.words)


def _orders(table: Table) -> Iterator[Sequence[Moment]]:
    """Each way to put the rows in order of time: by their numbers, or by their dates day first and month first."""
    numbers = [table.text(row, "attempt") for row in table.rows]
    if all(number.isdecimal() and len(number) < 10 for number in numbers):
        yield [(int(number),) for number in numbers]
        return
    stamps = [table.text(row, "timestamp") for row in table.rows]
    orders = [[moment(stamp, month_first) or () for stamp in stamps] for month_first in (False, True)]
    fewest_unread = min(order.count(()) for order in orders)
    yield from (order for order in orders if order.count(()) == fewest_unread)
