"""The user's own entries, from a table or a TOML file, each checked before anything is marked."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from inspect import signature
from math import inf
from pathlib import Path
from typing import Any

from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.patterns import read_rewrite
from whywrong.maths.tree import walk
from whywrong.maths.values import FUNCTION_NAMES
from whywrong.misconceptions.catalogue import Misconception, WrongAnswer, built_in
from whywrong.misconceptions.procedures import PROCEDURES
from whywrong.misconceptions.slips import NAMES
from whywrong.misconceptions.stopping import STOPS_EARLY
from whywrong.questions.phrases import grammar
from whywrong.records import InputError, Kind
from whywrong.tables import read_rows
from whywrong.tables.columns import RESPONSE_COLUMNS

_COLUMNS = {
    "id": ("misconception id", "code", "misconception code", "error id", "error code"),
    "name": ("misconception name", "misconception", "title", "label", "error"),
    "description": ("misconception description", "definition", "details"),
    "topic": RESPONSE_COLUMNS["topic"],
    "rules": ("rule", "rewrite", "rewrites"),
    "says": ("students say",),
    "hints": ("hint",),
    "reteach": ("reteaching",),
    "question_id": RESPONSE_COLUMNS["question_id"],
    "question": RESPONSE_COLUMNS["question"],
    "wrong_answer": ("incorrect answer", "distractor"),
}
_TEXTS = ("name", "description", "topic", "reteach")
_LISTS = ("rules", "says", "hints", "example", "near")
_FIELDS = (*_TEXTS, *_LISTS, "weight", "wrong_answers")
_WEIGHT = 5.0
"""More than any built-in entry has, so that the user's rule wins where both give the same line."""

_Placed = tuple[str, Misconception]
"""An entry, after the words that a message about it begins with."""


def read_entries(path: Path) -> list[Misconception]:
    entries: dict[str, Misconception] = {}
    for place, entry in _from_toml(path) if path.suffix.lower() == ".toml" else _from_table(path):
        if entry.id in entries:
            entry = _continued(place, entries[entry.id], entry)
        _check(place, entry)
        entries[entry.id] = entry
    if not entries:
        raise InputError(f"{path}: it has no entries. Each needs an id and a name.")
    return list(entries.values())


def _from_table(path: Path) -> Iterator[_Placed]:
    for row in read_rows(path, _COLUMNS, required=("id", "name")):
        cells = row.fields
        fields: dict[str, Any] = {field: cells[field] for field in _TEXTS}
        fields |= {field: cells[field].splitlines() for field in _LISTS if field in cells}
        if cells["wrong_answer"]:
            asked = {column: cells[column] for column in ("question", "question_id")}
            fields["wrong_answers"] = [{"answer": cells["wrong_answer"], **asked}]
        if any(cells.values()):
            yield row.place, _entry(row.place, cells["id"], fields)


def _from_toml(path: Path) -> Iterator[_Placed]:
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a table or a TOML file.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: it is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Give each id once, put text in quotes, and use single quotes round a backslash."
        raise InputError(f"{path}: {error}. {remedy}") from None
    topic = table.pop("topic", "")
    for id, fields in table.items():
        place = f"{path}, entry {id!r}"
        if not isinstance(fields, dict):
            raise InputError(f'{place}: it is not an entry. Begin each with its id in brackets, then name = "...".')
        yield place, _entry(place, id, {"topic": topic, **fields})


def _entry(place: str, id: str, given: Mapping[str, Any]) -> Misconception:
    fields: dict[str, Any] = {"name": "", "weight": _WEIGHT}
    for field, value in given.items():
        listed = value if isinstance(value, list) else [value]
        if field in _TEXTS:
            fields[field] = " ".join(_text(place, field, value).split())
        elif field in _LISTS:
            fields[field] = tuple(filter(None, (_text(place, field, item) for item in listed)))
        elif field == "wrong_answers":
            fields[field] = tuple(_wrong_answer(place, item) for item in listed)
        elif field != "weight":
            raise InputError(f"{place}: {field!r} is not a field. Use {', '.join(_FIELDS)}.")
        elif isinstance(value, int | float) and 0 < value < inf:
            fields[field] = float(value)
        else:
            raise InputError(f"{place}: its weight is {value!r}. Give a number above 0, or leave it out.")
    return Misconception(id, **fields)


def _text(place: str, field: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{place}: its {field} is not text. Put it in quotes.")
    return value.strip()


def _wrong_answer(place: str, given: object) -> WrongAnswer:
    if not isinstance(given, dict) or "answer" not in given or given.keys() - {"answer", "question", "question_id"}:
        raise InputError(f'{place}: write each wrong answer as {{ question_id = "...", answer = "..." }}.')
    known = WrongAnswer(**{field: _text(place, field, value) for field, value in given.items()})
    if not (known.question or known.question_id):
        raise InputError(f"{place}: the wrong answer {known.answer!r} has no question. Give a question or question_id.")
    return known


def _continued(place: str, first: Misconception, more: Misconception) -> Misconception:
    """A table repeats an id to give it another wrong answer, rule, saying or hint."""
    adds = {field: getattr(more, field) for field in (*_LISTS, "wrong_answers")}
    if not any(adds.values()) or any(getattr(more, field) not in ("", getattr(first, field)) for field in _TEXTS):
        raise InputError(f"{place}: the id {more.id!r} is already used, for {first.name!r}. Give each its own id.")
    joined: dict[str, Any] = {field: tuple(dict.fromkeys(getattr(first, field) + new)) for field, new in adds.items()}
    return replace(first, **joined)


def _check(place: str, entry: Misconception) -> None:
    if not entry.id or not entry.name:
        raise InputError(f"{place}: it has no {'name' if entry.id else 'id'}. Each entry needs an id and a name.")
    if entry.id in built_in() or entry.id in (*NAMES, STOPS_EARLY, Kind.SOUND):
        raise InputError(f"{place}: {entry.id!r} is a built-in id. Choose another, such as 'my-{entry.id}'.")
    if any(len(pair) not in (0, 2) for pair in (entry.example, entry.near)):
        raise InputError(f'{place}: write an example as ["the question", "the working"].')
    for rule in entry.rules:
        if fault := _fault_in(rule):
            raise InputError(f"{place}: the rule {rule[:80]!r} {fault}")


def _fault_in(rule: str) -> str | None:
    """What is wrong with a rule, and the remedy."""
    try:
        with budget():
            rewrite = read_rewrite(rule)
    except (MathsError, OutOfWork) as error:
        return f"can't be read: {error}. Write it like 'A/B + C/D -> (A + C)/(B + D)'."
    if not rewrite.pattern.args:
        return "has no operation on its left. Begin it with the calculation that goes wrong, such as 'a + b'."
    known = {*PROCEDURES, *grammar().definitions, *FUNCTION_NAMES}
    trees = (rewrite.pattern, rewrite.result, *rewrite.conditions)
    for call in (node for tree in trees for node in walk(tree) if node.op == "call"):
        if call.text.rstrip("°") not in known:
            nearest = get_close_matches(call.text, sorted(known), n=1)
            remedy = f"Did you mean {nearest[0]!r}?" if nearest else "'whywrong catalogue ID' shows rules to follow."
            return f"calls {call.text!r}, which is not a procedure. {remedy}"
        if call.text in PROCEDURES and not _takes(call.text, len(call.args)):
            return f"gives {call.text!r} the wrong number of arguments. 'whywrong catalogue ID' shows rules to follow."
    return None


def _takes(procedure: str, count: int) -> bool:
    try:
        signature(PROCEDURES[procedure]).bind(*range(count))
    except TypeError:
        return False
    return True
