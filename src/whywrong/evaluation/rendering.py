"""A typed line drawn in a shaky hand, for synthetic scripts. It is far neater than a child's."""

import re
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont
from scipy import ndimage

_PARTS = re.compile(r"(\([^()]+\)|\d+)/(\d+)|\^(\d)|(.)")
_CANVAS, _AXIS = (1_300, 220), 110


def handwritten(text: str, chance: Random) -> Image.Image:
    """Black on white, with no margin. `3/4` is stacked and `x^2` is raised."""
    canvas, left, size = Image.new("L", _CANVAS, 255), 20.0, chance.uniform(40, 50)
    pen = ImageDraw.Draw(canvas)

    def write(symbols: str, x: float, baseline: float, size: float) -> float:
        for symbol in symbols:
            font = ImageFont.load_default(size * chance.uniform(0.92, 1.08))
            y, width = baseline + chance.uniform(-0.04, 0.04) * size, font.getlength(symbol)
            if symbol == "-":  # The font has only a hyphen.
                width = size / 2
                pen.line((x, y - size * 0.3, x + width, y - size * 0.3), 0, 3)
            else:
                pen.text((x, y), symbol, 0, font, "ls")
            x += width + chance.uniform(0.02, 0.1) * size
        return x

    for above, below, power, symbol in _PARTS.findall(text):
        if below:
            above = above.strip("()")
            widths = [ImageFont.load_default(size).getlength(part) + len(part) * 0.06 * size for part in (above, below)]
            bar = max(widths) + 12
            for part, width, baseline in zip(
                (above, below), widths, (_AXIS - 10, _AXIS + 10 + 0.7 * size), strict=True
            ):
                write(part, left + (bar - width) / 2, baseline, size)
            pen.line((left, _AXIS, left + bar, _AXIS + chance.uniform(-2, 2)), 0, 3)
            left += bar + 4
        else:
            left = write(power or symbol, left, _AXIS + (-0.1 if power else 0.3) * size, size * (0.65 if power else 1))
    shaken = _shaken(canvas.crop((0, 0, round(left) + 40, _CANVAS[1])), chance)
    return shaken.crop(ImageChops.invert(shaken).getbbox())


def _shaken(image: Image.Image, chance: Random) -> Image.Image:
    """Slanted, and bent by a smooth random field."""
    noise = np.random.default_rng(chance.getrandbits(32)).standard_normal((2, image.height, image.width))
    bend = ndimage.gaussian_filter(noise, (0, 9, 9))
    places = np.indices((image.height, image.width)) + 1.5 * bend / bend.std()
    places[1] += (places[0] - _AXIS) * chance.uniform(-0.05, 0.2)
    return Image.fromarray(ndimage.map_coordinates(np.asarray(image), places, order=1, cval=255))
