"""The wide layout: a row for each student and a column for each question."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from whywrong.records import Question, Response
from whywrong.tables.columns import KEY_COLUMNS
from whywrong.tables.grid import Row
from whywrong.tables.key import QUESTION_NUMBER, Key
from whywrong.tables.layout import Layout
from whywrong.tables.students import student_in, without_summary
from whywrong.tables.table import Table, name_columns, trim
from whywrong.tables.work import Work, response_in

_NUMBERED = re.compile(r"((?:q|question) ?\d+[a-z]?(?=[.:) ])|\d+[a-z]?(?=[.)]))(?:[.:)]| [-–])?\s+(.+)", re.I | re.S)
_PART = re.compile(r"(.+?)[-_:( \[]+(working|workings|work|answer)[)\]]?", re.I | re.S)
_ASKS = re.compile(r"[\d=+×÷^²³√½¼¾?]|^[a-z]\)?$|\w+ \w+ \w+ \w+", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r"""
    \[(?:score|feedback)\]$ | ^(?:points|feedback)\ -\  | ^q\w*\ ?\d+\w?[ _](?:score|marks?|points|feedback|correct)$
    | ^(?:total\ ?)?(?:total|score|marks?|points|grade|percent(?:age)?)\W*(?:(?:out\ of|max)\ )?[\d.]*\W*$
    | ^(?:unnamed:|column|year|term|attempt)\ ?\d+$
    | \byour\ (?:\w+\ )?(?:name|class|email|teacher)\b | \b(?:comments|confident|class\ are\ you)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Column:
    """A question, and where the work on it is."""

    question: Question
    """From the header and the key."""
    work: Work
    """Its own column, and any beside it such as ``Q1 working``."""

    @property
    def position(self) -> int:
        """Where the final answer is."""
        return (self.work.answer or self.work.working)[0]


def asks_question(header: str, key: Key) -> bool:
    """Whether a header is a question's text or its id."""
    header = " ".join(header[:2000].split())
    if not header or is_bookkeeping(header):
        return False
    return bool(_ASKS.search(header) or key.find(Question(text=_split(header)[0])))


def is_bookkeeping(header: str) -> bool:
    """Whether a header is about the marks or the student, however much it looks like a question."""
    return bool(_BOOKKEEPING.search(header))


def wide_columns(table: Table, asked: Collection[int], complete: Callable[[Question], Question]) -> list[Column]:
    """Gather the columns at the positions ``asked`` into questions, each with any working column that follows it."""
    named = {position: name for name, positions in table.columns.items() for position in positions}
    groups: list[tuple[str, dict[str, int]]] = []
    for position, header in enumerate(table.headers):
        if named.get(position) in ("working", "answer") and groups:
            title, part = groups[-1][0], named[position]
        elif position not in named and position in asked:
            title, part = _split(header)
        else:
            continue
        if groups and groups[-1][0] == title and part not in groups[-1][1]:
            groups[-1][1][part] = position
        else:
            groups.append((title, {part: position}))

    columns = []
    seen: Counter[str | None] = Counter()
    for title, parts in groups:
        question = complete(_question(title))
        name = question.id or title
        seen[name] += 1
        columns.append(Column(replace(question, id=f"{name} ({seen[name]})" if seen[name] > 1 else name), _work(parts)))
    return columns


def wide_layout(table: Table, columns: Sequence[Column]) -> Layout:
    """Read each student's cells: a response, or None where they were absent."""
    questions = [column.question for column in columns]
    rows = []
    for row in without_summary(table).rows:
        # Teachers put the questions, or the answers, in a row of their own.
        if detail := _detail(student_in(table, row).name):
            cells = [trim(row.cells[column.position]) for column in columns]
            questions = [
                replace(question, **{detail: getattr(question, detail) or cell})
                for question, cell in zip(questions, cells, strict=True)
            ]
        else:
            rows.append(row)

    def read(row: Row, student: str) -> Iterator[Response | None]:
        for column, question in zip(columns, questions, strict=True):
            yield response_in(table, row, column.work, question, student)

    used = {position for column in columns for position in (*column.work.working, *column.work.answer)}
    return Layout("wide", replace(table, rows=rows), read, used)


def _split(header: str) -> tuple[str, str]:
    """Part ``Q1 working`` into its question and what the column holds. A question may end in "answer" too."""
    found = _PART.fullmatch(header) if len(header) < 40 else None
    if found and (" " not in found[1] or QUESTION_NUMBER.fullmatch(found[1])):
        return found[1], "answer" if found[2].lower() == "answer" else "working"
    return header, "whole"


def _question(title: str) -> Question:
    if QUESTION_NUMBER.fullmatch(title):
        return Question(title)
    if numbered := _NUMBERED.fullmatch(title):
        return Question(numbered[1], numbered[2])
    return Question(text=title)


def _work(parts: dict[str, int]) -> Work:
    """A question's own column holds the answer where another holds the working, and otherwise the working."""
    role = "answer" if "working" in parts else "working"
    parts = {role: parts["whole"]} | parts if "whole" in parts else parts
    return Work([parts["working"]] if "working" in parts else [], [parts["answer"]] if "answer" in parts else [])


def _detail(label: str) -> str | None:
    """The field of a question that a row with this label holds."""
    named = name_columns([label], KEY_COLUMNS)
    return next(("text" if name == "question" else name for name in named if name != "question_id"), None)
