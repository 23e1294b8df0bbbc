"""A classifier trained on Eedi's labelled options, on questions that it has not seen."""

from collections.abc import Iterator
from dataclasses import replace

from whywrong.benchmarks import Run
from whywrong.classifier import load_model
from whywrong.evaluation.diagnoses import outcome
from whywrong.evaluation.eedi import distractors
from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.evaluation.splits import Split
from whywrong.marking import mark_responses
from whywrong.misconceptions import load_catalogue
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER
from whywrong.records import Labelled, Response
from whywrong.training import train_classifier

_TOP = 25


def measure(run: Run) -> Iterator[Figure]:
    """It is trained on `dev`. That split has only the figures from leaving each question out."""
    training, test = (
        [
            Labelled(Response(one.question, answer=one.answer), one.label)
            for one in distractors(replace(run.data, split=split))
        ]
        for split in (Split.DEV, Split.TEST)
    )
    if not training or not (file := run.data.path("eedi/misconception_mapping.csv")):
        return
    folder, catalogue = run.folder / "eedi", load_catalogue(file, embedder=DEFAULT_EMBEDDER)
    results = train_classifier(training, folder, run.recipe, catalogue=catalogue, progress=run.progress)
    yield from mean("Eedi, each training question left out: MAP@25", (one.precision(_TOP) for one in results.elsewhere))
    if run.data.split is Split.DEV:
        return
    markings = list(mark_responses((row.response for row in test), top=_TOP, model=load_model(folder)))
    outcomes = [outcome(row.label, marking) for row, marking in zip(test, markings, strict=True)]
    seen = {row.label for row in training}
    yield from mean("Eedi, new questions: MAP@25", (one.precision(_TOP) for one in outcomes))
    for name, is_seen in (("a label used in training", True), ("a label never used", False)):
        scores = (one.precision(_TOP) for one in outcomes if (one.label in seen) == is_seen)
        yield from mean(f"Eedi, new questions, {name}: MAP@25", scores)
    yield from share("Eedi, new questions: the label is first", (one.is_right for one in outcomes))
