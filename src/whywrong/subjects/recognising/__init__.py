"""What a university question asks for.

A question gets checks only if every word and every piece of maths in it is accounted for: "the determinant of 2A" is
not the determinant of A.
"""

import re
from dataclasses import replace

from whywrong.maths.limits import MathsError, NeedsExtra, OutOfWork, budget
from whywrong.subjects.recognising.on_calculus import calculus_problem
from whywrong.subjects.recognising.on_equations import differential_problem
from whywrong.subjects.recognising.on_languages import language_problem
from whywrong.subjects.recognising.on_matrices import dependent_system, like_the_key, matrix_problem
from whywrong.subjects.recognising.problems import Problem
from whywrong.subjects.running import WORK, lacking_extra

__all__ = ["Problem", "problem_in"]

_AUTOMATA = re.compile(r"\b(?:[DN]FA|automat(?:on|a)|regular (?:expression|language)|regex)\b", re.I)
_LINEAR = re.compile(
    r"matri|eigen|basis|rank|echelon|rref|row.reduc|determinant|\bdet\b|gauss|parametric|\[[^;\]\n]*[;\]].*\]", re.I
)


def problem_in(text: str, key: str) -> Problem | None:
    """None where it is not a university question."""
    try:
        with budget(WORK):
            return language_problem(text, key) if _AUTOMATA.search(text) else _algebraic(text, key)
    except NeedsExtra:
        return Problem((lacking_extra,))
    except (MathsError, OutOfWork):
        return None


def _algebraic(text: str, key: str) -> Problem | None:
    problem = matrix_problem(text, key) if _LINEAR.search(text) else None
    problem = problem or differential_problem(text, key) or calculus_problem(text) or dependent_system(text, key)
    key_lines = key.splitlines()
    if problem and key_lines and any(check(key_lines).met is False for check in problem.checks):
        return replace(problem, checks=like_the_key(text, key))  # The teacher's key outranks our reading.
    return problem
