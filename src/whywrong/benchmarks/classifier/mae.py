"""MaE, with one example of every misconception left out at a time."""

from collections.abc import Iterator
from dataclasses import replace

from whywrong.benchmarks import Run
from whywrong.classifier import load_model
from whywrong.evaluation.diagnoses import Outcome, outcome
from whywrong.evaluation.mae import examples
from whywrong.evaluation.metrics import Figure, share
from whywrong.marking import mark_responses
from whywrong.misconceptions import Catalogue
from whywrong.misconceptions.catalogue import built_in
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER
from whywrong.records import Labelled
from whywrong.training import train_classifier


def measure(run: Run) -> Iterator[Figure]:
    entries, numbered = examples(run.data)
    catalogue = Catalogue(built_in().values(), entries, DEFAULT_EMBEDDER)
    bare = {number: list(map(_without_topic, rows)) for number, rows in numbered.items()}
    for name, sets in (("with the topic", numbered), ("without the topic", bare)):
        outcomes = list[Outcome]()
        for number, test in sets.items():
            training = [row for other, rows in sets.items() if other != number for row in rows]
            train_classifier(training, run.folder / "mae", run.recipe, catalogue=catalogue)
            markings = mark_responses((row.response for row in test), model=load_model(run.folder / "mae"))
            outcomes += map(outcome, (row.label for row in test), markings)
        yield from share(f"MaE, {name}: the label is first", (one.is_right for one in outcomes))
        yield from share(f"MaE, {name}: the label is among three", (one.precision(3) > 0 for one in outcomes))


def _without_topic(row: Labelled) -> Labelled:
    return replace(row, response=replace(row.response, question=replace(row.response.question, topic="")))
