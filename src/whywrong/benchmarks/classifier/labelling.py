"""Whether the rows that `train next` chooses teach more than as many drawn at random."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whywrong.benchmarks import Run
from whywrong.classifier import load_model
from whywrong.classifier.model import Model
from whywrong.evaluation.diagnoses import outcome
from whywrong.evaluation.map_explanations import for_training, sampled
from whywrong.evaluation.metrics import Figure, mean
from whywrong.marking import mark_responses
from whywrong.records import Labelled
from whywrong.training import QUICK, train_classifier
from whywrong.training.choosing import worth_labelling

_FIRST, _MORE, _POOL = 1_000, 1_000, 10_000


def measure(run: Run) -> Iterator[Figure]:
    training, test = for_training(run.data)
    if not test:
        return
    rows = sampled(training, _FIRST + _POOL, run.seed)
    first, pool = rows[:_FIRST], {row.response.id: row for row in rows[_FIRST:]}

    def model_of(labelled: Sequence[Labelled]) -> Model:
        train_classifier(labelled, run.folder / "labelling", replace(QUICK, seed=run.seed))
        return load_model(run.folder / "labelling")

    def precisions(more: Sequence[Labelled]) -> list[float]:
        markings = mark_responses((row.response for row in test), model=model_of([*first, *more]))
        return [outcome(row.labelled.label, marking).precision(3) for row, marking in zip(test, markings, strict=True)]

    choices = worth_labelling([row.response for row in pool.values()], model_of(first), _MORE)
    chosen, drawn = precisions([pool[one.response.id] for one in choices]), precisions(rows[_FIRST : _FIRST + _MORE])
    name = f"MAP@3, {_FIRST:,} labels and {_MORE:,} more"
    yield from mean(f"{name}: at random", drawn)
    yield from mean(f"{name}: chosen", chosen)
    yield from mean(f"{name}: the gain", (a - b for a, b in zip(chosen, drawn, strict=True)))
