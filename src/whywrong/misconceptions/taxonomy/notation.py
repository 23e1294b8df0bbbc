"""Maths notation, in the words that a list of misconceptions would use for it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.reading import read
from whywrong.maths.tree import VARIABLE, Node, bare, walk
from whywrong.maths.vocabulary import SYMBOLS

_MAX_TEXT = 1_500
_LATEX = re.compile(r"\\(?:begin|end|color)\s*\{[^}]*\}(?:\{[lcr| ]*\})?|\\[A-Za-z]+")
_WORD = re.compile(r"[^\W\d_]{2,}(?:['’][a-z]+)?")
_MARKUP = re.compile(r"\\[()\[\]]|!\[|\]\([^)]*\)|[{}\\~&]")
_SPELT = (
    (re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}"), r" fraction \1/\2"),
    (re.compile(r"\^(?:\{2\}|2(?!\d))|²"), " squared "),
    (re.compile(r"\^(?:\{3\}|3(?!\d))|³"), " cubed "),
    (re.compile(r"\^?\{?\\(?:circ|degree)|°"), " degrees "),
    (re.compile(r"\\sqrt\[3\]|∛"), " cube root "),
    (re.compile(r"\\sqrt|√"), " square root "),
)
_COMMANDS = {r"\frac": "fraction", r"\pi": "pi"}
_SHOWN = frozenset({"×", "÷", "±", "rel", "fn", "currency", "union", "intersect"})
_OPERATIONS = {
    "sub": "subtracting",
    "neg": "negative numbers",
    "mixed": "mixed numbers",
    "percent": "percentages",
    "ratio": "ratio",
    "tuple": "coordinates",
    "matrix": "vectors",
    "rem": "remainder",
    "apply": "functions",
    "union": "union of sets",
    "intersect": "intersection of sets",
    "deriv": "differentiating",
    "integral": "integrating",
}
_FUNCTIONS = {"sqrt": "square root", "cbrt": "cube root", "root": "root", "ln": "log", "abs": "modulus"}
_POWERS = {"2": "squaring", "3": "cubing"}


def prose(text: str) -> str:
    """The words of a text, without its maths."""
    return " ".join(_WORD.findall(_LATEX.sub(" ", text[:_MAX_TEXT])))


def plain(text: str) -> str:
    """A text with its LaTeX written as a person would type or say it, and pictures replaced by their descriptions."""
    text = text[:_MAX_TEXT]
    for pattern, replacement in _SPELT:
        text = pattern.sub(replacement, text)
    text = _LATEX.sub(lambda command: _spelt(command[0]), text)
    return " ".join(_MARKUP.sub(" ", text).split())


def _spelt(command: str) -> str:
    kind, sign = SYMBOLS.get(command, ("", ""))
    return f" {_COMMANDS.get(command, sign if kind in _SHOWN else '')} "


@lru_cache(maxsize=1_024)
def trees(text: str) -> tuple[Node, ...]:
    """The maths in a text, as far as it can be read."""
    with suppress(MathsError, OutOfWork), budget():
        return tuple(piece.tree for piece in read(text[:_MAX_TEXT]).pieces)
    return ()


def notation(text: str) -> list[str]:
    """The operations and the kinds of number in a text, outermost first."""
    return list(dict.fromkeys(name for tree in trees(text) for node in walk(tree) for name in _names(node)))


def _names(node: Node) -> Iterator[str]:
    match node.op:
        case "add" if any(term.op != "sub" for term in node.args[1:]):
            yield "adding"
        case "mul" if node.text:
            yield "multiplying"
        case "mul" if bare(node.args[1]).op == "add":
            yield "brackets"
        case "div" if node.text == "÷":
            yield "dividing"
        case "div":
            yield "algebraic fractions" if node.holds & VARIABLE else "fractions"
        case "pow":
            yield _power(bare(node.args[0]), bare(node.args[1]))
        case "num" if "." in node.text:
            yield "decimals"
        case "rel" if "<" in node.text or ">" in node.text or "≤" in node.text or "≥" in node.text:
            yield "inequality"
        case "rel" if node.holds & VARIABLE and "□" not in node.symbols:
            yield "equation"
        case "call":
            yield _FUNCTIONS.get(node.text, node.text.rstrip("°"))
        case op if op in _OPERATIONS:
            yield _OPERATIONS[op]


def _power(base: Node, exponent: Node) -> str:
    if base.text == "10":
        return "standard form"
    if exponent.op in ("neg", "div"):
        return "negative power" if exponent.op == "neg" else "fractional power"
    return "power of zero" if exponent.text == "0" else _POWERS.get(exponent.text, "powers")
