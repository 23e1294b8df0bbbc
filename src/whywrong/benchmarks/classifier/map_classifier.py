"""A classifier trained on MAP, and measured through the pipeline on rows that nothing was fitted or chosen on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from time import perf_counter

from whywrong.benchmarks import Run
from whywrong.classifier import load_model
from whywrong.classifier.model import Model
from whywrong.evaluation.diagnoses import by_lookup, diagnosis_figures, outcome
from whywrong.evaluation.map_explanations import Explained, for_training
from whywrong.evaluation.metrics import Figure, mean
from whywrong.marking import mark_responses
from whywrong.records import Labelled, Verdict
from whywrong.training import train_classifier
from whywrong.training.checking import is_copyable, sameness

_OF_THE_BASELINE = ("named", "false alarms", "MAP@3")


def measure(run: Run) -> Iterator[Figure]:
    training, test = for_training(run.data)
    if test and run.model:
        yield from figures("MAP", load_model(run.model), test)
    elif test:
        yield from trained(run, "MAP", [row.labelled for row in training], test)


def trained(run: Run, name: str, training: Sequence[Labelled], test: Sequence[Explained]) -> Iterator[Figure]:
    folder, start = run.folder / "-".join(name.lower().replace(",", "").split()), perf_counter()
    train_classifier(training, folder, run.recipe, progress=run.progress)
    yield Figure(f"{name}: training", perf_counter() - start, "s", len(training))
    seen = {sameness(row.response) for row in training if is_copyable(row.response)}
    yield from figures(name, load_model(folder), test, seen)
    counts = defaultdict[object, Counter[str]](Counter)
    for row in training:
        counts[row.response.question, row.response.answer][row.label] += 1
    looked_up = [by_lookup(row.labelled.label, [counts[row.response.question, row.response.answer]]) for row in test]
    baseline = diagnosis_figures(looked_up)
    yield from (replace(one, name=f"{name}, lookup: {one.name}") for one in baseline if one.name in _OF_THE_BASELINE)


def figures(name: str, model: Model, test: Sequence[Explained], seen: Collection[object] = ()) -> Iterator[Figure]:
    markings = list(mark_responses((row.response for row in test), model=model))
    outcomes = [outcome(row.labelled.label, marking) for row, marking in zip(test, markings, strict=True)]
    # The competition's labels begin with True or False, so a wrong verdict loses the whole row.
    scores = [
        one.precision(3) * ((marking.verdict is Verdict.CORRECT) == row.category.startswith("True"))
        for row, marking, one in zip(test, markings, outcomes, strict=True)
    ]
    yield from mean(f"{name}: MAP@3, with the verdict", scores)
    if seen:
        uncopied = (score for row, score in zip(test, scores, strict=True) if sameness(row.response) not in seen)
        yield from mean(f"{name}: the same, without copies of training rows", uncopied)
    yield from diagnosis_figures(outcomes, f"{name}: ")
