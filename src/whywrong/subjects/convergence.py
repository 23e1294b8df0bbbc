"""Whether a series converges, by the ratio, root and logarithmic tests and Leibniz's rule."""

import re
from enum import StrEnum
from itertools import pairwise

from flint import fmpq

from whywrong.maths.infinity import INFINITY, is_infinite
from whywrong.maths.limits import MathsError, Undecided
from whywrong.maths.series import common_ratio
from whywrong.maths.symbolic import limit
from whywrong.maths.tree import ONE, Node, add, bare, call, div, minus, mul, neg, number, power, substitute, sym, walk
from whywrong.maths.values import rational, sign
from whywrong.subjects.outcomes import Outcome
from whywrong.subjects.pages import Page, Test


class Behaviour(StrEnum):
    ABSOLUTE = "converges absolutely"
    CONDITIONAL = "converges conditionally"
    DIVERGES = "diverges"


_CLAIM = re.compile(
    r"(?P<no>(?:not|n.t) )?\b(?P<kind>con|di)verge(?:s|nt|\b)(?! absolutely)|converges absolutely", re.I
)
_CONCLUSION = re.compile(r"\b(?:so|therefore|hence|thus|answer)\b|[⇒∴]|=>", re.I)
_GROUNDS = re.compile(r"(?<=\w)[ ,(]+(?:since|because|as|by|but|although)\b.*", re.I)
_ABSOLUTELY = re.compile(r"(?<!not )(?<!not converge )absolutely(?! (?:diverg|not))", re.I)
# What is built from these has one sign and one direction in the end, which the tests rely on.
_STEADY = frozenset({"ln", "log", "exp", "sqrt", "root", "fact", "abs", "binomial"})


def _unsigned(term: Node, index: str) -> tuple[Node, bool]:
    """The term without the signs of its powers such as (-1)^n, and whether they make it alternate."""
    if term.op in ("mul", "div", "paren", "neg"):
        parts = [_unsigned(arg, index) for arg in term.args]
        return term.with_args([part for part, _ in parts]), sum(flips for _, flips in parts) % 2 == 1
    if term.op == "pow" and (base := rational(term.args[0])) is not None and base < 0:
        exponents = [rational(term.args[1], {index: fmpq(n)}) for n in range(1, 6)]
        if any(exponent is None or exponent.q != 1 for exponent in exponents):
            raise Undecided("its terms are not real")
        flips = {(a - b).p % 2 for a, b in pairwise(exponents) if a is not None is not b}
        if len(flips) > 1:
            raise Undecided("its signs do not simply alternate")
        return ONE if base == -1 else power(number(-base), term.args[1]), flips == {1}
    return term, False


def _against_one(expression: Node, index: str) -> int | None:
    """The sign of its limit minus 1; None where we can't find the limit."""
    try:
        found = limit(expression, index, INFINITY)
    except MathsError:
        return None
    return (1 if found == INFINITY else -1) if is_infinite(found) else sign(minus(found, ONE), {})


def _without_waves(term: Node) -> Node:
    """The term with each sine or cosine that multiplies it replaced by its bound, 1."""
    if term.op in ("mul", "neg", "paren"):
        return term.with_args([_without_waves(arg) for arg in term.args])
    if term.op == "div" or (term.op == "pow" and (rational(term.args[1]) or 0) > 0):
        return term.with_args([_without_waves(term.args[0]), term.args[1]])
    return ONE if term.op == "call" and term.text in ("sin", "cos") else term


def behaviour_of(series: Node) -> Behaviour:
    index, n = series.text, sym(series.text)
    if (bound := _without_waves(series.args[0])) != series.args[0]:
        if behaviour_of(series.with_args([bound, *series.args[1:]])) is Behaviour.ABSOLUTE:
            return Behaviour.ABSOLUTE
    term, alternates = _unsigned(bare(series.args[0]), index)
    unsteady = any(
        index in part.symbols
        and (
            (part.op == "call" and part.text not in _STEADY) or (part.op == "pow" and (rational(part.args[0]) or 0) < 0)
        )
        for part in walk(term)
    )
    if series.symbols or unsteady or series.args[2] != INFINITY:
        raise Undecided("none of our tests for convergence applies")
    if (constant := common_ratio(term, index)) is not None and abs(constant) != 1:
        return Behaviour.DIVERGES if abs(constant) > 1 else Behaviour.ABSOLUTE
    size = call("abs", term)
    if any(index in part.args[-1].symbols for part in walk(term) if part.op == "pow" or part.text in ("fact", "exp")):
        ratio = _against_one(call("abs", div(substitute(term, {index: add(n, ONE)}), term)), index)
        if growth := _against_one(power(size, div(ONE, n)), index) if ratio is None else ratio:
            return Behaviour.DIVERGES if growth > 0 else Behaviour.ABSOLUTE
    if rational(limit(size, index, INFINITY)) != 0:
        return Behaviour.DIVERGES
    # Compare with 1/n^p and, where p is 1, with 1/(n ln(n)^q).
    scale = n
    for _ in range(3):
        decay = _against_one(neg(div(call("ln", size), call("ln", scale))), index)
        if decay is None:
            break
        if decay:
            return Behaviour.ABSOLUTE if decay > 0 else Behaviour.CONDITIONAL if alternates else Behaviour.DIVERGES
        size, scale = mul(size, scale), call("ln", scale)
    raise Undecided("none of our tests for convergence settles it")


def _claimed(text: str) -> bool | None:
    """Whether a line concludes that the series converges; None where it says both, or neither."""
    conclusion = _CONCLUSION.split(text)[-1]
    for part in (text, conclusion, _GROUNDS.sub("", conclusion), conclusion.rpartition(",")[2]):
        claims = {((m["kind"] or "con").lower() == "con") != bool(m["no"]) for m in _CLAIM.finditer(part)}
        if len(claims) == 1:
            return claims.pop()
    return None


def convergence(series: Node) -> Test:
    """The right conclusion. "Absolutely" and "conditionally" are checked where they are said."""
    right = behaviour_of(series)

    def test(page: Page) -> Outcome:
        step = page.last_line_with(_CLAIM)
        text = "" if step is None else page.lines[step].text
        conditionally = "conditionally" in text.lower()
        converges = conditionally or _claimed(text)
        if converges is None:
            return Outcome(None, step, "No conclusion about convergence was found in it.")
        met = converges == (right is not Behaviour.DIVERGES)
        if conditionally or (converges and _ABSOLUTELY.search(text)):
            met = right is (Behaviour.CONDITIONAL if conditionally else Behaviour.ABSOLUTE)
        return Outcome(met, step, f"The series {right}.")

    return test
