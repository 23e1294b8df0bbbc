"""Google Forms and Microsoft Forms: a row for each submission, with the student's name as one more question."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from whywrong.tables.columns import GOOGLE_TIMESTAMPS, LABEL_COLUMNS, RESPONSE_COLUMNS, headers
from whywrong.tables.grid import Grid
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.platforms.form_questions import form_layout
from whywrong.tables.table import find_table, name_columns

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
_GOOGLE_COMPANION = re.compile(r"(.*) \[([^\[\]]{1,40})\]", re.DOTALL)
_MICROSOFT_COMPANION = re.compile(r"([^\W\d]{3,20}) ?[-–—:] (.*)", re.DOTALL)


def google_forms(grid: Grid, key: Key) -> Layout | None:
    """The download, where each question has a score and a feedback column, or the linked sheet, where it has none."""
    table = None if grid.keyed else find_table(grid, _GOOGLE, _is_google, LABEL_COLUMNS)
    if table is None:
        return None
    titles = _tidy(table.headers)
    return form_layout("Google Forms", table, titles, _google_companions(titles), key, _GOOGLE)


def microsoft_forms(grid: Grid, key: Key) -> Layout | None:
    """``ID`` numbers the submission. A title that repeats gains a digit, which would change a sum."""
    table = find_table(grid, _MICROSOFT, _is_microsoft, LABEL_COLUMNS)
    if table is None:
        return None
    titles = _tidy(table.headers)
    companions = _microsoft_companions(titles)
    seen: set[str] = set()
    unsure = []
    for position, title in enumerate(titles):
        stem = next((title[:-n] for n in (1, 2) if title[-n:].isdecimal() and title[:-n] in seen), None)
        if stem and position not in companions:
            echoes = [titles[at] for at, owner in companions.items() if owner == position]
            if any(echo.endswith(stem) for echo in echoes) or re.search(r"[^\W\d]{3}$|[?.:]$", stem):
                titles[position] = stem
            else:
                unsure.append(position)
        seen.add(title)
    layout = form_layout("Microsoft Forms", table, titles, companions, key, _MICROSOFT, unsure)
    # The ID rises with each submission, and a spreadsheet leaves it alone as it does not a date.
    columns = {"attempt": table.columns.get("id", [])}
    return layout and replace(layout, table=replace(layout.table, columns={**layout.table.columns, **columns}))


def _is_google(cells: Sequence[str], named: Collection[str]) -> bool:
    opens_with_time = "timestamp" in named and name_columns([next(filter(None, cells))], _GOOGLE).keys() == {
        "timestamp"
    }
    return opens_with_time or bool(_google_companions(_tidy(cells)))


def _is_microsoft(cells: Sequence[str], named: Collection[str]) -> bool:
    return "id" in named and ({"started", "timestamp"} <= {*named} or bool(_microsoft_companions(_tidy(cells))))


def _tidy(titles: Sequence[str]) -> list[str]:
    return [title.replace("\xa0", " ").strip() for title in titles]


def _google_companions(titles: Sequence[str]) -> dict[int, int]:
    """For each score or feedback column, its question's position. Their words are translated, but not their shape."""
    found = [_GOOGLE_COMPANION.fullmatch(title) for title in titles]
    return _owners(titles, [part and part[1] for part in found], repeats=False)


def _microsoft_companions(titles: Sequence[str]) -> dict[int, int]:
    found = [_MICROSOFT_COMPANION.fullmatch(title) for title in titles]
    return _owners(titles, [part and part[2] for part in found], repeats=True)


def _owners(titles: Sequence[str], echoes: Sequence[str | None], repeats: bool) -> dict[int, int]:
    def stem(title: str) -> str:
        return title.strip().casefold().rstrip("0123456789" if repeats else "")

    owners, owner = {}, 0
    for position, echo in enumerate(echoes):
        if position and echo is not None and stem(echo) == stem(titles[owner]):
            owners[position] = owner
        else:
            owner = position
    return owners
