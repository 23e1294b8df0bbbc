"""Gradescope's evaluations -> rubrics for the questions, and the marker's decisions as corrections."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from whywrong.app.store.database import Db
from whywrong.app.store.edits import Act, add_edit
from whywrong.app.store.responses import responses_of
from whywrong.app.store.students import seated
from whywrong.misconceptions import Catalogue
from whywrong.records import Correction, ItemCorrection, Question, Response, Verdict
from whywrong.tables import Asked, Evaluation, Reading, Student, display_names
from whywrong.tables.evaluations import rubric_file
from whywrong.tables.key import plain_id
from whywrong.tables.students import Register


def evaluation_of(question: Question, evaluations: Iterable[Evaluation]) -> Evaluation | None:
    return next(
        (one for one in evaluations if question.id and plain_id(one.question_id) == plain_id(question.id)), None
    )


def rubric_of(question: Question, evaluations: Iterable[Evaluation]) -> str:
    evaluation = evaluation_of(question, evaluations)
    return rubric_file([evaluation]).decode().partition("\n")[2] if evaluation else ""


def with_evaluated(reading: Reading) -> Reading:
    """With an empty response wherever there is a mark but no work."""
    responses, roster, questions = list(reading.responses), dict(reading.roster), list(reading.questions)
    seats, register = list(roster), Register(roster.values())
    everyone = [(None, mark.student) for evaluation in reading.evaluations for mark in evaluation.marks]
    names = {student: name for (_, student), name in zip(everyone, display_names(everyone), strict=True)}
    answered = {(response.class_id, response.student, response.question) for response in responses}
    for evaluation in reading.evaluations:
        question = next((asked.question for asked in questions if evaluation_of(asked.question, [evaluation])), None)
        if question is None:
            questions.append(Asked(question := Question(evaluation.question_id), len(evaluation.marks)))
        for mark in evaluation.marks:
            if (place := register.place_of(mark.student)) == len(seats):
                name = names[mark.student]
                is_taken = mark.student.accounts and (None, name) in roster
                seats.append((None, f"{name} (Gradescope)" if is_taken else name))
                roster[seats[place]] = mark.student
            if (*seats[place], question) not in answered:
                responses.append(Response(question, class_id=seats[place][0], student=seats[place][1]))
    return replace(reading, responses=responses, roster=roster, questions=questions)


def add_marks(db: Db, assignment_id: int, evaluations: Sequence[Evaluation], catalogue: Catalogue) -> None:
    students, rows = seated(db, assignment_id), responses_of(db, assignment_id)
    for evaluation in evaluations:
        register, corrections = Register(mark.student for mark in evaluation.marks), {}
        for row in rows:
            places = register.find(students.get(row.student_id or 0, Student()))
            if not (
                places and evaluation_of(row.asked.question, [evaluation]) and (rubric := row.asked.rubric(catalogue))
            ):
                continue
            mark, has_work = evaluation.marks[places[0]], bool(row.response.working or row.response.answer)
            if mark.score is None:
                if not has_work:
                    corrections[row.id] = Correction(Verdict.UNSURE)
                continue
            decided = enumerate(zip(evaluation.items, mark.applies, strict=True), 1)
            corrections[row.id] = Correction(
                None if has_work else Verdict.CORRECT if mark.score >= rubric.out_of else Verdict.INCORRECT,
                items=tuple(ItemCorrection(str(number), applies, text) for number, ((text, _), applies) in decided),
                score=mark.score,
                out_of=float(rubric.out_of),
                hint=mark.comment or (None if has_work else ""),
            )
        if corrections:
            add_edit(db, assignment_id, Act.IMPORTED, corrections, whole_group=False)
