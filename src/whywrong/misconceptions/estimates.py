"""A quick test in floats that rules out most candidate lines before their signatures are worked out."""

from collections.abc import Callable, Mapping
from math import nan

from whywrong.maths.tree import Node
from whywrong.misconceptions.signatures import Signature, probe


def might_match(target: Signature, unknown: str, slack: float) -> Callable[[Node], bool]:
    """A test that every line with this signature passes. So does any line that floats can't settle."""
    if target.kind != "value" or not target.numbers or slack:
        return lambda _: True
    wanted = target.numbers[0]
    at_probe, at_root = _Floats({}), _Floats({unknown: wanted})

    def test(line: Node) -> bool:
        try:
            if line.op != "rel":
                a, b = at_probe.value(line), wanted
            elif len(line.args) == 2 and unknown in line.symbols:
                a, b = map(at_root.value, line.args)
            else:
                return True
        except (ArithmeticError, TypeError):
            return True
        return not abs(a - b) > 1e-6 * (abs(a) + abs(b) + 1)  # True for NaN.

    return test


class _Floats:
    """Evaluates at one point, and remembers each part, since candidate lines share most of theirs."""

    def __init__(self, point: Mapping[str, float]) -> None:
        self.point = point
        self.known: dict[int, float] = {}

    def value(self, node: Node) -> float:
        result = self.known.get(id(node))
        if result is None:
            result = self.known[id(node)] = self._worked_out(node)
        return result

    def _worked_out(self, node: Node) -> float:
        op, args = node.op, node.args
        if node.value is not None and op == "num":
            return float(node.value)
        if op == "sym":
            return self.point[node.text] if node.text in self.point else float(probe(node.text))
        if op == "mul":
            return self.value(args[0]) * self.value(args[1])
        if op in ("add", "mixed", "paren"):
            return sum(map(self.value, args))
        if op in ("sub", "neg"):
            return -self.value(args[0])
        if op == "div":
            return self.value(args[0]) / self.value(args[1])
        return float(self.value(args[0]) ** self.value(args[1])) if op == "pow" else nan
