"""Trees as exact quotients of polynomials. Whatever is not rational, such as sin x or √2, is one more variable."""

from collections.abc import Mapping
from functools import reduce
from math import comb, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from whywrong.maths.limits import MAX_BITS, TooLarge, Undecided, Undefined, spend
from whywrong.maths.tree import (
    OPAQUE,
    PLUS_MINUS,
    STRUCTURE,
    UNIT,
    Node,
    add,
    div,
    mul,
    neg,
    number,
    power,
    whole_number,
)
from whywrong.maths.values import rational

Polynomial = fmpq_mpoly
Quotient = tuple[Polynomial, Polynomial]

_MAX_GENERATORS = 16
_MAX_TERMS = 4_000
_MAX_DENSE = 50_000
_MAX_DEGREE = 1_000
_CONTEXT = fmpq_mpoly_ctx.get(("v", _MAX_GENERATORS), "lex")
GENERATORS = _CONTEXT.gens()
_ONE = _CONTEXT.constant(1)


class Ring:
    """Gives each variable and each irrational part a generator, the same one in every tree that it converts."""

    __slots__ = ("fixed", "indices", "nodes", "numbered", "relations")

    def __init__(self, fixed: Mapping[str, fmpq] | None = None) -> None:
        self.fixed = fixed or {}
        """Variables that stand for numbers."""
        self.indices: dict[object, int] = {}
        self.nodes: list[Node] = []
        """What each generator stands for."""
        self.numbered: list[Polynomial] = []
        self.relations: dict[int, Polynomial] = {}
        """For a root or an absolute value, a polynomial that is zero at it."""

    def generator(self, key: object, node: Node) -> int:
        index = self.indices.get(key)
        if index is None:
            index = self.indices[key] = len(self.nodes)
            if index >= _MAX_GENERATORS:
                del self.indices[key]
                raise TooLarge(f"it has more than {_MAX_GENERATORS} different variables and functions")
            self.nodes.append(node)
        return index

    def number_of(self, polynomial: Polynomial) -> int:
        """A key for it. Polynomials have no hash, and python-flint leaks memory each time that it writes one out."""
        if polynomial not in self.numbered:
            self.numbered.append(polynomial)
        return self.numbered.index(polynomial)

    def is_rational(self, polynomial: Polynomial) -> bool:
        """Whether it holds only plain variables, so that being non-zero here proves being non-zero."""
        return all(node.op == "sym" for node in self.nodes) or all(self.nodes[i].op == "sym" for i in used(polynomial))

    def difference(self, left: Node, right: Node) -> Quotient:
        spend(left.size + right.size)
        (c, d), (a, b) = self.quotient(right), self.quotient(left)
        return (a - c, b) if b is d else _sum(a, b, -c, d)

    def quotient(self, node: Node) -> Quotient:
        op, args = node.op, node.args
        if node.value is not None:
            return _CONTEXT.constant(node.value), _ONE
        if op == "sym":
            if node.text in self.fixed:
                return _CONTEXT.constant(self.fixed[node.text]), _ONE
            index = self.indices.get(node.text)
            return GENERATORS[self.generator(node.text, node) if index is None else index], _ONE
        if op == "mul" or op == "qty":
            if (scale := args[0].value) is not None and args[1].op == "sym":
                return self.quotient(args[1])[0] * scale, _ONE
            (a, b), (c, d) = self.quotient(args[0]), self.quotient(args[1])
            return _product(a, c), b if d is _ONE else _product(b, d)
        if op == "add" or op == "mixed":
            top, bottom = self.quotient(args[0])
            for term in args[1:]:
                if term.value is not None and bottom is _ONE:
                    top = top + term.value
                else:
                    top, bottom = _sum(top, bottom, *self.quotient(term))
            return top, bottom
        if op == "sub" or op == "neg":
            if args[0].value is not None:
                return _CONTEXT.constant(-args[0].value), _ONE
            top, bottom = self.quotient(args[0])
            return -top, bottom
        if op == "paren":
            return self.quotient(args[0])
        if op == "div":
            if args[0].value is not None and args[1].value:
                return _CONTEXT.constant(args[0].value / args[1].value), _ONE
            (a, b), (c, d) = self.quotient(args[0]), self.quotient(args[1])
            return _divided(_product(a, d), _product(b, c))
        if op == "percent":
            top, bottom = self.quotient(args[0])
            return top / 100, bottom
        if node.holds & (OPAQUE | STRUCTURE | PLUS_MINUS):
            raise Undecided("part of it is not a number")
        if op == "pow" and (exponent := rational(args[1], self.fixed or None)) is not None and exponent.q < 13:
            return self.raised(node, args[0], exponent)
        if op == "call" and node.text == "sqrt" and len(args) == 1:
            return self.raised(node, args[0], fmpq(1, 2))
        if op == "call" and node.text == "root" and (order := rational(args[-1])) and order.q == 1 and 1 < order < 13:
            return self.raised(node, args[0], 1 / order)
        return self.opaque(node)

    def raised(self, node: Node, base: Node, exponent: fmpq) -> Quotient:
        top, bottom = self.quotient(base)
        if exponent.q != 1:
            if top.is_constant() and bottom.is_constant() and (value := rational(node, self.fixed)) is not None:
                return _CONTEXT.constant(value), _ONE
            root = node if exponent.p == 1 else power(base, number(fmpq(1, exponent.q)))
            index = self.generator((exponent.q, self.number_of(top), self.number_of(bottom)), root)
            self.relations[index] = GENERATORS[index] ** int(exponent.q) * bottom - top
            top, bottom = GENERATORS[index], _ONE
        count = abs(int(exponent.p))
        if not (_fits(top, count) and _fits(bottom, count)):
            return self.opaque(node)
        top, bottom = top**count, bottom if bottom is _ONE else bottom**count
        return _divided(bottom, top) if exponent < 0 else (top, bottom)

    def opaque(self, node: Node) -> Quotient:
        if node.op != "apply" and node.symbols.issubset(self.fixed) and not (node.holds & UNIT and node.op != "unit"):
            if (value := rational(node, self.fixed)) is not None:
                return _CONTEXT.constant(value), _ONE
        parts = [self.quotient(arg) for arg in node.args] if node.op in ("call", "apply", "pow") else []
        keys = (self.number_of(side) for part in parts for side in part)
        index = self.generator((node.op, node.text, *keys) if parts else node, node)
        if node.op == "call" and node.text == "abs":
            top, bottom = parts[0]
            self.relations[index] = (GENERATORS[index] * bottom) ** 2 - _product(top, top)
        elif node.op == "const" and node.text == "i":
            self.relations[index] = GENERATORS[index] ** 2 + 1
        return GENERATORS[index], _ONE

    def tree(self, polynomial: Polynomial) -> Node:
        """The polynomial written out, highest power first."""
        if polynomial.total_degree() <= 0:
            return number(polynomial.leading_coefficient() if polynomial else 0)
        if len(polynomial) > _MAX_TERMS:
            raise TooLarge("it expands to something too large")
        spend(len(polynomial))
        terms: list[Node] = []
        count, ordered = len(self.nodes), sorted(enumerate(self.nodes), key=lambda pair: _order(pair[1]))
        found = [(list(map(int, powers[:count])), coefficient) for powers, coefficient in polynomial.terms()]
        for powers, coefficient in sorted(found, key=lambda term: -sum(term[0])):
            parts = [node if powers[i] == 1 else power(node, number(powers[i])) for i, node in ordered if powers[i]]
            top, bottom = int(coefficient.p), int(coefficient.q)
            if abs(top) != 1 or not parts:
                parts.insert(0, whole_number(abs(top)))
            term = reduce(mul, parts)
            term = term if bottom == 1 else div(term, whole_number(bottom))
            terms.append(term if top > 0 else Node("sub", (term,)) if terms else neg(term))
        return add(*terms)


def _order(node: Node) -> tuple[int, str]:
    return (1, node.text) if node.op == "sym" else (2 if node.symbols else 0, "")


def used(polynomial: Polynomial) -> list[int]:
    """The generators that it holds."""
    return [index for index, degree in enumerate(polynomial.degrees()) if degree > 0]


def height(polynomial: Polynomial) -> int:
    return max(map(fmpq.height_bits, polynomial.coeffs()), default=0)


def _fits(polynomial: Polynomial, count: int) -> bool:
    """Whether a power is small enough to expand, judged before expanding it."""
    terms = len(polynomial)
    if polynomial is _ONE or count < 2 or not terms:
        return True
    degree = count * max(int(polynomial.total_degree()), 1)
    if degree > _MAX_DEGREE or count * (height(polynomial) + terms.bit_length()) > MAX_BITS:
        return False
    expected = comb(terms + count - 1, count)
    if expected > 50:
        expected = min(expected, (degree + 1) ** len(used(polynomial)))
    spend(min(expected, _MAX_TERMS))
    return expected <= _MAX_TERMS


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    if a is _ONE or b is _ONE:
        return b if a is _ONE else a
    pairs = len(a) * len(b)
    if pairs > 16:
        spend(pairs // 8)
    result = a * b
    if result and (len(result) > _MAX_TERMS or result.leading_coefficient().height_bits() > MAX_BITS):
        raise TooLarge("it expands to something too large")
    return result


def _sum(a: Polynomial, b: Polynomial, c: Polynomial, d: Polynomial) -> Quotient:
    """a/b + c/d"""
    if b is d or b == d:
        return a + c, b
    return _product(a, d) + _product(c, b), _product(b, d)


def _divided(top: Polynomial, bottom: Polynomial) -> Quotient:
    if not bottom:
        raise Undefined("it divides by zero")
    return (top / bottom.leading_coefficient(), _ONE) if bottom.is_constant() else (top, bottom)


def content(polynomial: Polynomial) -> fmpq:
    """The largest rational that leaves whole coefficients when it is taken out."""
    return reduce(fmpq.gcd, polynomial.coeffs(), fmpq(0))


def divisor_of(first: Polynomial, second: Polynomial) -> Polynomial:
    """Their greatest common divisor. Raises TooLarge where finding it, or dividing by it, could fill the memory."""
    if len(first) > 1 and len(second) > 1 and (could_be_dense(first) or could_be_dense(second)):
        raise TooLarge("its degree is too high")
    return first.gcd(second)


def could_be_dense(polynomial: Polynomial) -> bool:
    """Whether a factor of it could have far too many terms: x⁹⁹⁹ - 1 has two, but over x - 1 it has 999."""
    degree = int(polynomial.total_degree())
    if degree < 8:
        return False
    degrees = [int(own) for own in polynomial.degrees() if own > 0]
    return min(prod(own + 1 for own in degrees), comb(degree + len(degrees), len(degrees))) > _MAX_DENSE


def factored(polynomial: Polynomial) -> tuple[fmpq, list[tuple[Polynomial, int]]]:
    """Its constant factor, and its irreducible factors with their powers."""
    degree = int(polynomial.total_degree())
    is_vast = degree > 200 or (len(polynomial) > 1 and could_be_dense(polynomial))
    if is_vast or (degree > 1 and height(polynomial) > 4_000):
        raise TooLarge("its degree is too high")
    spend(len(polynomial) * degree)
    return polynomial.factor()


def simplified(node: Node) -> Node:
    """Expanded, with like terms collected and common factors cancelled."""
    ring = Ring()
    top, bottom = ring.quotient(node)
    if bottom is _ONE:
        return ring.tree(top)
    common = divisor_of(top, bottom)
    top, bottom = _divided(top / common, bottom / common)
    if bottom.is_constant():
        return ring.tree(top)
    scale = content(top).gcd(content(bottom)) * (1 if bottom.leading_coefficient() > 0 else -1)
    return div(ring.tree(top / scale), ring.tree(bottom / scale))


def factorised(node: Node) -> Node:
    """As a product of factors that can't be split over the rationals."""
    ring = Ring()
    top, bottom = ring.quotient(node)
    if top.is_constant() or not bottom.is_constant():
        return simplified(node)
    scale, parts = factored(top)
    trees = [
        ring.tree(p) if n == 1 else power(ring.tree(p), number(n)) for p, n in sorted(parts, key=lambda p: len(p[0]))
    ]
    product = reduce(mul, trees if abs(scale) == 1 else [number(abs(scale)), *trees])
    return product if scale > 0 else neg(product)
