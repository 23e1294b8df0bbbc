"""A quick test in floats that rules out most candidate lines before their signatures are worked out."""

import math
from collections.abc import Callable, Mapping

from whywrong.maths.tree import STRUCTURE, VARIABLE, Node
from whywrong.misconceptions.signatures import Signature, probe

_CONSTANTS = {"π": math.pi, "e": math.e}
_SMOOTH: dict[str, Callable[..., float]] = {
    "ln": math.log,
    "log": lambda x, base=10: math.log(x, base),
    **{name: getattr(math, name) for name in ("exp", "sin", "cos", "tan")},
}
_SQUARED_AWAY: dict[str, Callable[..., float]] = {"sqrt": math.sqrt, "abs": abs}
"""Solving squares these away, so a signature may hold a root at which the line is false."""


def might_match(target: Signature, unknown: str, slack: float) -> Callable[[Node], bool]:
    """A test that every line with this signature passes. So does any line that floats can't settle."""
    if not target.numbers or target.kind in ("ratio", "rem", "matrix"):
        return lambda _: True
    wanted, is_point = target.numbers[0], target.kind == "tuple"
    at_probe, at_root = _Floats({}), _Floats({unknown: wanted})
    beside = [_Floats({unknown: wanted + step}) for step in (-slack, slack) if slack]

    def has_root(relation: Node) -> bool:
        if relation.op != "rel" or len(relation.args) != 2:
            return True
        left, right = relation.args
        a, b = at_root.value(left), at_root.value(right)
        # A root that was rounded lies where the gap between the sides moves by as much as its own size.
        moves = sum([abs(at.value(left) - at.value(right) - a + b) for at in beside]) if beside else 0.0
        return _is_close(a, b, moves)

    def test(line: Node) -> bool:
        try:
            if line.op == "and" and _is_system(line):
                return is_point and (bool(slack) or _has_point(line, target.numbers))
            if is_point:
                return True
            if line.op in ("rel", "or"):
                return unknown not in line.symbols or any(map(has_root, line.args if line.op == "or" else (line,)))
            return _is_close(at_probe.value(line), wanted, slack)
        except (ArithmeticError, TypeError, ValueError):
            return True

    return test


def _is_close(a: float, b: float, slack: float = 0.0) -> bool:
    """True too where either is NaN."""
    return not abs(a - b) > slack + 1e-6 * (abs(a) + abs(b) + 1)


def _is_system(line: Node) -> bool:
    """Whether it is two plain equations in several letters, whose signature can only be their solutions as points."""
    return (
        len(line.args) == 2
        and len(line.symbols) > 1
        and line.holds == STRUCTURE | VARIABLE
        and all(part.text == "=" and not (part.args[0].holds | part.args[1].holds) & STRUCTURE for part in line.args)
    )


def _has_point(system: Node, numbers: tuple[float, ...]) -> bool:
    at = _Floats(dict(zip(sorted(system.symbols), numbers, strict=True)))
    return all(_is_close(*map(at.value, equation.args)) for equation in system.args)


class _Floats:
    """Evaluates at one point, and remembers each part, since candidate lines share most of theirs."""

    def __init__(self, point: Mapping[str, float]) -> None:
        self.point = point
        self.known: dict[int, float] = {}

    def value(self, node: Node) -> float:
        op, args = node.op, node.args
        if node.value is not None:
            return float(node.value)
        if op == "sym":
            return self.point[node.text] if node.text in self.point else float(probe(node.text))
        result = self.known.get(id(node))
        if result is None:
            if op == "mul":
                result = self.value(args[0]) * self.value(args[1])
            elif op in ("add", "mixed", "paren"):
                result = sum(map(self.value, args))
            elif op in ("sub", "neg"):
                result = -self.value(args[0])
            elif op == "div":
                result = self.value(args[0]) / self.value(args[1])
            else:
                result = self._of_rarer(node)
            self.known[id(node)] = result
        return result

    def _of_rarer(self, node: Node) -> float:
        if node.op == "pow":
            return float(self.value(node.args[0]) ** self.value(node.args[1]))
        if node.op == "percent":
            return self.value(node.args[0]) / 100
        if node.op == "call" and node.text in _SMOOTH:
            return _SMOOTH[node.text](*map(self.value, node.args))
        if node.op == "call" and node.text in _SQUARED_AWAY and node.symbols.isdisjoint(self.point):
            return _SQUARED_AWAY[node.text](*map(self.value, node.args))
        return _CONSTANTS.get(node.text, math.nan) if node.op == "const" else math.nan
