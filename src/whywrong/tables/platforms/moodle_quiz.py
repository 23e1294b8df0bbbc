"""Moodle's Responses report: a row for each attempt, with its own questions, since they can be drawn at random."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from whywrong.records import Question, Response
from whywrong.tables.columns import LABEL_COLUMNS, STUDENT_COLUMNS, headers
from whywrong.tables.grid import Grid, Row
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.platforms.losses import has_nothing_to_solve, is_about_inequalities, may_be_cut
from whywrong.tables.platforms.questions import corrected
from whywrong.tables.students import without_summary
from whywrong.tables.superscripts import with_bracket_powers
from whywrong.tables.table import Table, find_table, fold, trim
from whywrong.tables.work import CONFIRM, Work, doubted, response_in, unguarded

_COLUMNS = {
    **STUDENT_COLUMNS,
    "status": headers("status, state, état, statut, estado, stato"),
    "started": headers("started, started on, commencé, commencé le, begonnen, begonnen am, comenzado, comenzado el"),
    "timestamp": headers("completed, terminé, beendet, abgeschlossen, finalizado, completato, completo, afgerond"),
    "duration": headers("duration, time taken, durée, temps utilisé, dauer, verbrauchte zeit, tiempo requerido"),
}
_NUMBERED = re.compile(r"(\D+)(\d{1,4}[a-z]?)")
_PARTS = {
    fold(word): part
    for part, words in (
        ("text", "question, frage, pregunta, domanda, questão, vraag"),
        ("work", "response, réponse, antwort, respuesta, risposta, resposta, antwoord"),
        (
            "key",
            "right answer, réponse correcte, bonne réponse, richtige antwort, respuesta correcta, risposta corretta, "
            "resposta correta, juiste antwoord",
        ),
    )
    for word in headers(words)
}
_GRADE = re.compile(r"[^\W\d]+ ?/ ?\d[\d.,]*")
_QUESTION_GRADE = re.compile(r"\w\. ?\d+ ?/ ?\d[\d.,]*")
_UNFINISHED = frozenset(map(fold, headers("in progress, overdue, never submitted, abandoned, not started")))
_WANTS_A_NUMBER = re.compile(r"integer|whole|largest|smallest|greatest|least|how many|true|false", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"[-−]?[\d.,/ ]+")
_LEFT_OF_A_KEY = re.compile(r"[m-z]|.*(?:[<≤≥>]|\band|\bor) ?[a-z]", re.DOTALL)
_CUTS = "Moodle cuts text off at a < with no space after it"


@dataclass(frozen=True, slots=True)
class _Slot:
    """A place in the quiz."""

    id: str
    work: Work
    text: int | None
    key: int | None

    def given(self, row: Row) -> Question:
        text, key = ("" if at is None else trim(_cell(row.cells[at])) for at in (self.text, self.key))
        return Question(self.id, text, key)


@dataclass(frozen=True, slots=True)
class _Drawn:
    """A question that filled a slot."""

    question: Question
    is_cut: bool
    """Whether its own text or key was cut off."""
    needs_signs: bool
    """Whether its answers are likely to hold a ``<``."""


def moodle_quiz(grid: Grid, key: Key) -> Layout | None:
    """``-`` is an empty cell. Superscripts are flattened, and ``x<3`` is cut off at the ``<``."""
    table = find_table(grid, _COLUMNS, _is_header, LABEL_COLUMNS)
    if table is None:
        return None
    table = without_summary(table)
    slots = _slots(table.headers)
    drawn = {given: found for slot in slots for given, found in _drawn(table, slot, key)}
    unfinished = {row.number for row in table.rows if not _is_finished(table, row)}

    def read(row: Row, student: str) -> Iterator[Response | None]:
        if row.number in unfinished and not any(_cell(row.cells[slot.work.working[0]]).strip() for slot in slots):
            return
        for slot in slots:
            found = drawn[slot.given(row)]
            response = response_in(table, row, slot.work, found.question, student)
            yield response and doubted(replace(response, flattened=True), _cut(row, slot, response, found))

    lacking = any(slot.text is None or slot.key is None for slot in slots) and not key.entries
    return Layout(
        "Moodle quiz",
        table,
        read,
        used=range(len(table.headers)),
        has_attempts=True,
        unfinished=unfinished,
        concerns={found.question: f"{CONFIRM} {_CUTS}." for found in drawn.values() if found.is_cut},
        notes=['In Moodle, tick "question text" and "right answer" before you download.'] if lacking else [],
    )


def is_grades_report(grid: Grid) -> bool:
    """Whether this is the report beside it, with a mark for each question: ``Q. 1 /1.00``."""
    return bool(find_table(grid, _COLUMNS, lambda cells, named: "status" in named and any(map(_is_mark, cells))))


def _is_mark(header: str) -> bool:
    return bool(_QUESTION_GRADE.fullmatch(header.strip()))


def _is_header(cells: Sequence[str], named: Collection[str]) -> bool:
    signs = sum(column in named for column in ("status", "started", "timestamp", "duration"))
    return signs + any(_GRADE.fullmatch(cell.strip()) for cell in cells) > 1 and bool(_slots(cells))


def _slots(cells: Sequence[str]) -> list[_Slot]:
    found: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for position, cell in enumerate(cells):
        if (numbered := _NUMBERED.fullmatch(fold(cell))) and numbered[1] in _PARTS:
            found[numbered[2]][_PARTS[numbered[1]]] = position
    return [
        _Slot(f"Q{number}", Work([parts["work"]], [], _cell), parts.get("text"), parts.get("key"))
        for number, parts in found.items()
        if "work" in parts
    ]


def _cell(cell: str) -> str:
    text = unguarded(cell)
    return "" if text.strip() == "-" else text


def _is_finished(table: Table, row: Row) -> bool:
    """The status is translated, so an attempt with no time of completion is unfinished whatever it says."""
    status = fold(table.text(row, "status"))
    if status == "finished" or status in _UNFINISHED:
        return status == "finished"
    return "timestamp" not in table.columns or bool(_cell(table.text(row, "timestamp")))


def _drawn(table: Table, slot: _Slot, key: Key) -> Iterator[tuple[Question, _Drawn]]:
    answers: defaultdict[Question, list[str]] = defaultdict(list)
    for row in table.rows:
        answers[slot.given(row)].append(row.cells[slot.work.working[0]])
    is_random = len({given.text for given in answers if given.text}) > 1
    for given, cells in answers.items():
        # The key's Q1 is only one of the questions that can come first.
        entry = key.find(Question(text=given.text) if is_random else given)
        lost_text = has_nothing_to_solve(given.text)
        raised = Question(given.id, with_bracket_powers(given.text), with_bracket_powers(given.key))
        question = corrected(raised, entry, lost_text)
        signs = lost_text or any(map(is_about_inequalities, (question.text, question.key, *cells)))
        wants_number = bool(_WANTS_A_NUMBER.search(question.text))
        lost_key = bool(given.key) and question.key == given.key and not (entry and entry.key)
        lost_key = lost_key and _is_cut_key(question, signs and not wants_number, lost_text)
        question = replace(question, id=slot.id, key="" if lost_key else question.key)
        # Where only the key is cut, the question may give it back.
        is_cut = (lost_text and not entry) or (lost_key and not question.text)
        yield given, _Drawn(question, is_cut, (signs or lost_key) and not wants_number)


def _is_cut_key(question: Question, about_inequalities: bool, lost_text: bool) -> bool:
    if not may_be_cut(question.key):
        return False
    is_solving = lost_text or is_about_inequalities(question.text)
    if _PLAIN_NUMBER.fullmatch(question.key):
        return about_inequalities and is_solving
    return (about_inequalities or not question.text) and bool(_LEFT_OF_A_KEY.fullmatch(question.key))


def _cut(row: Row, slot: _Slot, response: Response, drawn: _Drawn) -> str:
    """A question that was left has a dash, so an empty cell began with ``<``."""
    was_left = not response.working and row.cells[slot.work.working[0]].strip()
    if not drawn.needs_signs or was_left or not may_be_cut(response.working):
        return ""
    return f"{_CUTS}, and this may have gone on. Look at the attempt in Moodle."
