"""A rubric item's specification as a check."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from whywrong.maths.comparing import worked
from whywrong.maths.limits import MathsError, NeedsExtra, OutOfWork, Unreadable, budget
from whywrong.maths.tree import ZERO, Node
from whywrong.subjects import calculus, convergence, differential, eigen, languages, matrices, vectors
from whywrong.subjects.machines import machine_in
from whywrong.subjects.notation import FUNCTIONS
from whywrong.subjects.outcomes import Check, Specification
from whywrong.subjects.pages import Setting, Test, maths_in, page_of
from whywrong.subjects.running import WORK, check_of, guarded, lacking_extra

_GRIDS = Setting(grids=True)
_Option = TypeVar("_Option", bound=StrEnum)


@dataclass(frozen=True, slots=True)
class _Fields:
    given: dict[str, list[str]]

    def text(self, name: str) -> str:
        if name not in self.given:
            raise Unreadable(f'"{name}" is missing')
        return ", ".join(self.given[name])

    def maths(self, name: str = "of") -> Node:
        return maths_in(self.text(name), Setting())

    def optional(self, name: str) -> Node | None:
        return self.maths(name) if name in self.given else None

    def matrix(self) -> Node:
        matrix = worked(maths_in(self.text("of"), _GRIDS))
        if matrix.op != "matrix":
            raise Unreadable('"of" is not a matrix')
        return matrix

    def binder(self, op: str, noun: str) -> Node:
        subject = self.maths()
        if subject.op != op or len(subject.args) < 2:
            raise Unreadable(f'"of" is not {noun}')
        return subject

    def flag(self, name: str, default: bool = False) -> bool:
        text = self.text(name).lower() if name in self.given else str(default).lower()
        if text not in ("true", "yes", "false", "no"):
            raise Unreadable(f'"{name}" must be yes or no')
        return text in ("true", "yes")

    def count(self, name: str) -> int | None:
        if name in self.given and not self.text(name).isdecimal():
            raise Unreadable(f'"{name}" must be a whole number')
        return int(self.text(name)) if name in self.given else None

    def option(self, name: str, options: type[_Option]) -> _Option:
        if self.text(name).lower() not in list(options):
            raise Unreadable(f'"{name}" must be one of {", ".join(options)}')
        return options(self.text(name).lower())

    def variables(self, function: Node) -> tuple[str, ...]:
        named = tuple(filter(str.isalpha, self.text("by"))) if "by" in self.given else tuple(function.symbols)
        if not named or ("by" not in self.given and len(named) > 1):
            raise Unreadable('"by" must name the variable')
        return named


def on_matrix(test: Test, matrix: Node) -> Check:
    return check_of(test, Setting(grids=True, height=len(matrix.args)))


def _of_matrix(build: Callable[[Node, _Fields], Test]) -> Callable[[_Fields], Check]:
    return lambda fields: on_matrix(build(fields.matrix(), fields), fields.matrix())


def _of_calculus(build: Callable[[_Fields], Test]) -> Callable[[_Fields], Check]:
    return lambda fields: check_of(build(fields), Setting())


def _basis(fields: _Fields) -> Check:
    if "span" in fields.given:
        chains = page_of((fields.text("span"),), _GRIDS).chains
        return check_of(vectors.basis_like([v for chain in chains for v in vectors.vectors_in(chain)]), _GRIDS)
    test = vectors.basis(fields.matrix(), fields.option("space", vectors.Space), fields.flag("follow_through"))
    return on_matrix(test, fields.matrix())


def _solution_set(fields: _Fields) -> Check:
    chains = page_of((fields.text("of"),), _GRIDS).chains
    if chains and all(len(chain.sides) == 2 and chain.last.op != "matrix" for chain in chains):
        matrix, unknowns = vectors.augmented([Node("rel", chain.sides, "=") for chain in chains])
    else:
        matrix, unknowns = fields.matrix(), ()
    return on_matrix(vectors.solution_set(matrix, unknowns, fields.flag("follow_through")), matrix)


def _derivative(fields: _Fields) -> Test:
    by = fields.variables(fields.maths())
    return calculus.derivative(fields.maths(), by * min(fields.count("order") or 1, 9), fields.optional("at"))


def _antiderivative(fields: _Fields) -> Test:
    return calculus.antiderivative(fields.maths(), fields.variables(fields.maths())[0], fields.flag("constant"))


def _taylor(fields: _Fields) -> Test:
    variable, centre = fields.variables(fields.maths())[0], fields.optional("at") or ZERO
    return calculus.taylor(fields.maths(), variable, centre, fields.count("degree"), fields.count("terms") or 3)


def setting_for(equation: differential.Equation) -> Setting:
    return Setting(functions=FUNCTIONS - set(equation.variables) | {equation.unknown})


def _solves(fields: _Fields) -> Check:
    texts = (differential.without_differentials(fields.text("of")), *fields.given.get("conditions", []))
    chains = page_of(texts, Setting(functions=FUNCTIONS | {"x"})).chains
    equation = differential.equation_in(chains)
    if len(chains) > 1 + len(equation.conditions) or (len(texts) > 1 and not equation.conditions):
        raise Unreadable("a condition is not of the form y(0) = 1")
    general = fields.flag("general", default=not equation.conditions)
    return check_of(differential.solves(equation, general), setting_for(equation))


def _language(fields: _Fields) -> Check:
    alphabet = frozenset(filter(str.isalnum, fields.text("alphabet"))) if "alphabet" in fields.given else frozenset()
    lines = [line for text in fields.given.get("of", []) for line in text.splitlines()]
    drawn = machine_in(lines, alphabet)
    if drawn is not None and drawn.doubt:
        raise Unreadable(drawn.doubt)
    target = drawn.machine if drawn else languages.regexes(fields.text("of"), alphabet)[0]
    form = fields.option("as", languages.Form) if "as" in fields.given else languages.Form.ANY
    return guarded(languages.language(target, form, alphabet))


_MATRIX = '"[1 2; 3 4]"'
_KINDS: dict[str, tuple[Callable[[_Fields], Check], str, str]] = {
    "row_operations": (_of_matrix(lambda m, _: matrices.row_operations(m)), "", _MATRIX),
    "echelon_form": (
        _of_matrix(lambda m, f: matrices.echelon_form(m, f.flag("reduced"), f.flag("follow_through"))),
        "reduced follow_through",
        f"{{of: {_MATRIX}, reduced: yes}}",
    ),
    "determinant": (_of_matrix(lambda m, _: matrices.determinant(m)), "", _MATRIX),
    "inverse": (_of_matrix(lambda m, _: matrices.inverse(m)), "", _MATRIX),
    "rank": (_of_matrix(lambda m, f: matrices.rank(m, f.flag("follow_through"))), "follow_through", _MATRIX),
    "eigenvalues": (_of_matrix(lambda m, _: eigen.eigenvalues(m)), "", _MATRIX),
    "eigenvectors": (
        _of_matrix(lambda m, f: eigen.eigenvectors(m, f.optional("eigenvalue"), f.flag("basis", default=True))),
        "eigenvalue basis",
        '{of: "[2 1; 1 2]", eigenvalue: 3}',
    ),
    "basis": (_basis, "space span follow_through", '{of: "[1 2; 2 4]", space: column}'),
    "solution_set": (_solution_set, "follow_through", '"x + y + z = 1, x - y = 0"'),
    "limit": (_of_calculus(lambda f: calculus.value(f.binder("lim", "a limit"))), "", '"lim x->0 sin(x)/x"'),
    "derivative": (_of_calculus(_derivative), "by order at", '{of: "x^2 y", by: x}'),
    "antiderivative": (_of_calculus(_antiderivative), "by constant", '{of: "x cos(x)", constant: yes}'),
    "integral": (
        _of_calculus(lambda f: calculus.value(f.binder("integral", "a definite integral"))),
        "",
        '"integral from 1 to inf of 1/x^2 dx"',
    ),
    "series": (_of_calculus(lambda f: calculus.value(f.binder("sum", "a sum"))), "", '"sum n=0 to inf of 1/2^n"'),
    "taylor": (_of_calculus(_taylor), "by at degree terms", '{of: "ln(x)", at: 1, degree: 3}'),
    "convergence": (
        _of_calculus(lambda f: convergence.convergence(f.binder("sum", "a sum"))),
        "",
        '"sum n=1 to inf of 1/n^2"',
    ),
    "solves": (_solves, "conditions general", '{of: "y\' = 2y", conditions: ["y(0) = 1"]}'),
    "language": (_language, "as alphabet", '{of: "(a|b)*ab", as: dfa}'),
}


def check_for(kind: str, specification: Specification) -> Check:
    """Raises ValueError, with a remedy, where the specification can't be used."""
    build, options, example = _KINDS[kind]
    given = {"of": specification} if isinstance(specification, str) else specification
    allowed = ["of", *options.split()]
    for name in given:
        if name not in allowed:
            raise ValueError(f'{kind} has no field "{name}"; its fields are {", ".join(allowed)}')
    try:
        with budget(WORK):
            return build(_Fields({name: [text] if isinstance(text, str) else text for name, text in given.items()}))
    except NeedsExtra:
        return lacking_extra
    except (MathsError, OutOfWork) as error:
        raise ValueError(f"{kind} can't be used, because {error}; write it as in {kind}: {example}") from error
