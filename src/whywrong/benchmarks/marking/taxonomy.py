"""Eedi's list of misconceptions as a user's own catalogue: how high the experts' label is ranked, with no training."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whywrong.benchmarks import Run
from whywrong.evaluation.diagnoses import outcome
from whywrong.evaluation.eedi import Distractor, distractors
from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.marking import mark_responses
from whywrong.misconceptions import Catalogue, load_catalogue
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER, NO_EMBEDDER
from whywrong.records import Marking, Response

_TOP = 25


def measure(run: Run) -> Iterator[Figure]:
    items, file = distractors(run.data), run.data.path("eedi/misconception_mapping.csv")
    if not items or not file:
        return
    # Named, so that a missing model is an error and never a quietly lower figure.
    catalogue = load_catalogue(file, embedder=DEFAULT_EMBEDDER)
    marked = _marked(items, catalogue)
    for item, marking in marked:
        if _precision(item, marking) < 1:
            first = marking.candidates[0].name if marking.candidates else marking.verdict
            run.miss(f"{item.question.text} | key {item.question.key} | {item.answer} | {item.name} | {first}")
    yield from mean("Eedi MAP@25", (_precision(*pair) for pair in marked))
    yield from mean("Eedi MAP@25: calculations", (_precision(*pair) for pair in marked if pair[0].calculation))
    yield from mean("Eedi MAP@25: the rest", (_precision(*pair) for pair in marked if not pair[0].calculation))
    yield from share("Eedi: the label is among the 25", (_precision(*pair) > 0 for pair in marked))
    yield from share("Eedi: a match asserted", (marking.diagnosis is not None for _, marking in marked))
    yield from share(
        "Eedi: an asserted match is the label itself",
        (marking.diagnosis.id == item.label for item, marking in marked if marking.diagnosis),
    )
    bare = [replace(item, question=replace(item.question, topic="")) for item in items]
    yield from mean("Eedi MAP@25: without the topic", (_precision(*pair) for pair in _marked(bare, catalogue)))
    by_words = _marked(items, load_catalogue(file, embedder=NO_EMBEDDER))
    yield from mean("Eedi MAP@25: without an embedder", (_precision(*pair) for pair in by_words))


def _marked(items: Sequence[Distractor], catalogue: Catalogue) -> list[tuple[Distractor, Marking]]:
    responses = [Response(item.question, answer=item.answer) for item in items]
    return list(zip(items, mark_responses(responses, top=_TOP, catalogue=catalogue), strict=True))


def _precision(item: Distractor, marking: Marking) -> float:
    return outcome(item.label, marking).precision(_TOP)
