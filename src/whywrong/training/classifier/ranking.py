"""Fitting the ranker for new questions. Each precedent is ranked by those on other questions, as a new one would be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from whywrong.classifier.precedents import Error, Precedents, Ranker, errors_of
from whywrong.classifier.wording import wording_of
from whywrong.evaluation.diagnoses import Outcome
from whywrong.misconceptions import Catalogue
from whywrong.misconceptions.taxonomy.ranking import Taxonomy
from whywrong.training.classifier.calibrating import fitted
from whywrong.training.classifier.course import Row
from whywrong.training.progress import Progress

MOST_PRECEDENTS = 4_000
_MOST_ALIKE = 4
"""Rows kept with one question and one label."""
_AT_ONCE, _SHORTLIST, _TOP = 200, 300, 25
_USUAL = (3.0, 0.0, 1.0, 3.0, 1.0, 1.0, 1.0)
"""Round values for the weights of `Ranker.features`, which a small set of labels stays near."""
_STAGE = "Reading the errors"


def precedents_of(
    rows: Sequence[Row], taxonomy: Taxonomy, catalogue: Catalogue, seed: int, progress: Progress
) -> tuple[Precedents, list[Outcome]] | None:
    """With each one's outcome when its own question is left out. None where no label is in the taxonomy."""
    ids = {entry.id for entry in taxonomy.entries}
    if not (rows := list(_varied([row for row in rows if row.label in ids], seed))[:MOST_PRECEDENTS]):
        return None
    errors, untrained = list[Error](), list[list[float]]()
    for start in range(0, len(rows), _AT_ONCE):
        progress(_STAGE, start, len(rows))
        errors += errors_of([(row.response, row.marking) for row in rows[start : start + _AT_ONCE]], catalogue)
        untrained += taxonomy.scores([error.clues for error in errors[start:]])
    by_text = np.array(untrained, np.float32)
    ranker = Ranker(Precedents.of(errors, [str(row.label) for row in rows], by_text, taxonomy), taxonomy, catalogue)
    wordings = [wording_of(row.response.question) for row in rows]
    _, questions = np.unique([one.text or one.id or str(at) for at, one in enumerate(wordings)], return_inverse=True)
    shares, elsewhere = np.zeros_like(ranker.inverse), questions[:, None] != questions
    for question in np.unique(questions):
        # What ridge regression would predict for these rows without them, from the one inverse.
        at = np.flatnonzero(questions == question)
        shares[at] = -np.linalg.solve(ranker.inverse[np.ix_(at, at)], ranker.inverse[at])
    tables = (table * elsewhere for table in (shares, ranker.likeness, ranker.same_strand))
    features = ranker.features(by_text, *tables)
    # Entries far down the list have no bearing on the weights, and a large taxonomy is mostly such entries.
    rough = np.tensordot(np.array(_USUAL, np.float32), features, 1)
    rough[np.arange(len(rows)), ranker.places] = np.inf
    shortlists = np.take_along_axis(features, np.argsort(-rough, axis=1)[None, :, :_SHORTLIST], axis=2)
    weights = fitted(shortlists, np.zeros(len(rows), np.intp), _USUAL)
    progress(_STAGE, len(rows), len(rows))
    orders = np.argsort(-np.tensordot(weights, features, 1), axis=1, kind="stable")[:, :_TOP]
    ranked = ([taxonomy.entries[at].id for at in order] for order in orders)
    outcomes = [Outcome(str(row.label), its, None) for row, its in zip(rows, ranked, strict=True)]
    return replace(ranker.precedents, weights=weights), outcomes


def _varied(rows: Sequence[Row], seed: int) -> Iterator[Row]:
    """The first row with each question and label comes before the second with any."""
    seen, turns = Counter[object](), list[tuple[int, Row]]()
    for row in Random(seed).sample(rows, len(rows)):
        key = wording_of(row.response.question), row.label
        seen[key] += 1
        turns.append((seen[key], row))
    return (row for turn, row in sorted(turns, key=lambda pair: pair[0]) if turn <= _MOST_ALIKE)
