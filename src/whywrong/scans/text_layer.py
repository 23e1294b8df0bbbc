"""A typed PDF page as lines of text. Its characters are placed, not ordered, so powers and fractions are rebuilt."""

import ctypes
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from whywrong.scans.images import pdf_page, rendered
from whywrong.scans.marks import Patch, find_marks
from whywrong.scans.rows import rows_of
from whywrong.transcripts import Box, Line, Page

_LONGEST = 1_500
_MOST_CHARACTERS = 6_000
_STRAY_INK = 0.6
"""A mark this many letters high that is no character means that something was written or drawn on the page."""
_BAR = ""


@dataclass(frozen=True, slots=True)
class _Glyph:
    text: str
    """Empty for a ruled bar."""
    baseline: float
    size: float
    spaced: bool = False
    """Whether a space comes before it."""


def typed_lines(page: Page, name_area: Box | None) -> list[Line] | None:
    """None unless the page's text is all that shows on it. A copier's hidden guess at handwriting is not real text."""
    with pdf_page(page) as sheet:
        if sheet is None or sheet.get_rotation() or not 0 < sheet.get_textpage().count_chars() <= _MOST_CHARACTERS:
            return None
        if any(_hides_text(inside, sheet) for inside in sheet.get_objects()):
            return None
        ink = np.asarray(rendered(sheet, _LONGEST).convert("L")) < 190
        glyphs = _glyphs(sheet, ink.shape[0] / sheet.get_height())
    if not glyphs or not all(glyph.text.isprintable() for glyph in glyphs.values()):
        return None
    size = 0.7 * median(glyph.size for glyph in glyphs.values())
    for patch in glyphs:
        ink[max(int(patch.top) - 1, 0) : int(patch.bottom) + 2, max(int(patch.left) - 1, 0) : int(patch.right) + 2] = 0
    for number, mark in enumerate(find_marks(ink)[1], len(glyphs)):
        if mark.height < 0.25 * size < mark.width:
            glyphs[replace(mark, marks=(number,))] = _Glyph(_BAR, mark.middle, size)
        elif max(mark.height, mark.width) > _STRAY_INK * size:
            return None
    height, width = ink.shape
    if area := name_area:
        hidden = Patch(area.left * width, area.top * height, area.right * width, area.bottom * height, ())
        glyphs = {patch: glyph for patch, glyph in glyphs.items() if not hidden.holds(patch)}
    lines = []
    for row in rows_of(list(glyphs), [patch for patch in glyphs if glyphs[patch].text == _BAR], size):
        text = _text([patch for patch in glyphs if patch.marks[0] in row.marks], glyphs, size)
        edges = row.left / width, row.top / height, row.right / width, row.bottom / height
        lines.append(Line(text, box=Box(*(round(edge, 4) for edge in edges))))
    return lines


def _hides_text(inside: Any, sheet: Any) -> bool:
    if inside.type == pdfium.FPDF_PAGEOBJ_TEXT:
        return bool(pdfium.FPDFTextObj_GetTextRenderMode(inside) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    left, bottom, right, top = inside.get_bounds()
    covers = (right - left) * (top - bottom) > sheet.get_width() * sheet.get_height() / 10
    return bool(inside.type == pdfium.FPDF_PAGEOBJ_IMAGE and covers)


def _glyphs(sheet: Any, scale: float) -> dict[Patch, _Glyph]:
    """In the pixels of the rendered page."""
    text, (page_left, _, _, page_top) = sheet.get_textpage(), sheet.get_bbox()
    glyphs: dict[Patch, _Glyph] = {}
    spaced = False
    for index in range(text.count_chars()):
        character = chr(pdfium.FPDFText_GetUnicode(text, index))
        if character.isspace():
            spaced = character == " "
            continue
        x, y, matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        pdfium.FPDFText_GetMatrix(text, index, matrix)
        size = pdfium.FPDFText_GetFontSize(text, index) * abs(matrix.d) * scale
        left, bottom, right, top = text.get_charbox(index)
        edges = left - page_left, page_top - top, right - page_left, page_top - bottom
        patch = Patch(*(edge * scale for edge in edges), marks=(len(glyphs),))  # type: ignore[misc]
        glyphs[patch], spaced = _Glyph(character, (page_top - y.value) * scale, size, spaced), False
    return glyphs


def _text(patches: Sequence[Patch], glyphs: Mapping[Patch, _Glyph], size: float) -> str:
    parts = {patch: glyphs[patch] for patch in patches}
    for bar in sorted((patch for patch in patches if glyphs[patch].text == _BAR), key=lambda bar: bar.width):
        del parts[bar]
        radical = next((p for p in parts if parts[p].text == "√" and abs(p.right - bar.left) < size / 3), None)
        stack = [patch for patch in parts if bar.left <= patch.centre <= bar.right and patch is not radical]
        above, below = [p for p in stack if p.middle < bar.middle], [p for p in stack if p.middle > bar.middle]
        if radical and (below := [patch for patch in below if patch.middle < radical.bottom]):
            used, text = [radical, *below], rf"\sqrt{{{_text(below, parts, size)}}}"
            baseline = max(parts[patch].baseline for patch in below)
        elif above and below:
            used, text = [*above, *below], rf"\frac{{{_text(above, parts, size)}}}{{{_text(below, parts, size)}}}"
            baseline = bar.middle + 0.35 * size
        else:
            continue
        parts = {patch: glyph for patch, glyph in parts.items() if patch not in used}
        parts[Patch.around([bar, *used])] = _Glyph(text, baseline, size / 0.7)
    return _in_order(sorted(parts.items(), key=lambda part: part[0].left), size)


def _in_order(parts: Sequence[tuple[Patch, _Glyph]], size: float) -> str:
    text, script = "", ""
    base = parts[0][1] if parts else None
    for index, (patch, glyph) in enumerate(parts):
        assert base is not None
        rise = (base.baseline - glyph.baseline) / base.size if glyph.size < 0.9 * base.size else 0
        now = "^" if rise > 0.2 else "_" if rise < -0.08 else ""
        if now != script:
            text += ("}" if script else "") + (now + "{" if now else "")
        gap = patch.left - parts[index - 1][0].right if index else 0
        text += (" " if not now and gap > (0.15 if glyph.spaced else 0.6) * size else "") + glyph.text
        script, base = now, base if now else glyph
    return text + ("}" if script else "")
