"""Invented workings, sound and with a planted error, drawn in a shaky hand and marked from their photos."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from whywrong.benchmarks import Run
from whywrong.benchmarks.scans.handwriting_pages import is_found
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.splits import Split
from whywrong.evaluation.synthetic import invented_responses
from whywrong.marking import mark, mark_responses
from whywrong.maths.limits import Unreadable
from whywrong.maths.reading import read
from whywrong.maths.writing import to_text
from whywrong.records import Marking, Response, Verdict
from whywrong.scans import with_transcripts
from whywrong.scans.settings import require_extra
from whywrong.transcripts import Box

_NAME = "rendered workings (synthetic)"
_SIZES = {Split.DEV: (10, 10), Split.TEST: (40, 20)}
"""How many sound and wrong workings each split has."""


def measure(run: Run) -> Iterator[Figure]:
    require_extra()
    splits = [split for split in _SIZES if run.data.split in (split, Split.ALL)]
    typed = [response for split in splits for response in _invented(split)]
    truths = [next(mark_responses([response])) for response in typed]
    with tempfile.TemporaryDirectory() as folder:
        photos = [_photograph(response, Path(folder, f"{number}.jpg")) for number, response in enumerate(typed)]
        scanned = with_transcripts([response for response, _ in photos], run.scans, run.llm)
    markings = [next(mark_responses([response])) for response in scanned]
    found, exact, survived, located = [], [], [], []
    for response, (_, boxes), scan, truth, marking in zip(typed, photos, scanned, truths, markings, strict=True):
        assert scan.transcript is not None
        found += [is_found(box, (line.box for line in scan.transcript.written)) for box in boxes]
        as_read = [_meaning(line) for line in scan.working.split("\n")]
        intact = [_meaning(line) in as_read for line in response.working.split("\n")]
        exact += intact
        if truth.first_wrong_step:
            survived.append(intact[truth.first_wrong_step - 1])
            located += [marking.first_wrong_step == truth.first_wrong_step] if _is_blamed(marking) else []
        if not all(intact) or marking.needs_review or _is_blamed(marking) != _is_blamed(truth):
            run.miss(f"{response.working!r} was read as {scan.working!r}: {marking.verdict}. {marking.reason}")
    sound, wrong = (
        [m for m, t in zip(markings, truths, strict=True) if _is_blamed(t) is kind] for kind in (False, True)
    )
    unchecked = [mark(r.question.text, r.working) for r, t in zip(scanned, truths, strict=True) if not _is_blamed(t)]
    yield from share(f"{_NAME}: lines found", found)
    yield from share(f"{_NAME}: lines read as written", exact)
    yield from share(f"{_NAME}: sound work called wrong", map(_is_blamed, sound))
    yield from share(f"{_NAME}: the same, if the reading were not checked", map(_is_blamed, unchecked))
    yield from share(f"{_NAME}: the planted error survives transcription", survived)
    yield from share(f"{_NAME}: wrong work passed as right", (_is_passed(marking) for marking in wrong))
    yield from share(f"{_NAME}: the planted line is the one blamed, where one is", located)
    yield from share(f"{_NAME}: decided without review", (not marking.needs_review for marking in markings))
    for kind, some in (("sound", sound), ("wrong", wrong)):
        yield from share(f"{_NAME}: {kind} work sent to review", (marking.needs_review for marking in some))


def _invented(split: Split) -> Sequence[Response]:
    seed = 10 * list(Split).index(split)
    return [r for wrong, count in enumerate(_SIZES[split]) for r in invented_responses(1, count, wrong, seed + wrong)]


def _photograph(response: Response, path: Path) -> tuple[Response, list[Box]]:
    from whywrong.evaluation.paper import photographed
    from whywrong.evaluation.rendering import handwritten

    chance = Random(response.working)
    photo, boxes = photographed([handwritten(line, chance) for line in response.working.split("\n")], chance)
    path.write_bytes(photo)
    return replace(response, working="", scan=str(path), student=None), boxes


def _meaning(line: str) -> list[str]:
    """Alike for a line's plain text and its LaTeX."""
    try:
        return [piece.opens_with + to_text(piece.tree) for piece in read(line).pieces]
    except Unreadable:
        return [line]


def _is_blamed(marking: Marking) -> bool:
    return marking.verdict is Verdict.INCORRECT or marking.first_wrong_step is not None


def _is_passed(marking: Marking) -> bool:
    return marking.verdict is Verdict.CORRECT and not marking.needs_review
