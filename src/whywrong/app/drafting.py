"""A draft's tables and rubrics -> what they hold."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from whywrong.app.dropped_rubrics import is_rubric, rubrics_in
from whywrong.app.evaluated import rubric_of, with_evaluated
from whywrong.app.store.drafts import Draft
from whywrong.misconceptions import Catalogue
from whywrong.records import InputError, Question
from whywrong.tables import Key, Preview, Reading, UnknownLayout, merged, read_pasted, read_upload
from whywrong.tables.archives import is_archive, read_archive
from whywrong.tables.files import grids_in
from whywrong.tables.key import key_from, plain_id

MOST_RESPONSES = 20_000
"""In one import."""
_MOST_LINES = 500_000
"""Of text. They can be counted at once, where responses must first be read."""
_FILLED_LINE = re.compile(rb'[^\s\0,;|"][^\r\n]*')
_KEY_NAME = re.compile(r"(?<![a-z])(?:key|scheme|solutions?|questions)(?![a-z])|answerkey|markscheme", re.IGNORECASE)


class Unmapped(InputError):
    """A file whose columns the teacher must map."""

    def __init__(self, place: int, preview: Preview) -> None:
        super().__init__(f"{preview.place}: we don't know this layout. Say what each column holds.")
        self.place = place


@dataclass(frozen=True, slots=True)
class Contents:
    """What a draft holds, besides any scans."""

    reading: Reading
    """Of the files of work."""
    work: Sequence[int]
    """The places of those files."""
    key: Key | None
    """From a file beside them that is named as one."""
    rubrics: Mapping[str | None, str]
    """The text of each question's rubric, by its plain id; under None, one for every question."""
    notes: Sequence[str]
    """Which files were taken for the key and the rubric."""

    def rubric_of(self, question: Question) -> str:
        own = self.rubrics.get(plain_id(question.id or "")) or self.rubrics.get(None)
        return own or rubric_of(question, self.reading.evaluations)


def read_contents(draft: Draft, catalogue: Catalogue) -> Contents:
    """Without scans, each of Gradescope's marks has a response, if only an empty one."""
    files = {place: file for place, file in enumerate(draft.files) if place not in draft.options.scans}
    key, rubrics, notes = None, dict[str | None, str](), []
    for place in [place for place, (name, _) in files.items() if is_rubric(name)]:
        name, data = files.pop(place)
        rubrics |= {id and plain_id(id): text for id, text in rubrics_in(name, data, catalogue).items()}
        notes.append(f"{name} was read as the rubric.")
    named = [place for place, (name, _) in files.items() if _KEY_NAME.search(name)]
    if len(named) == 1 < len(files) + len(draft.options.scans):
        name, data = files.pop(named[0])
        key = key_from(grids_in(name, data))
        notes.append(f"{name} was read as the key.")
    if not files and not draft.options.scans:
        raise InputError(f"{draft.files[0][0]}: this is a rubric. Drop it together with the students' work.")
    reading = _read(draft, files, key)
    if not draft.options.scans:
        reading = with_evaluated(reading)
        asked = {plain_id(one.question.id or "") for one in reading.questions}
        if unused := [id for id in rubrics if id and id not in asked]:
            raise InputError(f"The rubric has a question {unused[0][:40]!r}, and the work has none. Number them alike.")
    return Contents(reading, list(files), key, rubrics, notes)


def _read(draft: Draft, files: Mapping[int, tuple[str, bytes]], key: Key | None) -> Reading:
    lines = (line for file in files.values() for text in _texts(*file) for line in _FILLED_LINE.finditer(text))
    if next(islice(lines, _MOST_LINES, None), None):
        raise _too_many(f"over {_MOST_LINES:,} lines", _MOST_LINES)
    readings = []
    for place, (name, data) in files.items():
        columns = draft.options.columns.get(place)
        try:
            if draft.options.pasted:
                readings.append(read_pasted(data.decode(), key, columns))
            else:
                readings.append(read_upload(name, data, key, columns))
        except UnknownLayout as error:
            raise Unmapped(place, error.preview) from error
    reading = merged(readings)
    if len(reading.responses) > MOST_RESPONSES:
        raise _too_many(f"{len(reading.responses):,} responses", MOST_RESPONSES)
    if draft.options.scans and reading.responses:
        raise InputError("Those are typed responses and scans together. Send each kind on its own.")
    if not (reading.responses or reading.evaluations or draft.options.scans):
        raise InputError(f"{draft.files[0][0]}: nobody in it has finished any work. Export it again once they have.")
    return reading


def _texts(name: str, data: bytes) -> Iterable[bytes]:
    if is_archive(data):
        return (member.read() for member in read_archive(name, data) if member.suffix in (".csv", ".tsv", ".jsonl"))
    return [data]


def _too_many(held: str, most: int) -> InputError:
    return InputError(
        f"That holds {held}, and the app takes {most:,} at a time. "
        "Send one class at a time, or use the command: whywrong mark"
    )
