"""Checks on limits, sums, derivatives, integrals and Taylor polynomials."""

import re
from functools import reduce

from flint import fmpq

from whywrong.maths.calculus import derivative as slope_of
from whywrong.maths.comparing import arbitrary_constant
from whywrong.maths.equality import equal
from whywrong.maths.infinity import Divergent, is_infinite
from whywrong.maths.limits import MathsError, Undecided
from whywrong.maths.polynomials import Ring, used
from whywrong.maths.symbolic import taylor_polynomial
from whywrong.maths.tree import CALCULUS, OPAQUE, STRUCTURE, Node, add, number, substitute, unsigned, walk
from whywrong.maths.values import rational
from whywrong.maths.writing import to_text
from whywrong.subjects.agreement import disagreement, worked_out
from whywrong.subjects.convergence import Behaviour, behaviour_of
from whywrong.subjects.notation import derivative_named
from whywrong.subjects.outcomes import Outcome
from whywrong.subjects.pages import Chain, Page, Test, on_the_answer

MAX_DEGREE = 12

_CUES = {
    "lim": re.compile(r"lim|\bL\b"),
    "sum": re.compile(r"sum|[∑Σ]|\bS(?:\b|_)|series|converges to", re.I),
    "integral": re.compile(r"∫|int|antideriv|\b[IF]\b|area|converges to"),
}
_NAMES = {"lim": "limit", "sum": "sum", "integral": "integral"}
_NO_VALUE = re.compile(r"\bDNE\b|(?:not|n.t) (?:exist|converge)|no limit|\bdiverge", re.I)
_TAYLOR = re.compile(r"\b[PTpfy](?:\b|_|\d)|taylor|maclaurin|series|polynomial|≈", re.I)


def _is_plain(node: Node) -> bool:
    return not node.holds & (CALCULUS | STRUCTURE | OPAQUE)


def is_indeterminate(node: Node) -> bool:
    """Whether it names the form of a limit, as 0/0 and ∞ - ∞ do, and is not its value."""
    if any(part.op == "div" and rational(part.args[1]) == 0 for part in walk(node)):
        return True
    return not is_infinite(node) and not node.holds & CALCULUS and any(map(is_infinite, walk(node)))


def _value_of(subject: Node) -> Node | None:
    """None where it has no value, not even an infinite one."""
    try:
        return worked_out(subject)
    except Divergent:
        return None
    except Undecided:
        if subject.op == "sum" and behaviour_of(subject) is Behaviour.DIVERGES:
            return None
        raise


def value(subject: Node) -> Test:
    """The value of a limit, a sum or a definite integral, or that it has none."""
    right, name = _value_of(subject), _NAMES[subject.op]
    truth = f"The {name} does not exist" if right is None else f"The {name} is {to_text(right)}"

    def judge(chain: Chain) -> Outcome:
        if right is not None and disagreement(right, chain.last) is None:
            return Outcome(True, chain.step, f"The {name} is right.")
        return Outcome(False, chain.step, f"{truth}, {'so it is ' * (right is None)}not {to_text(chain.last)}.")

    def fits(node: Node) -> bool:
        return _is_plain(node) and node.symbols <= subject.symbols and not is_indeterminate(node)

    def test(page: Page) -> Outcome:
        outcome = on_the_answer(page, _CUES[subject.op], fits, judge)
        denial = page.last_line_with(_NO_VALUE)
        if denial is None or (outcome.step is not None and outcome.step > denial):
            return outcome
        if right is not None and is_infinite(right) and subject.op == "lim" and not outcome.met:
            return Outcome(None, denial, f"{truth}, and courses differ on whether such a limit exists.")
        if outcome.met and outcome.step == denial:
            return outcome
        return Outcome(right is None or is_infinite(right), denial, f"{truth}.")

    return test


def derivative(function: Node, by: tuple[str, ...], at: Node | None = None) -> Test:
    """The derivative by each of `by` in turn, at a point if one is given."""
    right = reduce(slope_of, by, function)
    right = right if at is None else substitute(right, {by[0]: at})
    primes = f"(?<!')'{{{len(by)}}}(?!')|" if len(set(by)) == 1 else ""
    spellings = "|".join(sorted({"".join(by), "".join(reversed(by))}))
    cue = re.compile(rf"{primes}_\{{?(?:{spellings})\b|derivative|d/d{by[0]}|\{{d\}}\{{d{by[0]}")

    def judge(chain: Chain) -> Outcome:
        if found := disagreement(right, chain.last):
            return Outcome(False, chain.step, _sentence(found.describe("the derivative", "the answer")))
        return Outcome(True, chain.step, "The derivative is right.")

    def test(page: Page) -> Outcome:
        # The derivative of a part, such as u' in a product rule, is not the answer.
        parts = {c.label for c in page.chains if c.label in ("u", "v", "g", "h") and not equal(c.last, function)}
        chains = tuple(c for c in page.chains if derivative_named(c.label)[0] not in parts)
        page = Page(page.lines, chains, page.open)
        return on_the_answer(page, cue, lambda node: _is_plain(node) and node.symbols <= function.symbols, judge)

    return test


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def antiderivative(integrand: Node, variable: str, constant: bool = False) -> Test:
    """Any function with this derivative. With `constant`, it must end in `+ C`."""

    def fits(node: Node) -> bool:
        strays = node.symbols - integrand.symbols - {variable}
        return _is_plain(node) and variable in node.symbols and all(name[0] in "CcKkD" for name in strays)

    def judge(chain: Chain) -> Outcome:
        if found := disagreement(integrand, slope_of(chain.last, variable)):
            return Outcome(False, chain.step, _sentence(found.describe("the integrand", "the answer's derivative")))
        if constant and arbitrary_constant(chain.last) is None and chain.last.symbols <= {variable, *integrand.symbols}:
            return Outcome(False, chain.step, "Its derivative is the integrand, but it has no arbitrary constant.")
        return Outcome(True, chain.step, "Its derivative is the integrand.")

    return lambda page: on_the_answer(page, _CUES["integral"], fits, judge)


def without_dots(node: Node) -> Node:
    """A series without the `+ ...` that ends it."""
    while node.op == "add" and unsigned(node.args[-1]).text == "…":
        node = add(*node.args[:-1])
    return node


def degree_of(node: Node, variable: str) -> int | None:
    """The degree of a polynomial in the variable; None if it is something else."""
    ring = Ring()
    try:
        top, bottom = ring.quotient(node)
    except MathsError:
        return None
    holders = [index for index, part in enumerate(ring.nodes) if variable in part.symbols]
    if len(holders) != 1 or ring.nodes[holders[0]].op != "sym" or holders[0] in used(bottom):
        return None
    return int(top.degrees()[holders[0]])


def _first_terms(series: Node, count: int = 5) -> Node:
    start = rational(series.args[1])
    if start is None:
        raise Undecided("its sum has no first term")
    return add(*(substitute(series.args[0], {series.text: number(start + fmpq(n))}) for n in range(count)))


def taylor(function: Node, variable: str, centre: Node, degree: int | None = None, terms: int = 3) -> Test:
    """The Taylor polynomial of at least this degree or, without one, the series: in sigma form, or `terms` of it."""
    if degree is not None and not 0 < degree <= MAX_DEGREE:
        raise Undecided(f"its degree is not from 1 to {MAX_DEGREE}")
    least = taylor_polynomial(function, variable, centre, degree or 1)

    def polynomial(node: Node) -> Node:
        return _first_terms(node) if node.op == "sum" else without_dots(node)

    def fits(node: Node) -> bool:
        return node.symbols == function.symbols and degree_of(polynomial(node), variable) is not None

    def judge(chain: Chain) -> Outcome:
        given = polynomial(chain.last)
        own = degree_of(given, variable) or 0
        if own > 2 * MAX_DEGREE:
            raise Undecided("its degree is too high")
        right = least if degree and own <= degree else taylor_polynomial(function, variable, centre, own)
        if disagreement(right, given):
            return Outcome(False, chain.step, f"To that degree it should be {to_text(right)}.")
        if degree is None and len(given.args if given.op == "add" else [given]) < terms:
            return Outcome(False, chain.step, f"Its terms are right, but there are fewer than {terms}.")
        return Outcome(True, chain.step, "Its terms are those of the Taylor series.")

    def test(page: Page) -> Outcome:
        chains = tuple(chain.ending_in(without_dots(chain.last)) for chain in page.chains)
        return on_the_answer(Page(page.lines, chains, page.open), _TAYLOR, fits, judge)

    return test
