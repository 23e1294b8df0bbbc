"""Long tables of any size -> the responses that reading them whole would give, with few in memory at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from whywrong.records import InputError, Response
from whywrong.tables.columns import LABEL_COLUMNS
from whywrong.tables.files import read_pieces
from whywrong.tables.grid import Grid
from whywrong.tables.key import Key
from whywrong.tables.layout import Layout
from whywrong.tables.platforms import read_gradescope
from whywrong.tables.receipt import Receipt
from whywrong.tables.responses import layout_of
from whywrong.tables.students import Student, display_names, students_in, without_summary
from whywrong.tables.table import Table, table_under

_NAMES = frozenset({"student", "first_name", "last_name"})
_ACCOUNTS = frozenset({"student_id", "email", "username"})
_MOST_NOT_IN_KEY = 10_000


@dataclass(frozen=True, slots=True)
class _Survey:
    """What must be known of a whole file before any row of it is read."""

    path: Path
    layout: Layout
    """Of its first piece."""
    rows: int
    last_row: int
    """Its number."""
    last_is_optional: bool
    """Whether any row leaves the last column empty."""

    def tables(self) -> Iterator[Table]:
        top = self.layout.table
        for piece in read_pieces(self.path):
            rows = [row for row in piece.rows if row.number >= top.rows[0].number]
            table = table_under(piece, top.headers, top.columns, rows, LABEL_COLUMNS, self.last_is_optional)
            yield without_summary(table) if piece.rows[-1].number == self.last_row else table


class Stream:
    """The responses in some files, which have been checked from end to end. Each iteration reads them again."""

    def __init__(self, surveys: Sequence[_Survey], key: Key) -> None:
        self._surveys, self._key = surveys, key
        self.rows = sum(survey.rows for survey in surveys)
        """How many responses there are, unless some rows are absences or repeat the header."""
        self.receipts = [Receipt(str(one.path), "long", one.rows, ignored=one.layout.ignored) for one in surveys]
        """One for each file. Its doubts and absences are added when the file has been read through."""

    def __iter__(self) -> Iterator[Response]:
        has_key = self._key != Key()
        for at, survey in enumerate(self._surveys):
            read = in_doubt = absent = 0
            not_in_key: dict[str, None] = {}
            for table in survey.tables():
                for row, seat in zip(table.rows, students_in(table), strict=True):
                    (response,) = survey.layout.read(row, (self._names and self._names.get(seat)) or seat[1].shown)
                    if response is None:
                        absent += 1
                        continue
                    read, in_doubt, question = read + 1, in_doubt + bool(response.doubt), response.question
                    if has_key and len(not_in_key) < _MOST_NOT_IN_KEY and not self._key.find(question):
                        not_in_key[question.id or question.text] = None
                    yield response
            receipt = replace(self.receipts[at], responses=read, in_doubt=in_doubt, absent=absent)
            self.receipts[at] = replace(receipt, not_in_key=[*filter(None, not_in_key)])

    @cached_property
    def _names(self) -> dict[tuple[str | None, Student], str]:
        """What to call those who share a name. Of everyone else, only a hash is held."""
        columns = {column for survey in self._surveys for column in survey.layout.table.columns}
        if not columns & _ACCOUNTS or len(columns & (_NAMES | _ACCOUNTS)) < 2:
            return {}
        first: dict[int, int] = {}
        shared = {name for name, seat in self._seats() if first.setdefault(name, hash(seat)) != hash(seat)}
        seats = list(dict.fromkeys(seat for name, seat in self._seats() if name in shared)) if shared else []
        return dict(zip(seats, display_names(seats), strict=True))

    def _seats(self) -> Iterator[tuple[int, tuple[str | None, Student]]]:
        for table in (table for survey in self._surveys for table in survey.tables()):
            seats = dict.fromkeys(students_in(table))
            yield from ((hash((seat[0], seat[1].shown)), seat) for seat in seats)


def open_stream(paths: Sequence[Path], key: Key | None = None) -> Stream | None:
    """None unless every file is a long table of typed work, in CSV, TSV, JSONL or Parquet."""
    surveys = []
    for path in paths:
        if (survey := _surveyed(path, key or Key())) is None:
            return None
        surveys.append(survey)
    return Stream(surveys, key or Key())


def _surveyed(path: Path, key: Key) -> _Survey | None:
    pieces = read_pieces(path)
    top = last = next(pieces, None)
    if top is None or last is None or not (top.keyed or _long_layout(top, key)):
        return None
    later, ending_empty = 0, {len(row.cells): row.number for row in top.rows if not any(row.cells[-1:])}
    for last in pieces:
        later += len(last.rows) - last.keyed
        ending_empty |= {len(row.cells): row.number for row in last.rows if not any(row.cells[-1:])}
    # Any object can bring a new key, so only the last piece has the whole header.
    layout = _long_layout(replace(top, rows=[last.rows[0], *top.rows[1:]]) if top.keyed else top, key)
    if layout is None:
        return None
    table = layout.table
    is_optional = ending_empty.get(len(table.headers), 0) >= table.rows[0].number
    return _Survey(path, layout, len(table.rows) + later, last.rows[-1].number, is_optional)


def _long_layout(grid: Grid, key: Key) -> Layout | None:
    try:
        layout = None if read_gradescope(grid) else layout_of(grid, key)
    except InputError:
        # A platform's export may need its last rows. If the fault is real, reading it whole will say so.
        return None
    is_long = layout and layout.name == "long" and layout.table.rows and "scan" not in layout.table.columns
    return layout if is_long else None
