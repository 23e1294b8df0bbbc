"""An answer to "solve": does it give all the solutions, only those, and with the unknown on its own?"""

from whywrong.maths.choices import Choice
from whywrong.maths.comparing import members, worked
from whywrong.maths.roots import is_periodic
from whywrong.maths.solutions import overlap, solutions
from whywrong.maths.statements import (
    NEVER,
    as_statement,
    cases,
    given_values,
    gives_values,
    is_statement,
    relations,
)
from whywrong.maths.tree import IMAGINARY, Node, joined, relation, substitute, sym
from whywrong.maths.units import without_units
from whywrong.maths.values import Point
from whywrong.questions import Goal, Task
from whywrong.records import Verdict
from whywrong.steps.equations import takes_positive_root
from whywrong.steps.fits import Fit, exactly, matched, number_fit
from whywrong.steps.rulings import Ruling, unfinished


def solutions_fit(task: Task, key: Node, answer: Node) -> Fit | Ruling:
    names = task.unknowns or tuple(sorted(key.symbols))
    in_radians = is_periodic(key) and Choice.DEGREES not in task.reading
    answer = worked(answer if in_radians else without_units(answer))
    if answer.op in ("interval", "union") or (answer.op == "tuple" and len(names) == 1):
        return exactly(key, answer)
    statement = as_statement(_named(task, names, answer))
    if not statement.symbols <= key.symbols:
        return Fit.NONE
    if gives_values(statement):
        found = solutions(key, bool(statement.holds & IMAGINARY))
        if found.finite:
            return _values_listed(task, names, found.shared, statement)
        if is_periodic(key) and len(key.symbols) == 1:
            return Ruling(Verdict.UNSURE, "The equation has endless solutions, and no range is given.")
    return _statement_fit(task, names, key, statement)


def _named(task: Task, names: tuple[str, ...], answer: Node) -> Node:
    """The answer as a statement about the question's unknowns, where it gives bare values or uses its own letter."""
    if is_statement(answer):
        used = answer.symbols
        # The line x = 3 is not the line y = 3.
        renamed = (
            len(names) == 1 == len(used)
            and used.isdisjoint(task.letters)
            and (task.unknowns or {*names, *used} != {"x", "y"})
        )
        return substitute(answer, dict.fromkeys(used, sym(names[0]))) if renamed else answer
    values = members(answer)
    if len(names) == 1:
        return joined("or", [relation(sym(names[0]), "=", value) for value in values] or [NEVER])
    points = [value.args for value in values] if all(value.op == "tuple" for value in values) else [tuple(values)]
    return joined(
        "or", [joined("and", list(map(relation, map(sym, names), "=" * len(names), p))) for p in points] or [NEVER]
    )


def _values_listed(task: Task, names: tuple[str, ...], points: list[Point], statement: Node) -> Fit | Ruling:
    if statement.op == "and" and all(part.op == "or" for part in statement.args):  # x = 2 or -1, y = 4 or 1
        return min(_points_fit(task, tuple(part.symbols), points, part) for part in statement.args)
    missing = sorted(set(names) - statement.symbols)
    if missing and _points_fit(task, tuple(statement.symbols), points, statement) is Fit.GOOD:
        return unfinished(f"It gives no value for {' or '.join(missing)}.")
    return _points_fit(task, names, points, statement)


def _points_fit(task: Task, names: tuple[str, ...], points: list[Point], statement: Node) -> Fit:
    def fit(point: Point, values: dict[str, Node]) -> Fit:
        complete = values.keys() >= set(names)
        return min(number_fit(task, point[name], value) for name, value in values.items()) if complete else Fit.NONE

    given = [{min(rel.symbols): given_values(rel)[0] for rel in case} for case in cases(statement)]
    return matched(fit, points, given)


def _statement_fit(task: Task, names: tuple[str, ...], key: Node, statement: Node) -> Fit | Ruling:
    """For an inequality, a formula, or an equation that is still to be solved."""
    solved = all(_isolates(rel, names) for rel in relations(statement) if rel.symbols)
    result = overlap(key, statement, names)
    if not result.same and not (solved and takes_positive_root(statement, result)):
        part_way = not solved and not result.lost and len(key.symbols) > 1 and key.op == "and"
        return unfinished("The equations are left unsolved.") if part_way else Fit.NONE
    any_equation_will_do = task.goal is Goal.SOLVE and not task.unknowns
    if not solved and not any_equation_will_do:
        return unfinished(f"It is left unsolved: {' and '.join(names)} is not on its own.")
    return Fit.GOOD


def _isolates(rel: Node, names: tuple[str, ...]) -> bool:
    pairs = (rel.args, rel.args[::-1])
    return any(side.op == "sym" and side.text in names and side.text not in other.symbols for side, other in pairs)
