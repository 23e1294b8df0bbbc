"""University subjects, checked exactly: linear algebra, calculus, differential equations and automata.

Only this file is loaded until a question or a rubric needs the rest.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from whywrong.maths.limits import LACKS_EXTRA, NeedsExtra
from whywrong.records import Question, Status
from whywrong.subjects.outcomes import Check, Judgement, Outcome, Specification

if TYPE_CHECKING:
    from whywrong.subjects.recognising import Problem

__all__ = [
    "CHECKS",
    "Check",
    "Judgement",
    "Outcome",
    "Specification",
    "judge_lines",
    "rule_on",
    "without_row_operations",
]

_KINDS = (
    "row_operations echelon_form determinant inverse rank eigenvalues eigenvectors basis solution_set "
    "limit derivative antiderivative integral series taylor convergence solves language"
)
_MAY_BE_OURS = re.compile(
    r"matri|eigen|a basis|echelon|rref|row.reduc|determinant|\bdet\b|gauss|parametric|\[\[|\[[^\]]*;|\]\s*\[|"
    r"\blim(?:\b|_|it\b)|[∫∑σς∂]|\\(?:int|sum|partial|d?dot)|integra[lt]|deriv|differentia[lt]|taylor|maclaurin|"
    r"\bsum (?:from|of .* from|[a-z] ?=)|sum_|\bint_|\b[a-z]['′″]+(?![a-z])|\bd[²^2]*[a-z]?(?:/|\}\{)d[a-z]|\bdy\b|"
    r"\b[uf]_\{?[xyt]|\b[dn]fa\b|automat(?:on|a)\b|regular (?:expression|language)|regex|"
    r"[-+−] ?\d*(?:z|x_?\{?[3₃]\}?) ?[-+−=]"
)
"""For text in lower case, since a search that ignores case takes several times as long."""
_NOTATION = re.compile(
    r"\blim(?:\b|_)|\\sum|[∑Σδ]|\bsum(?:_| from)|[\]}]\s*(?:~|→|->|\\sim|\\to)|R_?\{?\d\}? ?(?:[-+<=→↔]|\\)"
)
_MATRIX = re.compile(r"\[ ?\[|\[[^\[\]]{1,200};|matrix\}|\{array\}")
_MAX_QUESTION = 2_000


def _check(kind: str, specification: Specification) -> Check:
    from whywrong.subjects.specifications import check_for

    return check_for(kind, specification)


CHECKS: Mapping[str, Callable[[Specification], Check]] = {kind: partial(_check, kind) for kind in _KINDS.split()}
"""For each kind of rubric check, what makes one from its specification, or raises ValueError with a remedy."""


@lru_cache(maxsize=4096)
def _problem(text: str, key: str) -> "Problem | None":
    if len(text) + len(key) > _MAX_QUESTION or not _MAY_BE_OURS.search(text.lower()):
        return None
    from whywrong.subjects.recognising import problem_in

    return problem_in(text, key)


def rule_on(question: Question, lines: Sequence[str]) -> Outcome | None:
    """Whether the lines end in a right answer; None where the question is not one that we recognise."""
    problem = _problem(question.text, question.key)
    if problem is None or not lines:
        return None
    from whywrong.subjects.judging import ruling

    return ruling(problem, lines)


def without_row_operations(lines: Sequence[str]) -> Sequence[str]:
    """Beside a matrix, `R2 - 2R1` is a note on what was done, and no result."""
    if not any(map(_MATRIX.search, lines)):
        return lines
    from whywrong.subjects.reduction import without_operations

    return list(map(without_operations, lines))


def judge_lines(question: Question, lines: Sequence[str]) -> Mapping[int, Judgement]:
    """Judgements, by 0-based line, that take precedence over the school checker's."""
    problem = _problem(question.text, question.key)
    if problem is None and not any(map(_NOTATION.search, lines)):
        return {}
    from whywrong.subjects.judging import judgements, judgements_unprompted

    try:
        return judgements_unprompted(lines) if problem is None else judgements(problem, lines)
    except NeedsExtra:
        return dict.fromkeys(range(len(lines)), Judgement(Status.UNCHECKED, LACKS_EXTRA))
