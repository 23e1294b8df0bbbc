"""Training for the questions that recur: rehearse on folds, calibrate on what they held out, then learn every row."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from whywrong.classifier import words
from whywrong.classifier.calibration import Calibration
from whywrong.classifier.model import WORDS
from whywrong.classifier.questions import Numbers, Scores, softmax
from whywrong.evaluation.diagnoses import Outcome
from whywrong.training.classifier.calibrating import calibrated, chances_of, outcomes_of
from whywrong.training.classifier.course import Course
from whywrong.training.classifier.linear import Linear
from whywrong.training.classifier.recipe import Recipe
from whywrong.training.output import Workshop
from whywrong.training.progress import Progress, is_first_process

if TYPE_CHECKING:
    from whywrong.models.encoder import Encoder
    from whywrong.training.classifier.student import Student

_ENOUGH_HELD_OUT = 3_000
"""Students are rehearsed on one fold after another until this many rows have been held out."""
_CURVE = (16, 8, 4, 2)
_INT8_CHECKED, _INT8_AGREES = 1_000, 0.98
_STAGE = "Linear model"


@dataclass(frozen=True, slots=True)
class Recurring:
    """What was learned, and how it did on rows that it had not seen."""

    calibration: Calibration = field(default_factory=Calibration)
    held_out: Mapping[int, Outcome] = field(default_factory=dict)
    """Of the whole model, by the row's number in the course."""
    by_linear: Mapping[int, Outcome] = field(default_factory=dict)
    """Every labelled row, by the linear model alone."""
    curve: Sequence[tuple[int, Sequence[Outcome]]] = ()
    """The linear model on the first fold, by the number of rows that it learned from."""
    encoders: dict[str, str] = field(default_factory=dict)
    """The name of each one's files, and the type of its weights."""
    losses: Sequence[Sequence[float]] = ()
    """Of each student, step by step."""
    spared: float = 1.0
    """The share of the held-out rows that skipped the encoders."""


def train_recurring(course: Course, recipe: Recipe, shop: Workshop, progress: Progress) -> Recurring:
    rows, folds = course.labelled, course.folds(course.labelled, recipe.folds, recipe.seed)
    fits = len(folds) + 2
    progress(_STAGE, 0, fits)
    linear, unseen = Linear(course), np.zeros((len(rows), course.layout.width), np.float32)
    for done, held in enumerate(folds, 1):
        unseen[held] = linear.scores(linear.fit(np.setdiff1d(rows, held)))[held]
        progress(_STAGE, done, fits)
    curve = _curve(linear, folds[0], unseen, recipe.seed)
    progress(_STAGE, fits - 1, fits)
    arrays = words.to_arrays(linear.vocabulary, linear.fit(rows))
    progress(_STAGE, fits, fits)
    if is_first_process():
        np.savez(shop.draft / WORDS, allow_pickle=False, **arrays)

    held, encoded, encoders, losses = rows, list[Scores](), {}, []
    if recipe.students:
        from whywrong.training.classifier.distilling import School

        school = School(linear, recipe, shop.kept, progress)
        needed = folds[: 1 + int(np.searchsorted(np.cumsum(list(map(len, folds))), _ENOUGH_HELD_OUT))]
        rehearsals = []
        for number, fold in enumerate(needed, 1):
            students = school.students(np.setdiff1d(rows, fold), f"Rehearsal {number} of {len(needed)}")
            rehearsals.append([student.scores(fold) for student in students])
        held, encoded = np.concatenate(needed), list(np.concatenate(rehearsals, axis=1))
        for number, student in enumerate(school.students(rows, "Final model"), 1):
            losses.append(student.losses)
            if is_first_process():
                encoders[f"encoder-{number}"] = _exported(student, shop.draft, f"encoder-{number}")
    calibration = calibrated(course, held, unseen, encoded, recipe.false_alarms)
    alone = softmax(calibration.alone * unseen)

    def paired(some: Numbers, chances: Scores) -> dict[int, Outcome]:
        return dict(zip(some.tolist(), outcomes_of(course, some, chances, calibration), strict=True))

    held_out = paired(held, chances_of(calibration, unseen[held], encoded))
    spared = float((alone[held].max(axis=1) >= calibration.sure).mean())
    return Recurring(calibration, held_out, paired(rows, alone), curve, encoders, losses, spared)


def questions_file(course: Course) -> str:
    return json.dumps([asdict(one) | {"situations": sorted(one.situations)} for one in course.layout.questions])


def _curve(linear: Linear, held: Numbers, unseen: Scores, seed: int) -> list[tuple[int, Sequence[Outcome]]]:
    rest = np.random.default_rng(seed).permutation(np.setdiff1d(linear.course.labelled, held))
    sizes = [len(rest) // part for part in _CURVE if len(rest) // part >= len(linear.course.layout.questions)]
    scores = {size: linear.scores(linear.fit(rest[:size])) for size in sizes} | {len(rest): unseen}
    return [(size, outcomes_of(linear.course, held, softmax(its[held]), Calibration())) for size, its in scores.items()]


def _exported(student: "Student", draft: Path, name: str) -> str:
    from whywrong.training.export import export

    course = student.course
    rows = course.labelled[:: 1 + len(course.labelled) // _INT8_CHECKED]
    best = student.scores(rows).argmax(axis=1)

    def holds(encoder: "Encoder") -> bool:
        outputs = encoder.scores([student.texts[row] for row in rows])
        return bool(
            (course.layout.from_outputs(outputs, course.questions[rows]).argmax(1) == best).mean() >= _INT8_AGREES
        )

    return export(student.scorer, draft, holds, name)
