"""Reading on this machine: find the lines, then read each with a Hugging Face model."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PIL.Image import Image

from whywrong.extras import needing
from whywrong.scans.guesses import Guess
from whywrong.scans.layout import Region, find_regions
from whywrong.transcripts import Ink, Line

_NUMBER = re.compile(r"Q\d+\W?|\(?\w{1,3}[.)]")


class LocalReader:
    ahead = 1

    def __init__(self, name: str) -> None:
        self._name, folder = name, Path(name)
        weights = sorted(folder.glob("*.safetensors"))
        self.identity = " ".join([name, *(str(file.stat().st_mtime_ns) for file in weights)])

    def start(self, image: Image, student: str | None) -> Callable[[], list[Line]]:
        return partial(self._read, find_regions(image))

    def _read(self, regions: Sequence[Region]) -> list[Line]:
        cuttings = [cutting for region in regions for cutting in region.cuttings]
        guesses = iter(list[Guess]())
        if cuttings:
            with needing("handwriting", "Reading handwriting with no --llm"):
                from whywrong.scans.recognising import recogniser

            guesses = iter(recogniser(self._name).read(cuttings))
        return [_line(region, [next(guesses) for _ in region.cuttings]) for region in regions]


def _line(region: Region, guesses: Sequence[Guess]) -> Line:
    if region.ink is not Ink.WRITING:
        return Line("", box=region.box, ink=region.ink)
    best = [guess.readings[0] for guess in guesses]
    others = ([*best[:n], other, *best[n + 1 :]] for n, guess in enumerate(guesses) for other in guess.readings[1:])
    readings = tuple(dict.fromkeys(" ".join(filter(None, parts)) for parts in (best, *others)))
    # With so little to go on the model is never sure of a question's number, which is checked against the others.
    work = guesses[1:] if len(guesses) > 1 and _NUMBER.fullmatch(best[0]) else guesses
    doubt = region.doubt or next((guess.doubt for guess in work if guess.doubt), "")
    return Line(readings[0], 1, region.box, readings, doubt)
