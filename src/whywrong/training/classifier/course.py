"""The rows on questions that recur often enough to be learned one by one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from whywrong.classifier.cases import Case, case_of
from whywrong.classifier.questions import KnownQuestion, Layout, Numbers, situation
from whywrong.classifier.wording import Wording, grouped, wording_of
from whywrong.records import Kind, Marking, Response
from whywrong.training.checking import is_copyable, sameness
from whywrong.training.folds import stratified_folds

FEWEST_ON_A_QUESTION = 5
_FEWEST_IN_A_FAMILY = 3
UNLABELLED = -1


@dataclass(frozen=True, slots=True)
class Row:
    response: Response
    marking: Marking
    """By the rules alone."""
    label: str | None


@dataclass(frozen=True, slots=True)
class Course:
    """The labelled rows come first."""

    layout: Layout
    rows: Sequence[Row]
    cases: Sequence[Case]
    questions: Numbers
    """Each row's place in the layout."""
    labels: Numbers
    """Each row's column, or `UNLABELLED`."""

    @property
    def labelled(self) -> Numbers:
        return np.flatnonzero(self.labels != UNLABELLED)

    @property
    def unlabelled(self) -> Numbers:
        return np.flatnonzero(self.labels == UNLABELLED)

    def folds(self, rows: Numbers, count: int, seed: int) -> list[Numbers]:
        """Those rows dealt out, with copies kept together. No fold is empty."""
        classes = list(zip(self.questions[rows].tolist(), self.labels[rows].tolist(), strict=True))
        responses = [self.rows[row].response for row in rows]
        groups = [sameness(one) if is_copyable(one) else at for at, one in enumerate(responses)]
        dealt = np.array(stratified_folds(classes, groups, count, seed))
        return [rows[dealt == fold] for fold in np.unique(dealt)]


def course_of(labelled: Sequence[Row], unlabelled: Sequence[Row]) -> Course:
    kinds = {row.label for row in labelled} & {*map(str, (Kind.SOUND, Kind.SLIP, Kind.UNCLEAR))}
    rows, cases, questions, known = list[Row](), list[Case](), list[int](), list[KnownQuestion]()
    for wording, its_rows in _recurring(labelled):
        its_cases = [case_of(row.response, row.marking) for row in its_rows]
        questions += [len(known)] * len(its_rows)
        known.append(_known(wording, Counter(str(row.label) for row in its_rows), map(str, kinds), its_cases))
        rows += its_rows
        cases += its_cases
    layout = Layout(known)
    labels = [known[at].labels.index(row.label) for at, row in zip(questions, rows, strict=True)]
    for row in unlabelled:
        if (at := layout.find(row.response.question)) is not None:
            rows.append(row)
            cases.append(case_of(row.response, row.marking))
            questions.append(at)
            labels.append(UNLABELLED)
    return Course(layout, rows, cases, np.array(questions, np.intp), np.array(labels, np.intp))


def _recurring(rows: Sequence[Row]) -> list[tuple[Wording, list[Row]]]:
    """Questions with too few rows each may still have enough as a family, as when each student gets other numbers."""
    recurring, families = [], defaultdict[Wording, list[list[Row]]](list)
    for wording, places in grouped([wording_of(row.response.question) for row in rows]).items():
        its_rows = [rows[at] for at in places]
        if len(its_rows) >= FEWEST_ON_A_QUESTION:
            recurring.append((wording, its_rows))
        elif wording.text:
            families[wording.family].append(its_rows)
    for family, members in families.items():
        together = [row for member in members for row in member]
        if len({wording_of(row.response.question).text for row in together}) >= _FEWEST_IN_A_FAMILY:
            recurring += [(family, together)] * (len(together) >= 2 * FEWEST_ON_A_QUESTION)
    return recurring


def _known(wording: Wording, counts: Counter[str], kinds: Iterable[str], cases: Sequence[Case]) -> KnownQuestion:
    labels = sorted({*counts, *kinds})
    outcomes = Counter(case.outcome for case in cases)
    met = {*outcomes, *(case.finding for case in cases if outcomes[case.outcome] == 1)}
    return KnownQuestion(wording, labels, [counts[label] for label in labels], frozenset(map(situation, met)))
