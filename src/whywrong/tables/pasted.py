"""Text that a teacher pastes: cells copied from a spreadsheet, or workings as they were typed."""

import re
from dataclasses import replace

from whywrong.records import InputError
from whywrong.tables.columns import RESPONSE_COLUMNS
from whywrong.tables.gathering import gathered
from whywrong.tables.grid import Grid, Row
from whywrong.tables.key import Key
from whywrong.tables.long import long_layout
from whywrong.tables.mapping import ColumnMap
from whywrong.tables.reading import Reading
from whywrong.tables.responses import read_upload
from whywrong.tables.table import Table, fold, name_columns

_PLACE = "Pasted text"
_COLUMNS = ("student", "question", "key", "working")
_LABELLED = re.compile(r"([^\W\d_][\w .'’-]{0,60}):\s*(.*)")
_HEADERS = re.compile(r"[^\W\d][\w ]{0,40}(?:[,;][\w ]{1,40})+")
_SEPARATOR = re.compile(r"[\t,;|]")
_TOP = 30
_SETS = {"question": "question", "q": "question", "key": "key", "answerkey": "key", "rightanswer": "key"}
_NOT_A_NAME = re.compile(
    r"(?:step|line|part|check|ans|answer|finalanswer|solution|working|method|so|then|let|note|ratio|area|total|lhs|rhs"
    r"|solve|expand|simplify|factorise|factor|calculate|evaluate|substitute|add|subtract|multiply|divide)\d*|."
)


def read_pasted(text: str, key: Key | None = None, columns: ColumnMap | None = None) -> Reading:
    """Read a table if it is one. Otherwise a blank line, or a line that starts ``Name:``, begins a response."""
    if columns or _is_tabular(text):
        return read_upload(_PLACE, text.encode(errors="replace"), key, columns)
    rows = _rows(text)
    if not rows:
        raise InputError(f"{_PLACE}: there is no work in it. Paste a working, or cells from a spreadsheet.")
    positions = {name: [position] for position, name in enumerate(_COLUMNS)}
    layout = long_layout(Table(Grid(_PLACE, rows), list(_COLUMNS), positions, rows), key or Key())
    return gathered(replace(layout, name="pasted text"), key or Key())


def _is_tabular(text: str) -> bool:
    """Spreadsheets copy with tabs. Other separators are common in maths too, so they need a row of headers."""
    lines = [line.strip() for line in text.splitlines() if line.strip()][:_TOP]
    if text.lstrip().startswith('{"') or (len(lines) > 1 and all("\t" in line for line in lines[:2])):
        return True
    split = [cells for line in lines if len(cells := _SEPARATOR.split(line)) > 1]
    has_names = any(name_columns(cells, RESPONSE_COLUMNS) for cells in split[:2])
    return len(split) > 1 and (has_names or bool(_HEADERS.fullmatch(lines[0])))


def _rows(text: str) -> list[Row]:
    found: list[tuple[int, dict[str, str], list[str]]] = []
    question: dict[str, str] = {}
    is_open = False
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        labelled = _LABELLED.fullmatch(line)
        label = fold(labelled[1]) if labelled else ""
        if labelled and (column := _SETS.get(label.rstrip("0123456789"))):
            question, is_open = (question if column == "key" else {}) | {column: labelled[2]}, False
        elif labelled and _is_name(labelled[1]):
            name, first = (labelled[2], "") if label in ("name", "student") else labelled.groups()
            found.append((number, question | {"student": name}, [first]))
            is_open = True
        elif line and is_open:
            found[-1][2].append(line)
        elif line:
            found.append((number, question, [line]))
            is_open = True
        else:
            is_open = is_open and not any(found[-1][2])
    return [
        Row(number, [*(cells.get(column, "") for column in _COLUMNS[:-1]), "\n".join(lines).strip()])
        for number, cells, lines in found
    ]


def _is_name(label: str) -> bool:
    """``Sam Lee`` or ``Student 07``, but not ``Step 2`` or ``Divide by 3``."""
    return all(not word[0].islower() for word in label.split()) and not _NOT_A_NAME.fullmatch(fold(label))
