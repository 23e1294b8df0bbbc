"""A class's work as each table format and platform would hand it over. All of it is invented."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain, groupby
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from whywrong.extras import needing
from whywrong.records import Response

Rows = Iterable[Sequence[str]]
_WHEN = "2026-03-04 09:05:00"
_LONG = ("student", "email", "class_id", "question_id", "question", "key", "solution", "topic", "answer", "working")


@dataclass(frozen=True, slots=True)
class Platform:
    """An export with a row for each student. Cells are parted by commas, and have gaps to fill."""

    head: str
    """The headers of the columns about the student."""
    row: str
    """Their cells."""
    each_head: str = ""
    """The headers that each question adds."""
    each: str = ""
    """Their cells."""
    top: tuple[str, ...] = ()
    """Rows above the students'."""
    foot: tuple[str, ...] = ()
    """Rows under the students'."""

    def __call__(self, responses: Iterable[Response]) -> Iterator[Sequence[str]]:
        for number, (_, group) in enumerate(groupby(responses, lambda response: response.student), 1):
            work = list(group)
            if number == 1:
                yield _filled(self.head, self.each_head, number, work)
                yield from (row.split(",") for row in self.top)
            yield _filled(self.row, self.each, number, work)
        yield from (row.split(",") for row in self.foot)


def _filled(first: str, each: str, number: int, work: Sequence[Response]) -> list[str]:
    cells = [(cell, work[0]) for cell in first.split(",")] + [(c, one) for one in work for c in each.split(",") if each]
    return [
        cell.format(
            r=one,
            q=one.question,
            number=number,
            email=_email(one),
            when=_WHEN,
            html="{html}" in cell and "".join(f"<p>{escape(line)}</p>" for line in one.working.split("\n")),
        )
        for cell, one in cells
    ]


def _email(response: Response) -> str:
    return f"{response.student.replace(' ', '.')}@example.org" if response.student else ""


GOOGLE_FORMS = Platform(
    "Timestamp,Username,Total score,Name",
    "{when},{email},0.00 / 10,{r.student}",
    "{q.text},{q.text} [Score],{q.text} [Feedback]",
    "{r.working},0.00 / 1,",
)
MICROSOFT_FORMS = Platform(
    "ID,Start time,Completion time,Email,Name,Total points,Quiz feedback",
    "{number},{when},{when},{email},{r.student},0,",
    "{q.text},Points - {q.text},Feedback - {q.text}",
    "{r.working},0,",
)
MOODLE_QUIZ = Platform(
    "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/10.00",
    "{number},Student,{email},Finished,{when},{when},5 mins,0.00",
    "Question {q.id},Response {q.id},Right answer {q.id}",
    "{q.text},{r.working},{q.key}",
)
MOODLE_WORKSHEET = Platform(
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),"
    "Online text,Last modified (grade),Feedback comments",
    "Participant {number},{r.student},{email},Submitted for grading,,10.00,Yes,{when},{html},-,",
)
CANVAS_CLASSIC = Platform(
    "name,id,section,section_id,submitted,attempt",
    "{r.student},{number},Year 9,31,{when} UTC,1",
    "470{q.id}: {q.text},1.0",
    "{r.working},0.0",
)
CANVAS_NEW = Platform(
    "Name,ID,SectionIDs,SectionNames,Submitted,ElapsedTime,Attempt",
    "{r.student},{number},31,Year 9,{when} UTC,00:05:00,1",
    "ItemID,ItemType,{q.text},EarnedPoints,Status",
    "80{q.id},essay,{html},0.0,Graded",
)
CANVAS_GRADEBOOK = Platform(
    "Student,ID,SIS Login ID,Section,Homework (5501)",
    "{r.student},{number},{email},Year 9,",
    top=("Points Possible,,,,10",),
)
GRADESCOPE = Platform(
    "Assignment Submission ID,Question Submission ID,First Name,Last Name,SID,Email,Score,Submission Time,Correct,"
    "Sign error,Adjustment,Comments,Grader,Tags",
    "{number},{number},Student,{number},{number},{email},4.0,{when},false,true,,,Sample Marker,",
    foot=("", "Point Values,0.0,1.0", "Rubric Numbers,1,2", "Scoring Method,negative"),
)


def long_layout(responses: Iterable[Response]) -> Rows:
    def row(r: Response) -> Sequence[str]:
        whose, q = (r.student or "", _email(r), r.class_id or ""), r.question
        return *whose, q.id or "", q.text, q.key, q.solution, q.topic, r.answer, r.working

    return chain([_LONG], map(row, responses))


def records(rows: Rows) -> list[dict[str, str]]:
    head, *body = rows
    return [dict(zip(head, row, strict=True)) for row in body]


def pasted(responses: Iterable[Response]) -> Rows:
    """One question's answers, as they would be copied from a chat."""
    for number, response in enumerate(responses):
        yield [f"Question: {response.question.text}"] * (not number) + [f"{response.student}:", response.working]


def written(path: Path, rows: Rows) -> Path:
    """In the format that the name's ending gives. A CSV is written a row at a time."""
    _WRITERS[path.suffix](path, rows)
    return path


def _csv(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _zip(path: Path, rows: Rows) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.write(written(path.with_suffix(".csv"), rows), "class.csv")


def _xlsx(path: Path, rows: Rows) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def _parquet(path: Path, rows: Rows) -> None:
    with needing("parquet", "Parquet"):
        from pyarrow import Table, parquet

    parquet.write_table(Table.from_pylist(records(rows)), path)


_WRITERS: dict[str, Callable[[Path, Rows], object]] = {
    ".csv": _csv,
    ".zip": _zip,
    ".xlsx": _xlsx,
    ".parquet": _parquet,
    ".jsonl": lambda path, rows: path.write_text("".join(f"{json.dumps(one)}\n" for one in records(rows)), "utf-8"),
    ".txt": lambda path, rows: path.write_text("\n".join(chain.from_iterable(rows)), "utf-8"),
}
