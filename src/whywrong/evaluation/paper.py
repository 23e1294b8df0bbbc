"""Synthetic pages: lines of ink laid on paper, and then spoilt as a phone would spoil them."""

import io
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw

from whywrong.transcripts import Box

SIZE = 1_414, 2_000
_TOP, _LEFT, _RULED = 130, 150, 56
_INKS = ((20, 20, 25), (25, 40, 130), (95, 95, 100))
"""Black, blue and pencil."""
_DESK = 70, 55, 45
_RULES = ((165, 190, 225), (170, 170, 170))


def fitting(lines: Sequence[Image.Image]) -> int:
    """How many of these lines go on one page."""
    bottoms = np.cumsum([line.height + _RULED for line in lines]) + _TOP
    return max(int(np.count_nonzero(bottoms < SIZE[1] - _TOP)), 1)


def photographed(lines: Sequence[Image.Image], chance: Random) -> tuple[bytes, list[Box]]:
    """A JPEG of the lines, which are black on white, and where each one is in it.

    The paper is plain, ruled or squared. It is turned by up to 4°, tilted, lit unevenly, shadowed and grainy.
    """
    page, ink, top = _paper(chance), chance.choice(_INKS), _TOP
    camera, boxes = _camera(chance), []
    for line in lines:
        left = min(_LEFT + chance.randint(10, 90), max(SIZE[0] - line.width - 60, 0))
        page.paste(ink, (left, top), ImageChops.invert(line))
        ys, xs = np.nonzero(np.asarray(line) < 128)
        seen = np.linalg.inv(camera) @ np.stack([xs + left, ys + top, np.ones_like(xs)])
        across, down = seen[0] / seen[2] / SIZE[0], seen[1] / seen[2] / SIZE[1]
        boxes.append(Box(across.min(), down.min(), across.max(), down.max()))
        top += line.height + chance.randint(_RULED * 2 // 5, _RULED)
    page = page.transform(
        SIZE, Image.Transform.PERSPECTIVE, list(camera.flat[:8]), Image.Resampling.BILINEAR, fillcolor=_DESK
    )
    grain = np.random.default_rng(chance.getrandbits(32)).standard_normal(SIZE[::-1], np.float32) * 3
    pixels = np.asarray(page) * _light(chance)[:, :, None] + grain[:, :, None]
    file = io.BytesIO()
    Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8)).save(file, "JPEG", quality=80)
    return file.getvalue(), boxes


def _camera(chance: Random) -> NDArray[np.float64]:
    """From a place in the photo to a place on the page."""
    turn = np.radians(chance.uniform(-4, 4))
    tilt = [chance.uniform(-0.04, 0.04) / length for length in SIZE]
    about_centre = np.array([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0], [*tilt, 1]])
    centre = np.array([[1, 0, SIZE[0] / 2], [0, 1, SIZE[1] / 2], [0, 0, 1]])
    camera = centre @ about_centre @ np.linalg.inv(centre)
    return np.asarray(camera / camera[2, 2])


def _paper(chance: Random) -> Image.Image:
    page = Image.new("RGB", SIZE, (250, 248, 242))
    pen, kind, colour = (
        ImageDraw.Draw(page),
        chance.choice(("plain", "ruled", "ruled", "squared")),
        chance.choice(_RULES),
    )
    for y in range(_RULED, SIZE[1], _RULED) if kind != "plain" else ():
        pen.line((0, y, SIZE[0], y), colour, 2)
    for x in range(_RULED, SIZE[0], _RULED) if kind == "squared" else ():
        pen.line((x, 0, x, SIZE[1]), colour, 2)
    if kind == "ruled":
        pen.line((_LEFT - 10, 0, _LEFT - 10, SIZE[1]), (225, 130, 130), 2)
    return page


def _light(chance: Random) -> NDArray[np.float32]:
    """A slope of light across the page, and the soft edge of a hand's shadow."""
    ys, xs = np.mgrid[0 : 1 : SIZE[1] * 1j, 0 : 1 : SIZE[0] * 1j].astype(np.float32)
    across = (xs - chance.random()) * chance.uniform(-1, 1) + (ys - chance.random()) * chance.choice((-0.7, 0.7))
    light: NDArray[np.float32] = (1 - 0.2 * xs * ys) * (1 - chance.uniform(0, 0.2) * (1 + np.tanh(30 * across)))
    return light
