"""A cutting as the pictures that the local reader is shown."""

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from whywrong.scans.layout import Cutting

_SIDE, _MARGIN = 512, 8
"""One tile of the default model. Left to itself it cuts a picture into as many as 17, each as slow."""
_STROKE = 4.5
_SYMBOL = 54
_MOST_STRETCH = 2


def square_views(cutting: Cutting) -> tuple[Image.Image, Image.Image]:
    """The line at its largest; and with symbols of a usual size, made taller where a long line leaves them tiny."""
    across, down = ((_SIDE - 2 * _MARGIN) / length for length in cutting.image.size)
    largest, usual = min(across, down), _SYMBOL / cutting.size
    narrow = min(usual, across, down * _MOST_STRETCH)
    return _framed(cutting, largest, largest), _framed(cutting, narrow, min(usual, down, narrow * _MOST_STRETCH))


def line_views(cutting: Cutting) -> tuple[Image.Image, Image.Image]:
    """For a model that was trained on single lines, and scales them by itself."""
    close, loose = (ImageOps.expand(cutting.image, round(cutting.size * share), 255) for share in (0.2, 0.6))
    return close.convert("RGB"), loose.convert("RGB")


def _framed(cutting: Cutting, across: float, down: float) -> Image.Image:
    size = max(round(cutting.image.width * across), 1), max(round(cutting.image.height * down), 1)
    square = Image.new("L", (_SIDE, _SIDE), 255)
    square.paste(cutting.image.resize(size, Image.Resampling.BICUBIC), ((_SIDE - size[0]) // 2, (_SIDE - size[1]) // 2))
    return _emboldened(square).convert("RGB")


def _emboldened(image: Image.Image) -> Image.Image:
    shades = np.asarray(image)
    ink = shades < 128
    # A stroke's width is twice its area over its outline, and an outline in pixel steps is 4/π of its true length.
    outline = np.count_nonzero(ink[1:] != ink[:-1]) + np.count_nonzero(ink[:, 1:] != ink[:, :-1])
    lacking = _STROKE - 8 / np.pi * ink.sum() / outline if outline else 0
    if lacking <= 0:
        return image
    grown = 255 * np.clip(ndimage.distance_transform_edt(~ink) - lacking / 2, 0, 1)
    return Image.fromarray(np.minimum(shades, grown.astype(np.uint8)))
