"""L-BFGS in float32. On a million weights SciPy's takes several times as long as the objective itself."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
_MEMORY, _SHORTEST_STEP = 6, 1e-3


def minimised(objective: Callable[[Vector], tuple[float, Vector]], start: Vector, steps: int) -> Vector:
    """`objective` is convex, and gives its value and its gradient."""
    point, (value, gradient) = start, objective(start)
    history: deque[tuple[Vector, Vector, float]] = deque(maxlen=_MEMORY)
    for _ in range(steps):
        direction, length = _direction(gradient, history), 1.0
        while not (reached := objective(point - length * direction))[0] < value:
            if (length := length / 3) < _SHORTEST_STEP:
                return point
        moved, change = -length * direction, reached[1] - gradient
        if (curvature := float(moved @ change)) > 0:
            history.append((moved, change, curvature))
        point, (value, gradient) = point + moved, reached
    return point


def _direction(gradient: Vector, history: deque[tuple[Vector, Vector, float]]) -> Vector:
    if not history:
        return gradient / max(float(np.linalg.norm(gradient)), 1e-12)
    direction, shares = gradient.copy(), []
    for moved, change, curvature in reversed(history):
        shares.append(float(moved @ direction) / curvature)
        direction -= shares[-1] * change
    direction *= history[-1][2] / float(history[-1][1] @ history[-1][1])
    for moved, change, curvature in history:
        direction += moved * (shares.pop() - float(change @ direction) / curvature)
    return direction
