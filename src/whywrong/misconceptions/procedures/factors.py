"""Common factors, roots of terms, and the wrong ways to take them out or cancel them."""

from functools import reduce
from math import isqrt, prod

from whywrong.maths.polynomials import Ring, content, divisor_of, simplified
from whywrong.maths.terms import negated
from whywrong.maths.tree import ONE, ZERO, Node, add, bare, call, div, factors, mul, number, power, relation, unsigned
from whywrong.maths.values import rational
from whywrong.misconceptions.procedures.terms import coefficient, is_monomial, letters, sum_of, terms_of
from whywrong.questions.procedures import exact, procedure

_MAX_FACTORED = 10**6
_MAX_COEFFICIENT = 200


@procedure
def common_factor(node: Node) -> Node | None:
    """The highest common factor of a sum's terms, unless it is 1."""
    terms = terms_of(node)
    if len(terms) < 2 or not all(map(is_monomial, terms)):
        return None
    ring = Ring()
    tops = [ring.quotient(term)[0] for term in terms]
    factor = reduce(divisor_of, tops) * content(reduce(lambda a, b: a + b, tops))
    return ring.tree(factor) if factor and not factor.is_one() else None


@procedure
def is_multiple_of(term: Node, factor: Node) -> bool:
    if not is_monomial(term) or not is_monomial(factor) or unsigned(factor) in (ONE, ZERO):
        return False
    return unsigned(simplified(div(term, factor))).op != "div"


@procedure
def taken_from_first(node: Node, part: Node) -> Node | None:
    """The first term divided by the common factor, and the others by only `part` of it."""
    factor = common_factor(node)
    first, *rest = terms_of(node)
    inside = [simplified(div(term, part)) for term in rest]
    return factor and mul(factor, sum_of([simplified(div(first, factor)), *inside]))


@procedure
def partly_factorised(node: Node, rank: Node) -> Node | None:
    """With a common factor outside that is not the highest. `rank` counts through those that there are."""
    highest = common_factor(node)
    size = exact(coefficient(highest)) if highest else None
    if highest is None or size is None or size.q != 1 or size > _MAX_COEFFICIENT:
        return None
    numbers = [number(n) for n in range(int(size.p), 0, -1) if size.p % n == 0]
    lesser = [simplified(mul(n, part)) for n in numbers for part in dict.fromkeys((letters(highest), ONE))][1:-1]
    chosen = lesser[int(exact(rank).p) :][:1]
    return mul(chosen[0], sum_of([simplified(div(t, chosen[0])) for t in terms_of(node)])) if chosen else None


@procedure
def square_factor(node: Node) -> Node | None:
    """The largest square that divides a whole number, unless that is 1 or the number itself."""
    whole = exact(node)
    if whole.q != 1 or not 1 < whole < _MAX_FACTORED:
        return None
    square = prod(int(prime) ** (count - count % 2) for prime, count in whole.p.factor())
    return number(square) if square not in (1, whole) else None


@procedure
def exact_root(term: Node) -> Node | None:
    """Of a term that is a perfect square, such as 9x⁴."""
    roots = []
    for part in factors(term) if unsigned(term) is bare(term) else ():
        size = part.value if part.op == "num" else rational(part.args[1]) if part.op == "pow" else None
        if size is None or size.q != 1:
            return None
        if part.op == "num" and size.p.is_square():
            roots.append(number(isqrt(int(size.p))))
        elif part.op == "pow" and size.p % 2 == 0:
            roots.append(part.args[0] if size == 2 else power(part.args[0], number(size / 2)))
        else:
            return None
    return reduce(mul, roots) if roots else None


@procedure
def termwise_root(node: Node) -> Node:
    def root(term: Node) -> Node:
        if unsigned(coefficient(term)) is not coefficient(term):
            return negated(root(negated(term)))
        return exact_root(term) or call("sqrt", term)

    return sum_of([root(term) for term in terms_of(node)])


@procedure
def by_factor_pair(letter: Node, middle: Node, constant: Node, rank: Node) -> Node | None:
    """Brackets with the right product and signs and the wrong sum. The pair nearest to the right sum has rank 0."""
    total, product = exact(middle), exact(constant)
    if product.q != 1 or not 0 < abs(product) < _MAX_FACTORED:
        return None
    size, sign = abs(int(product.p)), 1 if total > 0 else -1
    larger = [sign * size // small for small in range(1, isqrt(size) + 1) if size % small == 0]
    wrong = sorted((n for n in larger if n + product / n != total), key=lambda n: abs(n + product / n - total))
    chosen = wrong[int(exact(rank).p) :][:1]
    return mul(*(sum_of([letter, number(n)]) for n in (chosen[0], product / chosen[0]))) if chosen else None


def _brackets(product: Node) -> list[list[Node]]:
    """The terms of each of two brackets, where it is just two brackets of two terms."""
    parts = [product.args[0]] * 2 if product.op == "pow" else factors(product)
    brackets = [terms_of(part) for part in parts]
    return brackets if [len(terms) for terms in brackets] == [2, 2] else []


@procedure
def with_signs(product: Node) -> Node | None:
    """Both brackets with a plus sign."""
    brackets = [add(first, unsigned(second)) for first, second in _brackets(product)]
    return mul(*brackets) if brackets else None


@procedure
def constants_swapped(product: Node) -> Node | None:
    brackets = _brackets(product)
    if not brackets:
        return None
    (first, first_constant), (second, second_constant) = brackets
    return mul(sum_of([first, second_constant]), sum_of([second, first_constant]))


@procedure
def with_leading(product: Node, leading: Node) -> Node | None:
    brackets = [sum_of([mul(leading, letters(first)), second]) for first, second in _brackets(product)]
    return mul(*brackets) if brackets else None


@procedure
def without_shared_terms(top: Node, bottom: Node) -> Node | None:
    tops, bottoms = terms_of(top), terms_of(bottom)
    kept_tops, kept_bottoms = [t for t in tops if t not in bottoms], [t for t in bottoms if t not in tops]
    if len(kept_tops) == len(tops) or not kept_tops or not kept_bottoms:
        return None
    return div(sum_of(kept_tops), sum_of(kept_bottoms))


@procedure
def without_common_letter(left: Node, right: Node) -> Node | None:
    """An equation divided by a factor that holds a letter and stands in every term."""
    terms = [term for side in (left, right) for term in terms_of(side) if term != ZERO]
    bases = [{part.args[0] if part.op == "pow" else part for part in factors(term)} for term in terms]
    shared = [base for base in set.intersection(*bases) if base.symbols] if bases else []
    if not shared or (len(terms) == 1 and len(bases[0]) == 1):
        return None
    factor = min(shared, key=lambda base: (base.size, repr(base)))
    return (
        None
        if len(terms) == 1 and factor.op == "add"
        else relation(simplified(div(left, factor)), "=", simplified(div(right, factor)))
    )
