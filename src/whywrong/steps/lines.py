"""A working as the lines that a reader would count as its steps."""

import re

_BREAKS = re.compile(r"\\(begin|end)\{(\w+)\*?\}|\\\\(?:\[\w+\])?|\r\n|[\n\r\x0b\x0c\u2028\u2029]|\\[\[\]]|\$\$")
_ROWS_ARE_STEPS = frozenset({"aligned", "align", "array", "gather", "gathered", "split", "eqnarray", "equation"})
_MARKUP = r"\s|\$\$|\\[\[\]]|\\hline|\\(?:begin|end)\{(?:" + "|".join(_ROWS_ARE_STEPS) + r")\*?\}(?:\{[lcr| ]+\})?"
_LEADING = re.compile(rf"(?:{_MARKUP}|&)*")
_NOTHING = re.compile(rf"(?:{_MARKUP}|[-_=&$.,]|\\[()])*+")  # Possessive, as `$$` matches in two ways.
_OPENS_GRID = re.compile(r"(?:[(\[|]|\\\{)\s*$")
_UNFINISHED = re.compile(r"(?:[-+×÷*=]|\\times|\\cdot)\s*$")
_CARRIES_ON = re.compile(r"(?:\s|&|\\q?quad)*(?:[-+]|\\times|\\cdot)[^=]*$")


def split_lines(working: str) -> list[tuple[int, int]]:
    """The start and end of each line that says something. A row of an `aligned` block is a line; a matrix is not."""
    spans: list[tuple[int, int]] = []
    grids: list[bool] = []
    start, displayed = 0, False

    def close(end: int) -> None:
        if _NOTHING.fullmatch(working, start, end):
            return
        text = working[start:end].rstrip()
        first = start + (0 if text.count("$$") == 2 or r"\]" in text else _leading(text))
        first += len(working[first:end]) - len(working[first:end].lstrip())
        previous = working[spans[-1][0] : spans[-1][1]] if spans else ""
        in_block = (displayed or bool(grids)) and not working[spans[-1][1] if spans else 0 : first].count("[")
        if (
            previous
            and in_block
            and (_UNFINISHED.search(previous[-8:]) or ("=" in previous and _CARRIES_ON.match(text)))
        ):
            first = spans.pop()[0]  # One long line, broken to fit the page.
        spans.append((first, start + len(text)))

    for match in _BREAKS.finditer(working):
        side, name = match.groups()
        if side == "begin":
            bracketed = _OPENS_GRID.search(working, max(match.start() - 8, 0), match.start())
            grids.append(name not in _ROWS_ARE_STEPS or (name == "array" and bool(bracketed)))
        elif side == "end":
            grids = grids[:-1]
        elif match[0] in ("$$", r"\[", r"\]"):
            displayed = match[0] == r"\[" or (match[0] == "$$" and not displayed)
        elif not any(grids):
            close(match.start())
            start = match.end()
    close(len(working))
    return spans


def _leading(text: str) -> int:
    match = _LEADING.match(text)
    return match.end() if match else 0
