"""Work whose meaning lies in where it stands on the page: long division, carried digits, two columns."""

import re

_SPACING = re.compile(r"\\(?:q?quad|[,;! ]|underline|hline|end\{\w+\})|[\s&{}$~]")
_FIGURES = re.compile(r"[-−]?[\d.]+")
_QUOTIENT = re.compile(r"[\d.]+(?:r\d+)?")
_BUS_STOP = re.compile(r"[\d.]+(?:[)|⟌√]|\\(?:longdiv|sqrt|encloselongdiv|overline\)?|[bB]ig\)|right\)))+[\d.]+")
_ADDEND = re.compile(r"\+[\d.]+")
_TWO_EQUATIONS = re.compile(r"[^=&]+=[^=&]+&[^=&]+=")
_TWO_CHAINS = re.compile(r"=[^=&]*[^=&\s]\s{0,9}(?:&|\\q?quad)[\s&]{0,9}=")


def rough_work(lines: list[str]) -> set[int]:
    """The lines that state no result: those under a long division's answer, and the ones carried under a sum's."""
    if len(lines) < 2 or sum("=" not in line for line in lines) < 2:
        return set()
    rows = [_SPACING.sub("", line) for line in lines]
    rough = set()
    for index in range(1, len(rows)):
        row, above = rows[index], rows[index - 1]
        divides = _QUOTIENT.fullmatch(above) and _BUS_STOP.fullmatch(row)
        carries = index > 1 and _ADDEND.fullmatch(rows[index - 2]) and set(row) == {"1"} and len(row) < len(above)
        if divides or (carries and _FIGURES.fullmatch(above)) or (index - 1 in rough and _FIGURES.fullmatch(row)):
            rough.add(index)
    return rough


def is_two_columns(line: str, has_letters: bool) -> bool:
    """`= 12 + 5 & = 20 - 6` or `2x = 14 & 3x = 9`, in which neither half follows from the other."""
    return bool(_TWO_CHAINS.match(line) or (has_letters and _TWO_EQUATIONS.match(line)))
