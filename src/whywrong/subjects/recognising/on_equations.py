"""Questions that ask for the solution of a differential equation."""

from dataclasses import replace

from whywrong.maths.limits import MathsError, Undecided
from whywrong.subjects import differential
from whywrong.subjects.chains import Givens, characteristic_of
from whywrong.subjects.notation import FUNCTIONS
from whywrong.subjects.pages import Page, Setting, page_of
from whywrong.subjects.recognising.problems import Problem, question_lines, understood
from whywrong.subjects.running import check_of
from whywrong.subjects.specifications import setting_for

_EQUATION_WORDS = (
    "solve solution general particular differential equation ode pde ivp initial boundary problem condition conditions "
    "subject satisfying satisfies such when heat wave separation variables separable exact linear integrating factor "
    "first second order homogeneous undetermined coefficients on"
)


def differential_problem(text: str, key: str) -> Problem | None:
    lines = tuple(map(differential.without_differentials, question_lines(text)))
    page = page_of(lines, Setting(functions=FUNCTIONS | {"x"}))
    if not any(map(differential.is_differential, page.chains)):
        return None
    page = replace(page, chains=differential.with_conditions_applied(page.chains))
    try:
        equation = differential.equation_in(page.chains)
    except MathsError:
        return Problem()
    roots = characteristic_of(equation.left, equation.right, equation.unknown) if len(equation.variables) < 2 else None
    problem = Problem(setting=setting_for(equation), givens=Givens(characteristic=roots, unknown=equation.unknown))
    general = not equation.conditions and "particular" not in text.lower()
    check = check_of(differential.solves(equation, general), setting_for(equation))
    # A key that solves the equation shows what is asked, however the question is worded.
    is_asked = bool(key and check(key.splitlines()).met) or _asks_for_a_solution(page, equation)
    return replace(problem, checks=(check,)) if is_asked else problem


def _asks_for_a_solution(page: Page, equation: differential.Equation) -> bool:
    try:
        words = understood(page, _EQUATION_WORDS)
    except Undecided:
        return False
    names = [c.last for c in page.chains if len(c.sides) == 1 and c.last.op in ("sym", "apply", "rel")]
    asks_a_value = any(name.op == "apply" and not name.symbols for name in names)
    all_placed = len(page.chains) - len(names) <= 1 + len(equation.conditions)
    is_open_ended = len(equation.variables) > 1 and not equation.conditions and "general" not in words
    return bool(words & {"solve", "solution"}) and all_placed and not asks_a_value and not is_open_ended
