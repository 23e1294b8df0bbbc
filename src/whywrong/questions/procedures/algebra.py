"""Polynomials by their coefficients: identities, completed squares, inverse functions and surds."""

from itertools import pairwise

from flint import fmpq

from whywrong.maths.calculus import derivative
from whywrong.maths.limits import Undecided
from whywrong.maths.matrices import with_matrices_done
from whywrong.maths.polynomials import Ring, factorised, simplified, used
from whywrong.maths.solutions import solutions
from whywrong.maths.statements import as_statement, holds
from whywrong.maths.tree import (
    TWO,
    UNIT,
    ZERO,
    Node,
    add,
    bare,
    call,
    div,
    factors,
    joined,
    minus,
    mul,
    neg,
    number,
    power,
    relation,
    substitute,
    sym,
    walk,
)
from whywrong.maths.values import rational
from whywrong.questions.names import defined_name
from whywrong.questions.procedures.common import exact, procedure

_MAX_DEGREE = 12
_MAX_LISTED = 20
_OUTPUT, _SURD = "output", "surd"


def coefficients(node: Node, name: str) -> list[Node]:
    """Of the powers of a letter in its numerator, lowest first. Raises Undecided where that is no polynomial."""
    ring = Ring()
    top, _ = ring.quotient(node)
    index = ring.indices.get(name)
    if index is None:
        return [ring.tree(top)]
    if top.degrees()[index] > _MAX_DEGREE or any(name in ring.nodes[i].symbols for i in used(top) if i != index):
        raise Undecided("it is not a polynomial")
    found = []
    while top:
        constant = top.subs({index: 0})
        found.append(ring.tree(constant))
        top = (top - constant) / top.context().gen(index)
    return found


def solved_for(zero: Node, name: str) -> Node | None:
    """The value of a letter that makes an expression zero, where there is just one."""
    found = coefficients(zero, name)
    return simplified(neg(div(*found))) if len(found) == 2 else None


def _quadratic(node: Node) -> tuple[Node, fmpq, fmpq, fmpq]:
    """Its letter, and the a, b and c of `ax² + bx + c`."""
    letters = sorted(node.symbols)
    has_pole = any(part.op == "div" and part.args[1].symbols for part in walk(node))
    found = coefficients(node, letters[0]) if len(letters) == 1 and not has_pole else []
    if len(found) != 3:
        raise Undecided("it is not a quadratic")
    c, b, a = map(exact, found)
    return sym(letters[0]), a, b, c


def _plus(node: Node, constant: fmpq) -> Node:
    return node if not constant else add(node, number(constant)) if constant > 0 else minus(node, number(-constant))


def completed_square(node: Node) -> Node | None:
    try:
        letter, a, b, c = _quadratic(node)
    except Undecided:
        return None
    square = power(_plus(letter, b / (2 * a)), TWO)
    return _plus(square if a == 1 else neg(square) if a == -1 else mul(number(a), square), c - b * b / (4 * a))


@procedure
def vertex(node: Node) -> Node:
    _, a, b, c = _quadratic(node)
    return Node("tuple", (number(-b / (2 * a)), number(c - b * b / (4 * a))))


@procedure
def circle_parts(equation: Node) -> Node | None:
    """A circle's centre, and the square of its radius."""
    if equation.op != "rel" or equation.text != "=" or equation.symbols != {"x", "y"}:
        return None
    zero = minus(*equation.args)
    (_, a, b, c), (_, scale, d, _) = (_quadratic(substitute(zero, {other: ZERO})) for other in "yx")
    across, up = -b / (2 * a), -d / (2 * a)
    square = across * across + up * up - c / a
    has_no_cross_term = simplified(derivative(derivative(zero, "x"), "y")) == ZERO
    is_circle = a == scale and square > 0 and has_no_cross_term
    centre = Node("tuple", (number(across), number(up)))
    return Node("list", (centre, number(square))) if is_circle else None


@procedure
def under_the_root(node: Node) -> Node:
    """`b² - 4ac`, still to be worked out."""
    _, a, b, c = _quadratic(node)
    return minus(power(number(b), TWO), Node("mul", (Node("mul", (number(4), number(a)), "×"), number(c)), "×"))


def rationalised(node: Node) -> Node | None:
    """A number that holds one square root, as `a + b√c`."""
    ring = Ring()
    top, bottom = ring.quotient(node)
    relation = ring.relations.get(0)
    if relation is None or len(ring.nodes) != 1 or relation.total_degree() != 2 or node.symbols:
        return None
    conjugate = 2 * (bottom % relation).subs({0: 0}) - bottom % relation
    return ring.tree(top * conjugate % relation / (bottom * conjugate % relation).leading_coefficient())


def _with_surd_as_letter(known: Node, model: Node) -> tuple[Node, Node]:
    """In `a + b√3`, the root acts as a letter does in an identity."""
    surd = next((part for part in walk(model) if part.text == "sqrt" and not part.symbols), None)
    if surd is None:
        raise Undecided("it has no surd to match")

    def multiples(node: Node, unit: Node) -> Node:
        if node.text != "sqrt":
            return node.with_args([multiples(arg, unit) for arg in node.args]) if node.args else node
        size = rational(call("sqrt", div(node.args[0], surd.args[0])))
        return node if size is None else mul(number(size), unit)

    plain = rationalised(multiples(known, surd)) or known
    return multiples(plain, sym(_SURD)), multiples(model, sym(_SURD))


@procedure
def matching_coefficient(known: Node, model: Node, gap: Node) -> Node | None:
    """A gap's value, found as students find it: one coefficient at a time, from the highest power down."""
    if not known.symbols:
        known, model = _with_surd_as_letter(known, model)
    conditions = [minus(model, known)]
    for letter in sorted(known.symbols | (model.symbols & {_SURD})):
        conditions = [part for condition in conditions for part in reversed(coefficients(condition, letter))]
    values: dict[str, Node] = {}
    for condition in conditions:
        left = substitute(condition, values)
        if len(left.symbols) == 1 and (value := solved_for(left, min(left.symbols))):
            values[min(left.symbols)] = value
    return values.get(gap.text)


@procedure
def matching_part(known: Node, model: Node, gap: Node) -> Node | None:
    return solved_for(minus(model, known), gap.text) if model.symbols - known.symbols == {gap.text} else None


@procedure
def matching_index(known: Node, model: Node) -> Node | None:
    """The power of the model's base that an expression is."""
    twos = dict.fromkeys(known.symbols, TWO)
    index = rational(call("log", substitute(known, twos), substitute(model.args[0], twos)))
    return None if index is None else number(index)


@procedure
def put_in(formula: Node, letter: Node, value: Node) -> Node:
    return substitute(formula, {letter.text: Node("paren", (bare(value),)) if value.args else value})


@procedure
def inverted(formula: Node, letter: Node, value: Node) -> Node | None:
    """The inverse function at a value."""
    inverse = solved_for(minus(formula, sym(_OUTPUT)), letter.text)
    return inverse and put_in(inverse, sym(_OUTPUT), value)


@procedure
def formula(node: Node) -> Node | None:
    """The expression in `y = ...`, `f(x) = ...` or `... = 0`, or an expression itself."""
    if node.op != "rel":
        return node
    name, meaning = node.args[0], node.args[-1]
    if node.text != "=":
        return None
    if meaning == ZERO:
        return name
    return meaning if name.op == "apply" or (name.op == "sym" and name.text not in meaning.symbols) else None


@procedure
def only_value(equations: Node, letter: Node) -> Node | None:
    found = solutions(as_statement(equations))
    values = [point.get(letter.text) for point in found.shared]
    return number(values[0]) if found.finite and len(values) == 1 and type(values[0]) is fmpq else None


@procedure
def whole_solutions(inequality: Node) -> Node | None:
    """The integers that fit a double inequality, where they are few."""
    if inequality.op != "rel" or len(inequality.args) != 3 or len(inequality.symbols) != 1:
        return None
    (name,) = inequality.symbols
    low, middle, high = inequality.args
    ends = [exact(end) for side in (low, high) if (end := solved_for(minus(middle, side), name))]
    if len(ends) != 2 or abs(ends[0] - ends[1]) > _MAX_LISTED:
        return None
    span = range(int(min(ends).floor()), int(max(ends).ceil()) + 1)
    found = [number(n) for n in span if holds(as_statement(inequality), {name: fmpq(n)})]
    return joined("list", found) if found else None


@procedure
def end_solution(inequality: Node, direction: Node) -> Node | None:
    """The largest integer that fits, or the smallest where the direction is -1. None where they go on for ever."""
    if inequality.op != "rel" or len(inequality.symbols) != 1:
        return None
    (name,) = inequality.symbols
    step, statement = int(exact(direction)), as_statement(inequality)
    ends = [step * exact(end) for a, b in pairwise(inequality.args) if (end := solved_for(minus(a, b), name))]
    if len(ends) != len(inequality.args) - 1:
        return None
    nearest = step * int(max(ends).floor())
    fits = [n for n in (nearest + step, nearest, nearest - step) if holds(statement, {name: fmpq(n)})]
    return number(fits[0]) if fits and fits[0] != nearest + step else None


@procedure
def zero_factors(equation: Node) -> Node | None:
    """The two factors of a quadratic that is equal to zero."""
    if equation.op != "rel" or equation.text != "=" or equation.args[1] != ZERO:
        return None
    found = [bare(part) for part in factors(factorised(equation.args[0])) if part.symbols]
    return Node("list", tuple(found)) if len(found) == 2 else None


@procedure
def value_of_letter(expression: Node, value: Node) -> Node | None:
    """The definitions that give an expression's only letter this value."""
    letters = sorted(expression.symbols)
    return Node("list", (relation(sym(letters[0]), "=", value),)) if len(letters) == 1 else None


@procedure
def addends(node: Node) -> Node | None:
    """The two amounts in "£3 plus £2"."""
    return Node("list", node.args) if node.op == "add" and len(node.args) == 2 and node.holds & UNIT else None


@procedure
def is_invertible(matrix: Node) -> bool:
    return simplified(with_matrices_done(call("det", matrix))) != ZERO


@procedure
def is_definition(node: Node) -> bool:
    """Whether it gives one letter, or a function, in terms of another."""
    return defined_name(node) is not None and bool(node.args[1].symbols)


@procedure
def is_matrix(node: Node) -> bool:
    return node.op == "matrix"
