"""What a university question asks for.

A question gets checks only if every word and every piece of maths in it is accounted for: "the determinant of 2A" is
not the determinant of A.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from unicodedata import digit

from whywrong.maths.comparing import worked
from whywrong.maths.limits import MathsError, NeedsExtra, OutOfWork, Undecided, budget
from whywrong.maths.tree import CALCULUS, OPAQUE, STRUCTURE, ZERO, Node, walk
from whywrong.maths.values import rational
from whywrong.maths.vocabulary import NUMBER_WORDS
from whywrong.subjects import calculus, convergence, differential, eigen, languages, matrices, vectors
from whywrong.subjects.chains import Givens, characteristic_of
from whywrong.subjects.machines import machine_in, plain
from whywrong.subjects.notation import FUNCTIONS, derivative_named, reading_of
from whywrong.subjects.outcomes import Check
from whywrong.subjects.pages import Chain, Page, Setting, Test, page_of
from whywrong.subjects.running import WORK, check_of, guarded, lacking_extra
from whywrong.subjects.spaces import rank
from whywrong.subjects.specifications import on_matrix, setting_for


@dataclass(frozen=True, slots=True)
class Problem:
    checks: tuple[Check, ...] = ()
    """The answer is right if all are met. Empty where we know the subject but not the task."""
    setting: Setting | None = None
    """How to read its scripts; None where they are not algebra."""
    givens: Givens = field(default_factory=Givens)
    matrix: Node | None = None
    """What a row reduction starts from."""
    exclusive: bool = True
    """Whether school rules would misjudge its working, so that they must judge none of it."""


_COMMON = (
    "find compute calculate determine evaluate give write down state obtain work out what is are the a an of for and "
    "its all to in with by using use let be given where consider following below show your working steps each then "
    "hence if it exists exist or that please answer exact value values method whether explain justify does not"
)
_MATRIX_WORDS = (
    "matrix matrices determinant det inverse invert rank eigenvalue eigenvalues eigenvector eigenvectors eigenspace "
    "corresponding associated basis bases null nul nullspace space kernel column col row rows reduce reduced echelon "
    "form rref put bring convert into operations elementary reduction gaussian gauss jordan elimination cofactor "
    "expansion solve system linear equations augmented general solution solutions set parametric vector"
)
_CALCULUS_WORDS = (
    "limit integral integrate indefinite definite improper antiderivative parts substitution partial fractions sum "
    "series infinite geometric converge converges diverge diverges convergent divergent convergence test absolutely "
    "conditionally derivative derivatives differentiate first second third respect taylor maclaurin polynomial "
    "degree order about two three four five nonzero terms "
    "at around centred centered function rule product quotient chain l'hopital's hopital's hôpital's ratio"
)
_EQUATION_WORDS = (
    "solve solution general particular differential equation ode pde ivp initial boundary problem condition conditions "
    "subject satisfying satisfies such when heat wave separation variables separable exact linear integrating factor "
    "first second order homogeneous undetermined coefficients on"
)
_AUTOMATA = re.compile(r"\b(?:[DN]FA|automat(?:on|a)|regular (?:expression|language)|regex)\b", re.I)
_LINEAR = re.compile(
    r"matri|eigen|basis|rank|echelon|rref|row.reduc|determinant|\bdet\b|gauss|parametric|\[.*[;\]].*\]", re.I
)
_ASKS_FOR_CALCULUS = re.compile(
    r"deriv|differentiat|integra|taylor|maclaurin|\b[a-z]'+\(|∂|\\partial|d[a-z]/d[a-z]", re.I
)
_BARE_SIGMA = re.compile(r"(?:[∑Σ]|\\sum)(?![\w\\]|\s*(?:\(?[a-z] ?=|from))")
_ONE_THING_OF_ANOTHER = re.compile(
    r"(?:determinant|rank|eigen\w+|space|inverse) of \$?(?:(?:the|its) (?:inv|red|row|rref)|[A-Z]\^)"
)
_UP_TO_A_POWER = re.compile(
    r"(?:up to|as far as)(?: and including)?(?: the)?(?: terms? in)? \$?[a-z](?:\^\{?(\d+)\}?|([²³⁴⁵⁶]))\$?(?: term)?"
)
_ORDINALS = {"first": 1, "second": 2, "third": 3}


def _understood(page: Page, vocabulary: str) -> set[str]:
    """The words of a question. Raises Undecided where one is outside the vocabulary."""
    words = {word for text, _ in page.lines for word in reading_of(text).words if word[:1].isalpha()}
    if not words <= {*_COMMON.split(), *vocabulary.split()}:
        raise Undecided("it has words that we don't know")
    return words


def _lines(text: str) -> tuple[str, ...]:
    """Its lines, with a LaTeX environment on one, and without hyphens between words or a count of marks."""
    text = re.sub(r"(?<=[A-Za-z]{3})-(?=[A-Za-z]{3})|[(\[]\d+ marks?[)\]]", " ", text)
    return tuple(filter(str.strip, [text] if r"\begin" in text else text.splitlines()))


def _role(node: Node, matrix: Node) -> str:
    """What a piece of maths does in a question about one matrix."""
    if node == matrix or node.op == "sym":
        return "name"
    if not node.symbols and not node.holds & STRUCTURE:
        return "number"
    if node.op == "call" and node.text in ("det", "abs") and _role(node.args[0], matrix) == "name":
        return "determinant"
    if node.op == "pow" and node.args[0].op == "sym" and rational(node.args[1]) == -1:
        return "inverse"
    raise Undecided("it has maths that we can't place")


def _matrix_tests(page: Page, matrix: Node) -> Iterator[Test]:
    words = _understood(page, _MATRIX_WORDS) | {_role(chain.last, matrix) for chain in page.chains}
    text = " ".join(line.text for line in page.lines)
    numbers = [chain.last for chain in page.chains if _role(chain.last, matrix) == "number"]
    if len(numbers) > bool(words & {"eigenvector", "eigenvectors", "eigenspace"}):
        raise Undecided("it has numbers that we can't place")
    if _ONE_THING_OF_ANOTHER.search(text):
        raise Undecided("it asks for one thing of another")
    if words & {"eigenvalue", "eigenvalues"} and not numbers:
        yield eigen.eigenvalues(matrix)
    if words & {"eigenvector", "eigenvectors", "eigenspace"}:
        yield eigen.eigenvectors(matrix, numbers[0] if numbers else None, whole="eigenvector" not in words)
    if "determinant" in words:
        yield matrices.determinant(matrix)
    if words & {"inverse", "invert"}:
        yield matrices.inverse(matrix)
    if "rank" in words:
        yield matrices.rank(matrix)
    spaces = {"null": r"\bnull?|kernel", "column": r"\bcol(?:umn)? ?(?:space|\()", "row": r"\brow (?:space|and)"}
    named = [vectors.Space(space) for space, pattern in spaces.items() if re.search(pattern, text, re.I)]
    yield from (vectors.basis(matrix, space) for space in named)
    if words & {"solve", "solution", "solutions"}:
        if "augmented" not in words:
            raise Undecided("it does not say what the system is")
        yield vectors.solution_set(matrix)
    elif words & {"echelon", "rref"} or ("reduce" in words and not named and not words & {"rank", "inverse"}):
        yield matrices.echelon_form(matrix, reduced=bool(words & {"reduced", "rref"}))


def _linear_algebra(text: str, key: str) -> Problem | None:
    page = page_of(_lines(text), Setting(grids=True))
    grids = [c for c in page.chains if c.last.op == "matrix" or (c.last.text == "det" and c.last.holds & STRUCTURE)]
    equations = [Node("rel", c.sides, "=") for c in page.chains if len(c.sides) == 2 and not c.last.holds & STRUCTURE]
    problem = Problem(_like_the_key(text, key), Setting(grids=True))
    with suppress(MathsError):
        if not grids and len(equations) == len(page.chains) > 0:
            _understood(page, _MATRIX_WORDS)
            matrix, unknowns = vectors.augmented(equations)
            check = on_matrix(vectors.solution_set(matrix, unknowns), matrix)
            return Problem((check,), Setting(grids=True, height=len(equations)), matrix=matrix)
    if len(grids) != 1:
        return problem if problem.checks or re.search("eigen|basis|echelon|row.reduc", text, re.I) else None
    subject = grids[0].last
    matrix = worked(subject if subject.op == "matrix" else subject.args[0])
    if matrix.op != "matrix":
        return None
    givens = Givens({grids[0].label or "A": matrix}, subject if subject is not matrix else None)
    school = len(matrix.args) < 3 and not re.search("eigen|basis|echelon|reduc|rank|space|augmented", text, re.I)
    problem = replace(problem, setting=Setting(True, len(matrix.args)), givens=givens, exclusive=not school)
    with suppress(MathsError):
        if "eigen" in text.lower():
            problem = replace(problem, givens=replace(givens, characteristic=eigen.characteristic(matrix)))
        else:
            problem = replace(problem, matrix=matrix)
        checks = tuple(on_matrix(test, matrix) for test in _matrix_tests(page, matrix))
        problem = replace(problem, checks=checks or problem.checks)
    return problem


def _dependent_system(text: str, key: str) -> Problem | None:
    """A system with a free unknown, whose solutions may be written in many ways. Any other is school work."""
    problem = _linear_algebra(text, key) if re.search(r"solve|solution", text, re.I) else None
    if problem is None or problem.matrix is None:
        return None
    rows = matrices.numeric_rows(problem.matrix)
    return problem if len(rows) > 1 and rank(rows) < len(rows[0]) - 1 else None


def _like_the_key(text: str, key: str) -> tuple[Check, ...]:
    """Any basis, multiple or parametrisation of the key, where the question leaves that choice open."""
    setting = Setting(grids=True)
    with suppress(MathsError):
        chains = page_of(tuple(key.splitlines()), setting).chains
        listed = [vector for chain in chains for vector in vectors.vectors_in(chain)]
        flat = vectors.flat_of(chains[0].last) if len(chains) == 1 else None
        if re.search(r"ortho|unit|normali|coordinates|respect|relative", text, re.I):
            return ()
        if flat and flat.directions:
            return (check_of(vectors.solutions_like(flat), setting),)
        if re.search(r"\ba basis\b", text, re.I) or (len(listed) == 1 and re.search(r"\ban eigenvector", text, re.I)):
            return (check_of(vectors.basis_like(listed, "the span of the key"), setting),)
    return ()


def _differential(text: str, key: str) -> Problem | None:
    lines = tuple(map(differential.without_differentials, _lines(text)))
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
        words = _understood(page, _EQUATION_WORDS)
    except Undecided:
        return False
    names = [c.last for c in page.chains if len(c.sides) == 1 and c.last.op in ("sym", "apply", "rel")]
    asks_a_value = any(name.op == "apply" and not name.symbols for name in names)
    all_placed = len(page.chains) - len(names) <= 1 + len(equation.conditions)
    is_open_ended = len(equation.variables) > 1 and not equation.conditions and "general" not in words
    return bool(words & {"solve", "solution"}) and all_placed and not asks_a_value and not is_open_ended


def _calculus_tests(page: Page, subject: Node, text: str) -> list[Test]:
    words = _understood(page, _CALCULUS_WORDS)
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


def _calculus(text: str) -> Problem | None:
    text = _UP_TO_A_POWER.sub(lambda power: f"to degree {power[1] or digit(power[2])}", text)
    bounded, unbounded = _BARE_SIGMA.subn(r"\\sum_{n=2}^{∞}", text)  # Where a series starts can't affect convergence.
    page = page_of(_lines(bounded), Setting())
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


_WORD = r"(?:the (?:sub)?string )?[\"']?(?P<word>\w+)[\"']?"
_HAVING = r"(?:with|have|has|having|contain(?:s|ing)?)"
_DESCRIPTIONS = {
    rf"end(?:s|ing)? (?:in|with) {_WORD}": "Σ*{word}",
    rf"(?:start|begin)(?:s|n?ing)? with {_WORD}": "{word}Σ*",
    rf"contain(?:s|ing)? {_WORD}(?: as a substring)?": "Σ*{word}Σ*",
    rf"{_HAVING} an even number of (?P<word>\w)'?s": "{rest}*({word}{rest}*{word}{rest}*)*",
    rf"{_HAVING} an odd number of (?P<word>\w)'?s": "{rest}*{word}{rest}*({word}{rest}*{word}{rest}*)*",
}
_CONVERSION = re.compile(r"convert (.*) (?:in)?to an? (?:equivalent )?(dfa|nfa)$", re.I)
_REQUEST = re.compile(
    r"(?:give|construct|design|draw|build|write|find) an? (?P<form>dfa|nfa|regular expression|regex) "
    r"(?:for|that (?:accepts|recogni[sz]es|matches)|accepting|recogni[sz]ing|equivalent to|describing) "
    r"(?:the language |the set |exactly |the |all |of |described by |regular expression |regex |L ?= ?)*"
    r"(?:(?P<binary>binary )?strings (?:over (?:the alphabet )?\{[^{}]*\} )?(?:that |which )?(?P<description>.*)"
    r"|(?:L\((?P<inner>.*)\)|(?P<regex>.*?))(?: over (?:the alphabet )?\{[^{}]*\})?)",
    re.I,
)


def _target_text(request: re.Match[str], alphabet: frozenset[str]) -> str:
    if request["description"] is None:
        return request["inner"] or request["regex"]
    for pattern, regex in _DESCRIPTIONS.items():
        if (match := re.fullmatch(pattern, request["description"])) and set(match["word"]) <= alphabet:
            return regex.format(word=match["word"], rest=f"({'|'.join(sorted(alphabet - {match['word']})) or 'ε'})")
    return ""


def _automata(text: str, key: str) -> Problem:
    text = plain(text).rstrip(". ")
    request = _REQUEST.fullmatch(_CONVERSION.sub(r"give a \2 for \1", text))
    named = re.search(r"(?:over|alphabet|Σ ?=)[ a-z]*\{([\w, ]+)\}", text)
    alphabet = frozenset(filter(str.isalnum, named[1] if named else "01" * ("binary" in text)))
    wanted = re.search(r"\b(?:an?|to|into|equivalent) (dfa|nfa|reg)", text, re.I)
    form = languages.Form(wanted[1].lower().replace("reg", "regex")) if wanted else languages.Form.ANY
    if re.search(r"minim|fewest|at most \w+ states", text, re.I):
        return Problem()
    for source in (key, _target_text(request, alphabet) if request else ""):
        with suppress(MathsError):
            drawn = machine_in(source.splitlines(), alphabet)
            is_prose = re.search(r"[a-z]{2} [a-z]{2}|^[a-z]{3,}$", source) and not set(source) <= alphabet | {" "}
            if (drawn and not drawn.doubt) or (source and not is_prose and wanted):
                target = drawn.machine if drawn else languages.regexes(source, alphabet)[0]
                return Problem((guarded(languages.language(target, form, alphabet)),))
    return Problem()


def problem_in(text: str, key: str) -> Problem | None:
    """None where it is not a university question."""
    try:
        with budget(WORK):
            return _automata(text, key) if _AUTOMATA.search(text) else _algebraic(text, key)
    except NeedsExtra:
        return Problem((lacking_extra,))
    except (MathsError, OutOfWork):
        return None


def _algebraic(text: str, key: str) -> Problem | None:
    problem = _linear_algebra(text, key) if _LINEAR.search(text) else None
    problem = problem or _differential(text, key) or _calculus(text) or _dependent_system(text, key)
    key_lines = key.splitlines()
    if problem and key_lines and any(check(key_lines).met is False for check in problem.checks):
        return replace(problem, checks=_like_the_key(text, key))  # The teacher's key outranks our reading.
    return problem
