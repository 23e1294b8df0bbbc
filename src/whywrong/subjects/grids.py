"""Matrices and vectors as people lay them out, rewritten as the LaTeX that the reader knows."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

Cells = list[list[str]]

GRID = re.compile(r"\\begin\{bmatrix\}(?:(?!\\begin).)*?\\end\{bmatrix\}")
"""A matrix or vector after rewriting."""

_LATEX = re.compile(
    r"(?:\\left ?)?(?P<open>[(\[|])? ?\\begin\{array\}(?:\{[lcr|: ]*\})?(?P<array>.*?)\\end\{array\}"
    r"(?(open) ?(?:\\right ?)?[)\]|]|(?!))|\\begin\{(?P<name>[pbBv]?)matrix\}(?:\[[lcr|]*\])?(?P<cells>.*?)"
    r"\\end\{\w?matrix\}"
)
_BAR_IN_LATEX = re.compile(r"&\s*(?:\||\\mid|\\vert|\\big\|)\s*&?|\\hline")
_BARS = re.compile(r"\|([^|\[\]=]{1,200};[^|\[\]=]{1,200})\|")
_ANGLES = re.compile(r"(?:<|⟨|\\langle)([^<>⟨⟩=]{1,200},[^<>⟨⟩=]{1,200}?)(?:>|⟩|\\rangle)")
_TILDE = re.compile(r"[~∼](?!=)|\\sim(?![a-z])")
_LABELLED_ARROW = re.compile(r"\\xrightarrow(?:\[([^\]]*)\])?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
_TRANSPOSED = re.compile(r"\^(?:[Tt]|\\top|\{(?:[Tt]|\\top)\})|ᵀ")
_SPACED_ENTRY = re.compile(r"(?!.*[A-Za-z]{3}(?<!sqr)(?<!qrt)(?<!lam))[-−+]?[\w(.√\\½¼¾].*(?<![-−+*/^])")
_NOT_AN_ENTRY = re.compile(r"[=&;:]|\\begin|^[A-Z]$|R_?\d|(?<![\\a-z])(?!sqrt|lambda|theta|sin|cos)[a-z]{3}")
_ROW = re.compile(r"\[([^\[\];]{1,200})\]|\(([^();,]{1,200})\)|\|([^|\[\];]{1,200})\|")
_BARE_ROW = re.compile(r"\s*(?:~|->|→)?\s*((?:[-−]?\d[\d/.]*[\s|]+){1,20}[-−]?\d[\d/.]*)\s*")
_OPENS_ANEW = re.compile(r"[~=→∼]|->")
_MAX_NESTING = 8


class Laid(NamedTuple):
    text: str
    rows: tuple[int, ...] = ()
    """Where its matrices were written a row to a line, the line of each row."""


def laid_out(lines: Sequence[str], height: int = 0) -> list[Laid]:
    """Each line with its grids in LaTeX. A matrix that takes several lines moves to the first of them.

    `height` is the number of rows in the question's matrix, which parts two matrices that have nothing between them.
    """
    lines = [_LATEX.sub(_from_latex, line) for line in lines]
    laid: list[Laid] = []
    while len(laid) < len(lines):
        first = len(laid)
        count = _stack_height(lines, first, height)
        laid += _stacked(lines, first, count) if count > 1 else [Laid(lines[first])]
    return [Laid(_on_one_line(text), rows) for text, rows in laid]


def _on_one_line(text: str) -> str:
    text = _inline(_ANGLES.sub(r"[\1]", text))
    text = _BARS.sub(lambda match: f"det({_inline(f'[{match[1]}]')})", text)
    return _TILDE.sub(" → ", _LABELLED_ARROW.sub(r" → \1, \2 → ", text))


def _latex(cells: Cells, name: str = "bmatrix") -> str:
    rows = r" \\ ".join(" & ".join(row) for row in cells)
    return rf"\begin{{{name}}}{rows}\end{{{name}}}"


def _from_latex(match: re.Match[str]) -> str:
    name = "vmatrix" if match["open"] == "|" or match["name"] == "v" else "bmatrix"
    cells = _BAR_IN_LATEX.sub(lambda bar: "&" if bar[0][0] == "&" else "", match["array"] or match["cells"] or "")
    return _latex([[cells]], name)


def _groups(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each outermost pair of round or square brackets."""
    depth = start = 0
    for position, character in enumerate(text):
        if character in "([":
            start, depth = start if depth else position, depth + 1
        elif character in ")]" and depth:
            depth -= 1
            if not depth:
                yield start, position + 1


def _split(text: str, separators: str) -> list[str]:
    """The parts between the separators that are outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character in separators and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def _entries(row: str) -> list[str]:
    """The entries of a row; none if it is not one."""
    entries = _split(row, ",|")
    if len(_split(row, ",")) == 1:
        entries = _split(row, " |")
        if not all(_SPACED_ENTRY.fullmatch(entry) or "lambda" in entry for entry in entries):
            return []
    return [] if any(_NOT_AN_ENTRY.search(entry) for entry in entries) else entries


def _cells(group: str) -> Cells:
    """The rows in a pair of brackets; none if it holds no grid."""
    inner = group[1:-1].strip()
    nested = [inner[start:end] for start, end in _groups(inner)]
    only_rows = len(nested) > 1 and re.sub(r"[\s,;]", "", inner) == re.sub(r"[\s,;]", "", "".join(nested))
    if only_rows and all(row[0] == group[0] for row in nested) and (group[0] == "[" or "," in nested[0]):
        cells = [_entries(row[1:-1]) for row in nested]
    else:
        cells = [_entries(row) for row in _split(inner, ";")]
    if len({len(row) for row in cells}) != 1 or len(cells) * len(cells[0]) < 2:
        return []
    might_be_a_sum = group[0] == "(" and "," not in inner and len(cells) == 1 and len(cells[0]) == 2
    return [] if might_be_a_sum and not re.fullmatch(r"-?\d+ +\d+", inner) else cells


def _inline(text: str, nesting: int = 0) -> str:
    if nesting > _MAX_NESTING:
        return text
    result, position = "", 0
    for start, end in _groups(text):
        result += text[position:start]
        position = end
        if not (cells := _cells(text[start:end])):
            result += text[start] + _inline(text[start + 1 : end - 1], nesting + 1) + text[end - 1]
        elif len(cells) > 1:
            result = result.removesuffix(r"\left") + _latex(cells)
        else:
            result = result.removesuffix(r"\left") + _latex([[entry] for entry in cells[0]])
            position += len(mark[0]) if (mark := _TRANSPOSED.match(text, end)) else 0
    return result + text[position:]


def _rows_in(line: str) -> list[tuple[re.Match[str], list[str]]]:
    """What could be one row of each of the matrices that run through a line."""
    if r"\begin" in line or re.search(r"\[ ?\[.*\] ?\]", line):
        return []
    matches = [bare] if (bare := _BARE_ROW.fullmatch(line)) else _ROW.finditer(line)
    rows = [(match, _entries(match[match.lastindex or 0])) for match in matches]
    return [(match, entries) for match, entries in rows if len(entries) > 1]


def _stack_height(lines: Sequence[str], first: int, height: int) -> int:
    """How many lines from `first` are the rows of one matrix, or of several side by side."""
    top = _rows_in(lines[first])
    lists_vectors = any(re.search("basis|span|vector", line, re.I) for line in lines[max(first - 1, 0) : first + 1])
    if not top or (lists_vectors and "," in top[0][0][0]):
        return 1
    shape = [len(entries) for _, entries in top]
    opened = bool(lines[first][: top[0][0].start(top[0][0].lastindex or 0)].strip(" [(|"))
    count = 1
    for line in lines[first + 1 : first + 40]:
        rows = _rows_in(line)
        if [len(entries) for _, entries in rows] != shape:
            break
        before = line[: rows[0][0].start(rows[0][0].lastindex or 0)].strip(" [(|")
        if before and (opened or count >= (height or 3) or not _OPENS_ANEW.search(before)):
            break
        opened, count = opened or bool(before), count + 1
    return height if height and count > height and count % height == 0 else count


def _stacked(lines: Sequence[str], first: int, count: int) -> list[Laid]:
    block = lines[first : first + count]
    rows = [_rows_in(line) for line in block]
    ends = [0] * count
    text = ""
    for side_by_side in zip(*rows, strict=True):
        for index, (match, _) in enumerate(side_by_side):
            start = match.start(1) if match.re is _BARE_ROW else match.start()
            text += f" {block[index][ends[index] : start].strip(' [],')} "
            ends[index] = match.end()
        name = "vmatrix" if side_by_side[0][0][0].startswith("|") else "bmatrix"
        text = text.rstrip() + _latex([entries for _, entries in side_by_side], name)
    notes = [note for line, end in zip(block, ends, strict=True) if (note := line[end:].strip(" ],"))]
    whole = " ".join(f"{text} {', '.join(notes)}".split())
    return [Laid(whole, tuple(range(first, first + count))), *[Laid("")] * (count - 1)]
