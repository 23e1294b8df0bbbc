"""Transcripts as they are stored: JSON for a program, and YAML that a teacher can correct."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, astuple, fields
from pathlib import Path
from typing import Any

from whywrong.records import InputError
from whywrong.scans.intake import Intake
from whywrong.scans.plain_yaml import MOST_BYTES, read_yaml
from whywrong.tables import Student
from whywrong.transcripts import Box, Ink, Line, Page, Script, Transcript

VERSION = 1
_HEADING = """\
# A transcript made by whywrong. Mark it with: whywrong mark THIS_FILE --key KEY
# To correct a line, change its `text`. To confirm one as it stands, delete its `readings`.
"""
_MISSHAPEN = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def is_saved(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def transcript_to_json(transcript: Transcript) -> str:
    return json.dumps({"version": VERSION, **_plain(transcript)})


def transcript_from_json(text: str) -> Transcript:
    stored = json.loads(text)
    _check_version("a stored transcript", stored)
    return _transcript(stored)


def scripts_to_yaml(scripts: Iterable[Script], roster: Mapping[str, Student]) -> str:
    import yaml

    entries = [
        _given(student=script.student, ids=_ids(roster.get(script.student)), **_plain(script.transcript))
        for script in scripts
    ]
    document = {"version": VERSION, "scripts": entries}
    return _HEADING + yaml.safe_dump(document, sort_keys=False, allow_unicode=True, default_flow_style=None, width=999)


def read_saved(path: Path) -> Intake:
    """The scripts in a file that `whywrong transcribe` wrote. Their scans need not be there any more."""
    with path.open("rb") as file:
        document = read_yaml(str(path), file.read(MOST_BYTES + 1))
    if not isinstance(document, dict) or not isinstance(document.get("scripts"), list):
        raise InputError(f"{path}: this is not a transcript from whywrong transcribe. A rubric goes after --rubric.")
    _check_version(str(path), document)
    scripts, roster = [], {}
    for number, entry in enumerate(document["scripts"], 1):
        try:
            _known(entry, {"student", "ids", *(field.name for field in fields(Transcript))})
            scripts.append(Script(name := _text(entry["student"]), _transcript(entry)))
            roster[name] = Student(**{"name": name} | {key: _text(id) for key, id in entry.get("ids", {}).items()})
        except _MISSHAPEN as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0][:120]
            raise InputError(
                f"{path}: script {number} is not laid out as it was written ({cause}). Undo the last edit to it."
            ) from None
    return Intake(scripts, [f"{path}: {len(scripts):,} transcribed script{'s' * (len(scripts) != 1)}."], roster)


def _check_version(place: str, document: Mapping[str, Any]) -> None:
    if str(document.get("version")) != str(VERSION):
        raise InputError(f'{place}: it is not of "version: {VERSION}". If it is of a later one, upgrade whywrong.')


def _ids(student: Student | None) -> dict[str, Any]:
    return _given(**asdict(student)) if student and student.accounts else {}


def _given(**entries: Any) -> dict[str, Any]:
    return {name: value for name, value in entries.items() if value}


def _plain(transcript: Transcript) -> dict[str, Any]:
    lines = [
        {"text": line.text}
        | _given(
            readings=list(line.readings),
            doubt=line.doubt,
            ink=line.ink is not Ink.WRITING and str(line.ink),
            page=line.page,
            box=line.box and list(astuple(line.box)),
        )
        for line in transcript.lines
    ]
    return _given(doubt=transcript.doubt, pages=[_given(**asdict(page)) for page in transcript.pages], lines=lines)


def _transcript(plain: Mapping[str, Any]) -> Transcript:
    pages = tuple(map(_page, _list(plain, "pages")))
    lines = tuple(map(_line, _list(plain, "lines")))
    if any(not 1 <= line.page <= max(len(pages), 1) for line in lines):
        raise ValueError("a line is on a page that is not listed")
    return Transcript(pages, lines, _text(plain.get("doubt", "")))


def _page(plain: Mapping[str, Any]) -> Page:
    _known(plain, {field.name for field in fields(Page)})
    member, problem = (_text(plain.get(name, "")) for name in ("member", "problem"))
    return Page(_text(plain["path"]), int(plain.get("number", 1)), member, problem)


def _line(plain: Mapping[str, Any] | str) -> Line:
    if isinstance(plain, str):
        return Line(plain)
    _known(plain, {field.name for field in fields(Line)})
    return Line(
        _text(plain["text"]),
        int(plain.get("page", 1)),
        Box(*map(float, _list(plain, "box"))) if plain.get("box") else None,
        tuple(map(_text, _list(plain, "readings"))),
        _text(plain.get("doubt", "")),
        Ink(plain.get("ink") or Ink.WRITING),
    )


def _known(plain: Mapping[str, Any], names: set[str]) -> None:
    if unknown := plain.keys() - names:
        raise ValueError(f'"{min(unknown)}" is not one of its keys')


def _list(plain: Mapping[str, Any], name: str) -> list[Any]:
    if not isinstance(value := plain.get(name) or [], list):
        raise TypeError(f'"{name}" must be a list')
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("maths that starts with a bracket needs single quotes round it")
    return value
