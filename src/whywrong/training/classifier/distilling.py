"""Teachers and students put together: the whole method on some of a course's rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from whywrong.classifier.questions import Numbers, Scores
from whywrong.training.classifier.linear import Linear
from whywrong.training.classifier.recipe import LINEAR, Method, Recipe
from whywrong.training.classifier.student import Student
from whywrong.training.classifier.teachers import out_of_fold, read_chances
from whywrong.training.progress import Progress


@dataclass(frozen=True, slots=True)
class School:
    """A stage's name is also that of its checkpoint, so each run of the method has a name of its own."""

    linear: Linear
    recipe: Recipe
    kept: Path
    progress: Progress

    def students(self, rows: Numbers, run: str) -> Iterator[Student]:
        """Each of the recipe's students, trained. Neither they nor their teachers see any other label."""
        method = self.recipe.method
        is_taught = method is not Method.PLAIN or len(self.linear.course.unlabelled) > 0
        teacher = self.chances(rows, run) if is_taught else None
        for number, name in enumerate(self.recipe.students, 1):
            stage = f"{run}, student {number}" if len(self.recipe.students) > 1 else run
            student = self.student(name)
            student.first_stage(rows, teacher, stage)
            if teacher is not None and method not in (Method.PLAIN, Method.ONE_STAGE):
                student.second_stage(rows, teacher, self.recipe, f"{stage}, stage 2")
            yield student

    def student(self, name: str) -> Student:
        return Student(name, self.linear.course, self.recipe, self.kept, self.progress)

    def chances(self, rows: Numbers, run: str) -> Scores:
        """The mean of the teachers'."""
        course, recipe, found = self.linear.course, self.recipe, []
        for number, name in enumerate(recipe.teachers, 1):
            if Path(name).is_file():
                found.append(read_chances(Path(name), course))
            else:
                learner = partial(self._teach, name, f"{run}, teacher {number}")
                found.append(out_of_fold(learner, course, rows, recipe.folds, recipe.seed))
        return np.asarray(np.mean(found, axis=0), np.float32)

    def _teach(self, name: str, stage: str, rows: Numbers, scored: Numbers, fold: int) -> Scores:
        if name == LINEAR:
            scores = self.linear.scores(self.linear.fit(rows))[scored]
            self.progress(stage, fold, self.recipe.folds)
            return scores
        teacher = self.student(name)
        teacher.first_stage(rows, None, f"{stage}, fold {fold}")
        return teacher.scores(scored)
