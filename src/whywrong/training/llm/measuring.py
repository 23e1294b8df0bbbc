"""A model's thresholds, chosen on one held-out part, and its figures on the other, as `mark` would give them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from whywrong.evaluation.diagnoses import Outcome, diagnosis_figures, outcome
from whywrong.evaluation.metrics import Figure
from whywrong.marking.consulting.labelling import Labeller, Ranking, threshold_on, with_ranking
from whywrong.marking.consulting.rounds import is_withheld, overlapped
from whywrong.models.llm import Cause, LanguageModel, Settings, Undecided
from whywrong.models.llm.tuned import Thresholds
from whywrong.records import InputError, Kind
from whywrong.training.llm.lessons import Lessons, Row
from whywrong.training.progress import Progress
from whywrong.training.thresholds import threshold_for

_FEWEST_NEW = 20
"""Calibration rows on new questions, below which such questions are left to the rules unless they are most rows."""
_AT_ONCE, _PATIENCE = 16, 600


def measured(
    name: str, lessons: Lessons, false_alarms: float, stage: str, progress: Progress
) -> tuple[Thresholds, list[Figure]]:
    """Replies go through the cache, so a run that was killed here does not ask again."""
    rows, examples = (*lessons.calibration, *lessons.test), lessons.examples
    is_new = [not examples.knows(row.labelled.response.question) for row in lessons.calibration]
    answers_new = sum(is_new) >= min(_FEWEST_NEW, len(is_new) / 2)
    with LanguageModel(Settings(name, concurrency=_AT_ONCE, timeout=_PATIENCE)) as model:
        labeller = Labeller(model, examples, lessons.catalogue)

        def start(row: Row) -> Callable[[], Ranking | Undecided | None]:
            response = row.labelled.response
            is_covered = answers_new or examples.knows(response.question)
            is_asked = is_covered and not is_withheld(response, row.marking) and labeller.is_open(response, row.marking)
            return labeller.start_ranking(response, row.marking) if is_asked else lambda: None

        rankings: list[Ranking | Undecided | None] = []
        for ranking in overlapped(model, map(start, rows)):
            if isinstance(ranking, Undecided) and ranking.cause is not Cause.TOO_LONG:
                raise InputError(f"{ranking}. The training is kept: run the same command again to finish.")
            rankings.append(ranking)
            progress(stage, len(rankings), len(rows))
    alarms: dict[bool, list[float]] = {False: [], True: []}
    for row, new, ranking in zip(lessons.calibration, is_new, rankings, strict=False):
        if row.labelled.kind is not Kind.MISCONCEPTION:
            best = ranking[0] if isinstance(ranking, tuple) else None
            alarms[new].append(best.confidence if best and best.kind is Kind.MISCONCEPTION else 0.0)
    known, new_ones = (threshold_for(alarms[new], false_alarms) for new in (False, True))
    thresholds, outcomes = Thresholds(known, new_ones if answers_new else None), []
    for row, ranking in zip(lessons.test, rankings[len(lessons.calibration) :], strict=True):
        bar = threshold_on(examples, thresholds, row.labelled.response)
        marking = row.marking if ranking is None or bar is None else with_ranking(row.marking, ranking, bar)
        outcomes.append(outcome(row.labelled.label, marking))
    return thresholds, _figures(outcomes)


def by_rules(lessons: Lessons) -> list[Figure]:
    return _figures([outcome(row.labelled.label, row.marking) for row in lessons.test])


def by_lookup(lessons: Lessons) -> list[Figure]:
    """The trivial baseline: the commonest labels for the question and the answer, with the working unread."""
    counts: dict[tuple[str | None, ...], Counter[str]] = defaultdict(Counter)

    def keys(row: Row) -> list[tuple[str | None, ...]]:
        question = lessons.examples.name_of(row.labelled.response.question)
        return [(question, row.labelled.response.answer or row.marking.answer or ""), (question,), ()]

    for row in lessons.training:
        for key in keys(row):
            counts[key][row.labelled.label] += 1
    outcomes = []
    for row in lessons.test:
        ranked = list(dict.fromkeys(label for key in keys(row) for label, _ in counts[key].most_common(3)))
        outcomes.append(Outcome(row.labelled.label, ranked, ranked[0]))
    return _figures(outcomes)


def _figures(outcomes: Sequence[Outcome]) -> list[Figure]:
    """With the two rates also as they would be if the first candidate were always asserted."""
    always = diagnosis_figures([replace(one, asserted=next(iter(one.ranked), None)) for one in outcomes])
    rates = [replace(one, name=f"{one.name}, no threshold") for one in always if one.name in ("named", "false alarms")]
    return [*diagnosis_figures(outcomes), *rates]
