"""Line charts, laid out for the SVG in `templates/chart.html`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log2, log10

LEFT, RIGHT, TOP, BOTTOM = 52, 384, 10, 210
"""The edges of the plot, in the picture's units."""
_TICKS = 5


@dataclass(frozen=True, slots=True)
class Axis:
    title: str
    is_share: bool = False
    is_doubling: bool = False
    """Whether equal distances stand for equal ratios, with a tick at each value."""

    def ticks(self, values: Sequence[float]) -> list[float]:
        """Round numbers from below the least value to above the greatest."""
        if self.is_doubling and len(set(values)) > 1:
            return sorted(set(values))
        low, high = min(values), max(values)
        if low == high:
            low, high = (0, 1) if self.is_share else (low / 2, 2 * high or 1)
        unit = 10.0 ** floor(log10((high - low) / _TICKS))
        step = next(unit * times for times in (1, 2, 5, 10, 20) if (high - low) / (unit * times) <= _TICKS)
        return [at * step for at in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]

    def label(self, value: float) -> str:
        return f"{100 * value:.4g}%" if self.is_share else f"{value:,.6g}"

    def place(self, value: float, ticks: Sequence[float], start: float, end: float) -> float:
        low, at, high = (
            log2(one) if self.is_doubling and ticks[0] > 0 else one for one in (ticks[0], value, ticks[-1])
        )
        return round(start + (end - start) * (at - low) / (high - low), 1)


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    points: Sequence[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    caption: str
    across: Axis
    up: Axis
    lines: Sequence[Line]

    def laid_out(self) -> tuple[list[tuple[float, str]], list[tuple[float, str]], list[Line]]:
        """The place and label of each tick across and up, and the lines in the picture's units."""
        xs, ys = zip(*(point for line in self.lines for point in line.points), strict=True)
        across, up = self.across.ticks(xs), self.up.ticks(ys)

        def x(value: float) -> float:
            return self.across.place(value, across, LEFT, RIGHT)

        def y(value: float) -> float:
            return self.up.place(value, up, BOTTOM, TOP)

        lines = [Line(line.name, [(x(a), y(b)) for a, b in line.points]) for line in self.lines]
        return [(x(at), self.across.label(at)) for at in across], [(y(at), self.up.label(at)) for at in up], lines
