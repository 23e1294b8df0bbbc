"""MAP with one question left out at a time: what a classifier does on a question that it has never met."""

from collections.abc import Iterator
from dataclasses import replace

from whywrong.benchmarks import Run
from whywrong.classifier import load_model
from whywrong.evaluation.diagnoses import outcome
from whywrong.evaluation.map_explanations import for_training, sampled
from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.marking import mark_responses
from whywrong.misconceptions import Catalogue, Misconception
from whywrong.misconceptions.catalogue import built_in
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER
from whywrong.records import Kind, Marking, Source
from whywrong.training import QUICK, train_classifier

_TRAINED, _MEASURED = 1_000, 1_500
_NAME = "MAP, question left out"


def measure(run: Run) -> Iterator[Figure]:
    """The catalogue has only MAP's own short names, such as "Adding across", to go by."""
    everything, held_out = for_training(run.data)
    training, test = sampled(everything, _TRAINED, run.seed), sampled(held_out, _MEASURED, run.seed)
    test.sort(key=lambda row: row.response.question.id or "")
    labels = sorted({row.labelled.label for row in everything if row.labelled.kind is Kind.MISCONCEPTION})
    entries = [Misconception(label, label.replace("_", " ")) for label in labels]
    catalogue = Catalogue(built_in().values(), entries, DEFAULT_EMBEDDER)
    with_model, without = list[Marking](), list[Marking]()
    for question in dict.fromkeys(row.response.question for row in test):
        others = [row for row in training if row.response.question != question]
        train_classifier(others, run.folder / "left-out", replace(QUICK, folds=2), catalogue=catalogue)
        responses = [row.response for row in test if row.response.question == question]
        with_model += mark_responses(responses, model=load_model(run.folder / "left-out"))
        without += mark_responses(responses, catalogue=catalogue)
    yield from share(
        f"{_NAME}: asserted by the model",
        (bool(m.diagnosis and m.diagnosis.source is Source.MODEL) for m in with_model),
    )
    for name, markings in (("trained", with_model), ("untrained", without)):
        pairs = [(row.kind, outcome(row.label, marking)) for row, marking in zip(test, markings, strict=True)]
        flawed = [one for kind, one in pairs if kind is Kind.MISCONCEPTION]
        yield from mean(f"{_NAME}, {name}: MAP@3 on misconceptions", (one.precision(3) for one in flawed))
        yield from share(f"{_NAME}, {name}: named", (one.asserted == one.label for one in flawed))
        others_alarms = (one.raises_alarm for kind, one in pairs if kind is not Kind.MISCONCEPTION)
        yield from share(f"{_NAME}, {name}: false alarms", others_alarms)
