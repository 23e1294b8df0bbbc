"""The parts of algebraic terms, and wrong procedures that run over every term of a sum."""

from collections.abc import Callable
from functools import reduce

from whywrong.maths.polynomials import simplified
from whywrong.maths.terms import as_term, signed, split_term
from whywrong.maths.tree import ONE, Node, add, bare, div, factors, mul, power, sym, unsigned
from whywrong.questions.procedures import procedure

_OTHER_STRICTNESS = str.maketrans("<≤>≥", "≤<≥>")


def terms_of(node: Node) -> list[Node]:
    """Each term with its own sign."""
    node = bare(node)
    return [signed(term) for term in node.args] if node.op == "add" else [node]


def sum_of(terms: list[Node]) -> Node:
    return add(terms[0], *map(as_term, terms[1:]))


@procedure
def coefficient(term: Node) -> Node:
    """The number at the front of a term, with its sign. A number is its own coefficient."""
    return term if unsigned(term).op == "num" else split_term(bare(term))[0]


@procedure
def letters(term: Node) -> Node:
    """A term without its coefficient."""
    return ONE if unsigned(term).op == "num" else split_term(bare(term))[1]


@procedure
def is_monomial(node: Node) -> bool:
    """Numbers, letters and powers of letters, multiplied together."""
    return all(
        part.op in ("num", "sym") or (part.op == "pow" and part.args[0].op == "sym" and not part.args[1].symbols)
        for part in factors(node)
    )


@procedure
def is_unlike(first: Node, second: Node) -> bool:
    """Whether two terms both have letters, and no letter in common."""
    apart = bool(first.symbols and second.symbols) and first.symbols.isdisjoint(second.symbols)
    return apart and is_monomial(first) and is_monomial(second)


@procedure
def plus_each(addend: Node, terms: Node) -> Node:
    """The addend's number added to the number in each term."""
    return add(
        *(
            mul(add(coefficient(addend), coefficient(term)), mul(letters(addend), letters(term)))
            for term in terms_of(terms)
        )
    )


def _with_indices(first: Node, second: Node, combine: Callable[[Node, Node], Node], rest: Node) -> Node | None:
    """`rest` times each letter that two terms share, to the power that `combine` makes of its two indices."""
    if len(first.symbols) < 2 or first.symbols != second.symbols or not (is_monomial(first) and is_monomial(second)):
        return None
    ours, theirs = (
        {min(part.symbols): part.args[1] if part.op == "pow" else ONE for part in factors(term) if part.symbols}
        for term in (first, second)
    )
    return simplified(reduce(mul, (power(sym(name), combine(ours[name], theirs[name])) for name in ours), rest))


@procedure
def indices_multiplied(first: Node, second: Node) -> Node | None:
    return _with_indices(first, second, mul, mul(coefficient(first), coefficient(second)))


@procedure
def indices_divided(first: Node, second: Node) -> Node | None:
    return _with_indices(first, second, div, div(coefficient(first), coefficient(second)))


@procedure
def other_strictness(inequality: Node) -> Node | None:
    if inequality.op != "rel":
        return None
    return Node("rel", inequality.args, inequality.text.translate(_OTHER_STRICTNESS))


@procedure
def is_double(inequality: Node) -> bool:
    return inequality.op == "rel" and len(inequality.args) == 3


@procedure
def ends_alike(inequality: Node, end: Node) -> Node | None:
    """A double inequality with the sign of its first or second end at both."""
    if not is_double(inequality):
        return None
    return Node("rel", inequality.args, " ".join([inequality.text.split()[end != ONE]] * 2))


@procedure
def is_apart(side: Node, other: Node) -> bool:
    """Whether they have no letter in common."""
    return side.symbols.isdisjoint(other.symbols)


@procedure
def sides_swapped(node: Node) -> Node | None:
    """`7 > x` as `x > 7`."""
    letter_last = node.op == "rel" and node.text in "<≤>≥" and not node.args[0].symbols and node.args[1].symbols
    return node.with_args(node.args[::-1]) if letter_last else None
