"""Where a script has a result, in any form that counts as the same one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from whywrong.grading.results import Result, is_commonplace, is_name
from whywrong.grading.sameness import alike, same
from whywrong.grading.scripts import Known, Script
from whywrong.maths.forms import Form, Shape, has_form
from whywrong.maths.limits import budget, spend, spend_once
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import CALCULUS, STRUCTURE, ZERO, Node, substitute, sym, unsigned

_MOST_OWN_LETTERS = 3


def find(script: Script, wanted: Result, anywhere: bool = True) -> Result | None:
    """Where the script has the result. One that could not turn up by chance may be in any part."""
    results = script.results
    if anywhere and len(script.lines) < len(script.every_line):
        # A part with no label may still be there, at the end.
        own = script.lines
        lines = (own or script.every_line[-1:]) if is_commonplace(wanted) else (*own, *script.every_line)
        results = [result for line in lines for result in line.results]
    if not results:
        return None
    spend(len(results))
    ending = (script.results or results)[-1].line
    given, strict, cost = _place(script.known, wanted)
    spend_once(wanted, cost)
    for result in sorted(results, key=lambda result: -result.line) if given else results:
        if _is_about(result, wanted, script.known.names, result.line == ending):
            if any(_has_value(version, wanted, strict) for version in _relettered(result, wanted, script)):
                return result
    return None


def is_given(given: Iterable[Result], result: Result) -> bool:
    """Whether the question states it in the same words, so that writing it shows nothing."""
    if result.earlier and not result.value.args:
        return False  # A number that was worked out may happen to be in the question too.
    namesakes = (other.value for other in given if other.label == result.label)
    return any(same(value, result.value) and alike(value, result.value) for value in namesakes)


def _relettered(result: Result, wanted: Result, script: Script) -> Iterator[Result]:
    """The result, and then with the rubric's letters in place of those that the student chose."""
    yield result
    if not script.unused or not script.invented:
        return
    own, ours = sorted(result.value.symbols & script.invented), wanted.value.symbols & script.unused
    if 0 < len(own) == len(ours) <= _MOST_OWN_LETTERS and not is_commonplace(wanted):
        for letters in permutations(sorted(ours)):
            new = dict(zip(own, map(sym, letters), strict=True))
            earlier = tuple(substitute(side, new) for side in result.earlier)
            yield replace(result, value=substitute(result.value, new), earlier=earlier)


@lru_cache(maxsize=4_096)
def _place(known: Known, wanted: Result) -> tuple[bool, bool, int]:
    """Whether the question gives the result, whether its form is what earns the mark, and the work it took to tell.

    The form matters where the question or another item says the same in another form.
    """
    others = (other for other in (*known.given, *known.expected) if not other.passing or other.value.args)
    with budget() as work:
        form_matters = any(agree(other, wanted) and not written_alike(other, wanted) for other in others)
        return is_given(known.given, wanted), form_matters, work.spent


def written_alike(one: Result, other: Result) -> bool:
    statement = is_statement(one.value) or is_statement(other.value)
    return alike(one.tree, other.tree) if statement else alike(one.value, other.value)


def agree(one: Result, other: Result) -> bool:
    """Whether the two say the same, in whatever form."""
    if one.name and other.name and one.label != other.label:
        return False
    statement = is_statement(one.value) or is_statement(other.value)
    return bool(same(one.tree, other.tree) if statement else same(one.value, other.value))


def _is_about(result: Result, wanted: Result, names: frozenset[str], closing: bool) -> bool:
    """Whether the two could be about the same quantity. `names` each have a meaning in the rubric."""
    if is_statement(result.value) or is_statement(wanted.value) or (wanted.name and result.label == wanted.label):
        return True
    # A line that opens with "=" takes the name above it, which may be only a substitution.
    distinctive = bool(wanted.value.holds & CALCULUS)
    if result.label in names and (wanted.name or not (closing or distinctive)):
        return False
    if is_commonplace(wanted):
        return closing or (not wanted.name and bool(result.earlier))
    return closing or not (result.passing and not unsigned(result.value).args)


def _has_value(result: Result, wanted: Result, strict: bool) -> bool:
    if is_statement(result.value) or is_statement(wanted.value):
        if wanted.name and not wanted.value.symbols:
            return False  # 3x = 15 is not yet x = 5.
        if not wanted.name and not is_statement(wanted.value) and result.value.op == "rel" and result.value.text == "=":
            return wanted.value.size > 3 and any(_fits(side, wanted.value, True) for side in result.value.args)
        return _fits(result.tree, wanted.tree, strict) or _is_its_point(result, wanted.value)
    if _is_worked_out(wanted.value):
        return _is_worked_out(result.value) and _fits(result.value, wanted.value, strict)
    return any(_fits(side, wanted.value, strict) for side in (result.value, *result.earlier))


def _is_its_point(result: Result, equation: Node) -> bool:
    """Whether it is an equation less the side that goes without saying: the 0 of a product, or the c² of a sum."""
    if result.name or is_statement(result.value) or (equation.op, equation.text) != ("rel", "="):
        return False
    left, right = equation.args
    if right == ZERO:
        return _fits(result.value, left, strict=True)
    is_power = left.op == "pow" and is_name(left.args[0]) and not right.symbols
    return is_power and bool(result.earlier) and _has_value(result, Result(right), strict=True)


def _fits(tree: Node, wanted: Node, strict: bool) -> bool:
    return bool(same(tree, wanted)) and (not strict or alike(tree, wanted))


def _is_worked_out(value: Node) -> bool:
    return not value.symbols and not value.holds & STRUCTURE and value.op != "fact" and _is_number(value)


def _is_number(value: Node) -> bool:
    return has_form(value, Form(Shape.NUMBER))
