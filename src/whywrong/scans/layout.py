"""A page -> its lines, each with its place and clean cuttings for a reader."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from whywrong.scans.cleaning import Mask, cleaned
from whywrong.scans.marks import Patch, find_marks, is_bar, is_drawing, is_ring, is_struck_out, symbol_height
from whywrong.scans.rows import pieces_of, rows_of
from whywrong.scans.sources import BadPage
from whywrong.transcripts import Box, Ink

MOST_MARKS = 4_000
_SMALLEST_SYMBOL = 7
"""In pixels. A page with nothing taller has only dust on it."""
_DARK = 100


@dataclass(frozen=True, slots=True)
class Cutting:
    image: Image.Image
    """Black on white, with no margin and nothing from the lines around it."""
    size: float
    """The height of a symbol in it, in pixels."""


@dataclass(frozen=True, slots=True)
class Region:
    box: Box
    ink: Ink
    cuttings: tuple[Cutting, ...] = ()
    """The parts of a line of writing, from left to right."""
    doubt: str = ""


def find_regions(image: Image.Image) -> list[Region]:
    """In reading order. A blank page has none."""
    sheet = cleaned(image)
    labels, marks = find_marks(sheet.ink)
    if len(marks) > MOST_MARKS:
        raise BadPage(f"It has over {MOST_MARKS:,} marks or specks. Scan it again in good light, or use --llm.")
    if all(mark.height < _SMALLEST_SYMBOL for mark in marks):
        if np.median(np.asarray(image.convert("L"))) < _DARK:
            raise BadPage("It is too dark to read. Scan it again.")
        return []
    size = max(symbol_height(marks), _SMALLEST_SYMBOL)
    # A drawing with no writing beside it is not a very large symbol.
    if len(marks) < 4 and min(image.size) > 1_000:
        size = min(size, max(image.size) / 40)
    shapes = {mark: labels[mark.slices] == mark.marks[0] for mark in marks}
    marks = [
        mark
        for mark in marks
        if not (is_ring(mark, shapes[mark], marks, size) or _is_edge(mark, shapes[mark], image, size))
    ]
    drawings = [mark for mark in marks if is_drawing(mark, size)]
    bars = [mark for mark in marks if is_bar(mark, shapes[mark], size)]
    struck = [mark for mark in marks if mark not in (*drawings, *bars) and is_struck_out(mark, shapes[mark], size)]
    apart = {**dict.fromkeys(struck, Ink.CROSSED_OUT), **dict.fromkeys(_outermost(drawings), Ink.DRAWING)}
    marks = [mark for mark in marks if not any(patch.holds(mark) for patch in apart)]

    def box(patch: Patch) -> Box:
        parts = (mark for mark in shapes if mark.marks[0] in patch.marks)
        return sheet.box((x, y) for mark in parts for x in (mark.left, mark.right) for y in (mark.top, mark.bottom))

    def cutting(piece: Patch) -> Cutting:
        own = ndimage.maximum_filter(np.isin(labels[piece.slices], piece.marks), 3)
        darkness = sheet.darkness[piece.slices] * own
        darkness = np.clip(darkness / np.percentile(darkness[own], 90), 0, 1)
        inside = [mark for mark in marks if mark.marks[0] in piece.marks]
        own_size = symbol_height(inside) if len(inside) > 3 else size
        return Cutting(Image.fromarray(np.uint8(255 * (1 - darkness))), own_size)

    placed = []
    for row in rows_of(marks, [bar for bar in bars if bar in marks], size):
        beside = any(row.gap_down(patch) < -0.4 * size and row.gap_across(patch) < 2 * size for patch in struck)
        cuttings = tuple(map(cutting, pieces_of(row, marks, size)))
        placed.append((row, Region(box(row), Ink.WRITING, cuttings, "part of it is crossed out" if beside else "")))
    for patch, ink in apart.items():
        before = [n for n, (row, _) in enumerate(placed, 1) if row.top < patch.middle and row.left < patch.right]
        placed.insert(max(before, default=0), (patch, Region(box(patch), ink)))
    return [region for _, region in placed]


def _outermost(patches: list[Patch]) -> list[Patch]:
    return [p for p in patches if not any(o.holds(p) and o.width * o.height > p.width * p.height for o in patches)]


def _is_edge(mark: Patch, shape: Mask, image: Image.Image, size: float) -> bool:
    """What is left of a rule, the paper's outline, or a printed frame, which is no drawing of all that it holds."""
    spans = mark.width > 0.8 * image.width and mark.height > 0.6 * image.height and mark.height > 12 * size
    length, breadth = max(mark.width, mark.height), min(mark.width, mark.height)
    is_rule = length > (20 if mark.is_flat else 8) * size and breadth < min(length / 10, size + length / 30)
    return spans or bool(is_rule and shape.sum() < 4 * length)
