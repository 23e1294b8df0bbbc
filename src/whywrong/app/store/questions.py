"""An assignment's questions, each with its rubric."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from whywrong.app.store.database import Db, insert
from whywrong.grading import Rubric, Rubrics, rubric_for
from whywrong.grading.files import read_file
from whywrong.misconceptions import Catalogue
from whywrong.records import Question


@dataclass(frozen=True, slots=True)
class SetQuestion:
    """A question as the teacher has confirmed it."""

    id: int
    """Its row; before it is stored, its place in the import."""
    question: Question
    """What was asked."""
    rubric_file: str = ""
    """The text of its own rubric, which takes the place of any marks in its solution."""
    concern: str = ""
    """Why the file may not hold it as it was set."""
    changed: int = 0
    """The assignment's revision when it was last edited."""

    def rubric(self, catalogue: Catalogue) -> Rubric | None:
        """Raises InputError where the teacher's text is not a rubric."""
        return rubric_for(
            self.question, typed_rubrics(self.rubric_file, catalogue).only() if self.rubric_file else None
        )


@lru_cache(maxsize=256)
def typed_rubrics(text: str, catalogue: Catalogue) -> Rubrics:
    return read_file(Path("The rubric"), catalogue, text)


def questions_of(db: Db, assignment_id: int) -> dict[int, SetQuestion]:
    """By id, in the order of the paper."""
    return {asked.id: asked for asked in _selected(db, "assignment_id = ? ORDER BY id", assignment_id)}


def set_before(db: Db, text: str) -> SetQuestion | None:
    """The latest question with these very words."""
    return next(iter(_selected(db, "text = ? AND text != '' AND concern = '' ORDER BY id DESC LIMIT 1", text)), None)


def _selected(db: Db, where: str, value: object) -> list[SetQuestion]:
    columns = "id, name, text, key, solution, topic, rubric, concern, changed"
    rows = db.execute(f"SELECT {columns} FROM questions WHERE {where}", (value,))
    return [SetQuestion(row[0], Question(*row[1:6]), *row[6:]) for row in rows]


def add_question(db: Db, assignment_id: int, asked: SetQuestion) -> int:
    return insert(db, "questions", assignment_id=assignment_id, **_columns(asked))


def change_question(db: Db, asked: SetQuestion) -> None:
    columns = _columns(asked)
    settings = ", ".join(f"{name} = :{name}" for name in columns)
    db.execute(f"UPDATE questions SET {settings} WHERE id = :id", columns | {"id": asked.id})


def set_chances(db: Db, question_id: int, misconceptions: Iterable[str]) -> None:
    db.execute("DELETE FROM chances WHERE question_id = ?", (question_id,))
    db.executemany(
        "INSERT INTO chances SELECT id, ? FROM questions WHERE id = ?", ((id, question_id) for id in misconceptions)
    )


def _columns(asked: SetQuestion) -> dict[str, object]:
    question = asked.question
    return {
        "name": question.id,
        "text": question.text,
        "key": question.key,
        "solution": question.solution,
        "topic": question.topic,
        "rubric": asked.rubric_file,
        "concern": asked.concern,
        "changed": asked.changed,
    }
