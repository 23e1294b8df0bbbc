"""A table of tutors' replies, each with the dialogue before it."""

import re
from pathlib import Path

from whywrong.records import InputError
from whywrong.tables import read_rows
from whywrong.tables.json_lines import read_json_lines
from whywrong.tables.table import fold, trim
from whywrong.tutoring.rater import Reply, Role, Said

_COLUMNS = {
    "id": (),
    "dialogue": ("dialog", "conversation", "history"),
    "reply": ("response",),
    "question": ("problem",),
    "solution": ("reference_solution",),
}
_ROLES = {
    **dict.fromkeys(("tutor", "teacher", "assistant"), Role.TUTOR),
    **dict.fromkeys(("student", "pupil", "user"), Role.STUDENT),
}
_SPEAKER = re.compile(rf"^[ \t]*({'|'.join(_ROLES)})[ \t]*:", re.I | re.M)
_REMEDY = 'Write it as [{"role": "student", "text": "..."}], or as lines that begin "Tutor:" or "Student:".'


def read_replies(path: Path) -> list[tuple[str | None, Reply]]:
    """Each row's id and its reply, in order."""
    replies = []
    for row in read_rows(path, _COLUMNS, ("dialogue", "reply")):
        fields = row.fields
        dialogue = tuple(_said(role, text, row.place) for role, text in _turns(fields["dialogue"], row.place))
        replies.append((fields["id"] or None, Reply(fields["reply"], dialogue, fields["question"], fields["solution"])))
    return replies


def _turns(cell: str, place: str) -> list[tuple[str, str]]:
    if not cell.startswith(("[", "{")):
        before, *parts = _SPEAKER.split(cell)
        if before.strip():
            raise InputError(f"{place}: the dialogue does not say who speaks. {_REMEDY}")
        return list(zip(parts[::2], parts[1::2], strict=True))
    header: list[str] = []
    try:
        rows = list(read_json_lines(place, [cell], header))
    except InputError:
        raise InputError(f"{place}: the dialogue is not valid JSON. {_REMEDY}") from None
    names = [fold(name) for name in header]
    turns = [dict(zip(names, row.cells, strict=False)) for row in rows]
    if turns and not {"text", "content"} & {*names}:
        raise InputError(f'{place}: the turns of the dialogue have no "text". {_REMEDY}')
    return [(turn.get("role", ""), turn.get("text") or turn.get("content", "")) for turn in turns]


def _said(role: str, text: str, place: str) -> Said:
    if fold(role) not in _ROLES:
        raise InputError(f'{place}: a turn has the role "{role[:30]}". Use "tutor" or "student".')
    return Said(_ROLES[fold(role)], trim(text).replace("\xa0", " "))
