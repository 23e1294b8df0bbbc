"""The teachers' chances for each row, from models that did not see that row."""

from collections.abc import Callable
from math import isfinite
from pathlib import Path

import numpy as np

from whywrong.classifier.questions import Numbers, Scores, softmax
from whywrong.records import LIKELY, InputError
from whywrong.tables import read_rows
from whywrong.training.classifier.course import Course

Learner = Callable[[Numbers, Numbers, int], Scores]
"""Takes the rows to learn from, the rows to score and the fold's number, and gives the scores."""

_COLUMNS = {"id": ("response id", "row id"), "label": (), "probability": ("chance", "confidence", "p")}
_UNLISTED = 1e-4


def out_of_fold(learner: Learner, course: Course, rows: Numbers, folds: int, seed: int) -> Scores:
    """For those rows and, as the mean of the folds' models, for the unlabelled rows."""
    chances, unlabelled = softmax(course.layout.floor[course.questions]), course.unlabelled
    chances[unlabelled] = 0
    dealt = course.folds(rows, folds, seed)
    for number, held in enumerate(dealt, 1):
        found = softmax(learner(np.setdiff1d(rows, held), np.concatenate([held, unlabelled]), number))
        chances[held] = found[: len(held)]
        chances[unlabelled] += found[len(held) :] / len(dealt)
    return chances


def read_chances(path: Path, course: Course) -> Scores:
    """From a table of `id`, `label` and `probability`. Labels that a row's question does not have are dropped."""
    places = {row.response.id: at for at, row in enumerate(course.rows)}
    if None in places or len(places) < len(course.rows):
        raise InputError(f"{path}: to match these probabilities, every training row needs an id of its own.")
    chances = np.zeros((len(course.rows), course.layout.width), np.float32)
    columns = [{label.casefold(): at for at, label in enumerate(one.labels)} for one in course.layout.questions]
    known = {label for its in columns for label in its}
    for line in read_rows(path, _COLUMNS, _COLUMNS):
        chance, label = _probability(line.fields["probability"], line.place), line.fields["label"]
        if (at := places.get(line.fields["id"])) is None:
            continue
        if (column := columns[course.questions[at]].get(label.casefold())) is not None:
            chances[at, column] = chance
        elif chance > LIKELY and label.casefold() not in known:
            raise InputError(f"{line.place}: no training row has the label {label[:40]!r}. Spell it as they do.")
    if len(missing := np.flatnonzero(chances.sum(axis=1) == 0)):
        first = course.rows[missing[0]].response.id
        raise InputError(f"{path}: {len(missing):,} rows have no probability for their labels, such as id {first!r}.")
    return softmax(np.log(chances + _UNLISTED) + course.layout.floor[course.questions])


def _probability(text: str, place: str) -> float:
    try:
        value = float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = -1
    if not isfinite(value) or not 0 <= value <= 1:
        raise InputError(f"{place}: {text[:20]!r} is not a probability. Give a number from 0 to 1.")
    return value
