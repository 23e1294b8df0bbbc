"""Labelled rows, marked exactly and split three ways, and the examples that the training part gives."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from whywrong.marking import mark_responses
from whywrong.marking.consulting.examples import Examples, syllabus_of
from whywrong.marking.consulting.rounds import is_withheld
from whywrong.misconceptions import Catalogue
from whywrong.models.llm import Prompt, Undecided
from whywrong.models.llm.chat import LONGEST_EXAMPLE, Chat, Example
from whywrong.records import InputError, Kind, Labelled, Marking, Response
from whywrong.training.checking import sameness, with_catalogue_ids
from whywrong.training.progress import Progress, silently

FEWEST_ROWS = 20
_TEST_SHARE, _CALIBRATION_SHARE, _MOST_HELD_OUT = 0.15, 0.10, 1_000
_CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class Row:
    labelled: Labelled
    marking: Marking
    """Before any model had a say."""


@dataclass(frozen=True, slots=True)
class Lesson:
    prompt: Prompt
    """Already anonymous."""
    reply: str
    question: str | None
    """Its question's name in the syllabus."""


@dataclass(frozen=True, slots=True)
class Lessons:
    """A run's data. Preparing it loads no model and sends nothing."""

    training: Sequence[Row]
    calibration: Sequence[Row]
    """Chooses the thresholds."""
    test: Sequence[Row]
    """Gives the figures, and nothing else."""
    left_out: int
    """Rows that a model is never shown, and those that repeat a row of a given test set."""
    taught: Sequence[Lesson]
    """One for each training row."""
    examples: Examples
    catalogue: Catalogue


@dataclass(frozen=True, slots=True)
class Encoded:
    examples: Sequence[Example]
    questions: Sequence[int]
    """A number for each example's question."""


def prepare(
    labelled: Sequence[Labelled],
    catalogue: Catalogue,
    *,
    test: Sequence[Labelled] | None = None,
    seed: int = 0,
    progress: Progress = silently,
) -> Lessons:
    """Without `test`, a test set is drawn from the rows."""
    tested = _marked(test, catalogue, "Checking the test rows", progress) if test else []
    repeated = {sameness(row.labelled.response) for row in tested}
    copies: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in _marked(labelled, catalogue, "Checking the rows", progress):
        same, has_work = sameness(row.labelled.response), row.marking.steps or row.labelled.response.answer
        if has_work and same not in repeated and not is_withheld(row.labelled.response, row.marking):
            copies[same].append(row)
    if len(copies) < FEWEST_ROWS:
        raise InputError(f"fine-tuning needs {FEWEST_ROWS} different labelled responses, and there are {len(copies)}.")
    usable, groups = sum(map(len, copies.values())), Random(seed).sample(list(copies.values()), len(copies))
    tested = tested or _drawn(groups, _TEST_SHARE * usable)
    calibration = _drawn(groups, _CALIBRATION_SHARE * usable)
    training = [row for group in groups for row in group]
    labels = {row.labelled.label for row in training}
    if len(labels) < 2 or not any(row.labelled.kind is Kind.MISCONCEPTION for row in training):
        raise InputError(
            f"the training rows are labelled only {' and '.join(sorted(labels))}. "
            "Fine-tuning needs two labels or more, and a misconception among them."
        )
    examples = Examples(syllabus_of([row.labelled for row in training], catalogue))
    taught = [_lesson(examples, row) for row in training]
    return Lessons(training, calibration, tested, len(labelled) - usable, taught, examples, catalogue)


def encoded(lessons: Lessons, chat: Chat) -> Encoded:
    """Without the rows that are too long, which are never cut to fit."""
    examples, questions, numbers = [], [], dict[str | None, int]()
    for lesson in lessons.taught:
        if not isinstance(found := chat.examples(lesson.prompt, [lesson.reply]), Undecided):
            examples.append(found[0])
            questions.append(numbers.setdefault(lesson.question, len(numbers)))
    if 2 * len(examples) < len(lessons.taught):
        limit = min(chat.context, LONGEST_EXAMPLE)
        raise InputError(
            f"most rows are over {limit:,} tokens, the most for this model. Shorten the questions or work."
        )
    return Encoded(examples, questions)


def _marked(rows: Sequence[Labelled], catalogue: Catalogue, stage: str, progress: Progress) -> list[Row]:
    def responses() -> Iterator[Response]:
        for done, row in enumerate(rows, 1):
            progress(stage, done, len(rows))
            yield row.response

    return list(
        map(Row, with_catalogue_ids(rows, catalogue), mark_responses(responses(), top=_CANDIDATES, catalogue=catalogue))
    )


def _drawn(groups: list[list[Row]], wanted: float) -> list[Row]:
    """Taken out of `groups`. Copies go together, so that no held-out row has been trained on."""
    room, drawn, kept = min(max(wanted, 1), _MOST_HELD_OUT), list[Row](), []
    for group in groups:
        if len(drawn) + len(group) <= room or (not drawn and group is groups[-1]):
            drawn += group
        else:
            kept.append(group)
    groups[:] = kept
    return drawn


def _lesson(examples: Examples, row: Row) -> Lesson:
    response, label = row.labelled.response, row.labelled.label
    query = examples.query(response, row.marking, label)
    return Lesson(query.prompt, query.prompt.options[query.labels.index(label)], examples.name_of(response.question))
