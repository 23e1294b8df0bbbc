"""The one pipeline, from responses to their markings. Every interface and benchmark calls it."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from whywrong.grading import Rubrics, graded, read_rubrics, rubric_for
from whywrong.marking.corrections import corrected
from whywrong.marking.first_pass import first_looks, hint_again
from whywrong.marking.injection import flagged
from whywrong.marking.pooling import Finding, findings_of, reconsidered
from whywrong.marking.scanned import finished, vouched
from whywrong.misconceptions import Catalogue, load_catalogue
from whywrong.records import Correction, Marking, Question, Response
from whywrong.scans import ScanSettings

if TYPE_CHECKING:
    from whywrong.classifier.model import Model, Opinion
    from whywrong.models.llm import LanguageModel

_ALLOCATIONS = 100_000
_AT_ONCE = 512
_SHORTLIST = 10
"""The candidates that later stages choose among, however few the caller wants."""

Looked = tuple[Response, Marking]
_Row = TypeVar("_Row", Looked, tuple[Response, Marking, "Opinion | None"])


@dataclass(frozen=True, slots=True)
class Means:
    """What a run marks with: the arguments of `mark_responses`."""

    top: int
    catalogue: Catalogue
    rubrics: Rubrics | None = None
    model: "Model | None" = None
    llm: "LanguageModel | None" = None
    scans: ScanSettings = ScanSettings()
    corrections: Mapping[str, Correction] = field(default_factory=dict)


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
    return marked_with(responses, Means(top, known, rubrics, model, llm, scans, corrections or {}))


def marked_with(responses: Iterable[Response], means: Means) -> Iterator[Marking]:
    """The whole pipeline in this process, with every row in memory."""
    looked, started, source = list[Looked](), [], iter(vouched(responses, means.scans, means.llm))
    with fewer_collections():
        while some := first_looks([*islice(source, _AT_ONCE)], means.catalogue):
            looked += some
            started.append(start_opinions(some, means.model))
    opinions = (opinion for finish in started for opinion in finish())
    yield from second_look(zip(looked, findings_of(looked), opinions, strict=True), means)


def start_opinions(looked: Sequence[Looked], model: "Model | None") -> Callable[[], Sequence["Opinion | None"]]:
    """Gives what waits for a trained model's opinion of each row, if there is such a model."""
    return model.start_opinions(looked) if model else lambda: [None] * len(looked)


def second_look(rows: Iterable[tuple[Looked, Finding | None, "Opinion | None"]], means: Means) -> Iterator[Marking]:
    """From each first look, and what the class and a trained model say of it, to its marking. Few rows are held."""
    known, rubrics, llm, top = means.catalogue, means.rubrics, means.llm, means.top
    hint_for = partial(hint_again, catalogue=known)
    pooled = (
        (response, flagged(response, reconsidered(response, marking, finding, hint_for)), opinion)
        for (response, marking), finding, opinion in rows
    )
    marked: Iterator[Looked] = (row[:2] for row in pooled)
    if means.model:
        from whywrong.marking.classifying import classified

        most = max(top, _SHORTLIST) if llm else top
        marked = _through(partial(classified, model=means.model, catalogue=known, top=most), pooled)
    elif known.is_taxonomy:
        from whywrong.marking.matching import matched

        marked = _through(partial(matched, catalogue=known, top=max(top, _SHORTLIST)), marked)
    if llm:
        from whywrong.marking.consulting import consulted

        def mark_again(response: Response) -> Marking:
            return next(mark_responses([response], top=_SHORTLIST, catalogue=known))

        marked = _through(partial(consulted, llm, catalogue=known, rubrics=rubrics, mark=mark_again), marked)
    else:
        marked = ((r, graded(r, m, rubric_for(r.question, rubrics))) for r, m in marked)
    for response, marking in _through(partial(finished, rubrics=rubrics, settings=means.scans, llm=llm), marked):
        if correction := means.corrections.get(response.id or ""):
            marking = corrected(response, marking, correction, known, rubric_for(response.question, rubrics))
        yield replace(marking, candidates=marking.candidates[:top]) if len(marking.candidates) > top else marking


def _through(stage: Callable[[Iterator[_Row]], Iterable[Marking]], rows: Iterator[_Row]) -> Iterator[Looked]:
    """Each row's response, with the marking that a stage gives for it. The stage may read ahead."""
    given, kept = tee(rows)
    return zip((row[0] for row in kept), stage(given), strict=True)


@contextmanager
def fewer_collections() -> Iterator[None]:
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
