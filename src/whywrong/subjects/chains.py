"""Equalities in calculus and matrix algebra, each judged from the student's own side before it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce

from flint import fmpq, fmpq_poly

from whywrong.maths.calculus import derivative
from whywrong.maths.comparing import Difference, show
from whywrong.maths.infinity import Divergent
from whywrong.maths.limits import MathsError, TooLarge, Undecided
from whywrong.maths.polynomials import Ring
from whywrong.maths.rounding import decimals
from whywrong.maths.symbolic import taylor_polynomial
from whywrong.maths.tree import (
    BINDERS,
    CALCULUS,
    ONE,
    OPAQUE,
    PLUS_MINUS,
    STRUCTURE,
    UNKNOWN_FUNCTION,
    ZERO,
    Node,
    bare,
    call,
    minus,
    mul,
    substitute,
    sym,
    unsigned,
    walk,
)
from whywrong.records import Status
from whywrong.subjects.agreement import disagreement, worked_out
from whywrong.subjects.calculus import MAX_DEGREE, degree_of, is_indeterminate, without_dots
from whywrong.subjects.eigen import is_among, numbers_in, roots_of
from whywrong.subjects.notation import derivative_named
from whywrong.subjects.outcomes import Judgement
from whywrong.subjects.pages import Chain, Page

_VALID = Judgement(Status.VALID)
_CARRIED = Judgement(Status.UNCHECKED, "It may carry an earlier slip.")
_ROOT_LETTERS = frozenset("λLrm")
_MAX_SIZE = 2_000


@dataclass(frozen=True, slots=True)
class Givens:
    """What the question provides."""

    names: Mapping[str, Node] = field(default_factory=dict)
    """Its matrix or its function, by name."""
    subject: Node | None = None
    """What a first line that opens with `=` carries on from."""
    variable: str = "x"
    characteristic: fmpq_poly | None = None
    """The polynomial whose roots are sought."""
    unknown: str = ""
    """The function that a differential equation is solved for. Its trial forms are not definitions."""


class _Reader:
    """Goes down the page, remembering what the student has named."""

    def __init__(self, givens: Givens) -> None:
        self.givens = givens
        self.names = dict(givens.names)
        self.polynomials = [givens.characteristic] if givens.characteristic else []
        self.erred = False
        variables = frozenset().union(*(meaning.symbols for meaning in givens.names.values()))
        self.functions = {*"yuvwzTX", givens.unknown} - variables

    def resolved(self, node: Node) -> Node:
        """With matrices, functions and their derivatives in place of their names."""
        if node.op == "call" and node.text == "abs" and _is_grid(self.resolved(node.args[0])):
            return call("det", self.resolved(node.args[0]))
        if node.text in self.names and (node.op == "deriv" or (node.op in BINDERS and node.args[1:])):
            return node  # Here the letter is a variable in its own right.
        if node.op not in ("sym", "apply"):
            return node.with_args([self.resolved(arg) for arg in node.args]) if node.args else node
        meaning = self.meaning(node.text)
        if meaning is None or meaning.size > _MAX_SIZE:
            return node
        if len(node.args) == 1:
            return substitute(meaning, {self.givens.variable: self.resolved(node.args[0])})
        return meaning if all(arg.op == "sym" for arg in node.args) else node

    def meaning(self, name: str) -> Node | None:
        if name in self.names:
            return self.names[name]
        if name == "I" and (matrix := next((m for m in self.givens.names.values() if m.op == "matrix"), None)):
            size = range(len(matrix.args))
            return Node("matrix", tuple(Node("tuple", tuple(ONE if i == j else ZERO for j in size)) for i in size))
        function, by = derivative_named(name, self.givens.variable)
        if not by or function not in self.names or by[-1] in self.names:
            return None
        lower = name[:-1].removesuffix("_")
        if lower in self.names:
            return derivative(self.names[lower], by[-1])
        return reduce(derivative, by, self.names[function])

    def judged(self, chain: Chain) -> Iterator[tuple[int, Judgement]]:
        if len(chain.sides) < 2 or not chain.exact or is_indeterminate(chain.sides[0]):
            return
        left, claiming = self.opening(chain)
        for position, (side, step) in enumerate(zip(chain.sides[1:], chain.steps[1:], strict=True)):
            if is_indeterminate(side):
                continue
            carried_on = position > 0 and step > chain.steps[position]
            try:
                right = self.in_place_of(left, self.resolved(side))
                judgement = self.link(chain.sides[position], left, right, claiming or carried_on)
            except MathsError as error:
                right = side
                given_a_value = isinstance(error, Divergent) and not side.holds & (CALCULUS | OPAQUE)
                wrong = Judgement(Status.WRONG, f"It has no such value: {error}.")
                judgement = wrong if given_a_value else Judgement(Status.UNCHECKED, f"It can't be checked: {error}.")
            if judgement is not None and judgement.status is Status.WRONG:
                judgement = self.excuse(chain, position, left, right) or judgement
                self.erred |= judgement.status is Status.WRONG
            if judgement is not None:
                yield step, judgement
            left, claiming = right, judgement is not None or bool(chain.label)
        yield from self.roots(chain)
        self.remember(chain)

    def excuse(self, chain: Chain, position: int, left: Node, right: Node) -> Judgement | None:
        """Why a false equality is not to be blamed, if it isn't."""
        first = chain.sides[0]
        function, by = derivative_named(chain.label)
        if position == 0 and function in self.givens.names and by:
            # The student may have used the question's letter for a part, such as the top of a quotient.
            if disagreement(_Reader(self.givens).resolved(first), right) is None:
                return _VALID
        if position == 0 and self.erred and (left != first or left.holds & CALCULUS):
            return _CARRIED
        defines = chain.label and (not by or function not in self.givens.names) and not left.holds & CALCULUS
        if position == 1 and defines and left.symbols and chain.steps[2] > chain.steps[1]:
            return Judgement(Status.UNCHECKED, "It may carry on from the question, and not from the line above.")
        return None

    def opening(self, chain: Chain) -> tuple[Node, bool]:
        """The first side's meaning, and whether saying that it equals something is a claim and not an equation."""
        first = chain.sides[0]
        try:
            meaning = self.in_place_of(ZERO, self.resolved(first))
        except MathsError:
            return first, False
        is_derivative = bool(derivative_named(chain.label)[1]) and meaning != first
        if all(unsigned(side).op == "num" for side in chain.sides):
            return first, False  # The contradiction 0 = 8 is a finding, not a slip.
        if chain.label and not is_derivative and not (first.op == "apply" and not first.symbols):
            return first, False
        calculated = meaning.holds & CALCULUS or any(part.op == "matrix" for part in walk(meaning))
        return meaning, bool(is_derivative or calculated or not meaning.symbols)

    def in_place_of(self, left: Node, right: Node) -> Node:
        """The next side as it is meant: with the `lim` that was left off, and an integral in u as one in x."""
        if left.op == "lim" and left.text in right.symbols:
            return left.with_args([right, *left.args[1:]])
        if right.op == "integral" and len(right.args) == 1 and right.text in self.names:
            x = self.givens.variable
            return Node("integral", (mul(right.args[0], derivative(self.names[right.text], x)),), x)
        if right.holds & CALCULUS and right.op != "integral":
            return right.with_args([self.in_place_of(ZERO, arg) for arg in right.args])
        return right

    def link(self, written: Node, left: Node, right: Node, claiming: bool) -> Judgement | None:
        """The judgement on `left = right`; None where it is a definition or an equation to solve."""
        if (series := without_dots(right)) is not right and not left.holds & OPAQUE:
            return _of_series(left, series)
        if not claiming or (left.holds | right.holds) & (OPAQUE | UNKNOWN_FUNCTION | PLUS_MINUS):
            return None
        if left.op == right.op == "matrix" and written.op in ("matrix", "sym"):
            return None  # A row reduction, written with equals signs.
        parts = [*walk(left), *walk(right)]
        if any(part.op in ("integral", "bar") and part.text in self.names and part.args[1:] for part in parts):
            return _if_valid(left, right)  # Its limits may still be those of the old variable.
        if any(part.op == "deriv" and part.args[0].symbols - {part.text} & self.functions for part in parts):
            return None  # It differentiates a function that is not given.
        variables = {part.text for part in parts if _is_indefinite(part)}
        constants = {name for name in left.symbols ^ right.symbols if name[0] in "CcKk"}
        if len(variables) > 1 or right.symbols - left.symbols - constants - variables:
            return None
        if variables and not all(side.symbols or any(map(_is_indefinite, walk(side))) for side in (left, right)):
            return None  # A definite integral whose limits are left off for a while.
        if variables or constants:
            variable = variables.pop() if variables else self.givens.variable
            found = disagreement(derivative(left, variable), derivative(right, variable))
            return _judgement(found, written, right, "the derivative of ")
        if any(map(_is_indefinite, walk(left))) or _is_grid(left) != _is_grid(right):
            return None
        sets_a_value = left.symbols - right.symbols and (written.op != "deriv" or right == ZERO)
        if sets_a_value or (left.symbols and _is_grid(left) and written.op != "add"):
            return _if_valid(left, right)
        return _judgement(disagreement(left, right), written, right)

    def roots(self, chain: Chain) -> Iterator[tuple[int, Judgement]]:
        """Judge a characteristic equation from the one before it, and a root from any of them."""
        if not self.polynomials or chain.checking:
            return
        if chain.label[:1] in _ROOT_LETTERS:
            known = [root for polynomial in self.polynomials for root in roots_of(polynomial)]
            strays = [value for value in numbers_in(chain.last) if not is_among(value, known)]
            if not strays and not chain.last.symbols:
                yield chain.step, _VALID
            elif strays and len(self.polynomials) > 1 and not (decimals(chain.last) or chain.in_prose or self.erred):
                self.erred = True
                yield chain.step, Judgement(Status.WRONG, f"The equation above has no root {show(strays[0])}.")
            return
        equated = chain.last == ZERO
        polynomial = _polynomial(chain.sides[-2] if equated else chain.last)
        if polynomial is None or polynomial.degree() < 2:
            return
        last = self.polynomials[-1]
        if equated and len(chain.sides) == 2 and polynomial.degree() == last.degree():
            if any((known % polynomial).is_zero() for known in self.polynomials):
                yield chain.step, _VALID
            elif not (self.erred and len(self.polynomials) == 1) and last.degree() == self.polynomials[0].degree():
                source = "the equation above" if len(self.polynomials) > 1 else "the characteristic equation"
                self.erred = True
                yield chain.step, Judgement(Status.WRONG, f"It does not have the same roots as {source}.")
        self.polynomials.append(polynomial)

    def remember(self, chain: Chain) -> None:
        name, first = chain.label, chain.sides[0]
        if not name or name == self.givens.variable or any(arg.op != "sym" for arg in first.args):
            return
        if name in self.givens.names and self.givens.names[name].op == "matrix":
            return
        meaning = self.resolved(chain.last)
        if any(self.resolved(side).symbols - meaning.symbols for side in chain.sides[1:-1] if side.op == "mul"):
            return  # Two definitions with only a space between them: u = x² v = sin x.
        is_function = self.givens.variable in meaning.symbols and not meaning.holds & (STRUCTURE | CALCULUS | OPAQUE)
        if is_function and name not in meaning.symbols and not (self.givens.characteristic or self.givens.unknown):
            self.names = {n: m for n, m in self.names.items() if derivative_named(n)[0] != name} | {name: meaning}


def _is_indefinite(node: Node) -> bool:
    return node.op == "integral" and len(node.args) == 1


def _is_grid(node: Node) -> bool:
    return bool(node.holds & STRUCTURE) and not node.holds & CALCULUS and worked_out(node).op == "matrix"


def _if_valid(left: Node, right: Node) -> Judgement | None:
    return None if disagreement(left, right) else _VALID


def _judgement(found: Difference | None, before: Node, after: Node, of: str = "") -> Judgement:
    if found is None:
        return _VALID
    if found.left is not None and found.right is not None:
        found = Difference(found.point, worked_out(found.left), worked_out(found.right))
    reason = found.describe(f"{of}the side before", f"{of}this one")
    reason = re.sub(r"^entry (\d+) differs", r"row \1 is not that of the side before", reason)
    return Judgement(Status.WRONG, f"{reason[0].upper()}{reason[1:]}.", before, after)


def _of_series(function: Node, terms: Node) -> Judgement | None:
    """`sin x = x - x³/6 + ...`, about 0."""
    if (
        len(function.symbols) != 1
        or function.symbols != terms.symbols
        or function.holds & (CALCULUS | UNKNOWN_FUNCTION)
    ):
        return None
    (variable,) = function.symbols
    degree = degree_of(terms, variable)
    shifted = any(part.op == "paren" and bare(part).op == "add" and part.symbols for part in walk(terms))
    if not degree or shifted or function == sym(variable) or degree_of(function, variable) is not None:
        return None
    if degree > MAX_DEGREE:
        raise TooLarge("its degree is too high")
    right = taylor_polynomial(function, variable, ZERO, degree)
    return _judgement(disagreement(right, terms), function, terms, "the series for ")


def _polynomial(node: Node) -> fmpq_poly | None:
    """The tree as a polynomial in its one letter, if that is a letter for a characteristic root."""
    if len(node.symbols) != 1 or not node.symbols <= _ROOT_LETTERS:
        return None
    try:
        ring = Ring()
        top, bottom = ring.quotient(worked_out(node))
    except MathsError:
        return None
    if len(ring.nodes) != 1 or not bottom.is_constant() or top.total_degree() > MAX_DEGREE:
        return None
    coefficients = {powers[0]: coefficient for powers, coefficient in top.terms()}
    return fmpq_poly([coefficients.get(n, fmpq(0)) for n in range(int(top.total_degree()) + 1)])


def characteristic_of(left: Node, right: Node, unknown: str) -> fmpq_poly | None:
    """The auxiliary polynomial of a linear equation with constant coefficients."""
    gap = minus(left, right)
    orders = {name: len(derivative_named(name)[1]) for name in gap.symbols if derivative_named(name)[0] == unknown}
    coefficients = [fmpq(0)] * (max(orders.values(), default=0) + 1)
    for name, order in orders.items():
        values = numbers_in(derivative(gap, name))
        if len(values) != 1 or type(values[0]) is not fmpq:
            return None
        coefficients[order] += values[0]
    return fmpq_poly(coefficients) if len(coefficients) > 2 and not gap.holds & UNKNOWN_FUNCTION else None


def judge_chains(page: Page, givens: Givens) -> Iterator[tuple[int, Judgement]]:
    reader = _Reader(givens)
    opened = next((c for c in page.chains if page.lines[c.steps[0]].text.lstrip("$& ").startswith("=")), None)
    for chain in page.chains:
        if givens.subject and chain is opened:
            chain = chain.following(givens.subject)
        try:
            yield from reader.judged(chain)
        except Undecided as error:
            yield chain.step, Judgement(Status.UNCHECKED, f"It can't be checked: {error}.")
        except MathsError:
            continue
