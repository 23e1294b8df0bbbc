"""Rubric grading against a human marker, by SAGE's protocol: a script counts only if every item is right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from whywrong.benchmarks import Run
from whywrong.evaluation.agreement import kappa, mean_of_shares
from whywrong.evaluation.marked_scripts import MarkedScript, Subject, subjects
from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.grading import Decision, Rubrics, rubric_for
from whywrong.grading.deciding import constrained
from whywrong.grading.scoring import add_up
from whywrong.marking import mark_responses
from whywrong.records import InputError, Marking, Response, Verdict
from whywrong.scans.attached import scan_of, with_transcripts

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

Entrant = Callable[[Sequence[Response], Rubrics | None], Iterable[Marking]]


@dataclass(frozen=True, slots=True)
class _Outcome:
    items: tuple[tuple[bool | None, bool], ...]
    """Our decision on each item, and the marker's."""
    checkable: tuple[bool, ...]
    """For each item that carries a check, whether we agree."""
    gap: float
    """Our score less the marker's."""
    flawless: bool
    """Whether the marker gave full marks."""
    reviewed: bool

    @property
    def right(self) -> bool:
        """An open item is not a right one."""
        return all(ours == theirs for ours, theirs in self.items)


def entrants(run: Run) -> dict[str, Entrant]:
    """Exact checks alone and, where a model is named, the bare model and both."""
    found: dict[str, Entrant] = {"exact checks": lambda responses, rubrics: mark_responses(responses, rubrics=rubrics)}
    if llm := run.llm:
        found["the model alone"] = lambda responses, rubrics: _by_model_alone(llm, responses, rubrics)
        found["both"] = lambda responses, rubrics: mark_responses(responses, rubrics=rubrics, llm=llm, scans=run.scans)
    return found


def from_images(
    llm: "LanguageModel", run: Run, responses: Sequence[Response], rubrics: Rubrics | None
) -> Iterable[Marking]:
    """SAGE's own setting: the model is shown the pages, and no transcript."""
    from whywrong.marking.consulting.rounds import overlapped
    from whywrong.marking.scanned.seeing import start_seeing

    def start(response: Response) -> Callable[[], Marking]:
        rubric = rubric_for(response.question, rubrics)
        assert rubric is not None
        seen = start_seeing(llm, replace(response, transcript=scan_of(response)), rubric.items, run.scans)

        def finish() -> Marking:
            grade = add_up(rubric, constrained(rubric, seen()))
            return Marking(response.id, None, None, Verdict.UNSURE, grade=grade, needs_review=not grade.settled)

        return finish

    return overlapped(llm, map(start, responses))


def _by_model_alone(llm: "LanguageModel", responses: Sequence[Response], rubrics: Rubrics | None) -> Iterable[Marking]:
    from whywrong.marking.consulting import graded_by_model_alone

    scripts = [(response, rubric) for response in responses if (rubric := rubric_for(response.question, rubrics))]
    if len(scripts) < len(responses):
        raise InputError("A script has no rubric, and no marks in its solution. Is this the data set as published?")
    return graded_by_model_alone(llm, scripts)


def measure(run: Run) -> Iterator[Figure]:
    present, field = [transcribed(subject, run) for subject in subjects(run.data) if subject.scripts], entrants(run)
    present = [replace(subject, counts=subject.counts and subject.name not in run.apart) for subject in present]
    if run.llm and all(script.response.scan for subject in present for script in subject.scripts):
        field["the model alone, from the image"] = partial(from_images, run.llm, run)
    for name, entrant in field.items() if present else ():
        outcomes = [_outcomes(subject, entrant, run) for subject in present]
        counted = [found for subject, found in zip(present, outcomes, strict=True) if subject.counts]
        by_subject = [[outcome.right for outcome in found] for found in counted]
        yield from mean_of_shares(f"{name}: all items right, mean over subjects", by_subject)
        for subject, found in zip(present, outcomes, strict=True):
            label = subject.name if subject.counts else f"{subject.name} (not in the other figures)"
            yield from share(f"{name}: all items right, {label}", (outcome.right for outcome in found))
        yield from _pooled(name, [outcome for found in counted for outcome in found])


def transcribed(subject: Subject, run: Run) -> Subject:
    """Each scan is read once, so that the entrants differ only in how they grade."""
    responses = with_transcripts([script.response for script in subject.scripts], run.scans, run.llm)
    scripts = (replace(script, response=read) for script, read in zip(subject.scripts, responses, strict=True))
    return replace(subject, scripts=tuple(scripts))


def _outcomes(subject: Subject, entrant: Entrant, run: Run) -> list[_Outcome]:
    markings = entrant([script.response for script in subject.scripts], subject.rubrics)
    return [outcome_of(script, marking, run) for script, marking in zip(subject.scripts, markings, strict=True)]


def outcome_of(script: MarkedScript, marking: Marking, run: Run) -> _Outcome:
    grade, rubric = marking.grade, script.rubric
    assert grade is not None
    decisions = {item.id: Decision(item.id in script.applying, "") for item in rubric.items}
    theirs = add_up(rubric, decisions, blank=marking.verdict is Verdict.BLANK)
    pairs = tuple((item.applies, item.id in script.applying) for item in grade.items)
    for item, (ours, marked) in zip(grade.items, pairs, strict=True):
        if ours != marked:
            run.miss(f"{marking.id}, {item.id}: the marker has {marked} and we have {ours}. {item.reason}")
    checkable = tuple(a == b for (a, b), item in zip(pairs, rubric.items, strict=True) if item.when or item.unless)
    return _Outcome(pairs, checkable, grade.score - theirs.score, theirs.score >= theirs.out_of, marking.needs_review)


def _pooled(name: str, outcomes: Sequence[_Outcome]) -> Iterator[Figure]:
    items = [pair for outcome in outcomes for pair in outcome.items]
    decided = [(ours, theirs) for ours, theirs in items if ours is not None]
    unreviewed = [outcome for outcome in outcomes if not outcome.reviewed]
    yield from share(f"{name}: all items right, on right work", (o.right for o in outcomes if o.flawless))
    yield from share(f"{name}: all items right, on wrong work", (o.right for o in outcomes if not o.flawless))
    yield from share(f"{name}: every item that has a check right", (all(o.checkable) for o in outcomes if o.checkable))
    yield from share(f"{name}: items that agree", (ours == theirs for ours, theirs in items))
    yield from kappa(f"{name}: kappa, with open as a third answer", items)
    yield from share(f"{name}: items decided", (ours is not None for ours, _ in items))
    yield from share(f"{name}: decided items that agree", (ours == theirs for ours, theirs in decided))
    yield from kappa(f"{name}: kappa on decided items", decided)
    yield from mean(f"{name}: harshness, the marker's score less ours", (-o.gap for o in outcomes), "marks")
    yield from mean(f"{name}: mean absolute error of the score", (abs(o.gap) for o in outcomes), "marks")
    yield from mean(f"{name}: mean squared error of the score", (o.gap**2 for o in outcomes))
    yield from share(f"{name}: scripts decided without review", (not o.reviewed for o in outcomes))
    yield from share(f"{name}: all items right, on those", (o.right for o in unreviewed))
