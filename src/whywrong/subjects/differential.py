"""Ordinary and partial differential equations: the student's solution is put into the equation and its conditions."""

import re
from dataclasses import dataclass, replace
from functools import reduce
from zlib import crc32

from flint import fmpq

from whywrong.maths.calculus import derivative
from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError, Undecided
from whywrong.maths.tree import (
    CALCULUS,
    IMAGINARY,
    ONE,
    OPAQUE,
    STRUCTURE,
    UNKNOWN_FUNCTION,
    ZERO,
    Node,
    add,
    branches,
    call,
    div,
    joined,
    minus,
    mul,
    neg,
    number,
    rebuilt,
    substitute,
    sym,
    walk,
)
from whywrong.maths.values import approximately, evaluate, precision
from whywrong.maths.writing import to_text
from whywrong.subjects import spaces
from whywrong.subjects.agreement import disagreement
from whywrong.subjects.notation import as_use, derivative_named
from whywrong.subjects.outcomes import Outcome
from whywrong.subjects.pages import Chain, Page, Test, unless_cut_short

_VARIABLES = "xyzrθt"
_CONSTANT = re.compile(r"[A-EKa-dk](?:_\w)?|[a-z]_0")
_DIFFERENTIALS = re.compile(r"(?<![/A-Za-z{])d([xyt])\b(?! ?/)")
_MAX_ORDER = 6


@dataclass(frozen=True, slots=True)
class Equation:
    left: Node
    right: Node
    unknown: str
    variables: tuple[str, ...]
    """Empty where primes leave the variable unsaid."""
    order: int
    conditions: tuple[tuple[Node, Node], ...]
    """Each use of the unknown, such as y'(0), and its value."""

    @property
    def letters(self) -> frozenset[str]:
        """The variables and parameters."""
        sides = (self.left, self.right, *(side for condition in self.conditions for side in condition))
        names = {name for side in sides for name in side.symbols if derivative_named(name)[0] != self.unknown}
        return frozenset(names).union(self.variables)


def without_differentials(text: str) -> str:
    """`M dx + N dy = 0` as `M + N y' = 0`."""
    if sorted(_DIFFERENTIALS.findall(text)) not in (["x", "y"], ["t", "y"]):
        return text
    variable = min(_DIFFERENTIALS.findall(text))
    return _DIFFERENTIALS.sub(lambda match: f"* y_{{{variable}}}" if match[1] == "y" else "* 1", text)


def _derivatives(node: Node) -> list[tuple[str, str]]:
    """The function and variables of each derivative in it, with `'` for a variable that goes unsaid."""
    names = (derivative_named(part.text, "'") for part in walk(node) if part.op in ("sym", "apply"))
    # A' is the complement of a set or the image of a point.
    return [(function, by) for function, by in names if by and not ("'" in by and function in "ABCDE")]


def is_differential(chain: Chain) -> bool:
    """Whether it is an equation in the derivatives of a function, and not a condition on one."""
    uses = [part for side in chain.sides for part in walk(side) if _derivatives(part) and not part.args[1:]]
    at_a_point = any(part.op == "apply" and not part.symbols for part in uses) or _is_condition(chain)
    return len(chain.sides) == 2 and bool(uses) and not at_a_point


def _is_condition(chain: Chain) -> bool:
    use = as_use(chain.sides[0])
    fixed = use is not None and any(arg.op != "sym" or arg.text not in _VARIABLES for arg in use[1])
    return len(chain.sides) > 1 and fixed and not _derivatives(chain.last)


def with_conditions_applied(chains: tuple[Chain, ...]) -> tuple[Chain, ...]:
    """`y = 2 when x = 0` as `y(0) = 2`."""
    points = [chain for chain in chains if chain.label in ("x", "t") and re.search(r"\b(?:when|at)\b", chain.intro)]
    if len(points) != 1 or points[0].last.symbols:
        return chains

    def applied(chain: Chain) -> Chain:
        if not chain.label or chain.sides[0].args or chain.last.symbols:
            return chain
        return replace(chain, sides=(Node("apply", (points[0].last,), chain.label), chain.last))

    return (chains[0], *(applied(chain) for chain in chains[1:] if chain is not points[0]))


def equation_in(chains: tuple[Chain, ...]) -> Equation:
    """The one differential equation among the chains, with the conditions on its unknown."""
    equations = [chain for chain in chains if is_differential(chain)]
    derivatives = [pair for chain in equations for side in chain.sides for pair in _derivatives(side)]
    if len(equations) != 1 or len({function for function, _ in derivatives}) != 1:
        raise Undecided("it is not one differential equation in one unknown function")
    (left, right), unknown = equations[0].sides, derivatives[0][0]
    order = max(len(by) for _, by in derivatives)
    if order > _MAX_ORDER or (left.holds | right.holds) & (OPAQUE | STRUCTURE | CALCULUS):
        raise Undecided("it is not a differential equation that we can read")
    conditions = tuple(
        (side, chain.last) for chain in chains if _is_condition(chain) for side in chain.sides[:-1] if as_use(side)
    )
    if any(derivative_named(use[0])[0] != unknown for side, _ in conditions if (use := as_use(side))):
        raise Undecided("it has a condition on something other than its unknown")
    named = {letter for _, by in derivatives for letter in by} - {"'"}
    if not named:
        named = {"x", "t"}.intersection(left.symbols | right.symbols) - {unknown}
    arguments = [use[1] for side, _ in conditions if (use := as_use(side))]
    places = {arg.text: i for args in arguments for i, arg in enumerate(args) if arg.text in set(_VARIABLES)}
    variables = sorted(named | places.keys(), key=_VARIABLES.find)
    for name, place in places.items():
        variables.remove(name)
        variables.insert(place, name)
    if any(len(args) != max(len(variables), 1) for args in arguments):
        raise Undecided("its conditions do not fit its variables")
    return Equation(left, right, unknown, tuple(variables), order, conditions)


def _put(equation: Equation, node: Node, solution: Node, is_condition: bool = False) -> Node:
    """The tree with the solution and its derivatives in place of the unknown."""
    use = as_use(node) if is_condition or node.op != "mul" else None
    function, by = derivative_named(use[0], equation.variables[0]) if use else ("", "")
    if use is None or function != equation.unknown:
        return node.with_args([_put(equation, arg, solution) for arg in node.args]) if node.args else node
    result = reduce(derivative, by, solution)
    if is_condition:
        return substitute(result, dict(zip(equation.variables, use[1], strict=True)))
    if all(arg.text in equation.variables for arg in use[1]):
        return result
    return mul(result, _put(equation, joined("tuple", use[1]), solution))  # y'(1 + x) is a product.


def _with_functions(node: Node) -> Node:
    """With F(x + 2t), which the reader takes for a product, as an arbitrary function."""
    node = node.with_args([_with_functions(arg) for arg in node.args]) if node.args else node
    if node.op != "mul" or node.args[1].op != "paren":
        return node
    *before, name = node.args[0].args if node.args[0].op == "mul" else node.args[:1]
    if name.op != "sym" or name.text[0] not in "FGHhφψΦΨ":
        return node
    return reduce(mul, [*before, Node("apply", node.args[1].args, name.text)])


def _concrete(node: Node) -> Node:
    """With each arbitrary function as one that has no special property."""

    def chosen(part: Node) -> Node:
        if part.op != "apply":
            return part
        if len(part.args) > 1 or "'" in part.text:
            raise Undecided("we can't work with that arbitrary function")
        seed = number(fmpq(crc32(part.text.encode()) % 89 + 7, 97))
        return add(call("atan", add(part.args[0], seed)), call("sin", mul(seed, part.args[0])))

    return rebuilt(node, UNKNOWN_FUNCTION, chosen)


def _independence(functions: list[Node], names: list[str]) -> int:
    """The rank of the Jacobian of the functions by the names."""
    slopes = [[derivative(function, name) for name in names] for function in functions]
    problem: MathsError = Undecided()
    for scale in (1, 9, fmpq(1, 9)):
        point = {name: value * scale for name, value in spaces.generic(add(*functions)).items()}
        try:
            return spaces.rank([[evaluate(s, point, bool(s.holds & IMAGINARY)) for s in row] for row in slopes])
        except MathsError as error:
            problem = error
    raise problem


def _explicit_fault(equation: Equation, given: Node, general: bool) -> str | None:
    solution = _concrete(given)
    left, right = (_put(equation, side, solution) for side in (equation.left, equation.right))
    if found := disagreement(left, right):
        where = "" if given.holds & UNKNOWN_FUNCTION else f": {found.describe('the left side', 'the right side')}"
        return f"It does not satisfy the equation{where}."
    for use, value in equation.conditions:
        if disagreement(value, _put(equation, use, solution, is_condition=True)):
            return f"It satisfies the equation, but not the condition {to_text(use)} = {to_text(value)}."
    if not general:
        return None
    if len(equation.variables) > 1:
        functions = {part.text: part.args[0] for part in walk(given) if part.op == "apply"}
        if len(functions) < equation.order:
            return f"It is a solution, but the general one has {_some(equation.order, 'arbitrary function')}."
        distinct = _independence(list(functions.values()), list(equation.variables))
        if distinct < min(equation.order, len(equation.variables)):
            raise Undecided("we can't tell whether its arbitrary functions are independent")
        return None
    constants = sorted(given.symbols - equation.letters)
    jets = [reduce(derivative, equation.variables * count, solution) for count in range(equation.order)]
    if not constants or _independence(jets, constants) < equation.order:
        return f"It is a solution, but the general one has {_some(equation.order, 'independent constant')}."
    return None


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}"


def _implicit_fault(equation: Equation, curve: Node, general: bool) -> str | None:
    """The fault in `curve = 0` as a solution."""
    if equation.order > 1 or len(equation.variables) > 1:
        raise Undecided("we check implicit solutions only of ordinary equations of the first order")
    x, y = equation.variables[0], equation.unknown
    constants = sorted(curve.symbols - equation.letters - {y})
    slope = neg(div(derivative(curve, x), derivative(curve, y)))
    if constants and constants[0] in slope.symbols:
        rate = derivative(curve, constants[0])
        if constants[0] in rate.symbols:
            raise Undecided("we can't eliminate its constant")
        slope = substitute(slope, {constants[0]: neg(div(substitute(curve, {constants[0]: ZERO}), rate))})
    meanings = {f"{y}'": slope, f"{y}_{x}": slope}
    left, right = (substitute(_by_name(side, y), meanings) for side in (equation.left, equation.right))
    points = [{x: use[1][0], y: value} for side, value in equation.conditions if (use := as_use(side))]
    for (side, value), point in zip(equation.conditions, points, strict=True):
        if disagreement(ZERO, substitute(curve, point)):
            return f"It does not satisfy the condition {to_text(side)} = {to_text(value)}."
    if not equal(left, right) and (constants or not _holds_on(curve, minus(left, right), x, y, points)):
        if disagreement(left, right):
            return "Differentiating it does not give back the equation."
    return "It is a solution, but the general one has an arbitrary constant." if general and not constants else None


def _by_name(node: Node, unknown: str) -> Node:
    """With y(x) as y."""

    def named(part: Node) -> Node:
        return sym(part.text) if part.op == "apply" and derivative_named(part.text)[0] == unknown else part

    return rebuilt(node, UNKNOWN_FUNCTION, named)


def _holds_on(curve: Node, residue: Node, x: str, y: str, points: list[dict[str, Node]]) -> bool:
    """Whether the residue vanishes at a point of the curve near the initial one, found by Newton's method."""
    start = points[0] if points else {x: ONE, y: ONE}
    point = {x: approximately(evaluate(start[x])) + fmpq(1, 17), y: approximately(evaluate(start[y])) + fmpq(1, 99)}
    step = div(curve, derivative(curve, y))
    with precision():
        for _ in range(12):
            point[y] = fmpq((approximately(point[y] - evaluate(step, point)) * 10**60).floor(), 10**60)
        if not abs(evaluate(curve, point)) < fmpq(1, 10**50):
            raise Undecided("we found no point on its curve")
        return bool(abs(evaluate(residue, point)) < fmpq(1, 10**40))


def _candidates(equation: Equation, page: Page, particular: bool) -> list[tuple[Chain, bool]]:
    """Each line that could be the solution, and whether it is explicit."""
    found: list[tuple[Chain, bool]] = []
    names = {equation.unknown, *(f"{equation.unknown}_{end}" for end in ("g", "gen", "general", *"p" * particular))}
    for chain in page.chains:
        sides = (chain.sides[0], chain.last)
        if chain.checking or _is_condition(chain) or any(map(_derivatives, sides)):
            continue
        if any(side.holds & (STRUCTURE | OPAQUE) or "d" in side.symbols for side in sides):
            continue
        mentions = [equation.unknown in _by_name(side, equation.unknown).symbols for side in sides]
        alone = len(chain.sides) == 1 and chain is page.chains[-1] and not (found or chain.in_prose or mentions[0])
        if (chain.label in names and not mentions[1]) or alone:
            found.append((chain, True))
        elif len(chain.sides) > 1 and any(mentions) and (sides[0].symbols | sides[1].symbols) & {"x", "t"}:
            found.append((chain, False))
    return found


def _with_values(node: Node, page: Page, chain: Chain, equation: Equation, general: bool) -> Node:
    """With the parts named earlier, such as y_p, and the constants found later, put in."""
    parts = {c.label: c.last for c in page.chains if c.label.startswith(f"{equation.unknown}_") and c.step < chain.step}
    node = substitute(node, parts)
    later = [c for c in page.chains if c.step >= chain.step and _CONSTANT.fullmatch(c.label) and not c.last.symbols]
    return node if general else substitute(node, {c.label: c.last for c in later if not c.last.holds & STRUCTURE})


def solves(equation: Equation, general: bool) -> Test:
    """A solution that meets the conditions. With `general`, it has as many independent constants as the order."""

    def test(page: Page) -> Outcome:
        candidates = _candidates(equation, page, particular=not general and not equation.conditions)
        known = equation.letters | {equation.unknown, "x", "t"}
        with_constants = [pair for pair in candidates if (pair[0].sides[0].symbols | pair[0].last.symbols) - known]
        if not candidates:
            return Outcome(None, None, "No solution was found in it.")
        unread = [c for c in page.chains if c.label == equation.unknown and c.last.holds & OPAQUE]
        if general and unread and not with_constants:
            return Outcome(None, unread[-1].step, "What may be its general solution can't be read.")
        chain, explicit = (with_constants if general and with_constants else candidates)[-1]
        given = chain.last if explicit else _by_name(minus(chain.sides[0], chain.last), equation.unknown)
        given = _with_values(given, page, chain, equation, general)
        if given.holds & CALCULUS:
            return Outcome(None, chain.step, "Its last solution still holds a sum or an integral.")
        given = _with_functions(given) if len(equation.variables) > 1 else given
        unsaid = "t" if equation.unknown == "x" or ("t" in given.symbols and "x" not in given.symbols) else "x"
        stated = replace(equation, variables=equation.variables or (unsaid,))
        for branch in branches(given):
            if fault := (_explicit_fault if explicit else _implicit_fault)(stated, branch, general):
                if strays := sorted(name for name in given.symbols - known if not _CONSTANT.fullmatch(name)):
                    return Outcome(None, chain.step, f"We can't tell what {strays[0]} stands for in its last solution.")
                return Outcome(False, chain.step, fault)
        met = "the equation and its conditions" if equation.conditions else "the equation"
        return Outcome(True, chain.step, f"It satisfies {met}{', and is general' * general}.")

    return unless_cut_short(test)
