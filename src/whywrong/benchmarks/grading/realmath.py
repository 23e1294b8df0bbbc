"""Real exam scripts, scored from nothing but their mark schemes."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from whywrong.benchmarks import Run
from whywrong.benchmarks.grading.rubric import entrants
from whywrong.evaluation.marked_scripts import realmath
from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.records import Marking, Question, Response


def measure(run: Run) -> Iterator[Figure]:
    scripts = realmath(run.data)
    if not scripts:
        return
    responses, scores = [response for response, _ in scripts], [score for _, score in scripts]
    for name, entrant in entrants(run).items():
        yield from _figures(f"RealMath, {name}", list(entrant(responses, None)), scores, run)
    yield from mean("RealMath, every script given its question's mean: mean squared error", _baseline(scripts))


def _figures(name: str, markings: Sequence[Marking], scores: Sequence[float], run: Run) -> Iterator[Figure]:
    gaps, within = [], []
    for marking, score in zip(markings, scores, strict=True):
        grade = marking.grade
        # A mark scheme that gives no rubric counts against us: the script scores nothing.
        gaps.append((grade.score if grade else 0) - score)
        within.append(grade is not None and grade.low <= score <= grade.high)
        if abs(gaps[-1]) > 2:
            run.miss(f"script {marking.id}: the examiner gave {score:g} and we give {grade}")
    unreviewed = [gap for gap, marking in zip(gaps, markings, strict=True) if not marking.needs_review]
    yield from mean(f"{name}: mean squared error", (gap**2 for gap in gaps))
    yield from mean(f"{name}: harshness, the examiner's score less ours", (-gap for gap in gaps), "marks")
    yield from share(f"{name}: within 2 marks", (abs(gap) <= 2 for gap in gaps))
    yield from share(f"{name}: the examiner's score is in our range", within)
    yield from share(f"{name}: decided without review", (not marking.needs_review for marking in markings))
    yield from mean(f"{name}: mean squared error on those", (gap**2 for gap in unreviewed))


def _baseline(scripts: Sequence[tuple[Response, float]]) -> list[float]:
    by_question: dict[Question, list[float]] = {}
    for response, score in scripts:
        by_question.setdefault(response.question, []).append(score)
    return [(score - fmean(scores)) ** 2 for scores in by_question.values() for score in scores]
