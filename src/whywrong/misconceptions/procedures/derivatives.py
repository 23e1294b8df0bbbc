"""Wrong ways to differentiate and integrate."""

from collections.abc import Callable

from flint import fmpq

from whywrong.maths.calculus import derivative
from whywrong.maths.polynomials import simplified
from whywrong.maths.terms import split_term
from whywrong.maths.tree import ONE, Node, bare, mul, number, power, substitute, sym
from whywrong.maths.values import rational
from whywrong.misconceptions.procedures.terms import sum_of, terms_of
from whywrong.questions.procedures import procedure

_INSIDE = "inside"


@procedure
def slope_of(node: Node, letter: Node) -> Node:
    return simplified(derivative(node, letter.text))


def _outer_and_inner(term: Node, letter: Node) -> tuple[Node, Node] | None:
    """A multiple of a function of a function: the outer one with a name for its inside, and that inside."""
    multiple, node = split_term(bare(term))
    node = bare(node)
    moving = [position for position, arg in enumerate(node.args) if letter.text in arg.symbols]
    if node.op not in ("pow", "call") or len(moving) != 1 or (inner := bare(node.args[moving[0]])).op == "sym":
        return None
    outer = node.with_args([sym(_INSIDE) if position in moving else arg for position, arg in enumerate(node.args)])
    return outer if multiple == ONE else mul(multiple, outer), inner


def _outer_slope_at(node: Node, letter: Node, place: Callable[[Node], Node]) -> Node | None:
    parts = _outer_and_inner(node, letter)
    return parts and substitute(slope_of(parts[0], sym(_INSIDE)), {_INSIDE: place(parts[1])})


@procedure
def outer_derivative(node: Node, letter: Node) -> Node | None:
    return _outer_slope_at(node, letter, lambda inner: inner)


@procedure
def both_differentiated(node: Node, letter: Node) -> Node | None:
    return _outer_slope_at(node, letter, lambda inner: slope_of(inner, letter))


@procedure
def inner_slope(node: Node, letter: Node) -> Node | None:
    parts = _outer_and_inner(node, letter)
    return parts and slope_of(parts[1], letter)


def _each_power(node: Node, letter: Node, change: Callable[[fmpq], tuple[fmpq, fmpq]]) -> Node | None:
    """A sum of powers of the letter, where `change` takes each index to a multiplier and a new index."""
    results = []
    for term in terms_of(node):
        multiple, rest = split_term(term) if term.symbols else (term, power(letter, number(0)))
        base, exponent = rest.args if rest.op == "pow" else (rest, ONE)
        if base != letter or (index := rational(exponent)) is None:
            return None
        multiplier, new_index = change(index)
        if multiplier:
            results.append(mul(simplified(mul(multiple, number(multiplier))), power(letter, number(new_index))))
    return simplified(sum_of(results)) if results else None


@procedure
def power_kept(node: Node, letter: Node) -> Node | None:
    return _each_power(node, letter, lambda n: (n, n))


@procedure
def power_only_lowered(node: Node, letter: Node) -> Node | None:
    return _each_power(node, letter, lambda n: (fmpq(1 if n else 0), n - 1))


@procedure
def power_towards_zero(node: Node, letter: Node) -> Node | None:
    return _each_power(node, letter, lambda n: (n, n + 1 if n < 0 else n - 1))


@procedure
def power_only_raised(node: Node, letter: Node) -> Node | None:
    return _each_power(node, letter, lambda n: (fmpq(1), n + 1))


@procedure
def divided_by_old_power(node: Node, letter: Node) -> Node | None:
    return _each_power(node, letter, lambda n: (1 / n if n else fmpq(1), n + 1))
