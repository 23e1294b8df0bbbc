"""Rubric grading as tasks: one for each subject, and RealMath. The entrants are those of `grading.rubric`."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean
from typing import Any, cast

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests.tasks import (
    WHYWRONG,
    Better,
    Credit,
    Entrant,
    Heading,
    Item,
    Metric,
    Options,
    Shown,
    Side,
    Task,
    Way,
    baseline,
    beside,
)
from whywrong.benchmarks.grading.rubric import Entrant as Grader
from whywrong.benchmarks.grading.rubric import entrants, from_images, outcome_of, transcribed
from whywrong.evaluation.marked_scripts import MarkedScript, Subject, realmath, subjects
from whywrong.evaluation.parsing import spoken
from whywrong.grading import Decision, Rubrics, rubric_for
from whywrong.grading.scoring import add_up
from whywrong.models.llm import LanguageModel, Prompt, Settings, Undecided, Written
from whywrong.models.llm.shapes import shape_of
from whywrong.records import Grade, Marking, Response, Verdict

HARSHNESS = Metric("harshness", Better.NEITHER, "marks")
_ALL_RIGHT, _SQUARED = Metric("all items right"), Metric("mean squared error", Better.LOWER, "marks²")
_ON_RIGHT, _ON_WRONG, _AGREE = map(
    Metric, ("all items right, on right work", "all items right, on wrong work", "items that agree")
)
_SCHEME = "Every entrant is given the mark scheme, which holds a reference solution."
_BARE = "the model alone"


def tasks(names: Sequence[str], run: Run, options: Options) -> Iterator[Task[Any, Marking]]:
    quiet = replace(run, miss=lambda _: None)
    if "rubric" in names:
        yield from (_subject(transcribed(subject, run), quiet) for subject in subjects(run.data) if subject.scripts)
    if "realmath" in names:
        yield _realmath(realmath(run.data), quiet)


def _subject(subject: Subject, run: Run) -> Task[MarkedScript, Marking]:
    def judge(item: Item[MarkedScript], marking: Marking | None) -> Iterator[Credit]:
        found = outcome_of(item.gold, marking or uniformly(None, item.shown), run)
        yield Credit(_ALL_RIGHT.name, found.right)
        yield Credit((_ON_RIGHT if found.flawless else _ON_WRONG).name, found.right)
        yield Credit(_AGREE.name, sum(ours == theirs for ours, theirs in found.items), len(found.items))
        yield from (Credit(HARSHNESS.name, -found.gap), Credit(_SQUARED.name, found.gap**2))

    def uniformly(is_right: bool | None, shown: Shown) -> Marking:
        rubric = rubric_for(shown.response.question, subject.rubrics)
        assert rubric is not None
        applies = {item.id: None if is_right is None else (item.points > 0) == is_right for item in rubric.items}
        return _scored(add_up(rubric, {id: Decision(one, "") for id, one in applies.items()}))

    items = [
        Item(str(number), one.response.question.text or one.response.question.id or "", Shown(one.response), one)
        for number, one in enumerate(subject.scripts, 1)
    ]
    heading = Heading(
        subject.name, subject.name, (_ALL_RIGHT, _ON_RIGHT, _ON_WRONG, _AGREE, HARSHNESS, _SQUARED), subject.counts
    )
    return _task(heading, items, judge, baseline("always full marks", partial(uniformly, True)), subject.rubrics, run)


def _realmath(scripts: Sequence[tuple[Response, float]], run: Run) -> Task[float, Marking]:
    def judge(item: Item[float], marking: Marking | None) -> Iterator[Credit]:
        gap = item.gold - (marking.grade.score if marking and marking.grade else 0)
        yield from (Credit(_SQUARED.name, gap**2), Credit(HARSHNESS.name, gap), Credit("within 2 marks", abs(gap) <= 2))

    def usual(shown: Shown) -> Marking:
        score = fmean(score for response, score in scripts if response.question == shown.response.question)
        return _scored(Grade(score, score, (), score, score))

    items = [Item(str(n), one.question.text, Shown(one), score) for n, (one, score) in enumerate(scripts, 1)]
    heading = Heading("realmath", "RealMath", (_SQUARED, HARSHNESS, Metric("within 2 marks")), False, notes=(_SCHEME,))
    return _task(
        heading, items, judge, baseline("the question's mean, given the examiner's scores", usual, True), None, run
    )


def _task(
    heading: Heading,
    items: Sequence[Item[Any]],
    judge: Callable[[Item[Any], Marking | None], Iterator[Credit]],
    trivial: Way[Marking],
    rubrics: Rubrics | None,
    run: Run,
) -> Task[Any, Marking]:
    def way(entrant: Entrant, grader: Grader) -> Way[Marking]:
        def answers(shown: Sequence[Shown]) -> Iterator[Marking]:
            graded = grader([one.response for one in shown], rubrics)
            return (_scored(marking.grade, marking.verdict) for marking in graded)

        return Way(entrant, answers)

    def with_model(llm: LanguageModel, name: str) -> list[Way[Marking]]:
        graders = entrants(replace(run, llm=llm))
        ways = [way(Entrant(name, Side.MODEL, model=name), graders[_BARE]), way(beside(name), graders["both"])]
        if all(item.shown.response.scan for item in items):
            ways.append(way(Entrant(f"{name}, from the image", Side.MODEL, model=name), partial(from_images, llm, run)))
        return ways

    def rehearsed(shown: Shown, reply: str) -> tuple[_Rehearsal, Marking]:
        model = _Rehearsal(reply)
        (marking,) = entrants(replace(run, llm=cast(LanguageModel, model)))[_BARE]([shown.response], rubrics)
        return model, _scored(marking.grade, marking.verdict)

    def parse(shown: Shown, reply: Written) -> Marking | None:
        model, marking = rehearsed(shown, spoken(reply))
        return None if model.is_unread else marking

    ways = [trivial, way(WHYWRONG, entrants(run)["exact checks"])]
    return Task(heading, items, Marking, lambda shown: rehearsed(shown, "")[0].prompt, parse, judge, ways, with_model)


def _scored(grade: Grade | None, verdict: Verdict = Verdict.UNSURE) -> Marking:
    """Without the student's name, which a log must not hold."""
    return Marking(None, None, None, verdict, grade=grade)


@dataclass(slots=True)
class _Rehearsal:
    """Stands where a model would, so that Inspect sends the pipeline's own prompt, and the pipeline reads the reply."""

    reply: str
    prompt: Prompt = field(default=Prompt("There is nothing to judge.", "Reply with {}."))
    is_unread: bool = False
    settings: Settings = field(default=Settings(""))

    def ask(self, prompt: Prompt, reply: type) -> Future[list[Any]]:
        shape, answered = shape_of(reply), Future[list[Any]]()
        answered.set_result([read := shape.read(self.reply)])
        self.prompt = replace(prompt, instructions=prompt.instructions_for(shape.schema))
        self.is_unread = isinstance(read, Undecided)
        return answered
