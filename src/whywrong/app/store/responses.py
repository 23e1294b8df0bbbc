"""Stored responses, with their markings."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial

from whywrong.app.store.database import Db, insert
from whywrong.app.store.encoding import decoded
from whywrong.app.store.questions import SetQuestion, questions_of
from whywrong.records import Marking, Response, Verdict
from whywrong.reports.marked import Marked
from whywrong.scans import transcript_from_json, transcript_to_json

_WAITING = Marking(None, None, None, Verdict.UNSURE, "It has not been marked yet.", needs_review=True)


@dataclass(frozen=True, slots=True)
class Stored:
    """A response in the store."""

    id: int
    """Its row."""
    student_id: int | None
    """None where the file named nobody."""
    asked: SetQuestion
    """Its question."""
    response: Response
    """What was handed in."""
    marking: Marking
    """As corrected. Equal work shares one, so it names no row or student."""
    changed: int
    """The assignment's revision when that last changed."""

    @property
    def marked(self) -> Marked:
        return Marked(self.id, self.response, self.marking)


def responses_of(db: Db, assignment_id: int, ids: Iterable[int] | None = None) -> list[Stored]:
    """All of an assignment's responses, or these, in the order of its file."""
    questions = questions_of(db, assignment_id)
    among = "" if ids is None else "id IN (SELECT value FROM json_each(:ids)) AND +"
    rows = db.execute(
        "SELECT id, student_id, question_id, working, answer, name, student, section, doubt, flattened, transcript,"
        f" marking, changed FROM responses WHERE {among}assignment_id = :assignment ORDER BY id",
        {"assignment": assignment_id, "ids": json.dumps(list(ids or ()))},
    )
    marking_in = cache(partial(decoded, Marking))
    found = []
    for id, student_id, question_id, *work, flattened, read, marking, changed in rows:
        asked = questions[question_id]
        transcript = transcript_from_json(read) if read else None
        response = Response(asked.question, *work, flattened=bool(flattened), transcript=transcript)  # type: ignore[misc]
        found.append(Stored(id, student_id, asked, response, marking_in(marking) if marking else _WAITING, changed))
    return found


def add_response(db: Db, assignment_id: int, question_id: int, student_id: int | None, response: Response) -> int:
    return insert(
        db,
        "responses",
        assignment_id=assignment_id,
        question_id=question_id,
        student_id=student_id,
        name=response.id,
        student=response.student,
        section=response.class_id,
        **_work(response),
    )


def change_work(db: Db, response_id: int, response: Response) -> None:
    """Until it is marked again, it is stale."""
    work = _work(response)
    settings = ", ".join(f"{name} = :{name}" for name in work)
    db.execute(f"UPDATE responses SET {settings}, stale = 1 WHERE id = :id", {**work, "id": response_id})


def _work(response: Response) -> Mapping[str, object]:
    return {
        "working": response.working,
        "answer": response.answer,
        "doubt": response.doubt,
        "flattened": response.flattened,
        "transcript": transcript_to_json(response.transcript) if response.transcript else None,
    }
