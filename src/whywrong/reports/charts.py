"""Charts of lines, points and bars, and radars, laid out for the SVG in `templates/chart.html`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil, cos, dist, floor, log2, log10, sin, tau

LEFT, RIGHT, TOP, BOTTOM = 52, 384, 10, 210
"""The edges of the plot, in the picture's units."""
_TICKS, _RADIUS = 5, 105
_HIDDEN, _APART = 11, 20
Point = tuple[float, float]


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
    mark: int = 0
    """Which letter and colour it has, where the same thing is in several charts."""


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

        lines = [Line(line.name, [(x(a), y(b)) for a, b in line.points], line.mark) for line in self.lines]
        return [(x(at), self.across.label(at)) for at in across], [(y(at), self.up.label(at)) for at in up], lines

    @staticmethod
    def spread(lines: Sequence[Line]) -> list[tuple[Line, Point, Point]]:
        """Each point that has been laid out, with a place for its letter: beside it, if another's would hide it."""
        placed: list[tuple[Line, Point, Point]] = []
        for line in lines:
            for x, y in line.points:
                step = _APART if x < (LEFT + RIGHT) / 2 else -_APART
                places = ((x + step * times, y) for times in count())
                placed.append(
                    (line, (x, y), next(at for at in places if all(dist(at, other) >= _HIDDEN for *_, other in placed)))
                )
        return placed


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    value: float
    low: float
    high: float
    mark: int = 0


@dataclass(frozen=True, slots=True)
class Bars:
    """Bars that run across from zero, each with its interval."""

    title: str
    caption: str
    across: Axis
    bars: Sequence[Bar]

    def laid_out(self) -> tuple[list[tuple[float, str]], float, list[Bar]]:
        """The place and label of each tick, the place of zero, and the bars in the picture's units."""
        ticks = self.across.ticks([0, *(end for bar in self.bars for end in (bar.low, bar.high))])

        def x(value: float) -> float:
            return self.across.place(value, ticks, LEFT, RIGHT)

        bars = [Bar(bar.name, x(bar.value), x(bar.low), x(bar.high), bar.mark) for bar in self.bars]
        return [(x(at), self.across.label(at)) for at in ticks], x(0), bars


@dataclass(frozen=True, slots=True)
class Shape:
    name: str
    values: Sequence[float]
    """From 0 to 1, for each spoke."""
    mark: int = 0


@dataclass(frozen=True, slots=True)
class Radar:
    title: str
    caption: str
    spokes: Sequence[str]
    shapes: Sequence[Shape]

    def point(self, spoke: int, value: float) -> tuple[float, float]:
        """From the centre, in the picture's units. The first spoke points up."""
        angle = tau * spoke / len(self.spokes)
        return round(_RADIUS * value * sin(angle), 1), round(-_RADIUS * value * cos(angle), 1)

    def lettered(self) -> list[tuple[Shape, Point]]:
        """Each shape, with the corner for its letter: the furthest out that no other letter would hide."""
        placed: list[tuple[Shape, Point]] = []
        for shape in self.shapes:
            corners = sorted(
                (self.point(*spoke) for spoke in enumerate(shape.values)), key=lambda at: -dist(at, (0, 0))
            )
            clear = (at for at in corners if all(dist(at, other) >= _APART for _, other in placed))
            placed.append((shape, next(clear, corners[0])))
        return placed

    def outline(self, values: Sequence[float]) -> str:
        return " ".join("{},{}".format(*self.point(spoke, value)) for spoke, value in enumerate(values))
