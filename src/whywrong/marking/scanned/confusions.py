"""What else a handwritten line may have said."""

import re
from collections.abc import Iterator

_ALIKE = (
    *(("1", "7"), ("4", "9"), ("3", "8"), ("0", "6"), ("5", "6"), ("3", "5"), ("2", "7"), ("8", "9"), ("0", "8")),
    *(("9", "q"), ("9", "g"), ("9", "a"), ("4", "y"), ("2", "z"), ("5", "s"), ("5", "S"), ("6", "b"), ("8", "B")),
    *(("0", "o"), ("0", "O"), ("1", "l"), ("1", "|"), ("1", "/"), ("1", "("), ("1", ")"), ("1", "i")),
    *(("x", r"\times "), ("x", "×"), ("x", "n"), ("x", r"\alpha "), ("x", "X"), ("y", "g"), ("u", "v")),
    *(("+", "t"), ("+", r"\div "), ("+", "÷"), ("-", "="), (".", r"\cdot "), (".", ",")),
    *(("<", r"\le "), (">", r"\ge "), ("_", "^")),
)
_SYMBOL = re.compile(r"\\[A-Za-z]+|\S")
_NUMBER = re.compile(r"\d+")
# Each is a place where a small stroke is easily lost, or seen where there is none, and what may have been there.
_STROKES = (
    (re.compile(r"(?:^|(?<=[=({<>,]))\s*(?=[\w(]|\\frac|\\sqrt)"), "-"),
    (re.compile(r"(?:^|(?<=[=({<>,]))\s*[-−]"), ""),
    (re.compile(r"(?<=[\w)])(\d)(?![\d.])"), r"^{\1}"),
    (re.compile(r"\^\{?(\d)\}?"), r"\1"),
    (re.compile(r"(?<![A-Za-z\\])([A-Za-z]|\))(?![\w^])"), r"\1^{2}"),
    (re.compile(r"(?<=\d)(?=\d)"), "."),
    (re.compile(r"(?<=\d)\.(?=\d)"), ""),
)


def lookalikes(line: str) -> Iterator[str]:
    """The line with one symbol taken for another, or with a minus, a power or a point lost."""
    for symbol in _SYMBOL.finditer(line):
        yield from (line[: symbol.start()] + other + line[symbol.end() :] for other in _others(symbol[0]))
    for place, stroke in _STROKES:
        yield from (line[: at.start()] + at.expand(stroke) + line[at.end() :] for at in place.finditer(line))


def without_number(line: str, question_id: str | None) -> Iterator[str]:
    """A first line without its question's number. The `)` of `1) 3x` may be lost, or be read as a 1 or a point."""
    own = _NUMBER.search(question_id or "")
    if number := re.match(own[0].lstrip("0") if own else r"\d", line):
        rest = line[number.end() :]
        yield from filter(None, (rest.strip(), rest[1:].strip() if rest[:1] in "1.,|/" else ""))


def lookalike_numbers(line: str) -> Iterator[tuple[str, str]]:
    """Each number in a line, and one that it may be. A hand that is misread once is misread on the next line too."""
    for number in dict.fromkeys(_NUMBER.findall(line)):
        yield from ((number, other) for other in lookalikes(number) if other.isdigit())


def _others(symbol: str) -> Iterator[str]:
    for pair in _ALIKE:
        yield from (other for own, other in (pair, pair[::-1]) if own.strip() == symbol)
