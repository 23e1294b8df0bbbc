"""What ``whywrong mark --out`` writes for a platform's export, besides the reports."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from whywrong.cli.out_folder import write_files
from whywrong.records import InputError, Marking, Response
from whywrong.reports import json_line
from whywrong.reports.totals import totals
from whywrong.reports.wording import clip
from whywrong.tables import Export, Reading, Student, Total, canvas_gradebook, moodle_worksheet
from whywrong.tables.evaluations import marks_file, rubric_file
from whywrong.tables.files import grids_in, read_bytes
from whywrong.tables.platforms.moodle_worksheet import WORKSHEET, worksheet_in
from whywrong.tables.receipt import counted

GradebookFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Your Canvas gradebook export or Moodle grading worksheet, to put the marks in."),
]
AssignmentName = Annotated[
    str | None, typer.Option(metavar="NAME", help="The Canvas assignment that the marks are for: its title or id.")
]

_EARLIER, _RUBRIC, _MARKS = "earlier-attempts.jsonl", "gradescope-rubric.yaml", "gradescope-marks.csv"
_REPORT_NAME = re.compile(r"[ _](?:quiz[ _])?student[ _]analysis.*", re.IGNORECASE)

_Exporter = Callable[[Sequence[Total]], Export]


@dataclass(frozen=True, slots=True)
class GoingBack:
    """The files to write once the work is marked."""

    exporter: _Exporter | None
    """Makes the file for the platform, where there is one."""
    names: list[str]
    """Of every file that will be written."""

    def write(
        self,
        out: Path,
        reading: Reading,
        markings: Sequence[Marking],
        mark: Callable[[Sequence[Response]], Iterable[Marking]],
    ) -> None:
        """Write the files, and say who is not in them. ``mark`` marks the attempts that were set aside."""
        files = {}
        if reading.set_aside:
            files[_EARLIER] = "".join(map(json_line, mark(reading.set_aside))).encode()
        if reading.evaluations:
            files |= {_RUBRIC: rubric_file(reading.evaluations), _MARKS: marks_file(reading.evaluations)}
        students = (reading.student(response) or Student(response.student or "") for response in reading.responses)
        export = self.exporter and self.exporter(totals(zip(students, markings, strict=True)))
        write_files(out, files | ({export.name: export.data} if export else {}))
        for name in files:
            print(f"Wrote {out / name}.", file=sys.stderr)
        if export:
            print(
                f"Wrote {out / export.name}, with {counted(export.sent, 'score')} for {export.about}.", file=sys.stderr
            )
            _account("Left out", export.left_out)
            _account("Note", export.notes)


def plan_going_back(
    paths: Sequence[Path], readings: Sequence[Reading], gradebook: Path | None, assignment: str | None, out: Path | None
) -> GoingBack:
    """Choose the files, and refuse a gradebook that can't be used before any time is spent on marking."""
    if out is None and (gradebook or assignment):
        raise InputError("--gradebook and --assignment need --out, the folder to write the file in.")
    exporter = _exporter(paths, readings, gradebook, assignment) if out else None
    names = [exporter([]).name] if exporter else []
    names += [_EARLIER] * any(reading.set_aside for reading in readings)
    names += [_RUBRIC, _MARKS] * any(reading.evaluations for reading in readings)
    return GoingBack(exporter, names)


def _exporter(
    paths: Sequence[Path], readings: Sequence[Reading], gradebook: Path | None, assignment: str | None
) -> _Exporter | None:
    # Our own full marks must not change those of the quiz itself, so by default the marks get a column of their own.
    title = assignment or f"{_REPORT_NAME.sub('', paths[0].stem)} - whywrong"
    if gradebook:
        name, data = str(gradebook), read_bytes(gradebook)
        if any(map(worksheet_in, grids_in(name, data))):
            return partial(moodle_worksheet, name=name, data=data)
        return partial(canvas_gradebook, title=title, gradebook=(name, data))
    if assignment or any(student.canvas_id for reading in readings for student in reading.roster.values()):
        return partial(canvas_gradebook, title=title)
    if [receipt.layout for reading in readings for receipt in reading.receipts] == [WORKSHEET]:
        worksheet = partial(moodle_worksheet, name=str(paths[0]), data=read_bytes(paths[0]))
        try:
            worksheet([])
        except InputError as error:  # It was not asked for, so the work is still marked.
            print(error, file=sys.stderr)
        else:
            return worksheet
    return None


def _account(heading: str, students: Iterable[tuple[str, str]]) -> None:
    by_reason = defaultdict(list)
    for name, reason in students:
        by_reason[reason].append(name)
    for reason, names in by_reason.items():
        print(f"  {heading} ({clip(reason, 100)}): {'; '.join(clip(name, 100) for name in names)}", file=sys.stderr)
