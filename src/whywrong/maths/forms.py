"""The form that an answer was asked for in, as distinct from its value."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from flint import fmpz

from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError
from whywrong.maths.polynomials import Ring, content, divisor_of, factored
from whywrong.maths.rounding import figures, places
from whywrong.maths.tree import VARIABLE, Node, bare, factors, unsigned, walk
from whywrong.maths.units import unit_of
from whywrong.maths.values import rational
from whywrong.maths.writing import to_text


class Shape(StrEnum):
    """Each value completes the sentence "It is not ..."."""

    NUMBER = "worked out to a single number"
    SIMPLEST = "in its simplest form"
    FACTORISED = "fully factorised"
    EXPANDED = "fully expanded"
    COMPLETED_SQUARE = "in completed-square form"
    RATIONALISED = "free of roots in its denominator"
    PRIME_FACTORS = "a product of primes"
    SINGLE_POWER = "a single power"
    SINGLE_FRACTION = "a single fraction"
    FRACTION = "a fraction"
    MIXED = "a mixed number"
    DECIMAL = "a decimal"
    PERCENTAGE = "a percentage"
    ONE_TO_N = "in the form 1 : n"
    N_TO_ONE = "in the form n : 1"
    STANDARD = "in standard form"
    PLACES = "given to {} decimal places"
    FIGURES = "given to {} significant figures"
    UNIT = "in {}"


@dataclass(frozen=True, slots=True)
class Form:
    shape: Shape
    count: int = 0
    """The decimal places or significant figures."""
    unit: Node | None = None

    def __str__(self) -> str:
        text = self.shape.format(to_text(self.unit) if self.unit else self.count)
        return text.removesuffix("s") if self.count == 1 else text


def has_form(answer: Node, form: Form) -> bool:
    """Whether one value is written in the form. A list, a point or a matrix is judged entry by entry."""
    answer = bare(answer)
    if answer.op in ("list", "tuple", "set", "matrix", "or", "and", "interval"):
        return all(has_form(member, form) for member in answer.args)
    if form.shape is Shape.UNIT:
        unit = unit_of(answer)
        return unit is None or (form.unit is not None and equal(unit, form.unit))
    if answer.op == "add" and answer.text == "compound":
        return all(has_form(part, form) for part in answer.args)
    amount = unsigned(answer)
    if amount.op in ("qty", "pm") or (amount.op == "percent" and form.shape not in (Shape.PERCENTAGE, *_NOT_PERCENT)):
        return has_form(amount.args[0], form)
    if form.shape is Shape.PLACES:
        return amount.op == "num" and places(amount) == form.count
    if form.shape is Shape.FIGURES:
        digits = factors(amount)[0] if _is_standard(amount) else amount
        return digits.op == "num" and (
            figures(digits) in (form.count, 0) or (figures(digits) > form.count and not places(digits))
        )
    try:
        return _TESTS[form.shape](amount)
    except MathsError:
        return True


def _is_whole(node: Node) -> bool:
    return unsigned(node).op == "num" and unsigned(node).text.isdigit()


def _is_fraction(node: Node) -> bool:
    return node.op == "div" and node.text == "/" and all(map(_is_whole, node.args))


def _is_number(node: Node) -> bool:
    """A plain number of any kind, or an irrational one that is in its simplest form."""
    if node.op in ("num", "mixed", "rem") or _is_fraction(node) or _is_standard(node):
        return True
    if node.op == "ratio":
        return all(_is_number(unsigned(part)) for part in node.args)
    return rational(node) is None and _is_simplest(node)


def _is_standard(node: Node) -> bool:
    if node.op == "num" and "e" in node.text:
        return len(node.text.partition("e")[0].partition(".")[0].lstrip("0")) == 1
    if node.op != "mul":
        return False
    digits, scale = unsigned(node.args[0]), node.args[1]
    in_range = digits.op == "num" and digits.value is not None and 1 <= digits.value < 10
    return in_range and (
        scale.text == "10" or (scale.op == "pow" and scale.args[0].text == "10" and _is_whole(scale.args[1]))
    )


def _is_simplest(tree: Node) -> bool:
    if tree.op == "ratio":
        values = [rational(part.args[0] if part.op == "qty" else part) for part in tree.args]
        if not tree.holds & VARIABLE and None not in values:
            common = fmpz(0)
            for value in values:
                common = common.gcd(value.p) if value is not None else common
            return all(map(_is_whole, tree.args)) and common == 1
        return all(map(_is_simplest, tree.args))
    return _is_standard(tree) or not any(map(_can_simplify, walk(tree)))


def _can_simplify(node: Node) -> bool:
    op = node.op
    if op == "mixed":
        part = rational(node.args[1])
        return part is not None and part >= 1
    if op == "add":
        return _has_like_terms(node)
    if op == "neg" or op == "sub":
        return bare(node.args[0]).op == "neg"
    if op == "mul":
        parts = factors(node)
        bases = [unsigned(part.args[0]) if part.op == "pow" else part for part in parts if rational(part) is None]
        surds = sum(part.text == "sqrt" and not part.symbols for part in parts)
        numbers = [part for part in parts if rational(part) is not None]
        return len(numbers) > 1 or len(set(bases)) < len(bases) or surds > 1 or any(n.text == "0" for n in numbers)
    if op == "div":
        return _can_cancel(node)
    if op == "pow":
        base, exponent = unsigned(node.args[0]), rational(node.args[1])
        if base.op in ("pow", "mul") or (base.text == "sqrt" and exponent is not None):
            return True
        return exponent in (0, 1) or (rational(node) is not None and exponent is not None and exponent.q != 1)
    if op == "call" and node.text == "sqrt" and (inside := rational(node.args[0])) is not None:
        return (
            inside.q != 1
            or (inside.height_bits() < 64 and any(n > 1 for _, n in inside.p.factor()))
            or inside in (0, 1)
        )
    return op == "call" and rational(node) is not None


def _has_like_terms(node: Node) -> bool:
    ring = Ring()
    by_bottom: dict[int, set[object]] = {}
    for term in node.args:
        if term.op in ("pm", "mp"):
            continue
        top, bottom = ring.quotient(term)
        seen = by_bottom.setdefault(ring.number_of(bottom), set())
        if not top or not seen.isdisjoint(top.monoms()):
            # A square or a product of brackets beside a number, as in (x + 3)² - 7, is a finished form.
            return not top or all(part.op != "pow" or bare(part.args[0]).op != "add" for part in walk(node))
        seen.update(top.monoms())
    return False


def _can_cancel(node: Node) -> bool:
    if any(part.op in ("pm", "mp") for part in walk(node)):
        return False
    if (
        node.text == "÷"
        or any(bare(side).op in ("div", "mixed") for side in node.args)
        or bare(node.args[1]).text == "1"
    ):
        return True
    ring = Ring()
    (top, below_top), (bottom, below_bottom) = ring.quotient(node.args[0]), ring.quotient(node.args[1])
    if not (below_top.is_constant() and below_bottom.is_constant()):
        return True
    bases = [{unsigned(p.args[0]) for p in factors(side) if p.op == "pow"} for side in node.args]
    shares_letters = not divisor_of(top, bottom).is_constant()
    return shares_letters or content(top).gcd(content(bottom)) != 1 or bool(bases[0] & bases[1])


def _is_factorised(node: Node) -> bool:
    if node.op == "div":
        return all(_is_factorised(unsigned(side)) for side in node.args)
    for part in factors(node):
        base = unsigned(part.args[0]) if part.op == "pow" else part
        if base.op == "mul" and not _is_factorised(base):
            return False
        if base.op == "add" and base.holds & VARIABLE:
            top, _ = Ring().quotient(base)
            scale, parts = factored(top)
            if sum(count for _, count in parts) > 1 or abs(scale.p) != 1 or _has_like_terms(base):
                return False
    return True


def _is_expanded(node: Node) -> bool:
    if node.op == "add":
        return all(
            bare(term).op != "add" and unsigned(term).op != "add" and _is_expanded(unsigned(term)) for term in node.args
        )
    if node.op == "div":
        return _is_expanded(unsigned(node.args[0]))
    bases = [unsigned(part.args[0]) if part.op == "pow" else part for part in factors(node)]
    return all(base.op != "add" for base in bases) and sum(rational(base) is not None for base in bases) < 2


def _is_completed_square(node: Node) -> bool:
    terms = [unsigned(term) for term in (node.args if node.op == "add" else (node,))]
    moving = [part for term in terms for part in factors(term) if part.symbols]
    return len(terms) <= 2 and len(moving) == 1 and moving[0].op == "pow" and rational(moving[0].args[1]) == 2


def _is_rationalised(node: Node) -> bool:
    return not any(part.text in ("sqrt", "root") for q in walk(node) if q.op == "div" for part in walk(q.args[1]))


def _is_product_of_primes(node: Node) -> bool:
    bases = [part.args[0] if part.op == "pow" and _is_whole(part.args[1]) else part for part in factors(node)]
    return all(base.text.isdigit() and len(base.text) < 30 and fmpz(base.text).is_prime() for base in bases)


_NOT_PERCENT = (Shape.FRACTION, Shape.DECIMAL, Shape.MIXED)
_TESTS: dict[Shape, Callable[[Node], bool]] = {
    Shape.NUMBER: _is_number,
    Shape.SIMPLEST: _is_simplest,
    Shape.FACTORISED: _is_factorised,
    Shape.EXPANDED: _is_expanded,
    Shape.COMPLETED_SQUARE: _is_completed_square,
    Shape.RATIONALISED: _is_rationalised,
    Shape.PRIME_FACTORS: _is_product_of_primes,
    Shape.SINGLE_POWER: lambda node: node.op == "sym" or (node.op == "pow" and not unsigned(node.args[0]).args),
    Shape.SINGLE_FRACTION: lambda node: node.op != "add" and sum(part.op == "div" for part in walk(node)) <= 1,
    Shape.FRACTION: lambda node: _is_fraction(node) or _is_whole(node),
    Shape.MIXED: lambda node: _is_whole(node) or (node.op == "mixed" and not _can_simplify(node)),
    Shape.DECIMAL: lambda node: node.op == "num" and "e" not in node.text,
    Shape.PERCENTAGE: lambda node: node.op == "percent" and _is_number(unsigned(node.args[0])),
    Shape.STANDARD: _is_standard,
    Shape.ONE_TO_N: lambda node: node.op == "ratio" and node.args[0].text == "1",
    Shape.N_TO_ONE: lambda node: node.op == "ratio" and node.args[-1].text == "1",
}
