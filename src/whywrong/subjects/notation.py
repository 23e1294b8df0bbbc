"""The conventions of university maths, where they differ from the reader's usual ones.

There are no units here, `c2` has a subscript, `log` is natural, `e^2x` is e to the 2x, and `Acos(x)` is a product.
Every way to write a derivative becomes one of two names: `y''`, or `u_xt` with the variables spelled out.
"""

import re
import unicodedata

from whywrong.maths.choices import Choice
from whywrong.maths.reading import Reading, read
from whywrong.maths.spelling import respelled, with_powers_of_e
from whywrong.maths.tree import Node, bare, joined, mul, sym

CONVENTIONS = frozenset(
    {Choice.LETTERS, Choice.NOT_TIMES, Choice.SUBSCRIPT, Choice.RADIANS, Choice.NATURAL_LOG, Choice.COMMA_LIST}
)
FUNCTIONS = frozenset("fghFGHyuvwzPTpSφψ")
"""The letters that are taken for functions before a bracket, beside any that the question makes so."""

_D = r"(?:d|\\mathrm\{d\}|\\partial|∂) ?"
_ORDER = r"(?:\^\{?[2-4]\}?|[²³⁴2-4])?"
_BY = re.compile(rf"{_D}([a-zθ])({_ORDER})")
_BOTTOM = rf"(?:{_D}[a-zθ]{_ORDER}(?: |\\,)?){{0,3}}{_D}[a-zθ]{_ORDER}"
_LEIBNIZ = re.compile(
    rf"(?P<latex>\\[dt]?frac\{{)?(?<![A-Za-z]){_D}{_ORDER} ?(?P<of>[A-Za-z])(?(latex)\}}\{{| ?/ ?(?P<open>\()?)"
    rf"(?P<by>{_BOTTOM})(?![a-z])(?(latex)\}}|(?(open)\)))"
)
_LETTER = r"(?<![\w\\])(?:\\[a-z]{2,6}|[a-zα-ω](?:_?\d)?)"
_SUBJECT = r"\s*(?:of\s+)?(?:\(\s*[A-Z]\s*\)\s*[=:]|(?:[A-Z]\b)?\s*=)"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:operatorname|text|mathrm)\{ ?(det|rank|nullity|span|[Nn]ull?|[Cc]ol|[Rr]ow|ker|rref|adj) ?\}", r" \1"),
        (r"\\(ker|dim)\b", r" \1"),
        (r"\\(?:left|right)(?![a-z.])", ""),
        (r"\\?lambda(?![a-z])|Lambda", "λ"),
        (r"′", "'"),
        (r"″|(?<=\b[a-z])\"", "''"),
        (r"\\dot ?\{?([a-z])\}?", r"\1_{t}"),
        (r"\\ddot ?\{?([a-z])\}?", r"\1_{tt}"),
        (r"(?<![A-Za-z])([fy])\^[({]+([3-6])[)}]+(?=[( ])(?<=\)|\})(?<!\d\})", lambda m: m[1] + "'" * int(m[2])),
        (r"(?<![A-Za-z])([a-zA-Z])_([xyzt]{2,4}|gen|general)\b", r"\1_{\2}"),
        (r"(?<![A-Za-z])([uf])([xyt])\2(?![A-Za-z])", r"\1_{\2\2}"),
        (r"(?<![\w)])([fuz])([xyt]{1,2})(?= ?=)", r"\1_{\2}"),
        (r"\b([A-Z]) (?=(?:sin|cos|tan|exp|ln|e\^))", r"\1\\,"),
        (r"(?<![A-Za-z\\])([A-Z]?[xyt]{0,2}|[ck])(?<=[A-Za-z])(e\^|(?:sin|cos|tan)h?|ln|exp|sqrt)", r"\1\\,\2"),
        (r"(?<![A-Za-z])i([xt])(?=[)}])", r"i\\,\1"),
        (r"(?<![A-Za-z])([A-D])([xt])(?![A-Za-z])", r"\1\\,\2"),
        (r"(?<=[\d)]) x (?=\d|\(-?\d+\))", " × "),
        (r"(?<![A-Za-z])d([uv]) ?= ?([^=,;]{0,60}?) ?(?:\\,)?d([a-z])\b(?! ?/)", lambda m: _differential(*m.groups())),
        (r"\\?\b[Dd]et ?([A-Z])\b", r"det(\1)"),
        (r"\bDet\b", "det"),
        (r"\\?det ?(\\begin\{bmatrix\}.*?\\end\{bmatrix\})", r"det(\1)"),
        (
            rf"\b((?i:rank|nullity|null?|ker|col|row|rref|ref|adj|trace|tr|dim)){_SUBJECT}",
            lambda m: rf"\text{{ {m[1].lower()} is }}",
        ),
        (r",? ?\(?(?:with |of )?(?:algebraic |geometric )?mult(?:iplicity|\.) ?\w+\)?|\((?:twice|repeated)\)", ""),
        (
            rf",? ?(?:for |where )?(?:{_LETTER}, ?){{0,5}}{_LETTER} ?(?:∈|\\in|in) ?(?:ℝ|R|\\mathbb ?\{{?R\}}?)(?!\w)",
            "",
        ),
        (r"\+ ?[Oo]\([^()]{1,12}\)", "+ …"),
    )
]
_DERIVATIVE = re.compile(r"([A-Za-z](?:_[a-z])??)(?:('+)|_([xyztuvθ]+))")


def conventional(text: str) -> str:
    """The text in notation that the reader takes in the way that a university student means it."""
    text = _LEIBNIZ.sub(_subscripted, with_powers_of_e(respelled(text)))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _subscripted(match: re.Match[str]) -> str:
    orders = [(name, re.sub(r"\D", "", unicodedata.normalize("NFKC", n))) for name, n in _BY.findall(match["by"])]
    return f"{match['of']}_{{{''.join(name * int(order or 1) for name, order in orders)}}}"


def _differential(name: str, slope: str, variable: str) -> str:
    return f"{name}_{{{variable}}} = {slope + '1' if slope in ('', '-') else slope}"


def reading_of(text: str, also: frozenset[Choice] = frozenset()) -> Reading:
    return read(text, CONVENTIONS | also)


def tidied(node: Node, functions: frozenset[str] = FUNCTIONS) -> Node:
    """With e and i as constants, and a letter before a bracket as a factor unless it names a function."""
    if node.op == "sym":
        return Node("const", (), node.text, node.start, node.end) if node.text in ("e", "i") else node
    if not node.args:
        return node
    args = [tidied(arg, functions) for arg in node.args]
    if node.op in ("sum", "prod") and node.text == "i":
        args[0] = node.args[0]
    if node.op == "apply" and node.text[0] not in functions:
        return mul(tidied(sym(node.text)), joined("tuple", args))
    return node.with_args(args)


def derivative_named(name: str, variable: str = "x") -> tuple[str, str]:
    """The function that a name belongs to, and a letter for each variable that it is differentiated by."""
    match = _DERIVATIVE.fullmatch(name)
    return (match[1], match[3] or variable * len(match[2])) if match else (name, "")


def as_use(node: Node) -> tuple[str, tuple[Node, ...]] | None:
    """The name and arguments in `y`, `y'(x)` or `u(π, t)`, whether the reader took it for a function or a product."""
    if node.op in ("sym", "apply"):
        return node.text, node.args
    if node.op == "mul" and node.args[0].op == "sym" and node.args[1].op in ("paren", "tuple"):
        inner = bare(node.args[1])
        return node.args[0].text, inner.args if inner.op == "tuple" else (inner,)
    return None
