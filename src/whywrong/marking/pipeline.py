"""The one pipeline, from responses to their markings. Every interface and benchmark calls it."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from whywrong.grading import Rubrics, graded, read_rubrics, rubric_for
from whywrong.marking.corrections import corrected
from whywrong.marking.first_pass import first_look, hint_again
from whywrong.marking.injection import flagged
from whywrong.marking.pooling import pool
from whywrong.marking.scanned import finished, vouched
from whywrong.misconceptions import Catalogue, load_catalogue
from whywrong.records import Correction, Marking, Question, Response
from whywrong.scans import ScanSettings

if TYPE_CHECKING:
    from whywrong.classifier.model import Model
    from whywrong.models.llm import LanguageModel

_ALLOCATIONS = 100_000
_AT_ONCE = 512
_SHORTLIST = 10
"""The candidates that later stages choose among, however few the caller wants."""


def mark(
    question: str = "",
    working: str = "",
    *,
    answer: str = "",
    scan: str | Path = "",
    key: str = "",
    solution: str = "",
    topic: str = "",
    top: int = 3,
    catalogue: Catalogue | None = None,
    rubric: str | Path | Rubrics | None = None,
    model: "Model | None" = None,
    llm: "LanguageModel | None" = None,
    scans: ScanSettings = ScanSettings(),
) -> Marking:
    """Mark one response. Give a `working`, a final `answer`, both, or the path of a `scan`."""
    response = Response(
        Question(text=question, key=key, solution=solution, topic=topic), working, answer, scan=str(scan)
    )
    rubrics = read_rubrics(Path(rubric), catalogue) if isinstance(rubric, str | Path) else rubric
    return next(
        mark_responses(
            [response],
            top=top,
            catalogue=catalogue,
            rubrics=rubrics and rubrics.only(),
            model=model,
            llm=llm,
            scans=scans,
        )
    )


def mark_responses(
    responses: Iterable[Response],
    *,
    top: int = 3,
    catalogue: Catalogue | None = None,
    rubrics: Rubrics | None = None,
    model: "Model | None" = None,
    llm: "LanguageModel | None" = None,
    corrections: Mapping[str, Correction] | None = None,
    scans: ScanSettings = ScanSettings(),
) -> Iterator[Marking]:
    """One marking for each response, in order. Evidence is pooled in each class, so none comes until all are read."""
    known = catalogue or (model.catalogue if model else load_catalogue())
    given, first, started, source = list[Response](), list[Marking](), [], iter(vouched(responses, scans, llm))
    with _fewer_collections():
        while looked := [first_look(response, known) for response in islice(source, _AT_ONCE)]:
            given += (response for response, _ in looked)
            first += (marking for _, marking in looked)
            if model:
                started.append(model.start_opinions(looked))
    pooled = pool(given, first, lambda response, diagnosis: hint_again(response, diagnosis, known))
    markings: Iterable[Marking] = map(flagged, given, pooled)
    if model:
        from whywrong.marking.classifying import classified

        opinions = (opinion for finish in started for opinion in finish())
        rows = zip(given, markings, opinions, strict=True)
        markings = classified(rows, model, known, max(top, _SHORTLIST) if llm else top)
    elif known.is_taxonomy:
        from whywrong.marking.matching import matched

        markings = matched(zip(given, markings, strict=True), known, max(top, _SHORTLIST))
    if llm:
        from whywrong.marking.consulting import consulted

        def mark_again(response: Response) -> Marking:
            return next(mark_responses([response], top=_SHORTLIST, catalogue=known))

        markings = consulted(llm, zip(given, markings, strict=True), catalogue=known, rubrics=rubrics, mark=mark_again)
    else:
        markings = (graded(r, m, rubric_for(r.question, rubrics)) for r, m in zip(given, markings, strict=True))
    markings = finished(zip(given, markings, strict=True), rubrics, scans, llm)
    for response, marking in zip(given, markings, strict=True):
        if corrections and (correction := corrections.get(response.id or "")):
            marking = corrected(response, marking, correction, known, rubric_for(response.question, rubrics))
        yield replace(marking, candidates=marking.candidates[:top]) if len(marking.candidates) > top else marking


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """Marking makes many short-lived trees, and at its usual pace the collector takes a sixth of the time."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _ALLOCATIONS:
        yield
        return
    gc.set_threshold(_ALLOCATIONS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
