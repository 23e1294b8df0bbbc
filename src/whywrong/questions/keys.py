"""The right answer to a task, and any other value, written as the question would want it."""

from functools import reduce
from itertools import compress, pairwise
from math import log, prod

from flint import acb, arb, fmpq

from whywrong.maths.comparing import show, worked
from whywrong.maths.forms import Shape
from whywrong.maths.limits import MathsError
from whywrong.maths.polynomials import Ring, factorised, simplified, used
from whywrong.maths.rounding import magnitude, rounded, to_figures
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import FLIPPED, as_statement, holds, is_statement, relations
from whywrong.maths.tree import (
    CALCULUS,
    IMAGINARY,
    STRUCTURE,
    UNIT,
    Node,
    add,
    decimal,
    decimal_places,
    div,
    joined,
    literal,
    neg,
    number,
    power,
    relation,
    sym,
    walk,
)
from whywrong.maths.units import UNITS, dimension, without_units
from whywrong.maths.values import Value, approximately, evaluate, rational
from whywrong.questions.procedures.algebra import completed_square, rationalised
from whywrong.questions.procedures.calculus import antiderivative
from whywrong.questions.tasks import Task

_MOST_PARTS = 400
_TEN = number(10)
_CURRENCIES = ("£", "$", "€")


def written(task: Task, node: Node) -> Node:
    """A value or a statement, worked out and put in the form that the task asks for, as far as we can."""
    try:
        if node.op == "integral" and len(node.args) == 1 and (found := antiderivative(node)):
            return add(found, sym("C"))
        node = worked(node)
        if is_statement(node):
            return _solved(task, node)
        if node.op in ("list", "tuple", "set", "matrix"):
            return node.with_args([written(task, member) for member in node.args])
        return _ratio(task, node) if node.op == "ratio" else node if node.holds & STRUCTURE else _value(task, node)
    except MathsError:
        return node


def _value(task: Task, node: Node) -> Node:
    if node.holds & UNIT and (measured := dimension(node)):
        asked = [form.unit for form in task.forms if form.unit]
        units = [unit for unit in (*asked, *_units(node)) if dimension(unit) == measured]
        size = number_in(node, units[0]) if units else node
        # Inside bars or a root, a unit can't be taken out.
        return node if size.holds & UNIT and dimension(size) else _amount(_value(task, size), units[0])
    if node.holds & UNIT and not any(part.op == "call" for part in walk(node)):
        degrees = [unit for unit in _units(node) if unit.text == "°"]
        if degrees and rational(node) is None:
            return Node("qty", (_value(task, without_units(node)), degrees[0]))
    if task.asks_for(Shape.COMPLETED_SQUARE) and (square := completed_square(node)):
        return square
    if task.asks_for(Shape.SINGLE_POWER) and not node.symbols and (single := _single_power(node)):
        return single
    if node.symbols or node.holds & IMAGINARY:
        return factorised(node) if task.asks_for(Shape.FACTORISED) else simplified(node)
    value = rational(node)
    if value is None and task.accuracy:
        return _number(task, approximately(evaluate(node)))
    if value is None and node.holds & CALCULUS:
        value = _recognised(evaluate(node))
        return _number(task, value) if value.q < _MOST_PARTS else decimal(value)
    if value is None:
        plain = simplified(node)
        value = rational(plain)
        if value is None:
            surd = _surd(plain)
            return (surd is plain and rationalised(plain)) or surd
    return _number(task, value)


def _amount(size: Node, unit: Node) -> Node:
    """Money has two decimal places or none."""
    if unit.text in _CURRENCIES and size.op == "num" and size.value and decimal_places(size.value) == 1:
        size = decimal(size.value, 2)
    return Node("qty", (size, unit))


def number_in(quantity: Node, unit: Node) -> Node:
    """How many of the unit a quantity is."""
    ratio = div(quantity, unit)
    value = rational(ratio)
    return simplified(ratio) if value is None else number(value)


def _units(node: Node) -> list[Node]:
    found = [part.args[1] for part in walk(node) if part.op == "qty"]
    lengths = [unit for unit in found if unit.op == "unit" and UNITS[unit.text].powers == {"m": 1}]
    rates = [div(a, b) for a in found[:3] for b in found[:3] if a != b]
    return [*found, *(power(unit, number(n)) for unit in lengths[:1] for n in (2, 3)), *rates]


def _single_power(node: Node) -> Node | None:
    """As a power of the smallest base that it is written with."""
    value = rational(node)
    bases = [base for part in walk(node) if part.op == "pow" and (base := rational(part.args[0])) and base > 1]
    if not bases or not value or value < 0:
        return None
    base = min(bases)
    exponent = round((log(int(value.p)) - log(int(value.q))) / (log(int(base.p)) - log(int(base.q))))
    single = power(number(base), number(exponent))
    return single if rational(single) == value else None


def _recognised(value: Value) -> fmpq:
    """A fraction with a small denominator that the value equals, or else its first six figures."""
    centre = approximately(value)
    for bottom in range(1, _MOST_PARTS):
        if abs(centre - (fraction := rounded(centre, fmpq(1, bottom)))) < fmpq(1, 2**60):
            return fraction
    return to_figures(centre, 6)


def _surd(node: Node) -> Node:
    """As a multiple of one simplified root, where it is one."""
    square = _recognised(evaluate(power(node, number(2))))
    if square <= 0 or square.height_bits() > 40 or not acb(evaluate(power(node, number(2))) - square).contains(0):
        return node
    inside = prod(int(prime) for prime, count in (square.p * square.q).factor() if count % 2)
    outside = number((square / inside).sqrt() * (1 if evaluate(node) > 0 else -1))
    return outside if inside == 1 else simplified(Node("mul", (outside, Node("call", (number(fmpq(inside)),), "sqrt"))))


def _number(task: Task, value: fmpq) -> Node:
    if task.asks_for(Shape.PERCENTAGE):
        value *= 100
        return Node("percent", (decimal(task.accuracy.applied(value) if task.accuracy else value),))
    value = task.accuracy.applied(value) if task.accuracy else value
    if value < 0:
        return neg(_number(task, -value))
    if task.asks_for(Shape.STANDARD) and value:
        exponent = magnitude(value)
        return Node("mul", (decimal(value / fmpq(10) ** exponent), power(_TEN, number(exponent))), "×")
    if task.asks_for(Shape.PRIME_FACTORS) and value.q == 1 and 1 < value < 2**60:
        parts = [number(fmpq(p)) if n == 1 else power(number(fmpq(p)), number(n)) for p, n in value.p.factor()]
        return reduce(lambda a, b: Node("mul", (a, b), "×"), parts)
    if task.asks_for(Shape.MIXED) and value > 1 and value.q != 1:
        return Node("mixed", (number(fmpq(value.floor())), number(value - value.floor())))
    if task.accuracy:
        step = task.accuracy.step
        return decimal(value, decimal_places(step) if step else task.accuracy.figures - 1 - magnitude(value))
    is_fraction = task.expected is not None and task.expected.op == "div" and task.expected.text == "/"
    in_fractions = task.asks_for(Shape.FRACTION) or any(part.op in ("div", "mixed") for part in task.numbers)
    in_fractions = in_fractions or (is_fraction and not any("." in part.text for part in task.numbers))
    short = (decimal_places(value) or 0) < (9 if any("." in part.text for part in task.numbers) else 4)
    return decimal(value) if task.asks_for(Shape.DECIMAL) or (short and not in_fractions) else number(value)


def _ratio(task: Task, node: Node) -> Node:
    if task.asks_for(Shape.ONE_TO_N) or task.asks_for(Shape.N_TO_ONE):
        return node
    values = [value for part in node.args if (value := rational(part)) is not None]
    common = reduce(fmpq.gcd, values, fmpq(0))
    return (
        node.with_args([number(value / common) for value in values])
        if common and len(values) == len(node.args)
        else node
    )


def _solved(task: Task, statement: Node) -> Node:
    names = [name for name in task.unknowns if name in statement.symbols] or sorted(statement.symbols)
    if not names:
        return statement
    if statement.op == "rel" and statement.text == "=" and len(statement.symbols) > len(names) == 1:
        return _rearranged(statement, names[0])
    statement = as_statement(statement)
    found = solutions(statement)
    if not found.finite:
        return _range(task, statement, names[0]) if len(statement.symbols) == 1 else statement
    points = sorted(found.shared, key=lambda point: approximately(acb(point[names[0]]).real))
    answers = [joined("and", [_equation(task, name, point[name]) for name in names]) for point in points]
    return joined("or", list(dict.fromkeys(answers))) if answers else Node("words", (), "no solution")


def _equation(task: Task, name: str, value: Value) -> Node:
    if type(value) is fmpq or (task.accuracy and type(value) is arb):
        return relation(sym(name), "=", _number(task, approximately(value)))
    return relation(sym(name), "≈", literal(show(value).removeprefix("about "), approximately(value)))


def _rearranged(equation: Node, name: str) -> Node:
    ring = Ring()
    top, _ = ring.difference(*equation.args)
    index = ring.indices.get(name)
    if (
        index is None
        or top.degrees()[index] != 1
        or any(name in ring.nodes[i].symbols for i in used(top) if i != index)
    ):
        return equation
    return relation(sym(name), "=", simplified(div(ring.tree(-top.subs({index: 0})), ring.tree(top.derivative(index)))))


def _range(task: Task, statement: Node, name: str) -> Node:
    """An inequality as the stretches of the number line on which it holds."""
    edges = solutions(joined("or", [relation(rel.args[0], "=", rel.args[1]) for rel in relations(statement)]))
    ends = sorted(point[name] for point in edges.shared)
    has_pole = any(part.op == "div" and part.args[1].symbols for part in walk(statement))
    if not edges.finite or not ends or has_pole or any(type(end) is not fmpq for end in ends):
        return statement

    # An end that the statement is true on both sides of, and at, is no end at all.
    probes = [ends[0] - 1, *((low + high) / 2 for low, high in pairwise(ends)), ends[-1] + 1]
    true = [holds(statement, {name: probe}) for probe in probes]
    closed = [holds(statement, {name: end}) for end in ends]
    kept = [i for i in range(len(ends)) if not true[i] == closed[i] == true[i + 1]]
    if not kept:
        return statement
    letter = sym(name)
    bounds = [(_number(task, ends[i]), "≤" if closed[i] else "<") for i in kept]
    stretches = [
        relation(letter, bounds[0][1], bounds[0][0]),
        *(Node("rel", (low, letter, high), f"{above} {below}") for (low, above), (high, below) in pairwise(bounds)),
        relation(letter, FLIPPED[bounds[-1][1]], bounds[-1][0]),
    ]
    inside = [true[0], *(true[i + 1] for i in kept)]
    parts = list(compress(stretches, inside))
    parts += [relation(letter, "=", _number(task, ends[i])) for i in kept if closed[i] and not (true[i] or true[i + 1])]
    return joined("or", parts) if parts else statement
