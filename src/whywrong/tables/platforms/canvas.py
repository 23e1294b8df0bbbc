"""Canvas: the Student Analysis of a Classic quiz or a New one, and the gradebook."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from whywrong.records import Question, Response
from whywrong.tables.columns import LABEL_COLUMNS, headers
from whywrong.tables.grid import Grid, Row
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.markup import PICTURE, as_typed, from_html
from whywrong.tables.platforms.losses import has_gap
from whywrong.tables.platforms.questions import BY_ORDER, corrected, entries_for
from whywrong.tables.students import without_summary
from whywrong.tables.superscripts import with_bracket_powers
from whywrong.tables.table import Table, find_table, fold
from whywrong.tables.work import CONFIRM, Work, response_in, unguarded

_ANALYSIS = {
    "student": headers("name, nom, nombre, nome, naam"),
    "canvas_id": ["id"],
    "student_id": ["sis id"],
    "class_id": headers("section, section names"),
    "section_id": headers("section id, section ids"),
    "timestamp": ["submitted"],
    "attempt": headers("attempt, tentative, versuch, intento, tentativo, tentativa, poging"),
}
_GRADEBOOK = {
    "student": ["student"],
    "first_name": ["first name"],
    "last_name": ["last name"],
    "canvas_id": ["id"],
    "student_id": ["sis user id"],
    "username": ["sis login id"],
    "class_id": ["section"],
}
_TITLE = re.compile(r"(\d+):(?!\d)(.*)", re.DOTALL)
# pandas numbers a header that repeats: 1.0, 1.0.1.
_POINTS = re.compile(r"\d[\d.,]*")
ASSIGNMENT = re.compile(r"(.*) \((\d+)\)", re.DOTALL)
"""A gradebook's header: an assignment's title and its id."""
_EDITORS_SPACE = re.compile(r" ?\xa0[ \xa0]*")
_URL = r" ?\((?:https?://|/)(?:[^\s()]|\([^\s()]*\))*\)"
_EQUATION = re.compile(rf"\[LaTeX: ?((?:(?!\[LaTeX:).){{0,2000}}?)\]{_URL}", re.DOTALL)
_IMAGE = re.compile(r"\[[^\[\]]{0,200}\] \((?:https?://|/)[^\s()]*\)")
_BETWEEN_PARTS = re.compile(r"(?<!\\),")
_VARIABLE = re.compile(r"(\w{1,20})=>([^,]*),")
_MEND = "Canvas deletes equations and < from a question, and flattens its powers."


@dataclass(frozen=True, slots=True)
class _Item:
    question: Question
    work: Work
    score: int
    """The position of its marks."""
    drawn: Sequence[int]
    """The positions that are all empty where a student was not given this question."""


def canvas_classic(grid: Grid, key: Key) -> Layout | None:
    """Each question has two columns: ``<id>: <text>`` over the answers, and its full marks over the scores."""
    table = find_table(grid, _ANALYSIS, _is_classic, LABEL_COLUMNS)
    if table is None:
        return None
    items = []
    for position, question in _questions(table.headers):
        # Only a question in parts escapes its commas, so only then is a bare one known to part them.
        in_parts = any("\\," in _EQUATION.sub("", cell) for cell in table.column(position))
        work = Work([position], [], _parts if in_parts else _answer)
        items.append(_Item(question, work, position + 1, (position, position + 1)))
    layout = _layout("Canvas Classic Quizzes", table, items, key, flattened=True)
    return layout if key.entries else replace(layout, notes=[f"{_MEND} Check each one."])


def canvas_new(grid: Grid, key: Key) -> Layout | None:
    """Each question has five columns: its id, its type, its text over the answers, the score and a status."""
    table = find_table(grid, _ANALYSIS, lambda cells, _: bool(_items(cells)), LABEL_COLUMNS)
    if table is None:
        return None
    items = []
    for number, position in enumerate(_items(table.headers), 1):
        name = next(iter(table.column(position - 2)), f"Q{number}")
        is_essay = any(fold(kind) == "essay" for kind in table.column(position - 1))
        is_essay = is_essay or all(cell.startswith(("<p>", "<p ")) for cell in table.column(position))
        question = Question(name, with_bracket_powers(as_typed(table.headers[position])))
        work = Work([position], [], from_html if is_essay else unguarded)
        items.append(_Item(question, work, position + 1, (position - 2, position, position + 1)))
    return _layout("Canvas New Quizzes", table, items, key, flattened=False)


def gradebook_in(grid: Grid) -> Table | None:
    """The table, where this is a gradebook."""
    return find_table(grid, _GRADEBOOK, _is_gradebook, LABEL_COLUMNS)


def _is_gradebook(cells: Sequence[str], named: Collection[str]) -> bool:
    has_assignment = any(found and len(found[2]) > 2 for found in map(ASSIGNMENT.fullmatch, cells))
    return {"canvas_id", "class_id"} <= {*named} and ("username" in named or ("student" in named and has_assignment))


def _is_classic(cells: Sequence[str], named: Collection[str]) -> bool:
    has_pair = any(_TITLE.fullmatch(cell.strip()) and _is_points(following) for cell, following in pairwise(cells))
    return ("canvas_id" in named or "section_id" in named) and has_pair


def _questions(titles: Sequence[str]) -> Iterator[tuple[int, Question]]:
    """Either header of a pair is enough, since a teacher may have typed over the other to mend a question."""
    for position, (title, following) in enumerate(pairwise(titles)):
        if numbered := _TITLE.fullmatch(title):
            yield position, Question(numbered[1], with_bracket_powers(_EDITORS_SPACE.sub(" ", numbered[2]).strip()))
        elif title and _is_points(following) and not _is_points(title):
            yield position, Question(title, with_bracket_powers(title))


def _is_points(header: str) -> bool:
    return bool(_POINTS.fullmatch(header.strip()))


def _items(cells: Sequence[str]) -> list[int]:
    """The position of each question's text."""
    plain = [fold(cell).rstrip("0123456789") for cell in cells]
    return [at + 2 for at in range(len(cells) - 3) if (plain[at], plain[at + 1]) == ("itemid", "itemtype")]


def _layout(name: str, table: Table, items: Sequence[_Item], key: Key, flattened: bool) -> Layout:
    entries, by_order = entries_for([item.question for item in items], key, reworded=True)
    concerns = {}
    mended = []
    for item, entry in zip(items, entries, strict=True):
        damaged = has_gap(item.question.text)
        question = corrected(item.question, entry, damaged)
        if damaged and not (entry and (entry.text or entry.key or entry.solution)):
            concerns[question] = f"{CONFIRM} {_MEND}"
        mended.append(replace(item, question=question))

    def read(row: Row, student: str) -> Iterator[Response | None]:
        for item in mended:
            was_drawn = any(row.cells[position].strip() for position in item.drawn)
            response = response_in(table, row, item.work, item.question, student) if was_drawn else None
            yield response and _with_variables(replace(response, flattened=True) if flattened else response)

    return Layout(
        name,
        without_summary(table),
        read,
        used=range(len(table.headers)),
        has_attempts=True,
        concerns=concerns,
        keyed=[item.question for item in mended] if by_order else (),
        scores={item.question.id: item.score for item in mended},
        notes=[BY_ORDER] if by_order else [],
    )


def _answer(cell: str) -> str:
    return _IMAGE.sub(PICTURE, _EQUATION.sub(lambda found: found[1], unguarded(cell)))


def _parts(cell: str) -> str:
    return ", ".join(part.replace("\\,", ",") for part in _BETWEEN_PARTS.split(unguarded(cell)) if part)


def _with_variables(response: Response) -> Response:
    """A formula question gives each student their own numbers: ``a=>3,b=>4,7`` answers ``[a] + [b]``."""
    text, answer = response.question.text, response.working
    while "=>" in answer and (variable := _VARIABLE.match(answer)) and f"[{variable[1]}]" in response.question.text:
        value = f"({variable[2]})" if variable[2].startswith("-") else variable[2]
        # 3[a] is a product, which 32 would not be.
        text = re.sub(rf"(?<=[\d\]])\[{variable[1]}\]", f" × [{variable[1]}]", text).replace(f"[{variable[1]}]", value)
        answer = answer[variable.end() :].lstrip()
    if answer is response.working:
        return response
    return replace(response, question=replace(response.question, text=text), working=answer)
