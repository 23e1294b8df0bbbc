"""Who each row belongs to. A student is known by an id or an email, and shown by a name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from whywrong.tables.columns import STUDENT_COLUMNS
from whywrong.tables.grid import Row
from whywrong.tables.table import Table

_SUMMARIES = frozenset({"total", "totals", "average", "mean", "class average", "overall average"})
_NO_ACCOUNT = frozenset(
    {"anonymous", "anonyme", "anonym", "anónimo", "anonimo", "anônima", "anoniem", "-", "?", "n/a", "na", "none"}
)
_WHO = (*STUDENT_COLUMNS, "canvas_id", "moodle_id")
_MOST_SHARING = 50
"""An id that more people than this have is a placeholder, and comparing them all would take for ever."""
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Student:
    """What a file says of one person. Any field may be empty."""

    name: str = ""
    """For the teacher to read. It never decides that two records are one person."""
    student_id: str = ""
    """The school's own: Canvas's SIS ID, Moodle's ID number, Gradescope's SID."""
    email: str = ""
    """As written."""
    username: str = ""
    """A login that is not an email."""
    canvas_id: str = ""
    """Canvas's user id."""
    moodle_id: str = ""
    """Moodle's participant number, which is new for each assignment."""

    @property
    def accounts(self) -> tuple[str, ...]:
        """Each id that is known, with its kind: ``email:sam@example.org``."""
        return tuple(f"{kind}:{value.casefold()}" for kind, value in self._ids().items() if value)

    @property
    def shown(self) -> str:
        """The name, or failing that an id."""
        return self.name or next(filter(None, self._ids().values()), "")

    def is_(self, other: "Student") -> bool:
        """Whether they share an id, and no other id says that they are two people."""
        pairs = zip(self._ids().items(), other._ids().values(), strict=True)
        same = {kind: ours.casefold() == theirs.casefold() for (kind, ours), theirs in pairs if ours and theirs}
        if "canvas" in same or same.get("moodle"):
            return same.get("canvas", True)
        same.pop("moodle", None)
        # A student can have two emails, but twins can share one.
        return any(same.values()) and (all(same.values()) or (same.get("id", True) and self.words == other.words))

    @property
    def words(self) -> frozenset[str]:
        """Of the name, so that ``Lee, Sam`` is ``Sam Lee``."""
        return frozenset(_WORD.findall(self.name.casefold()))

    def _ids(self) -> dict[str, str]:
        return {
            "id": self.student_id,
            "email": self.email,
            "user": self.username,
            "canvas": self.canvas_id,
            "moodle": self.moodle_id,
        }


class Register:
    """Students, to be looked up by any of their ids."""

    def __init__(self, students: Iterable[Student] = ()) -> None:
        self.students: list[Student] = []
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for student in students:
            self.add(student)

    def add(self, student: Student) -> int:
        """Put a student at the end, and give their place."""
        for account in student.accounts:
            self._places[account].append(len(self.students))
        self.students.append(student)
        return len(self.students) - 1

    def find(self, student: Student) -> list[int]:
        """The places of those who are this student."""
        sharing = {place for account in student.accounts for place in self._places.get(account, ())[:_MOST_SHARING]}
        return [place for place in sorted(sharing) if self.students[place].is_(student)]

    def place_of(self, student: Student) -> int:
        """Their place, which is a new one if they are not yet here."""
        found = self.find(student)
        return found[0] if found else self.add(student)


def student_in(table: Table, row: Row) -> Student:
    """Read the columns that say whose a row is."""
    number, email, login, canvas, moodle = (
        text if (text := table.text(row, column)).casefold() not in _NO_ACCOUNT else ""
        for column in ("student_id", "email", "username", "canvas_id", "moodle_id")
    )
    # A column of numbers with a gap in it comes out of pandas as 101.0.
    number, canvas = number.removesuffix(".0"), canvas.removesuffix(".0")
    if "@" in login and not email:
        email, login = login, ""
    # Moodle writes "Participant 123", in the teacher's language.
    return Student(_name(table, row), number, email, login, canvas, "".join(filter(str.isdigit, moodle)))


def students_in(table: Table) -> list[tuple[str | None, Student]]:
    """The class and the student of each row."""
    positions = [position for column in _WHO for position in table.columns.get(column, ())]
    known: dict[tuple[str, ...], tuple[str | None, Student]] = {}
    found = []
    for row in table.rows:
        cells = tuple(row.cells[position] for position in positions)
        if cells not in known:
            known[cells] = table.text(row, "class_id") or None, student_in(table, row)
        found.append(known[cells])
    return found


def display_names(students: Sequence[tuple[str | None, Student]]) -> list[str]:
    """What to call each student of each class. Two who share a name are told apart by an id, and never merged."""
    namesakes: defaultdict[tuple[str | None, str], list[Student]] = defaultdict(list)
    for class_id, student in dict.fromkeys(students):
        if student.accounts:
            namesakes[class_id, student.shown].append(student)
    marks = {
        (class_id, student): f" ({mark})"
        for (class_id, _), some in namesakes.items()
        if len(some) > 1
        for student, mark in _told_apart(some).items()
    }
    return [pair[1].shown + (marks.get(pair, "") if marks else "") for pair in students]


def without_summary(table: Table) -> Table:
    """Without a last row of the teacher's totals."""
    if table.grid.keyed or not table.rows or table.text(table.rows[-1], "question"):
        return table
    columns = ("id", "student", "last_name", "class_id", "timestamp", "moodle_id")
    is_summary = any(table.text(table.rows[-1], column).casefold() in _SUMMARIES for column in columns)
    return replace(table, rows=table.rows[:-1]) if is_summary else table


def _told_apart(namesakes: Sequence[Student]) -> dict[Student, str]:
    """For each, the first kind of id that all have and none share. Nothing, where they are all one person."""
    register = Register()
    places = [register.place_of(student) for student in namesakes]
    if len(register.students) == 1:
        return {}
    ids = [list(student._ids().values()) for student in register.students]
    telling = (kind for kind in zip(*ids, strict=True) if all(kind) and len(set(kind)) == len(kind))
    marks = next(telling, None) or [", ".join(filter(None, own)) for own in ids]
    return {student: marks[place] for student, place in zip(namesakes, places, strict=True)}


def _name(table: Table, row: Row) -> str:
    name, given, family = (table.text(row, column) for column in ("student", "first_name", "last_name"))
    # "Name" is the first name beside "Surname", and the surname beside "First name", unless it holds them too.
    if not name:
        return f"{given} {family}".strip()
    if given and not family and given not in name:
        return f"{given} {name}"
    return name if given or family in name else f"{name} {family}"
