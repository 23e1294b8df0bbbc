"""Signs that a platform has deleted some of a question or an answer."""

import re

_OPERATOR = r"[+×÷*/^=<>≤≥]"
_RELATION = re.compile(r"[=<>≤≥⩽⩾≠]|\\(?:le|ge|lt|gt)|\b(?:than|equals?|is|at least|at most)\b", re.IGNORECASE)
_SOLVE = re.compile(r"\bsolve\b", re.IGNORECASE)
_BARE_MATHS = re.compile(r"\d[a-z(]|[a-z]\d|\w ?[-−+] ?\d|\bsolve:? [-−]?\w$", re.IGNORECASE)
_GAP = re.compile(
    rf"""
    [^\s.?!:,][ ]{{2,}}\S | \w[ ][.,](?:\s|$)  # where an equation stood between spaces
    | (?:^|\b(?:out|calculate|evaluate|simplify|expand|solve|is|of):?[ ]){_OPERATOR}
    | (?:[+×÷*/^<>≤≥]|[ ]-)[ ]?[.,]?$ | {_OPERATOR}[ ]{_OPERATOR} | \([ ]*\)
    | (?:^|\b(?:out|calculate|evaluate|simplify|expand|factori[sz]e|factor|solve|differentiate|integrate|is))\W*$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_INEQUALITY = re.compile(r"[<>≤≥⩽⩾]|\\(?:le|ge|lt|gt)q?\b|inequalit", re.IGNORECASE)
_LAST_CLAUSE = re.compile(r"\n|[,;]|\b(?:and|or|so)\b")
_ENDS_IN_A_BOUND = re.compile(r"[=<>≤≥⩽⩾][^a-z=<>≤≥]*\d\W*$", re.IGNORECASE)


def has_gap(question: str) -> bool:
    """Whether an equation or a sign seems to be missing from a question."""
    return bool(_GAP.search(question[:2000])) or has_nothing_to_solve(question)


def has_nothing_to_solve(question: str) -> bool:
    """``Solve 2x`` is what is left of ``Solve 2x<6``."""
    asks = _SOLVE.search(question) and (_BARE_MATHS.search(question) or is_about_inequalities(question))
    return bool(asks) and not _RELATION.search(question)


def is_about_inequalities(text: str) -> bool:
    """Whether it has such a sign, or speaks of one."""
    return bool(_INEQUALITY.search(text.replace("=>", "").replace("->", "")))


def may_be_cut(answer: str) -> bool:
    """Whether an answer about inequalities could have gone on with ``<``. One that ends ``> 3`` is whole."""
    return not _ENDS_IN_A_BOUND.search(_LAST_CLAUSE.split(answer.strip()[-200:])[-1])
