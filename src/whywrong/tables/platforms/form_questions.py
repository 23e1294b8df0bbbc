"""Which of a form's columns are questions. To a form, "What is your name?" is one like any other."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from whywrong.tables.columns import QUESTION_COLUMNS, STUDENT_COLUMNS
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.long import is_line, long_work
from whywrong.tables.moments import is_timestamp
from whywrong.tables.platforms.questions import BY_ORDER, entries_for
from whywrong.tables.table import Table, Vocabulary, name_columns
from whywrong.tables.wide import asks_question, is_bookkeeping, wide_columns, wide_layout
from whywrong.tables.work import CONFIRM, unguarded
from whywrong.tables.writing import points_in

_OUT_OF = re.compile(r"(?:[\d.,]+|--) / ([\d.,]+)")
_MATHS = re.compile(r"[\d=+^²³√½¼¾π]")
_A_SUM = re.compile(r"[=+×÷^²]|\d ?[-−/*(%a-z].*\d|\d.*\?")
_ASIDES = re.compile(r"^\d\d?[.)]\s|\([^()]*\)")
_TO_THE_STUDENT = re.compile(r"\b(?:your?|please)\b", re.IGNORECASE)
_POLITENESS = re.compile(
    r"\b(?:please|enter|write|type|give|select|choose|what|which|['’]s|is|are|your?|in|here|below|school|maths?)\b",
    re.IGNORECASE,
)
_FOR_WORKING = re.compile(
    r"(?:please )?(?:show|explain|write|type)(?: all)? (?:your (?:work|method|steps|reasoning)|how you (?:got|work))"
    r"[a-z ]*(?:\b(?:q|question) ?\d+[a-z]?)?\W*",
    re.IGNORECASE,
)
_SAMPLE = 200


def form_layout(
    name: str,
    table: Table,
    titles: list[str],
    companions: Mapping[int, int],
    key: Key,
    vocabulary: Vocabulary,
    unsure: Collection[int] = (),
) -> Layout | None:
    """``companions`` gives each score or feedback column's question, and ``unsure`` the titles that may be changed."""
    is_shuffled = _is_shuffled(table.headers, titles, companions)
    table = replace(table, headers=titles, columns=_columns(table, titles, companions, vocabulary))
    scores = {owner: position for position, owner in sorted(companions.items(), reverse=True)}
    taken = {*companions, *(position for positions in table.columns.values() for position in positions)}
    free = [at for at, title in enumerate(titles) if title and at not in taken and not is_bookkeeping(title)]
    # What comes before the first clear question is about the student or the total.
    clear = [at for at in free if (_A_SUM.search(titles[at][:200]) if scores else asks_question(titles[at], key))]
    first = min([*scores, *clear], default=len(titles))
    asked = [position for position in free if position >= first and _is_question(table, position, scores, key)]
    if _is_long(table, asked, is_quiz=bool(scores) or "total" in table.columns):
        return None
    # Whatever its title, what has a box for working after it is a question.
    own = [position for position, title in enumerate(titles) if title and position not in companions]
    boxes = set(table.columns.get("working", ()))
    asked += {at for at, after in pairwise(own) if after in boxes}.intersection(free)
    columns = wide_columns(table, asked, key.complete, is_shuffled)
    if not columns:
        return None
    entries, by_order = entries_for([column.question for column in columns], key, reworded=False)
    questions = [
        replace(entry, text=column.question.text) if by_order and entry else column.question
        for column, entry in zip(columns, entries, strict=True)
    ]
    pairs = list(zip(columns, questions, strict=True))
    layout = wide_layout(table, [replace(c, question=q, work=replace(c.work, typed=unguarded)) for c, q in pairs])
    concern = f"{CONFIRM} Microsoft Forms adds a digit to a title that repeats, and this may have one."
    return replace(
        layout,
        name=name,
        used={*layout.used, *companions},
        has_attempts=True,
        concerns={question: concern for column, question in pairs if column.position in unsure and not question.key},
        keyed=questions if by_order else (),
        scores={question.id: scores[column.position] for column, question in pairs if column.position in scores},
        notes=[*layout.notes, *[BY_ORDER] * by_order],
    )


def _is_shuffled(headers: Sequence[str], titles: Sequence[str], companions: Mapping[int, int]) -> bool:
    """A form writes a score after its question, and a title that repeats before the one that has gained a digit."""
    first: dict[str, str] = {}
    for header, title in zip(headers, titles, strict=True):
        first.setdefault(title, header)
    is_copy_first = any(len(header) > len(title) and header[-1].isdecimal() for title, header in first.items())
    return is_copy_first or any(position < owner for position, owner in companions.items())


def _columns(
    table: Table, titles: Sequence[str], companions: Collection[int], vocabulary: Vocabulary
) -> dict[str, list[int]]:
    """Name the columns by their titles, and in a language that we don't know, by what they hold."""
    columns = name_columns(["" if at in companions else title for at, title in enumerate(titles)], vocabulary)
    named = {position for positions in columns.values() for position in positions}
    for position, title in enumerate(titles):
        if position in named or position in companions:
            continue
        cells = table.column(position)[:_SAMPLE]
        if position and _FOR_WORKING.fullmatch(title):
            column = "working"
        elif cells and all(map(is_timestamp, cells)):
            column = "timestamp"
        elif cells and all("@" in cell and " " not in cell for cell in cells):
            column = "email"
        elif cells and position < 4 and not _MATHS.search(title) and all(map(_OUT_OF.fullmatch, cells)):
            column = "total"
        else:
            column = next(iter(name_columns([_bare(title)], STUDENT_COLUMNS)), "")
        if column:
            columns.setdefault(column, []).append(position)
    return columns


def _is_question(table: Table, position: int, scores: Mapping[int, int], key: Key) -> bool:
    """A form also asks how the homework went, and a real question's title may be one word."""
    if position in scores and any(_is_worth_marks(cell) for cell in table.column(scores[position])[:_SAMPLE]):
        return True
    cells = table.column(position)[:_SAMPLE]
    holds_maths = 2 * sum(bool(_MATHS.search(cell)) for cell in cells) > len(cells)
    return holds_maths or asks_question(table.headers[position], key)


def _is_long(table: Table, asked: Sequence[int], is_quiz: bool) -> bool:
    """A form can also collect one working at a time, with its question or without."""
    if QUESTION_COLUMNS.intersection(table.columns) or "scan" in table.columns:
        return True
    work = long_work(table)
    sets_a_sum = any(_A_SUM.search(table.headers[position][:200]) for position in asked)
    has_one_box = 1 in (len(work.working), len(work.answer)) and not is_quiz and not sets_a_sum
    return has_one_box or any(map(is_line, table.headers))


def _is_worth_marks(cell: str) -> bool:
    """Google writes ``0.00 / 2``, and Microsoft only what was earned."""
    out_of = _OUT_OF.fullmatch(cell)
    return bool(points_in(out_of[1] if out_of else cell))


def _bare(title: str) -> str:
    """``Name`` from ``Please enter your name (first and last)``. "What is the period?" stays a question."""
    title = _ASIDES.sub("", title[:200])
    return _POLITENESS.sub("", title) if _TO_THE_STUDENT.search(title) else title
