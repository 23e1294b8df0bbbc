"""Finding the lines on synthetic pages that are composed from CROHME's real formulas. No model is run."""

import io
from collections.abc import Iterable, Iterator
from random import Random

from whywrong.benchmarks import Run
from whywrong.evaluation.crohme import formulas
from whywrong.evaluation.metrics import Figure, mean, share
from whywrong.scans.settings import require_extra
from whywrong.transcripts import Box, Ink

_LAYOUTS = 3
"""Each formula is on this many pages, among different neighbours and on different paper."""
_OVERLAP = 0.7


def is_found(box: Box, found: Iterable[Box | None]) -> bool:
    """Whether any box shares most of its area with this one, so a line that is split, or joined to the next, is not."""

    def area(left: float, top: float, right: float, bottom: float) -> float:
        return max(right - left, 0) * max(bottom - top, 0)

    for other in filter(None, found):
        edges = [(one.left, one.top, one.right, one.bottom) for one in (box, other)]
        shared = area(*(pick(pair) for pick, *pair in zip((max, max, min, min), *edges, strict=True)))
        if shared > _OVERLAP * (area(*edges[0]) + area(*edges[1]) - shared):
            return True
    return False


def measure(run: Run) -> Iterator[Figure]:
    require_extra()
    from PIL import Image, ImageChops

    from whywrong.evaluation.paper import fitting, photographed
    from whywrong.scans.layout import find_regions

    pictures = [Image.open(formula.path).convert("L") for formula in formulas(run.data)]
    inks, chance = [picture.crop(ImageChops.invert(picture).getbbox()) for picture in pictures], Random(0)
    lines = [ink for _ in range(_LAYOUTS) for ink in chance.sample(inks, len(inks))]
    found, extra = list[bool](), []
    while lines:
        photo, boxes = photographed(lines[: fitting(lines)], chance)
        lines = lines[len(boxes) :]
        regions = find_regions(Image.open(io.BytesIO(photo)))
        hits = [is_found(box, (region.box for region in regions if region.ink is Ink.WRITING)) for box in boxes]
        found += hits
        extra.append(len(regions) - sum(hits))
    yield from share("pages of real formulas (synthetic): lines found", found)
    yield from mean("pages of real formulas (synthetic): other regions on a page", extra)
