"""Questions that ask for a limit, a sum, a derivative, an integral or a Taylor polynomial."""

import re
from dataclasses import replace
from unicodedata import digit

from whywrong.maths.limits import MathsError, NeedsExtra, Undecided
from whywrong.maths.tree import CALCULUS, OPAQUE, ZERO, Node, walk
from whywrong.maths.vocabulary import NUMBER_WORDS
from whywrong.subjects import calculus, convergence
from whywrong.subjects.chains import Givens
from whywrong.subjects.notation import derivative_named
from whywrong.subjects.pages import Chain, Page, Setting, Test, page_of
from whywrong.subjects.recognising.problems import Problem, question_lines, understood
from whywrong.subjects.running import check_of, lacking_extra

_CALCULUS_WORDS = (
    "limit integral integrate indefinite definite improper antiderivative parts substitution partial fractions sum "
    "series infinite geometric converge converges diverge diverges convergent divergent convergence test absolutely "
    "conditionally derivative derivatives differentiate first second third respect taylor maclaurin polynomial "
    "degree order about two three four five nonzero terms "
    "at around centred centered function rule product quotient chain l'hopital's hopital's hôpital's ratio"
)
_ASKS_FOR_CALCULUS = re.compile(
    r"deriv|differentiat|integra|taylor|maclaurin|\b[a-z]'+\(|∂|\\partial|d[a-z]/d[a-z]", re.I
)
_BARE_SIGMA = re.compile(r"(?:[∑Σ]|\\sum)(?![\w\\]|\s*(?:\(?[a-z] ?=|from))")
_UP_TO_A_POWER = re.compile(
    r"(?:up to|as far as)(?: and including)?(?: the)?(?: terms? in)? \$?[a-z](?:\^\{?(\d+)\}?|([²³⁴⁵⁶]))\$?(?: term)?"
)
_ORDINALS = {"first": 1, "second": 2, "third": 3}


def _calculus_tests(page: Page, subject: Node, text: str) -> list[Test]:
    words = understood(page, _CALCULUS_WORDS)
    others = [chain.last for chain in page.chains if chain.last is not subject]
    numbers = [node for node in others if not node.symbols]
    if any(node.holds & OPAQUE or (node.symbols and node.op not in ("sym", "apply")) for node in others):
        raise Undecided("it has maths that we can't place")
    variable = _variable(subject, text)
    if words & {"taylor", "maclaurin"} and not subject.holds & CALCULUS:
        return [_taylor_test(subject, variable, text, numbers)]
    if numbers:
        raise Undecided("it has numbers that we can't place")
    differentiates = bool(words & {"derivative", "derivatives", "differentiate"})
    if subject.holds & CALCULUS:
        return [] if differentiates else [_operator_test(subject, words)]
    asked = {by for node in others if (by := derivative_named(node.text, variable)[1])}
    orders = {count for word, count in _ORDINALS.items() if word in words}
    if differentiates and (orders or not asked):
        if len(subject.symbols) > 1 and "respect" not in words:
            raise Undecided("it does not say which variable")
        asked |= {variable * order for order in orders or {1}}
    if asked:
        return [calculus.derivative(subject, tuple(by)) for by in sorted(asked)]
    if words & {"integrate", "integral", "antiderivative"}:
        return [calculus.antiderivative(subject, variable, constant="antiderivative" not in words)]
    return []


def _operator_test(subject: Node, words: set[str]) -> Test:
    """The test for a question that is one limit, sum, integral or derivative."""
    asks_whether = any(word.startswith(("conv", "div")) for word in words)
    asks_what = not asks_whether or not words.isdisjoint(("evaluate", "find", "value", "compute"))
    if subject.op == "sum" and not asks_what:
        return convergence.convergence(subject)
    if subject.op == "integral" and len(subject.args) == 1:
        return calculus.antiderivative(subject.args[0], subject.text, constant=True)
    if subject.op in ("lim", "sum", "integral") and asks_what:
        return calculus.value(subject)
    if subject.op == "deriv" and not subject.args[0].holds & CALCULUS:
        return calculus.derivative(subject.args[0], (subject.text,))
    raise Undecided("we can't tell what it asks for")


def _taylor_test(function: Node, variable: str, text: str, numbers: list[Node]) -> Test:
    degree = re.search(r"(?:degree|order)[ -](\d+)|\b(second|third)[ -](?:degree|order)", text, re.I)
    centred = re.search(r"\b(?:about|at|around)\b", text)
    if len(numbers) != bool(degree and degree[1]) + bool(centred) or not (centred or "maclaurin" in text.lower()):
        raise Undecided("it has numbers that we can't place")
    centre = ZERO if not centred else numbers[0 if not degree or centred.start() < degree.start() else -1]
    count = None if not degree else int(degree[1] or _ORDINALS[degree[2].lower()])
    terms = re.search(r"first (\w+) (?:nonzero )?terms", text)
    if ("terms" in text) != bool(terms and terms[1] in NUMBER_WORDS):
        raise Undecided("we can't tell how many terms it asks for")
    return calculus.taylor(function, variable, centre, count, NUMBER_WORDS[terms[1]] if terms else 3)


def _variable(subject: Node, text: str) -> str:
    if match := re.search(r"respect to \$?([a-z])\b", text):
        return match[1]
    if subject.op in ("lim", "sum", "integral", "deriv"):
        return subject.text
    return next(iter(subject.symbols)) if len(subject.symbols) == 1 else "x"


def _subject_of(page: Page) -> Chain | None:
    """The one limit, sum, integral or formula in a question."""
    formulas = [c for c in page.chains if c.last.symbols and c.last.op not in ("sym", "apply", "rel", "interval")]
    found = [chain for chain in page.chains if chain.last.holds & CALCULUS] or formulas
    return found[0] if len(found) == 1 and (len(found[0].sides) == 1 or found[0].label) else None


def calculus_problem(text: str) -> Problem | None:
    text = _UP_TO_A_POWER.sub(lambda power: f"to degree {power[1] or digit(power[2])}", text)
    bounded, unbounded = _BARE_SIGMA.subn(r"\\sum_{n=2}^{∞}", text)  # Where a series starts can't affect convergence.
    page = page_of(question_lines(bounded), Setting())
    chain = _subject_of(page)
    if chain is None or not (chain.last.holds & CALCULUS or _ASKS_FOR_CALCULUS.search(text)):
        return None
    subject, variable = chain.last, _variable(chain.last, text)
    body = subject.args[0] if subject.op in ("integral", "deriv") else subject
    expands = bool(re.search("taylor|maclaurin", text, re.I))
    is_expanded = not any(part.op == "pow" and part.args[0].op == "paren" for part in walk(body))
    if len(body.symbols) == 1 and is_expanded and calculus.degree_of(body, variable) is not None and not expands:
        return None  # The calculus of polynomials is school work, which has rules of its own.
    if subject.holds & CALCULUS:
        givens = Givens(subject=subject, variable=variable)
    else:
        givens = Givens(dict.fromkeys([chain.label] if chain.label else "fy", subject), variable=variable)
    is_plain_derivative = len(body.symbols) == 1 and not expands and subject.op not in ("lim", "sum", "integral")
    problem = Problem(setting=Setting(), givens=givens, exclusive=not is_plain_derivative)
    if unbounded and re.search(r"\b(?:evaluate|find|value|compute)\b", text, re.I):
        return problem
    try:
        tests = _calculus_tests(page, subject, text)
    except NeedsExtra:
        return replace(problem, checks=(lacking_extra,))
    except MathsError:
        return problem
    return replace(problem, checks=tuple(check_of(test, Setting()) for test in tests))
