"""Google Forms and Microsoft Forms: a row for each submission, with the student's name as one more question."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from whywrong.tables.columns import GOOGLE_TIMESTAMPS, LABEL_COLUMNS, RESPONSE_COLUMNS, headers
from whywrong.tables.grid import Grid
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.platforms.form_questions import form_layout
from whywrong.tables.table import Table, find_table, name_columns

_TOTALS = headers(
    "total score, total points, score, score total, total des points, gesamtpunktzahl, punktzahl, puntuación total, "
    "puntuación, total de puntos, punteggio totale, punteggio, totale punti, pontuação total, pontuação, "
    "total de pontos, totale score, totaal aantal punten"
)
_STARTED = headers("start time, heure de début, startzeit, hora de inicio, ora di inizio, begintijd")
_COMPLETED = headers(
    "completion time, heure de fin, fertigstellungszeit, hora de finalización, ora di completamento, "
    "hora de conclusão, tijd van voltooien"
)
_GOOGLE = {**RESPONSE_COLUMNS, "timestamp": GOOGLE_TIMESTAMPS, "total": _TOTALS}
_MICROSOFT = {
    **_GOOGLE,
    "timestamp": _COMPLETED,
    "started": _STARTED,
    "feedback": ["quiz feedback"],
    "posted": ["grade posted time"],
    "modified": ["last modified time"],
}
_GOOGLE_COMPANION = re.compile(r"(?P<title>.*)\[(?P<word>[^\[\]]{1,40})\]", re.DOTALL)
_MICROSOFT_COMPANION = re.compile(
    r"(?P<word>points|feedback|[^\W\d_]{3,20}(?= ?[-–—:] ))[ _]*(?:[-–—:] )?(?P<title>.+)", re.IGNORECASE | re.DOTALL
)
_ENGLISH = ("score", "points", "feedback")
_ENDS_IN_WORDS = re.compile(r"[^\W\d]{3}$|[?.:]$")


def google_forms(grid: Grid, key: Key) -> Layout | None:
    """The download, where each question has a score and a feedback column, or the linked sheet, where it has none."""
    table = None if grid.keyed else find_table(grid, _GOOGLE, _is_google, LABEL_COLUMNS)
    if table is None:
        return None
    titles = _tidy(table.headers)
    return form_layout("Google Forms", table, titles, _companions(titles, _GOOGLE_COMPANION), key, _GOOGLE)


def microsoft_forms(grid: Grid, key: Key) -> Layout | None:
    """``ID`` numbers the submission. A title that repeats gains a digit, which would change a sum."""
    table = find_table(grid, _MICROSOFT, _is_microsoft, LABEL_COLUMNS)
    if table is None:
        return None
    titles = _tidy(table.headers)
    companions = _companions(titles, _MICROSOFT_COMPANION)
    titles, unsure = _without_added_digits(titles, companions)
    layout = form_layout("Microsoft Forms", _without_anonymous(table), titles, companions, key, _MICROSOFT, unsure)
    # The ID rises with each submission, and a spreadsheet leaves it alone as it does not a date.
    columns = {"attempt": table.columns.get("id", [])}
    return layout and replace(layout, table=replace(layout.table, columns={**layout.table.columns, **columns}))


def _is_google(cells: Sequence[str], named: Collection[str]) -> bool:
    if "timestamp" in named:
        if "total" in named or "timestamp" in name_columns([next(filter(None, cells))], _GOOGLE):
            return True
    return bool(_companions(_tidy(cells), _GOOGLE_COMPANION))


def _is_microsoft(cells: Sequence[str], named: Collection[str]) -> bool:
    has_times = {"started", "timestamp"} <= {*named}
    return "id" in named and (has_times or bool(_companions(_tidy(cells), _MICROSOFT_COMPANION)))


def _tidy(titles: Sequence[str]) -> list[str]:
    return [title.replace("\xa0", " ").strip() for title in titles]


def _companions(titles: Sequence[str], shape: re.Pattern[str]) -> dict[int, int]:
    """For each score or feedback column, its question's position.

    Its word may be translated, but then it stands just after the title that it echoes. In English it may be anywhere.
    """
    parts = [shape.fullmatch(title) for title in titles]
    is_english = [bool(part and part["word"].casefold() in _ENGLISH) for part in parts]
    by_title, by_stem = defaultdict(list), {}
    for position, title in enumerate(titles):
        if not is_english[position]:
            by_title[_plain(title)].append(position)
            by_stem[_stem(title)] = position
    owners, owner, served = {}, 0, set()
    for position, part in enumerate(parts):
        found = None
        if part:
            word, echo = part["word"].casefold(), part["title"]
            found = owner if position and _stem(echo) == _stem(titles[owner]) else None
            if is_english[position]:
                # Where a title repeats, its scores come in the same order. "2 + 3" and "2 + 4" share only a stem.
                free = (at for at in by_title[_plain(echo)] if (at, word) not in served)
                found = next(free, by_stem.get(_stem(echo)) if found is None else found)
                served.add((found, word))
        if found is None:
            owner = position
        else:
            owners[position] = found
    return owners


def _plain(title: str) -> str:
    return "".join(title.casefold().replace("_", " ").split())


def _stem(title: str) -> str:
    """Without the digit that a repeated title may have gained, and its companions may not."""
    return _plain(title).rstrip("0123456789") or title


def _without_added_digits(titles: Sequence[str], companions: Mapping[int, int]) -> tuple[list[str], list[int]]:
    """The titles as they were set, and the positions of those whose last digit may or may not be their own."""
    known, echoes = set(titles), defaultdict(list)
    for position, owner in companions.items():
        echoes[owner].append(titles[position].casefold())
    mended, unsure = list(titles), []
    for position, title in enumerate(titles):
        stem = next((title[:-n] for n in (1, 2) if title[-n:].isdecimal() and title[:-n] in known), None)
        if not stem or position in companions:
            continue
        if _ENDS_IN_WORDS.search(stem) or any(echo.endswith(stem.casefold()) for echo in echoes[position]):
            mended[position] = stem
        else:
            unsure.append(position)
    return mended, unsure


def _without_anonymous(table: Table) -> Table:
    """An anonymous form gives everyone the same word for an email, in the teacher's language."""
    emails = table.columns.get("email", ())
    rows = [
        replace(row, cells=["" if at in emails and "@" not in cell else cell for at, cell in enumerate(row.cells)])
        if any("@" not in row.cells[at] for at in emails)
        else row
        for row in table.rows
    ]
    return replace(table, rows=rows)
