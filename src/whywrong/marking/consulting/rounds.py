"""Many rows through each kind of question, in order, with their requests overlapping.

Only the waiting overlaps. All maths is done on the caller's thread.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from whywrong.grading import Item, Referral, Rubric, Rubrics, graded, rubric_for, unmarked
from whywrong.hints import hint_after
from whywrong.marking.consulting.choosing import start_choosing
from whywrong.marking.consulting.examining import start_examining
from whywrong.marking.consulting.examples import Examples
from whywrong.marking.consulting.items import Decisions, loosely_evidenced, start_judging
from whywrong.marking.consulting.labelling import Labeller
from whywrong.marking.consulting.solving import Solver
from whywrong.marking.injection import orders_in
from whywrong.misconceptions import Catalogue
from whywrong.models.llm import LanguageModel
from whywrong.records import Kind, Marking, Response, Status, Step, Verdict
from whywrong.steps.lines import split_lines

Result = TypeVar("Result")
Start = Callable[[Response, Marking], Callable[[], Marking] | None]
"""Sends a row's request and gives a function that waits for the new marking; or None, if there is nothing to ask."""

_ROWS_A_SLOT = 16
"""How far to read ahead for each request in flight, since most rows need none."""


@dataclass(frozen=True, slots=True)
class _Row:
    response: Response
    exact: Marking
    """Before any model had a say."""
    marking: Marking


def consulted(
    model: LanguageModel,
    marked: Iterable[tuple[Response, Marking]],
    *,
    mark: Callable[[Response], Marking],
    catalogue: Catalogue,
    rubrics: Rubrics | None = None,
) -> Iterator[Marking]:
    """Each exact marking, with what the model could add, and graded. `mark` marks a response exactly."""
    rows: Iterable[_Row] = (_Row(response, marking, marking) for response, marking in marked)
    tuned = model.endpoint.tuned
    starts: list[Start] = [Solver(model, mark).start, partial(start_examining, model), partial(start_choosing, model)]
    if tuned:
        # It was taught one task, and is trusted with no other.
        starts = [partial(Labeller(model, Examples(tuned.syllabus), catalogue).start, tuned.thresholds)]
    for start in starts:
        rows = overlapped(model, map(partial(_start_row, start, catalogue), rows))
    return overlapped(model, (_start_grading(model, row, rubrics) for row in rows))


def graded_by_model_alone(model: LanguageModel, scripts: Iterable[tuple[Response, Rubric]]) -> Iterator[Marking]:
    """The baseline for benchmarks: no step is checked, and every item goes to the model. Code still adds up."""

    def start(response: Response, rubric: Rubric) -> Callable[[], Marking]:
        text = response.working
        steps = tuple(Step(text[a:b], a, b, Status.UNCHECKED) for a, b in split_lines(text))
        marking = Marking(response.id, response.student, response.question.id, Verdict.UNSURE, steps=steps)
        items = tuple(Item(i.id, i.text, i.points, part=i.part, group=i.group, needs=i.needs) for i in rubric.items)
        return _start_graded(model, response, marking, replace(rubric, items=items), bare=True)

    return overlapped(model, (start(*script) for script in scripts))


def overlapped(model: LanguageModel, started: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    waiting: deque[Callable[[], Result]] = deque()
    for finish in started:
        waiting.append(finish)
        if len(waiting) > _ROWS_A_SLOT * model.settings.concurrency:
            yield waiting.popleft()()
    while waiting:
        yield waiting.popleft()()


def is_withheld(response: Response, marking: Marking) -> bool:
    """Whether no model may be shown it."""
    return bool(response.doubt or marking.verdict is Verdict.BLANK or orders_in(response))


def _start_row(start: Start, catalogue: Catalogue, row: _Row) -> Callable[[], _Row]:
    finish = None if is_withheld(row.response, row.marking) else start(row.response, row.marking)
    if finish is None:
        return lambda: row
    return lambda: replace(row, marking=_with_hint(row, finish(), catalogue))


def _with_hint(row: _Row, marking: Marking, catalogue: Catalogue) -> Marking:
    """A hint that fits what the model found. It is our own text: a model's words never reach a student."""
    step, found = marking.first_wrong_step, marking.diagnosis
    has_no_hints = found is not None and found.kind is not Kind.SLIP and found.id not in catalogue
    unchanged = step == row.marking.first_wrong_step and (found == row.marking.diagnosis or has_no_hints)
    if unchanged or not (step or marking.verdict is Verdict.INCORRECT):
        return marking
    question = unmarked(replace(row.response.question, key=marking.key or ""))
    return replace(marking, hint=hint_after(question, marking, catalogue))


def _start_grading(model: LanguageModel, row: _Row, rubrics: Rubrics | None) -> Callable[[], Marking]:
    rubric = rubric_for(row.response.question, rubrics)
    if rubric is None:
        return lambda: row.marking
    if model.endpoint.tuned:
        return partial(_merged, row, partial(graded, row.response, row.exact, rubric))
    # A rubric's checks read the exact marking, so that an item decided by rule never rests on a model's word.
    return partial(_merged, row, _start_graded(model, row.response, row.exact, rubric))


def _merged(row: _Row, finish: Callable[[], Marking]) -> Marking:
    result = finish()
    # Grading may withdraw a verdict, and with it whatever the model built on that verdict.
    marking = row.marking if result.verdict is row.exact.verdict else result
    loose = tuple(loosely_evidenced(row.response, result))
    notes = tuple(dict.fromkeys((*marking.notes, *result.notes, *loose)))
    needs_review = result.needs_review or bool(loose) or _model_raised_doubt(row)
    return replace(marking, grade=result.grade, notes=notes, needs_review=needs_review)


def _model_raised_doubt(row: _Row) -> bool:
    """A settled grade answers the doubt that a proof has no key, but not one that the model's replies gave rise to."""
    marking, exact = row.marking, row.exact
    changed = (marking.notes, marking.first_wrong_step) != (exact.notes, exact.first_wrong_step)
    return marking.needs_review and (changed or not exact.needs_review)


def _start_graded(
    model: LanguageModel, response: Response, marking: Marking, rubric: Rubric, bare: bool = False
) -> Callable[[], Marking]:
    """Grades once to learn what is open and ask about it, and again when the reply is in."""
    asked: list[Callable[[], Decisions]] = []

    def ask(referral: Referral) -> Decisions:
        asked.append(start_judging(model, referral, bare))
        return {}

    provisional = graded(response, marking, rubric, ask)
    return lambda: graded(response, marking, rubric, lambda _: asked[0]()) if asked else provisional
