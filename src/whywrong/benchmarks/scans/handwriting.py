"""The reader on CROHME's real handwriting, a formula at a time and with nothing cached."""

from collections.abc import Iterator
from time import perf_counter

from whywrong.benchmarks import Run
from whywrong.evaluation.crohme import Formula, formulas
from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.marking import mark, mark_responses
from whywrong.records import Response
from whywrong.scans.latex import spelling, tidied
from whywrong.scans.sources import BadPage
from whywrong.scans.transcribing import Reader, reader_for
from whywrong.transcripts import Page, Transcript


def measure(run: Run) -> Iterator[Figure]:
    found = formulas(run.data)
    if not found:
        return
    reader = reader_for(run.scans, run.llm)
    _read(reader, found[0])  # The first reading loads the model.
    exact, doubtful, seconds, blamed, blamed_unchecked = [], [], [], [], []
    for formula in found:
        start = perf_counter()
        transcript = _read(reader, formula)
        seconds.append(perf_counter() - start)
        exact.append(spelling(transcript.working.replace("\n", r"\\")) == spelling(formula.latex))
        doubtful.append(any(line.is_doubtful for line in transcript.lines))
        if not exact[-1]:
            run.miss(f"{formula.path.name}: {tidied(formula.latex)} was read as {transcript.working}")
        if mark(working=tidied(formula.latex)).first_wrong_step is None:
            blamed.append(next(mark_responses([Response(transcript=transcript)])).first_wrong_step is not None)
            blamed_unchecked.append(mark(working=transcript.working).first_wrong_step is not None)
    pairs = list(zip(exact, doubtful, strict=True))
    yield from share("CROHME: read exactly", exact)
    yield from share("CROHME: marked doubtful", doubtful)
    yield from share(
        "CROHME: read exactly, of those not marked doubtful", (right for right, doubt in pairs if not doubt)
    )
    yield from share("CROHME: misreadings marked doubtful", (doubt for right, doubt in pairs if not right))
    yield from share("CROHME: sound formulas given a wrong step", blamed)
    yield from share("CROHME: the same, if the reading were not checked", blamed_unchecked)
    yield from mean("CROHME: time for a formula", seconds, "s")


def _read(reader: Reader, formula: Formula) -> Transcript:
    from whywrong.scans.images import picture

    page = Page(str(formula.path))
    try:
        return Transcript((page,), tuple(reader.start(picture(page), None)()))
    except BadPage:
        return Transcript((page,))
