"""A photo of a page -> its ink alone: evenly lit, level, and without the paper's rules or the desk around it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from whywrong.transcripts import Box

Shades = NDArray[np.float32]
Mask = NDArray[np.bool_]

EIGHT_WAYS = np.ones((3, 3), bool)
_FAINT, _PLAIN = 0.09, 0.24
"""How much darker than the paper the faintest rule is, and anything that is surely ink."""
_WIDEST_STROKE = 11
"""In pixels of the page at a quarter of its size."""
_MOST_SKEW = 12
_LEAST_INK_TO_LEVEL = 3_000
_SMALLEST_PAGE = 500
"""Anything less than this high or wide is a cutting, which has no rules and no desk."""


@dataclass(frozen=True, slots=True)
class Sheet:
    darkness: Shades
    """From 0 for paper to 1 for black."""
    ink: Mask
    turn: float
    """Degrees anticlockwise by which the page was turned to level it."""
    size: tuple[int, int]
    """The width and height of the page before that."""

    def box(self, points: Iterable[tuple[float, float]]) -> Box:
        """Around where these pixels were on the page."""
        height, width = self.ink.shape
        corners = np.array([complex(x - width / 2, y - height / 2) for x, y in points])
        corners *= np.exp(1j * np.radians(self.turn))
        xs, ys = corners.real / self.size[0] + 0.5, corners.imag / self.size[1] + 0.5
        return Box(*(round(min(max(float(edge), 0), 1), 4) for edge in (xs.min(), ys.min(), xs.max(), ys.max())))


def cleaned(image: Image.Image) -> Sheet:
    darkness = _evenly_lit(image.convert("L"))
    turn = _skew(darkness > 1.5 * _FAINT)
    if turn:
        darkness = np.array(Image.fromarray(darkness).rotate(turn, Image.Resampling.BICUBIC, expand=True))
    if min(image.size) >= _SMALLEST_PAGE:
        darkness = _without_rules(darkness)
    marks = darkness[darkness > _FAINT]
    # Faint pencil lowers the bar, and black print never raises it above what pencil reaches.
    bar = np.clip(np.percentile(marks, 97) / 2, 1.3 * _FAINT, _PLAIN) if marks.size else _PLAIN
    return Sheet(darkness, darkness > bar, turn, image.size)


def _evenly_lit(grey: Image.Image) -> Shades:
    """Each pixel against the paper near it, which is the page with everything as thin as a stroke closed over."""
    shrink = 4 if min(grey.size) >= 16 else 1
    small = np.asarray(grey.reduce(shrink), np.float32)
    paper = ndimage.grey_closing(small, _WIDEST_STROKE)
    light = np.asarray(Image.fromarray(paper).resize(grey.size, Image.Resampling.BILINEAR))
    darkness: Shades = np.clip(1 - np.asarray(grey, np.float32) / np.maximum(light, 1), 0, 1)
    if min(grey.size) >= _SMALLEST_PAGE:
        darkness *= np.asarray(Image.fromarray(_on_paper(small)).resize(grey.size))
    return darkness


def _on_paper(page: Shades) -> Mask:
    """Not the desk, which is far darker than any shadow, nor the paper's own edge."""
    # With more desk around it, a sliver of desk is not taken for a stroke.
    paper = ndimage.grey_closing(np.pad(page, _WIDEST_STROKE), _WIDEST_STROKE)
    inside: Mask = ndimage.minimum_filter(ndimage.binary_fill_holes(paper > 0.4 * np.percentile(page, 90)), 5)
    return inside[_WIDEST_STROKE:-_WIDEST_STROKE, _WIDEST_STROKE:-_WIDEST_STROKE]


def _skew(ink: Mask) -> float:
    """The turn that gathers the ink into the fewest rows. A few symbols say nothing of it: x² slopes upwards."""
    if np.count_nonzero(ink) < _LEAST_INK_TO_LEVEL or min(ink.shape) < _SMALLEST_PAGE:
        return 0
    ys, xs = np.nonzero(ink)
    step = len(ys) // 40_000 + 1
    ys, xs = ys[::step], xs[::step]

    def sharpness(degrees: float) -> float:
        rows = (ys * np.cos(np.radians(degrees)) - xs * np.sin(np.radians(degrees))) / 2
        return float(np.square(np.bincount((rows - rows.min()).astype(int))).sum())

    rough = max(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.1, 0.5), key=sharpness)
    best = float(max(rough + np.arange(-0.4, 0.41, 0.05), key=sharpness))
    return round(best, 2) if sharpness(best) > 1.02 * sharpness(0) else 0


def _without_rules(darkness: Shades) -> Shades:
    """Ruled and squared paper. A stroke that crosses a rule, or runs along it in darker ink, stays."""
    marked = darkness > _FAINT
    # One long stroke across the page strikes out a line of work. One down it is a margin.
    across, down = _rules(marked, fewest=3), _rules(marked.T, fewest=1).T
    if not (across.any() or down.any()):
        return darkness
    result, levels = darkness.copy(), []
    for rules, others, axis in ((across, down, 0), (down, across, 1)):
        if (ridges := rules & marked).any():
            level = np.percentile(darkness[ridges & ~others], 80) if (ridges & ~others).any() else 1
            # A stroke that crosses has ink on both sides of the rule.
            beside = marked & ~rules & ~others
            crossing = ndimage.minimum_filter1d(ndimage.maximum_filter1d(beside, 9, axis), 9, axis)
            result[rules & ~crossing & (darkness < 1.35 * level + _FAINT)] = 0
            levels.append(1.35 * level + _FAINT)
    # Rules leave stubs where they bend or meet the paper's edge: thin, no darker than they are, and touching them.
    labels, _ = ndimage.label(result > _FAINT, EIGHT_WAYS)
    for number, (ys, xs) in enumerate(ndimage.find_objects(labels), 1):
        height, width, own = ys.stop - ys.start, xs.stop - xs.start, labels[ys, xs] == number
        around = slice(max(ys.start - 2, 0), ys.stop + 2), slice(max(xs.start - 2, 0), xs.stop + 2)
        is_stub = (
            min(height, width) <= 4 + max(height, width) / 20 and (across if width > height else down)[around].any()
        )
        if is_stub and result[ys, xs][own].max() < max(levels, default=0):
            result[ys, xs][own] = 0
    return result


def _rules(marked: Mask, fewest: int) -> Mask:
    """Runs that are level for a third of an inch, and join up across half of the page."""
    run = 2 * (marked.shape[1] // 50) + 1
    thick = ndimage.maximum_filter1d(marked, 3, 0)
    level: Mask = ndimage.maximum_filter1d(ndimage.minimum_filter1d(thick, run, 1), run, 1)
    labels, _ = ndimage.label(ndimage.maximum_filter1d(level, run // 2, 1), EIGHT_WAYS)
    shortest = max(marked.shape[1] / 2, _SMALLEST_PAGE * 0.9)
    spans = ndimage.find_objects(labels)
    long = [ys for ys, xs in spans if xs.stop - xs.start > shortest]
    if len(long) < fewest:
        return np.zeros_like(marked)
    # The outermost rules of a skewed page are cut short by the edge of the picture.
    first, last = (min(ys.stop for ys in long), max(ys.start for ys in long)) if len(long) > 8 else (0, len(marked))
    is_rule = [xs.stop - xs.start > shortest or ys.start < first or ys.stop > last for ys, xs in spans]
    rules: Mask = level & np.array([False, *is_rule])[labels]
    return rules
