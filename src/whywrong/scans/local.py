"""Reading on this machine: find the lines, then read each with a Hugging Face model."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL.Image import Image
from scipy import ndimage

from whywrong.extras import needing
from whywrong.scans.guesses import Guess
from whywrong.scans.latex import count_symbols
from whywrong.scans.layout import Cutting, Region, find_regions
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


def _heights(cutting: Cutting) -> list[int]:
    """Of each mark that stands clear of its neighbours, from left to right."""
    ink = np.asarray(cutting.image) < 200
    marks = ndimage.find_objects(ndimage.label(ink.any(axis=0))[0])
    return [int(ink[:, columns].any(axis=1).sum()) for (columns,) in marks]


def _counted(guess: Guess, cutting: Cutting) -> Guess:
    """A model may pass over a symbol and be sure of the rest, but the ink is still there to count."""
    if guess.doubt or len(_heights(cutting)) <= count_symbols(guess.readings[0]):
        return guess
    return replace(guess, doubt="it has more marks than that")


def _as_number(guess: Guess, cutting: Cutting) -> Guess | None:
    """With so little to go on the model is never sure of a question's number, which is checked against the others."""
    digits, heights = re.fullmatch(r"\(?(\d\d?)\)?", guess.readings[0]), _heights(cutting)
    # It has never seen a bracket that is closed and not opened, so it drops it or gives it a partner.
    if digits and len(heights) == len(digits[1]) + 1 and min(heights) > cutting.size / 2:
        return Guess((f"{digits[1]})",))
    return replace(guess, doubt="") if _NUMBER.fullmatch(guess.readings[0]) else None


def _line(region: Region, guesses: Sequence[Guess]) -> Line:
    if region.ink is not Ink.WRITING:
        return Line("", box=region.box, ink=region.ink)
    number = _as_number(guesses[0], region.cuttings[0]) if len(guesses) > 1 else None
    guesses = list(map(_counted, guesses, region.cuttings))
    guesses[0] = number or guesses[0]
    best = [guess.readings[0] for guess in guesses]
    others = ([*best[:n], other, *best[n + 1 :]] for n, guess in enumerate(guesses) for other in guess.readings[1:])
    readings = tuple(dict.fromkeys(" ".join(filter(None, parts)) for parts in (best, *others)))
    doubt = region.doubt or next((guess.doubt for guess in guesses if guess.doubt), "")
    return Line(readings[0], 1, region.box, readings, doubt)
