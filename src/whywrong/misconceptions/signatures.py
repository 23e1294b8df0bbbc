"""A line's meaning as a few floats, so that many candidate lines can be matched against the student's quickly."""

from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from flint import acb, fmpq

from whywrong.maths.calculus import derivative
from whywrong.maths.comparing import members, stated_values, worked
from whywrong.maths.limits import MathsError, OutOfWork, Undecided, budget
from whywrong.maths.roots import roots
from whywrong.maths.rounding import figures, places
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import as_statement, holds, is_statement, relations
from whywrong.maths.tree import IMAGINARY, PLUS_MINUS, STRUCTURE, UNIT, Node, unsigned, walk
from whywrong.maths.units import dimension, without_units
from whywrong.maths.values import Evaluator, Value, approximately, precision
from whywrong.questions.keys import number_in
from whywrong.questions.quantities import defined

_LARGEST = fmpq(10) ** 300
_WORK = 7_500


@dataclass(frozen=True, slots=True)
class Signature:
    kind: str
    """What sort of thing it is, and for an inequality where it holds."""
    numbers: tuple[float, ...]
    units: object = None
    """What it measures, where it has units."""

    def matches(self, other: "Signature", tolerance: float = 0.0) -> bool:
        if self.kind != other.kind or len(self.numbers) != len(other.numbers):
            return False
        if self.units != other.units and self.units and other.units:
            return False
        for a, b in zip(self.numbers, other.numbers, strict=True):
            # Only a value that goes on past the places shown can have been rounded.
            slack = tolerance if tolerance and abs(a * 1e6 - round(a * 1e6)) > 1e-4 else 0.0
            if abs(a - b) > slack + 1e-10 * max(abs(a), abs(b)):
                return False
        return True


def tolerance_of(node: Node) -> float:
    """How far the values that a line gives may be from those that they were rounded from."""
    values = [unsigned(without_units(value)) for value in stated_values(node)]
    rounded = [value for value in values if value.op == "num" and places(value) and figures(value) > 1]
    return max((0.51 * 10.0 ** -places(value) for value in rounded), default=0.0)


@lru_cache(maxsize=256)
def probe(name: str) -> fmpq:
    """A letter's value: any that no student would hit on."""
    return fmpq(crc32(name.encode()) % 911 + 1013, 719)


def _float(value: Value) -> float:
    centre = approximately(value.real + value.imag / 7 if type(value) is acb else value)
    if centre.height_bits() > 900 and abs(centre) > _LARGEST:
        raise Undecided("it is too large")
    return int(centre.p) / int(centre.q)


def signature(node: Node, unknown: str = "", integrated_by: str = "") -> Signature | None:
    """Call it inside `precision`. None where the line has no value that we can work out."""
    try:
        node = worked(defined(node))
        if integrated_by:
            node = derivative(node, integrated_by)
        if not node.holds & (STRUCTURE | PLUS_MINUS):
            return Signature(
                "value", (_value(node),), dimension(node) if node.holds & UNIT and node.op == "qty" else None
            )
        if is_statement(node):
            return _of_statement(as_statement(without_units(node)), unknown)
        if node.op in ("tuple", "ratio", "rem", "matrix"):
            entries = [entry for row in node.args for entry in row.args] if node.op == "matrix" else node.args
            values = [_value(entry) for entry in entries]
            return Signature(
                node.op, tuple(v / values[-1] for v in values) if node.op == "ratio" and values[-1] else tuple(values)
            )
        return Signature("value", tuple(sorted({_value(member) for member in members(node)})))
    except (MathsError, ZeroDivisionError):
        return None


@lru_cache(maxsize=1_024)
def bounded_signature(node: Node, unknown: str = "", integrated_by: str = "") -> Signature | None:
    """None too where working it out would take too long."""
    try:
        with budget(_WORK), precision(96):
            return signature(node, unknown, integrated_by)
    except OutOfWork:
        return None


def _value(node: Node) -> float:
    if node.text == "compound" and node.args[-1].op == "qty":  # 2 h 20 min is 140, in its last unit.
        node = number_in(node, node.args[-1].args[1])
    if node.holds & UNIT and not _is_pure_number(node):
        node = without_units(node)
    point = {name: probe(name) for name in node.symbols}
    return _float(Evaluator(point, imaginary=bool(node.holds & IMAGINARY)).value(node))


def _is_pure_number(node: Node) -> bool:
    """Whether its units cancel, as in 50 m ÷ 5 km."""
    try:
        return not dimension(node) and all(part.text != "°" for part in walk(node))
    except MathsError:
        return False


def _of_statement(statement: Node, unknown: str) -> Signature:
    names = statement.symbols
    if not names:
        raise Undecided("it has no unknown")
    conditions = relations(statement)
    equations = all(rel.text in "=≈" for rel in conditions)
    if len(names) > 1 and equations and any(part.op == "and" for part in walk(statement)):
        found = solutions(statement)
        points = sorted(tuple(_float(point[name]) for name in sorted(names)) for point in found.shared)
        return Signature("tuple", tuple(value for point in points for value in point))
    name = unknown if unknown in names else min(names)
    fixed = {other: probe(other) for other in names - {name}}
    values = [value for rel in conditions for value in roots(rel.args[0], rel.args[1], name, fixed).values]
    if not values:
        raise Undecided("it has no solutions to tell it from other lines by")
    if equations:
        found_at = sorted({round(_float(value), 12) for value in values})
        # A rearranged formula leaves out the negative square root.
        is_formula = fixed and len(found_at) == 2 and found_at[0] == -found_at[1]
        return Signature("value", tuple(found_at[1:] if is_formula else found_at))
    ends = sorted(values, key=_float)
    centres = [approximately(end) for end in ends]
    gaps = (
        [(a + b) / 2 for a, b in zip([centres[0] - 2, *centres], [*centres, centres[-1] + 2], strict=True)]
        if ends
        else []
    )
    truths = "".join("ft"[holds(statement, {**fixed, name: x})] for x in (*gaps, *ends))
    return Signature(truths, tuple(map(_float, ends)))
