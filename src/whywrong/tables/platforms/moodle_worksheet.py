"""Moodle's offline grading worksheet, whose Online text column holds what each student typed."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from whywrong.records import Question, Response
from whywrong.tables.columns import LABEL_COLUMNS, STUDENT_COLUMNS, headers
from whywrong.tables.grid import Grid, Row
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.markup import from_html
from whywrong.tables.students import without_summary
from whywrong.tables.table import Table, find_table, fold
from whywrong.tables.work import Work, doubted, response_in, unguarded

WORKSHEET = "Moodle grading worksheet"
"""The layout's name."""
_COLUMNS = {
    "moodle_id": headers("identifier, identifiant, identificador, identificativo, identificatie, id"),
    **STUDENT_COLUMNS,
    # Here "Group" is a team that hands in together.
    "class_id": ["class"],
    "status": headers("status, statut, estado, stato"),
    "grade": headers("grade, note, bewertung, calificación, valutazione, nota, cijfer"),
    "maximum": headers(
        "maximum grade, note maximale, bestwertung, calificación máxima, voto massimo, nota máxima, maximumcijfer"
    ),
    "scale": headers("scale, barème, skala, escala"),
    "changeable": headers(
        "grade can be changed, la note peut être modifiée, bewertung kann geändert werden, "
        "la calificación puede ser cambiada"
    ),
    "timestamp": ["last modified (submission)"],
    "working": headers("online text, texte en ligne, texteingabe online, texto en línea, testo online, texto online"),
    "feedback": headers(
        "feedback comments, feedback par commentaires, feedback als kommentar, comentarios de retroalimentación, "
        "commenti, comentários de feedback"
    ),
}
_DRAFTS = ("draft", "brouillon", "entwurf", "borrador", "bozza", "rascunho")
_NUMBER = re.compile(
    r"^(?:(?:q|question) ?(\d{1,3}[a-h]?)\b[.:)]?|\(?(\d{1,3}[a-h]?)(?:\)|[.:](?=\s|$)))[^\S\n]*", re.I | re.M
)


def worksheet_in(grid: Grid) -> Table | None:
    """The table, where this is a worksheet."""
    table = find_table(grid, _COLUMNS, _is_header, LABEL_COLUMNS)
    return table and without_summary(table)


def online_text(grid: Grid, key: Key) -> Layout | None:
    """The worksheet does not say what was asked. A key does, and with several questions it parts each text."""
    table = worksheet_in(grid)
    if table is None:
        return None
    work = Work(table.columns.get("working", ()), [], lambda cell: from_html(unguarded(cell)))
    questions = key.entries or [Question("Q1")]

    def read(row: Row, student: str) -> Iterator[Response]:
        response = response_in(table, row, work, questions[0], student)
        if response and response.working.strip(" -"):
            yield from _by_question(response, questions, key) if len(questions) > 1 else [response]

    drafts = {row.number for row in table.rows if fold(table.text(row, "status")).startswith(_DRAFTS)}
    return Layout(
        WORKSHEET,
        table,
        read,
        used=range(len(table.headers)),
        has_attempts=True,
        unfinished=drafts,
        notes=[] if key.entries else ["The worksheet does not hold the question, so give it in a key."],
    )


def _is_header(_: Sequence[str], named: Collection[str]) -> bool:
    return {"moodle_id", "grade"} <= {*named} and not {"maximum", "scale", "changeable"}.isdisjoint(named)


def _by_question(response: Response, questions: Sequence[Question], key: Key) -> Iterator[Response]:
    """A line that starts with a question's number begins the work on it."""
    text = response.working
    starts: dict[Question, re.Match[str]] = {}
    found = list(_NUMBER.finditer(text))
    # Beside "Q1" and "Q2", a plain "2." numbers a step.
    for number in [number for number in found if number[1]] or found:
        if entry := key.find(Question(number[1] or number[2])):
            starts.setdefault(entry, number)
    for question in questions:
        if start := starts.get(question):
            end = min((other.start() for other in starts.values() if other.start() > start.start()), default=len(text))
            yield replace(response, question=question, working=text[start.end() : end].strip())
        else:
            unplaced = replace(response, question=question, working="" if starts else text)
            yield doubted(unplaced, "No line starts with this question's number, so its work could not be found.")
