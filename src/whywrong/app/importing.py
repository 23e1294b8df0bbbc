"""What a draft holds, as the teacher confirms it -> a stored assignment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import count
from pathlib import PurePath

from whywrong.app.asking import MOST_SHOWN, Proposal, edited, proposal
from whywrong.app.drafting import Contents
from whywrong.app.evaluated import add_marks
from whywrong.app.forms import Form
from whywrong.app.store.assignments import class_named, class_names, set_receipt, tidy_name
from whywrong.app.store.database import Db, insert
from whywrong.app.store.drafts import Draft, discard, hand_over
from whywrong.app.store.jobs import Work, add_job
from whywrong.app.store.questions import SetQuestion, add_question, set_before
from whywrong.app.store.responses import add_response
from whywrong.app.store.students import Member, enrol, matches, members
from whywrong.misconceptions import Catalogue
from whywrong.records import InputError, Question, Response
from whywrong.tables import Reading, Student, with_question
from whywrong.tables.receipt import counted

_Label = tuple[str | None, str | None]
"""A response's class and student, as its file has them."""
_EXPORT_WORDS = re.compile(r"(?: quiz)? student analysis.*| \(responses\).*|\.csv$|\(\d+-\d+\)$|-responses$", re.I)


def proposals(db: Db, held: Contents, catalogue: Catalogue) -> list[Proposal]:
    """The first questions, each with the key, solution and rubric that it had last time, or else the platform's key."""
    found = []
    for number, (given, asked) in enumerate(zip(held.reading.questions[:MOST_SHOWN], _as_given(held), strict=False), 1):
        question, origin = asked.question, ""
        old = None if question.key or question.solution or asked.rubric_file else set_before(db, question.text)
        if old and (old.question.key or old.question.solution or old.rubric_file):
            question = replace(question, key=old.question.key, solution=old.question.solution)
            asked, origin = replace(asked, question=question, rubric_file=old.rubric_file), "as you set it last time"
        elif given.proposed_key and not proposal(asked, number, catalogue).answer:
            asked = replace(asked, question=replace(question, key=given.proposed_key))
            origin = "the answer that got full marks"
        found.append(proposal(asked, number, catalogue, origin))
    return found


def _as_given(held: Contents) -> list[SetQuestion]:
    reading = held.reading
    # Canvas names a question by a long number of its own, which no teacher or student has seen.
    is_canvas = all(receipt.layout.startswith("Canvas") for receipt in reading.receipts)
    ids = dict.fromkeys(given.question.id for given in reading.questions)
    names = {id: str(number) if is_canvas else id for number, id in enumerate(ids, 1)}
    return [
        SetQuestion(
            place,
            replace(one.question, id=names[one.question.id]),
            held.rubric_of(one.question),
            one.concern,
        )
        for place, one in enumerate(reading.questions)
    ]


def people_in(reading: Reading) -> dict[_Label, Member]:
    return {
        (response.class_id, response.student): Member(
            response.student, response.class_id or "", reading.student(response) or Student()
        )
        for response in (*reading.responses, *reading.set_aside)
        if response.student
    }


def naming(db: Db, draft: Draft, people: Sequence[Member], place: int) -> dict[str, object]:
    """What a page needs to name an import, after the file of work at `place`, and to choose its class."""
    file = PurePath(draft.files[place][0])
    # A script's file is named after its writer.
    is_script = draft.options.scans and file.suffix.lower() != ".zip"
    title = "Scanned work" if is_script else _EXPORT_WORDS.sub("", file.stem.replace("_", " "))[:120]
    return {
        "draft": draft,
        "title": title[:1].upper() + title[1:],
        "today": date.today(),
        "class_name": _likely_class(db, people),
        "classes": class_names(db).values(),
        "twin": db.execute("SELECT id, title FROM assignments WHERE digest = ?", (draft.digest,)).fetchone(),
    }


def _likely_class(db: Db, people: Sequence[Member]) -> str:
    """The class that has most of these students, or else a name for a new one."""
    names = class_names(db)
    shared = {name: sum(map(bool, matches(members(db, id), people))) for id, name in names.items()}
    best = max(shared, key=shared.__getitem__, default=None)
    if best and shared[best] * 2 > len(people):
        return best
    sections = {who.section for who in people}
    if len(sections) == 1 and (section := sections.pop()):
        return section[:80]
    return next(name for number in count(1) if (name := f"Class {number}") not in names.values())


def add_assignment(db: Db, draft: Draft, form: Form) -> int:
    return insert(
        db,
        "assignments",
        class_id=class_named(db, form.text("class")),
        title=tidy_name(form.text("title"), "assignment"),
        day=form.day("day"),
        receipts="[]",
        digest=draft.digest,
    )


def finish_import(db: Db, draft: Draft, held: Contents, form: Form, catalogue: Catalogue) -> int:
    """Store the assignment as the form confirms it, queue its marking, and give its id."""
    id, reading = add_assignment(db, draft, form), held.reading
    hand_over(db, draft.id, id, draft.options)
    discard(db, draft.id, id)
    questions = {}
    for given, offered in zip(reading.questions, _as_given(held), strict=True):
        if f"omit-{offered.id}" not in form.fields:
            asked = edited(offered, offered.id + 1, form, catalogue)
            questions[given.question] = replace(asked, id=add_question(db, id, asked))
    if not questions:
        raise InputError("Every question is left out. Keep at least one.")
    add_work(db, id, reading, questions, [*map(str, reading.receipts), *held.notes], catalogue)
    add_job(db, Work.MARK, id)
    return id


def add_work(
    db: Db,
    assignment_id: int,
    reading: Reading,
    questions: Mapping[Question, SetQuestion],
    receipt: Sequence[str],
    catalogue: Catalogue,
) -> dict[_Label, int]:
    """Store the students, and their responses to these questions. Give the students' ids."""
    people = people_in(reading)
    ids, by_name = enrol(db, assignment_id, list(people.values()))
    students = dict(zip(people, ids, strict=True))

    def whose(response: Response) -> int | None:
        return students.get((response.class_id, response.student))

    for response in reading.responses:
        if asked := questions.get(response.question):
            is_edited = replace(asked.question, id=response.question.id) != response.question
            work = with_question(response, asked.question) if is_edited else response
            add_response(db, assignment_id, asked.id, whose(response), work)
    for response in reading.set_aside:
        question, text = response.question, "\n".join(filter(None, (response.working, response.answer)))
        row = {"student_id": whose(response), "question": question.text or question.id or "", "working": text}
        insert(db, "attempts", assignment_id=assignment_id, **row)
    if reading.evaluations:
        add_marks(db, assignment_id, reading.evaluations, catalogue)
    known = [f"{counted(by_name, 'student')} in this class had no id to match, and went by name."] if by_name else []
    set_receipt(db, assignment_id, [*receipt, *known])
    return students
