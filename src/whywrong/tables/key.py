"""The teacher's table of questions, and how a response finds its question there."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from whywrong.records import InputError, Question
from whywrong.tables.columns import KEY_COLUMNS, LABEL_COLUMNS
from whywrong.tables.files import read_grids
from whywrong.tables.grid import Grid, Row
from whywrong.tables.markup import as_typed
from whywrong.tables.table import Table, find_table, missing_column

QUESTION_NUMBER = re.compile(
    r"(?:q|qu|question)[ ._#]*\d+(?:\.\d+)?[ ]?\(?[a-z]?\)?|\d{1,3}\(?[a-h]?\)?", re.IGNORECASE
)
_PREFIX = re.compile(r"^(?:question|qu|q)?[._#]?0*(?=\d)")


@dataclass(frozen=True, slots=True)
class Key:
    """The questions of a key file."""

    by_id: Mapping[str, Question] = field(default_factory=dict)
    """By id, as written and also as ``plain_id`` spells it."""
    by_text: Mapping[str, Question] = field(default_factory=dict)
    """By text, without its spaces and capitals."""

    def find(self, question: Question) -> Question | None:
        """The entry with a question's id, or else with its text."""
        name = question.id or question.text
        return self.by_id.get(name) or self.by_id.get(plain_id(name)) or self.by_text.get(_plain_text(question.text))

    @property
    def entries(self) -> list[Question]:
        """Each question once."""
        return list(dict.fromkeys((*self.by_id.values(), *self.by_text.values())))

    def complete(self, question: Question) -> Question:
        """Fill in what a question lacks. What it has stays, since a question can differ from row to row."""
        entry = self.find(question)
        if entry is None:
            return question
        text_is_id = not question.id and entry.id is not None and plain_id(question.text) == plain_id(entry.id)
        return Question(
            question.id or entry.id,
            entry.text if text_is_id else question.text or entry.text,
            question.key or entry.key,
            question.solution or entry.solution,
            question.topic or entry.topic,
        )


def read_key(path: Path) -> Key:
    """Read a ``--key`` file."""
    return key_from(read_grids(path))


def key_from(grids: Sequence[Grid]) -> Key:
    """Gather the questions of every grid that has some."""
    tables = [table for grid in grids if (table := find_table(grid, KEY_COLUMNS, _is_header, LABEL_COLUMNS))]
    if not tables:
        raise missing_column(
            grids, "'question_id' beside 'question' or 'key'", "A key has a row for each question, with its id."
        )
    by_id: dict[str, Question] = {}
    by_text: dict[str, Question] = {}
    for table in tables:
        for row in table.rows:
            if row.doubt:
                raise InputError(f"{table.grid.place}: {row.doubt}")
            question = question_in(table, row)
            entries, name = (by_id, question.id) if question.id else (by_text, _plain_text(question.text))
            if name and entries.setdefault(name, question) != question:
                raise InputError(
                    f"{table.place(row)}: question {(question.id or question.text)[:40]!r} is in the key twice. "
                    "Give each question its own id."
                )
    if not by_id and not by_text:
        raise InputError(f"{tables[0].grid.place}: the key has no questions under its headers. Add a row for each.")
    plain_ids = {plain_id(name): question for name, question in by_id.items()}
    texts = {_plain_text(question.text): question for question in by_id.values() if question.text}
    return Key(plain_ids | by_id, texts | by_text)


def question_in(table: Table, row: Row) -> Question:
    """Read a row's question columns."""
    name = table.text(row, "question_id")
    text, key, solution = (as_typed(table.text(row, column)) for column in ("question", "key", "solution"))
    # A column headed "Question" often holds its number, and 3 must not be taken for a sum whose answer is 3.
    if not name and QUESTION_NUMBER.fullmatch(text):
        name, text = text, ""
    return Question(name or None, text, key, solution, table.text(row, "topic"))


def _is_header(_: Sequence[str], named: Collection[str]) -> bool:
    return len(named) > 1 and ("question_id" in named or "question" in named)


def _plain_text(text: str) -> str:
    return "".join(text.split()).casefold().rstrip(".")


def plain_id(name: str) -> str:
    """Spell ``Q1(a)``, ``Question 1a`` and ``01a`` alike."""
    return _PREFIX.sub("", _plain_text(name)).replace("(", "").replace(")", "")
