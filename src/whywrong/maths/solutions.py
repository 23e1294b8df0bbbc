"""Solution sets, compared at every place where either could change.

In one variable, those places are the roots and breakpoints of both statements and a point in each gap, which decides
the matter. With more variables the same is done along several lines, and systems are solved by elimination.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import mul

from flint import acb, fmpq

from whywrong.maths.limits import MAX_WORK, Undecided, Undefined, budget
from whywrong.maths.polynomials import Polynomial, Ring
from whywrong.maths.roots import around, breakpoints, roots, system_roots
from whywrong.maths.statements import FLIPPED, cases, holds, relations
from whywrong.maths.tree import IMAGINARY, UNKNOWN_FUNCTION, Node, rebuilt, sym, walk
from whywrong.maths.values import Point, Value, is_near_zero, precision

_LINES = [
    [fmpq(17, 3), fmpq(11, 7), fmpq(29, 11), fmpq(41, 13), fmpq(5, 17)],
    [fmpq(3, 11), fmpq(4, 7), fmpq(2, 13), fmpq(7, 17), fmpq(31, 5)],
    [fmpq(-23, 7), fmpq(-5, 13), fmpq(-19, 3), fmpq(-9, 11), fmpq(-13, 17)],
    [fmpq(-6, 11), fmpq(97, 7), fmpq(-53, 3), fmpq(8, 13), fmpq(-27, 17)],
    [fmpq(211, 5), fmpq(-16, 7), fmpq(12, 11), fmpq(-101, 13), fmpq(43, 3)],
]
_ANYWHERE = fmpq(22, 13)


@dataclass(slots=True)
class Overlap:
    """Examples of how the solutions of a first statement and a second relate."""

    lost: list[Point] = field(default_factory=list)
    """Solutions of the first alone."""
    gained: list[Point] = field(default_factory=list)
    """Solutions of the second alone."""
    shared: list[Point] = field(default_factory=list)
    """Solutions of both. Not filled in where the two were proved the same."""
    finite: bool = True
    """Whether these are all the solutions that either has."""

    @property
    def same(self) -> bool:
        return not self.lost and not self.gained


def overlap(first: Node, second: Node, over: Collection[str] | None = None, imaginary: bool = False) -> Overlap:
    """Compare two statements. Letters outside `over` are constants, which take only generic values."""
    if first == second or is_multiple(first, second):
        return Overlap(finite=False)
    first, second = _with_values_named(first), _with_values_named(second)
    imaginary = imaginary or bool((first.holds | second.holds) & IMAGINARY)
    result = Overlap()
    for point in _candidates([first, second], over, imaginary, result):
        in_first, in_second = holds(first, point, imaginary), holds(second, point, imaginary)
        if in_first or in_second:
            (result.shared if in_first and in_second else result.lost if in_first else result.gained).append(point)
        if not result.finite and result.lost and result.gained and len(point) > 1:
            break
    if result.same and not result.shared and len(first.symbols | second.symbols) > 1 and not result.finite:
        raise Undecided("we found no solutions to compare")
    return result


def solutions(statement: Node, imaginary: bool = False) -> Overlap:
    """Examples of a statement's solutions, as `shared`. Callers share the result, and must not change it."""
    return _solutions(statement, imaginary or bool(statement.holds & IMAGINARY))


@lru_cache(maxsize=256)
def _solutions(statement: Node, imaginary: bool) -> Overlap:
    result = Overlap()
    # Its own budget, so that what the caller has left does not depend on what was remembered.
    with budget(MAX_WORK // 4):
        points = _candidates([statement], None, imaginary, result)
        result.shared = [point for point in points if holds(statement, point, imaginary)]
    return result


def is_multiple(first: Node, second: Node) -> bool:
    """Whether one statement is the other with terms moved and a constant factor, which proves them the same."""
    ring = Ring()
    try:
        one, other = _with_zero_side(first, ring), _with_zero_side(second, ring)
    except Undefined:
        return False
    if not one or not other:
        return False
    for node in ring.nodes:
        if node.symbols and node.op not in ("sym", "apply"):
            return False
    (a, below_a, sign_a), (b, below_b, sign_b) = one, other
    if not a or not b or below_a != below_b:
        return False
    ratio = a.leading_coefficient() / b.leading_coefficient()
    return a == b * ratio and sign_a == (sign_b if ratio > 0 else FLIPPED[sign_b])


def _with_zero_side(statement: Node, ring: Ring) -> tuple[Polynomial, Polynomial, str] | None:
    """As a quotient that is compared with zero. `x = 2 or x = 3` says that a product is zero."""
    if statement.op == "rel":
        return *ring.difference(*statement.args), statement.text
    if statement.op != "or" or len(statement.args) > 4 or any(part.text != "=" for part in statement.args):
        return None
    tops, bottoms = zip(*(ring.difference(*part.args) for part in statement.args), strict=True)
    simple = all(len(top) < 10 for top in tops) and all(bottom.is_one() for bottom in bottoms)
    return (reduce(mul, tops), bottoms[0], "=") if simple else None


def _with_values_named(statement: Node) -> Node:
    """With each value of an unknown function, such as f(2), as a variable of its own."""

    def named(node: Node) -> Node:
        if node.op != "apply":
            return node
        ring = Ring()
        return sym(f"{node.text}({', '.join(repr(ring.tree(ring.quotient(arg)[0])) for arg in node.args)})")

    return rebuilt(statement, UNKNOWN_FUNCTION, named)


def _candidates(
    statements: Sequence[Node], over: Collection[str] | None, imaginary: bool, result: Overlap
) -> Iterator[Point]:
    """The points worth testing, for one statement or two."""
    names = sorted(statements[0].symbols | statements[-1].symbols)
    conditions = list(dict.fromkeys(rel for statement in statements for rel in relations(statement)))
    if len(names) <= 1:
        yield from _along(names[0], {}, statements, conditions, imaginary, result) if names else [{}]
        return
    seen: list[Point] = []
    curves = False
    for case in (case for statement in statements for case in cases(statement)):
        equations = [(rel.args[0], rel.args[1]) for rel in case if rel.op == "rel" and rel.text == "="]
        if len(equations) < 2:
            curves = True
            continue
        result.finite &= len(equations) >= len(names)
        for point in system_roots(equations, names, {}, imaginary):
            if not any(all(_coincide(point[name], other[name]) for name in names) for other in seen):
                seen.append(point)
                yield point
    if curves:
        result.finite = False
        free = [name for name in names if over is None or name in over] or names
        # Scanning along a variable inside a function is slow, and adds nothing where another can be solved for.
        inside = {
            name for rel in conditions for part in walk(rel) if part.op in ("call", "pow") for name in _buried(part)
        }
        for line in _LINES:
            for name in [name for name in free if name not in inside] or free:
                fixed = {other: line[i % 5] + i // 5 for i, other in enumerate(names) if other != name}
                try:
                    yield from _along(name, fixed, statements, conditions, imaginary, result)
                except Undefined:
                    continue


def _buried(node: Node) -> frozenset[str]:
    if node.op == "pow":
        return node.args[1].symbols
    return frozenset() if node.text in ("abs", "sqrt", "root") else node.symbols


def _along(
    name: str,
    fixed: dict[str, fmpq],
    statements: Sequence[Node],
    conditions: list[Node],
    imaginary: bool,
    result: Overlap,
) -> list[Point]:
    values: list[Value] = []
    for condition in conditions:
        found = roots(condition.args[0], condition.args[1], name, fixed, imaginary)
        result.finite &= found.complete or any(rel.text in "<≤>≥" for rel in conditions)
        values += found.values
    edges = [] if imaginary else breakpoints(conditions, name, fixed)
    gaps = [_ANYWHERE]
    if edges or any(condition.text != "=" for condition in conditions) or any(s.op == "not" for s in statements):
        gaps += around(values + edges)
    if result.finite and any(holds(statement, {**fixed, name: x}, imaginary) for x in gaps for statement in statements):
        result.finite = False
    distinct: list[Value] = []
    for value in sorted(values + edges + gaps, key=lambda value: type(value) is not fmpq):
        if not any(_coincide(value, other) for other in distinct):
            distinct.append(value)
    distinct.sort(key=lambda value: value is _ANYWHERE)
    return [{**fixed, name: value} for value in distinct]


def _coincide(a: Value, b: Value) -> bool:
    if type(a) is fmpq is type(b):
        return bool(a == b)
    with precision():
        if not acb(a).overlaps(acb(b)):
            return False
    with precision(4096):
        return is_near_zero(acb(a) - acb(b))
