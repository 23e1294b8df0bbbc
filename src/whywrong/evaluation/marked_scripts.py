"""Scripts with a human marker's decisions: a folder of subjects in our own layout, and RealMath-Eval."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from whywrong.evaluation.datasets import Data
from whywrong.grading import Rubric, Rubrics, read_rubrics, rubric_for
from whywrong.records import InputError, Question, Response
from whywrong.scans import read_saved
from whywrong.scans.attached import is_unread, with_scripts
from whywrong.tables import read_key, read_responses, read_rows

_RUBRIC = "rubric.yaml"
_TRANSCRIPT = "transcript.yaml"
_TABLES = (".jsonl", ".csv", ".xlsx")
_APART = ".apart"


@dataclass(frozen=True, slots=True)
class MarkedScript:
    response: Response
    rubric: Rubric
    applying: frozenset[str]
    """The ids of the items that the marker applied."""


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    counts: bool
    """Whether it is part of the overall score."""
    rubrics: Rubrics
    scripts: tuple[MarkedScript, ...]


def subjects(data: Data) -> Iterator[Subject]:
    """Each subject in the folder or in its `rubric` folder; or the folder itself, where that is one subject."""
    for pattern in (_RUBRIC, f"*/{_RUBRIC}", f"rubric/*/{_RUBRIC}"):
        for path in sorted(data.folder.resolve().glob(pattern)):
            name, rubrics = path.parent.name, read_rubrics(path)
            scripts = tuple(_scripts(path, rubrics, data))
            yield Subject(name.removesuffix(_APART), not name.endswith(_APART), rubrics, scripts)


def _table(folder: Path, name: str) -> Path | None:
    return next((path for suffix in _TABLES if (path := folder / f"{name}{suffix}").is_file()), None)


def _scripts(rubric_file: Path, rubrics: Rubrics, data: Data) -> Iterator[MarkedScript]:
    folder = rubric_file.parent
    table, key = _table(folder, "scripts"), _table(folder, "key")
    if table is None:
        raise InputError(f"{folder}: it has a rubric but no scripts. Add scripts.jsonl, scripts.csv or scripts.xlsx.")
    responses = read_responses(table, read_key(key) if key else None).responses
    rubrics.require(response.question.id for response in responses)
    if (folder / _TRANSCRIPT).is_file():
        responses = _frozen(responses, folder / _TRANSCRIPT)
    marks_file = _table(folder, "marks") or table
    marks = {row.fields["id"]: row for row in read_rows(marks_file, {"id": [], "items": []}, ("id", "items"))}
    if len({response.id for response in responses}) < len(responses):
        raise InputError(f"{table}: two scripts have the same id, or none. Give each its own.")
    for response in responses:
        rubric, row = rubric_for(response.question, rubrics), marks.get(response.id or "")
        if rubric is None:
            raise InputError(f'{rubric_file}: there is no rubric for question "{response.question.id}". Add one.')
        if row is None:
            raise InputError(f'{marks_file}: script "{response.id}" has no marks. Add a row, even if no item applies.')
        applying = frozenset(row.fields["items"].replace(",", " ").split())
        if unknown := applying - {item.id for item in rubric.items}:
            raise InputError(f'{row.place}: the rubric has no item "{min(unknown)}". Use the ids in {_RUBRIC}.')
        if data.split.holds(response.question.text or response.question.id or ""):
            yield MarkedScript(response, rubric, applying)


def _frozen(responses: Sequence[Response], path: Path) -> list[Response]:
    """With the saved transcript of each scan, found by its file's name, so that every entrant marks the same text."""
    scripts = read_saved(path).scripts
    by_name = {PureWindowsPath(page.path).name: script for script in scripts for page in script.transcript.pages}
    names = {response.scan: Path(response.scan).name for response in responses if is_unread(response)}
    if missing := set(names.values()) - by_name.keys():
        raise InputError(f"{path}: it has no transcript of {min(missing)}. Run whywrong transcribe on all the scans.")
    if len(set(names.values())) < len(names):
        raise InputError(f"{path.parent}: two scans have the same file name. Give each its own.")
    return with_scripts(responses, {scan: by_name[name] for scan, name in names.items()})


def realmath(data: Data) -> list[tuple[Response, float]]:
    """Each script, with its question's mark scheme as the solution, and the score that the examiner gave."""
    name = "realmath/realmath_eval.json"
    scripts = []
    with data.reading(name):
        for number, row in enumerate(data.records(name, by="problem_statement"), 1):
            question = Question(text=row["problem_statement"], solution=row["reference_answer"])
            scripts.append((Response(question, row["student_response"], id=str(number)), float(row["gt"])))
    return scripts
