"""Wrong ways to put values into an expression, and to read numbers off a line or a sequence."""

from whywrong.maths.terms import negated
from whywrong.maths.tree import (
    VARIABLE,
    ZERO,
    Node,
    add,
    call,
    number,
    power,
    rebuilt,
    relation,
    substitute,
    sym,
    unsigned,
    walk,
)
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.misconceptions.procedures.terms import coefficient, is_monomial, letters, terms_of
from whywrong.questions.procedures import entries, exact, procedure, value

SEALED = frozenset(
    """withValues valueAt composite termOfRule firstTerms turningPoint discriminant centreOf radiusOf
    machineInput machineOutput equationTimes""".split()
)
"""Quantities whose formulas are used as they stand, so that no rule is tried inside them."""


def _is_side_by_side(node: Node) -> bool:
    return node.op == "mul" and not node.text and is_monomial(node.args[1])


@procedure
def as_digits(node: Node, values: Node) -> Node:
    """`4n` as 47, where n is 7."""
    known = {statement.args[0].text: statement.args[1] for statement in values.args}

    def joined_up(part: Node) -> Node:
        digits = [known.get(arg.text, arg).text for arg in part.args] if _is_side_by_side(part) else []
        return number(int("".join(digits))) if digits and all(map(str.isdecimal, digits)) else part

    return rebuilt(node, VARIABLE, joined_up)


@procedure
def as_sums(node: Node) -> Node:
    return rebuilt(node, VARIABLE, lambda part: Node("paren", (add(*part.args),)) if _is_side_by_side(part) else part)


@procedure
def powers_over_terms(node: Node) -> Node:
    """`3x²` as `(3x)²`."""

    def widened(part: Node) -> Node:
        if not _is_side_by_side(part) or part.args[1].op != "pow":
            return part
        base, exponent = part.args[1].args
        return power(Node("paren", (part.with_args((part.args[0], base)),)), exponent)

    return rebuilt(node, VARIABLE, widened)


@procedure
def positive_values(node: Node, values: Node) -> Node | None:
    """None where a letter is subtracted: there the usual fault is in subtracting a negative."""
    if any(part.op == "sub" and part.symbols for part in walk(node)):
        return None
    return values.with_args([relation(given.args[0], "=", unsigned(given.args[1])) for given in values.args])


@procedure
def letters_swapped(node: Node) -> Node | None:
    if len(node.symbols) != 2:
        return None
    first, second = node.symbols
    return substitute(node, {first: sym(second), second: sym(first)})


def _written_terms(equation: Node) -> list[Node]:
    """Those of an equation that does not yet have y as its subject."""
    return [] if equation.op != "rel" else [term for side in equation.args for term in terms_of(side)]


@procedure
def written_coefficient(equation: Node) -> Node | None:
    return next((coefficient(term) for term in _written_terms(equation) if letters(term) == sym("x")), None)


@procedure
def written_constant(equation: Node) -> Node | None:
    return next((term for term in _written_terms(equation) if not term.symbols and term != ZERO), None)


@procedure
def first_step(terms: Node) -> Node:
    first, second, *_ = entries(terms)
    return value(add(second, negated(first)))


@procedure
def last_step(terms: Node) -> Node:
    return first_step(terms.with_args(terms.args[-2:]))


@procedure
def is_given(length: Node) -> bool:
    """Whether it is a number from the question, and not one worked out."""
    return not without_units(length).args


@procedure
def principal_value(equation: Node) -> Node | None:
    """`sin x = c` as the one solution that a calculator gives."""
    if equation.op != "rel" or equation.text != "=":
        return None
    ratio, size = equation.args[0], equation.args[-1]
    is_ratio = ratio.op == "call" and ratio.text.rstrip("°") in ("sin", "cos", "tan")
    return relation(ratio.args[0], "=", call("a" + ratio.text, size)) if is_ratio and not size.symbols else None


@procedure
def in_radians(ratio: Node) -> Node | None:
    """The ratio of an angle in degrees, as a calculator set to radians gives it."""
    (angle,) = ratio.args
    is_degrees = any(part.text == "°" for part in walk(angle)) or (rational(angle) is not None and exact(angle) > 7)
    return ratio.with_args([without_units(angle)]) if is_degrees and not angle.symbols else None
