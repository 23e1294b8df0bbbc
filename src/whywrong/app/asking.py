"""Questions as the teacher sees and edits them, before an import and after."""

from dataclasses import dataclass, replace

from whywrong.app.forms import LONGEST_BOX, Form
from whywrong.app.store.assignments import revised
from whywrong.app.store.database import Conflict, Db
from whywrong.app.store.jobs import Work, add_job
from whywrong.app.store.questions import SetQuestion, change_question, questions_of
from whywrong.app.store.responses import change_work, responses_of
from whywrong.grading import unmarked
from whywrong.marking.doubtful_keys import our_doubt
from whywrong.maths.writing import to_text
from whywrong.misconceptions import Catalogue
from whywrong.questions import read_task
from whywrong.records import InputError
from whywrong.reports.points import figure
from whywrong.reports.wording import question_label
from whywrong.tables import with_question
from whywrong.tables.receipt import counted

MOST_SHOWN = 100
"""Questions on one page."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A question, with what we make of it."""

    asked: SetQuestion
    label: str
    answer: str
    """What we would mark against; empty where we can't tell."""
    doubt: str
    """Why the key may be wrong."""
    marks: str
    """What its rubric comes to; empty where it has none."""
    origin: str = ""
    """Where a key that the file did not give came from."""


def proposal(asked: SetQuestion, number: int, catalogue: Catalogue, origin: str = "") -> Proposal:
    task = read_task(unmarked(asked.question))
    answer = task.key or (to_text(task.answer) if task.answer else "")
    return Proposal(asked, label_of(asked, number), answer, our_doubt(task) or "", _marks(asked, catalogue), origin)


def _marks(asked: SetQuestion, catalogue: Catalogue) -> str:
    try:
        rubric = asked.rubric(catalogue)
    except InputError:
        return ""  # Saving it gives the cause.
    return f"{counted(len(rubric.items), 'item')}, out of {figure(float(rubric.out_of))}" if rubric else ""


def label_of(asked: SetQuestion, number: int) -> str:
    """`number` is its place on the paper."""
    question = asked.question
    return question_label(question.id) if question.id and question.id != question.text else f"Q{number}"


def edited(asked: SetQuestion, number: int, form: Form, catalogue: Catalogue) -> SetQuestion:
    """As the form has it. One that the form does not show stays as it is."""
    old = asked.question
    before = {"text": old.text, "key": old.key, "solution": old.solution}
    typed = {name: form.text(f"{name}-{asked.id}", value) for name, value in before.items()}
    changes = {name: value for name, value in typed.items() if value.splitlines() != before[name].strip().splitlines()}
    rubric_file = form.text(f"rubric-{asked.id}", asked.rubric_file)
    concern = "" if changes else asked.concern
    asked = replace(asked, question=replace(old, **changes), rubric_file=rubric_file, concern=concern)
    try:
        if any(len(value) > LONGEST_BOX for value in (*changes.values(), rubric_file)):
            raise InputError(f"a box holds more than {LONGEST_BOX:,} characters. Shorten it.")
        asked.rubric(catalogue)
    except InputError as error:
        raise InputError(f"{label_of(asked, number)}: {error}") from error
    return asked


def save_questions(db: Db, assignment_id: int, form: Form, catalogue: Catalogue) -> None:
    """Keep the edits, and queue the work to be marked again."""
    revision = revised(db, assignment_id)
    changed = {}
    for number, old in enumerate(questions_of(db, assignment_id).values(), 1):
        if (new := edited(old, number, form, catalogue)) == old:
            continue
        if old.changed > form.whole("seen"):
            raise Conflict(f"{label_of(old, number)} was changed in another tab, so nothing here was saved.")
        changed[old.id] = replace(new, changed=revision)
    for row in responses_of(db, assignment_id):
        if asked := changed.get(row.asked.id):
            change_work(db, row.id, row.response if asked.concern else with_question(row.response, asked.question))
    for asked in changed.values():
        change_question(db, asked)
    if changed:
        db.execute("DELETE FROM follow_ups WHERE assignment_id = ?", (assignment_id,))
    add_job(db, Work.MARK, assignment_id)
