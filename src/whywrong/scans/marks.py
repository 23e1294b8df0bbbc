"""The separate marks on a page, and what each one is: a symbol, a drawing, a ring, or something struck out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from whywrong.scans.cleaning import EIGHT_WAYS, Mask

_SPECK = 6
"""In pixels. A decimal point has more."""


@dataclass(frozen=True, slots=True)
class Patch:
    """One mark, or several, and the box around them."""

    left: float
    top: float
    right: float
    bottom: float
    marks: tuple[int, ...]

    @classmethod
    def around(cls, patches: Iterable["Patch"]) -> Self:
        lefts, tops, rights, bottoms, marks = zip(
            *((p.left, p.top, p.right, p.bottom, p.marks) for p in patches), strict=True
        )
        return cls(min(lefts), min(tops), max(rights), max(bottoms), tuple(mark for some in marks for mark in some))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_flat(self) -> bool:
        return self.width > 3 * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(int(self.top), int(self.bottom)), slice(int(self.left), int(self.right))

    def holds(self, other: "Patch") -> bool:
        return self.left <= other.centre <= self.right and self.top <= other.middle <= self.bottom

    def gap_across(self, other: "Patch") -> float:
        """Negative where they overlap."""
        return max(self.left, other.left) - min(self.right, other.right)

    def gap_down(self, other: "Patch") -> float:
        return max(self.top, other.top) - min(self.bottom, other.bottom)


def find_marks(ink: Mask) -> tuple[NDArray[np.int32], list[Patch]]:
    """The number of the mark that each pixel belongs to, and the marks."""
    labels, _ = ndimage.label(ink, EIGHT_WAYS)
    areas = np.bincount(labels.ravel())
    found = enumerate(ndimage.find_objects(labels), 1)
    return labels, [Patch(xs.start, ys.start, xs.stop, ys.stop, (n,)) for n, (ys, xs) in found if areas[n] >= _SPECK]


def symbol_height(marks: Sequence[Patch]) -> float:
    """The height of a usual symbol: the unit in which everything else is measured."""
    heights = np.sort([mark.height for mark in marks if not mark.is_flat] or [mark.width / 2 for mark in marks])
    return float(np.median(heights[heights >= heights[len(heights) * 3 // 4] / 3]))


def is_ring(mark: Patch, shape: Mask, others: Sequence[Patch], size: float) -> bool:
    """A box or a circle round an answer or a question's number."""
    if not (1.2 * size < mark.height < 4 * size and any(mark.holds(o) and o is not mark for o in others)):
        return False
    hollow = ndimage.binary_fill_holes(np.pad(ndimage.maximum_filter(shape, 5), 1))
    inner = shape[len(shape) // 3 : -len(shape) // 3, shape.shape[1] // 4 : -shape.shape[1] // 4]
    return bool(hollow.mean() > 0.65 and not inner.any())


def is_bar(mark: Patch, shape: Mask, size: float) -> bool:
    """A stroke that is nearly straight and level. A symbol may touch it, but not at its start, as a root's does."""
    if mark.width < 0.5 * size or mark.width < 2.5 * mark.height:
        return False
    ys, xs = np.nonzero(shape)
    thin = (shape.sum(axis=0) <= 1.5 * np.median(shape.sum(axis=0)))[xs]
    astray = np.unique(
        xs[np.abs(ys - np.polyval(np.polyfit(xs[thin], ys[thin], 1), xs)) > 0.25 * size + 0.01 * mark.width]
    )
    return not astray.size or bool(mark.width > 2 * size and astray.size < mark.width / 4 and astray[0] > size / 5)


def is_drawing(mark: Patch, size: float) -> bool:
    return min(mark.width, mark.height) > 4.5 * size


def is_struck_out(mark: Patch, shape: Mask, size: float) -> bool:
    """Scribbled over, or threaded on one straight stroke that has symbols hanging on both sides of it."""
    if mark.width < 2.5 * size or mark.height < 0.6 * size:
        return False
    strokes_down = np.count_nonzero(shape[1:] & ~shape[:-1], axis=0)
    strokes_across = np.count_nonzero(shape[:, 1:] & ~shape[:, :-1], axis=1)
    if shape.mean() > 0.5 or np.median(strokes_down) >= 4 or np.median(strokes_across) * size > 3.5 * mark.width:
        return True
    ys, xs = np.nonzero(ndimage.maximum_filter1d(shape, 2 * int(size / 16) + 1, 0))
    for slope in sorted(np.arange(-0.2, 0.21, 0.005), key=abs):
        rows = np.rint(ys - slope * xs).astype(int)
        counts = np.bincount(rows - rows.min())
        stroke = np.flatnonzero(counts > 0.85 * mark.width)
        if stroke.size:
            above, below = stroke[0], len(counts) - stroke[-1]
            hanging = min(counts[:above].sum(), counts[-below:].sum()) / mark.width
            # Digits that touch a fraction's bar stand their full height from it.
            return bool(min(above, below) > 0.2 * size and above + below < 1.6 * size and hanging > 0.06 * size)
    return False
