"""The wide layout: a row for each student and a column for each question."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from whywrong.records import Question, Response
from whywrong.tables.boxes import Box, owners
from whywrong.tables.columns import KEY_COLUMNS
from whywrong.tables.grid import Row
from whywrong.tables.key import QUESTION_NUMBER, Key, plain_id
from whywrong.tables.layout import Layout
from whywrong.tables.students import student_in, without_summary
from whywrong.tables.table import Table, name_columns, trim
from whywrong.tables.work import Work, response_in

_MOST_NOTES = 5
_NUMBERED = re.compile(r"((?:q|question) ?\d+[a-z]?(?=[.:) ])|\d+[a-z]?(?=[.)]))(?:[.:)]| [-–])?\s+(.+)", re.I | re.S)
_PART = re.compile(r"(.+?)[-_:( \[]+(working|workings|work|answer)[)\]]?", re.I | re.S)
_NUMBER_IN = re.compile(r"\b(?:q|question) ?\d+[a-z]?\b", re.IGNORECASE)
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
    note: str = ""
    """For the receipt, where one of those stands after another question."""

    @property
    def position(self) -> int:
        """Where the final answer is."""
        return (self.work.answer or self.work.working)[0]


@dataclass(slots=True)
class _Group:
    """The columns that have been found for one question."""

    title: str
    parts: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Positions, by ``whole``, ``working`` or ``answer``."""
    note: str = ""

    @property
    def position(self) -> int:
        return (self.parts.get("whole") or self.parts.get("answer") or self.parts["working"])[0]


def asks_question(header: str, key: Key) -> bool:
    """Whether a header is a question's text or its id."""
    header = " ".join(header[:2000].split())
    if not header or is_bookkeeping(header):
        return False
    return bool(_ASKS.search(header) or key.find(Question(text=_split(header)[0])))


def is_bookkeeping(header: str) -> bool:
    """Whether a header is about the marks or the student, however much it looks like a question."""
    return bool(_BOOKKEEPING.search(header))


def wide_columns(
    table: Table, asked: Collection[int], complete: Callable[[Question], Question], is_shuffled: bool = False
) -> list[Column]:
    """Gather the columns at the positions ``asked`` into questions, each with its working and answer columns."""
    columns = []
    seen: Counter[str | None] = Counter()
    for group in _groups(table, asked, is_shuffled):
        question = complete(_question(group.title))
        name = question.id or group.title
        seen[name] += 1
        question = replace(question, id=f"{name} ({seen[name]})" if seen[name] > 1 else name)
        columns.append(Column(question, _work(group.parts), group.note))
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
    return Layout(
        "wide", replace(table, rows=rows), read, used, notes=[c.note for c in columns if c.note][:_MOST_NOTES]
    )


def _groups(table: Table, asked: Collection[int], is_shuffled: bool) -> list[_Group]:
    named = {position: name for name, positions in table.columns.items() for position in positions}
    parts = {position: name for position, name in named.items() if name in ("working", "answer")}
    groups = _by_title(table.headers, sorted(set(asked).difference(named)))
    by_id = {plain_id(id): group for group in groups if (id := _question(group.title).id)}
    # Beside questions that have no numbers, "Q2 working" is for the second of them.
    lone = {group.position for group in by_id.values() if [*group.parts] == ["working"]}
    if lone and all(group.position in lone for group in by_id.values()) and len(lone) < len(groups):
        groups, by_id = [group for group in groups if group.position not in lone], {}
        parts |= dict.fromkeys(lone, "working")
    if not groups:
        return []

    at = {group.position: group for group in groups}
    questions = sorted(at)
    by_number = {id: group.position for id, group in by_id.items()} or {str(n): p for n, p in enumerate(questions, 1)}
    boxes = []
    for position in sorted(parts):
        number = _NUMBER_IN.search(table.headers[position])
        before = bisect(questions, position)
        boxes.append(
            Box(
                position,
                questions[before - 1] if before else None,
                by_number.get(plain_id(number[0])) if number else None,
            )
        )
    found = owners(table, boxes, questions, is_shuffled)
    for box in boxes:
        if (owner := found.get(box.position)) is not None:
            at[owner].parts[parts[box.position]].append(box.position)
            if owner not in (box.follows, box.numbered):
                at[owner].note = f"Column {box.position + 1} was taken for the work on {at[owner].title[:40]!r}."
    return groups


def _by_title(headers: Sequence[str], positions: Sequence[int]) -> list[_Group]:
    """``Q1``, ``Q1 working`` and ``Q1 answer`` are one question, wherever they stand."""
    groups: list[_Group] = []
    latest: dict[str, _Group] = {}
    for position in positions:
        title, part = _split(headers[position])
        name = plain_id(_question(title).id or title)
        if name not in latest or part in latest[name].parts:
            latest[name] = _Group(title)
            groups.append(latest[name])
        latest[name].parts[part].append(position)
        latest[name].title = title if part == "whole" else latest[name].title
    return groups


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


def _work(parts: Mapping[str, list[int]]) -> Work:
    """A question's own column holds the answer where another holds the working, and otherwise the working."""
    role = "answer" if "working" in parts else "working"
    parts = {role: parts["whole"], **parts} if "whole" in parts else parts
    return Work(parts.get("working", []), parts.get("answer", []))


def _detail(label: str) -> str | None:
    """The field of a question that a row with this label holds."""
    named = name_columns([label], KEY_COLUMNS)
    return next(("text" if name == "question" else name for name in named if name != "question_id"), None)
