"""A tree as plain text or as LaTeX. Brackets are added only where the meaning needs them."""

import re

from whywrong.maths.limits import MathsError
from whywrong.maths.reading import read
from whywrong.maths.tree import OPAQUE, Node, bare, links
from whywrong.maths.units import CURRENCIES
from whywrong.maths.vocabulary import FUNCTIONS, NAMES

_TIGHTNESS = {
    "list": 1,
    "or": 2,
    "and": 3,
    "not": 4,
    "rel": 5,
    "in": 5,
    "ratio": 6,
    "rem": 6,
    "union": 6,
    "intersect": 7,
    "add": 8,
    "neg": 9,
    "sub": 9,
    "pm": 9,
    "mp": 9,
    "mul": 10,
    "div": 10,
    "qty": 11,
    "mixed": 11,
    "pow": 13,
    **dict.fromkeys(("sum", "prod", "lim", "integral", "deriv"), 9),
    "percent": 12,
}
_ATOM = 14
_BETWEEN = {"list": ", ", "or": " or ", "and": " and ", "ratio": " : ", "rem": " r ", "in": " ∈ "}
_BETWEEN |= {"union": " ∪ ", "intersect": " ∩ "}
_SIGNS = {"neg": "-", "sub": "-", "pm": "±", "mp": "∓", "not": "not "}
_LIKE_A_WORD = re.compile(r"[a-z]{5}")
_TWO_LETTER_NAMES = frozenset(name for name in (*NAMES, *FUNCTIONS) if len(name) == 2)
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def to_text(node: Node) -> str:
    """Plain text that the reader reads back to the same value."""
    return _Plain().write(node)


def to_latex(node: Node) -> str:
    return _Latex().write(node)


def latex_spans(text: str) -> list[tuple[int, int, str]]:
    """The start, end and LaTeX of each piece of maths in a text. What lies between is prose."""
    try:
        pieces = read(text).pieces
    except MathsError:
        return []
    spans: list[tuple[int, int, str]] = []
    for piece in pieces:
        if piece.labelled or piece.problem or piece.tree.holds & OPAQUE:
            continue  # Typesetting it would drop words that the student wrote.
        start, end = piece.start, piece.end
        floor = spans[-1][1] if spans else 0
        if markup := _MARKUP_BEFORE.search(text, max(floor, start - _MOST_MARKUP), start):
            start = markup.start()
        if markup := _MARKUP_AFTER.match(text, end):
            end = markup.end()
        spans.append((max(start, floor), end, f"{piece.opens_with} {to_latex(piece.tree)}".strip()))
    return spans


_MOST_MARKUP = 200
_MARKUP_BEFORE = re.compile(r"(?:(?:\\[(\[]|\$|\\begin\{\w+\*?\}|\\(?:boxed|math[a-z]+)\{|\\left|&)\s*)+$")
_MARKUP_AFTER = re.compile(r"(?:\s*(?:\\[)\]\\]|\$(?![\d.]|\\?[A-Za-z])|\\end\{\w+\*?\}|\}))+")


class _Plain:
    def write(self, node: Node, floor: int = 0) -> str:
        text = self.compose(node)
        return self.fenced(node, text, floor) if floor and node.args else text

    def fenced(self, node: Node, text: str, floor: int) -> str:
        """The node's text, in brackets if it binds less tightly than this. Writing it twice would be exponential."""
        return self.fence("(", text, ")") if self.tightness(node) < floor else text

    def tightness(self, node: Node) -> int:
        return _TIGHTNESS.get(node.op, _ATOM)

    def fence(self, opening: str, text: str, closing: str) -> str:
        return opening + text + closing

    def prose(self, text: str) -> str:
        return text

    def members(self, node: Node) -> str:
        return ", ".join(self.write(arg, 2) for arg in node.args)

    def compose(self, node: Node) -> str:
        op, args = node.op, node.args
        if op in ("num", "sym", "const"):
            return node.text if node.text.isalnum() else self.leaf(node.text)
        if op in ("unit", "words"):
            return self.prose(node.text)
        if op == "add":
            return self.terms(node)
        if op in _SIGNS:
            return self.prose(_SIGNS[op]) + self.write(args[0], 10)
        if op in _BETWEEN:
            return self.prose(_BETWEEN[op]).join(self.write(arg, _TIGHTNESS[op] + 1) for arg in args)
        if op == "rel":
            onward = [f" {sign} {self.write(side, 6)}" for _, sign, side in links(node)]
            return self.write(args[0], 6) + "".join(onward)
        if op == "mul":
            return self.product(node)
        if op == "div":
            return f"{self.write(args[0], 9)} ÷ {self.divisor(args[1])}" if node.text == "÷" else self.fraction(*args)
        if op == "pow":
            return self.power(self.write(args[0], _ATOM if args[0].op != "div" else _ATOM + 1), args[1])
        if op == "qty":
            amount, unit = self.write(args[0], 9), self.write(args[1])
            if args[1].text in CURRENCIES:
                return unit + amount
            return amount + ("" if args[1].text in ("°", "p") else self.prose(" ")) + unit
        if op == "mixed":
            return f"{self.write(args[0])} {self.write(args[1])}"
        if op == "percent":
            return self.write(args[0], 11) + self.prose("%")
        if op == "call":
            return self.function(node)
        if op == "apply":
            return self.leaf(node.text) + self.fence("(", self.members(node), ")")
        if op in ("paren", "tuple", "interval", "set"):
            opening, closing = tuple(node.text or ("{}" if op == "set" else "()"))
            return self.fence(opening, self.members(node), closing)
        if op == "such":
            return self.fence("{", f"{self.write(args[0])} : {self.write(args[1])}", "}")
        return self.matrix(node) if op == "matrix" else self.calculus(node)

    def leaf(self, text: str) -> str:
        name, _, subscript = text.partition("_")
        return f"{name}_{{{subscript}}}" if len(subscript) > 1 else text

    def terms(self, node: Node) -> str:
        text = self.write(node.args[0], 8)
        for term in node.args[1:]:
            if term.op in ("sub", "pm", "mp"):
                text += f" {_SIGNS[term.op]} {self.write(term.args[0], 9)}"
            else:
                text += (self.prose(" ") if node.text == "compound" else " + ") + self.write(term, 8)
        return text

    def product(self, node: Node) -> str:
        first, second = node.args
        left, right = self.write(first, 9), self.divisor(second) if second.text == "÷" else self.write(second, 9)
        leftmost = second
        while leftmost.op in ("mul", "pow", "div", "qty", "percent", "mixed") or leftmost.text == "fact":
            leftmost = leftmost.args[0]
        if node.text == "of":
            return left + self.prose(" of ") + right
        numeric = leftmost.op == "num" or leftmost.op in _SIGNS or second.op == "div"
        if node.text or (self.tightness(second) >= 9 and numeric) or first.text in ("÷", "×") or first.op == "qty":
            return f"{left} × {right}"
        if first.op == "div":
            left = self.fenced(first, left, 11)
        if leftmost.op == "sym" and _LIKE_A_WORD.search(left[-4:] + right[:4]):
            return f"{left} × {right}"
        if leftmost.op in ("sym", "const") and left[-1:] + right[:1] in _TWO_LETTER_NAMES:
            return f"{left} × {right}"
        if leftmost.op == "unit":
            return left + self.prose(" ") + right
        return left + (" " if leftmost.op == "call" and left[-1].isalpha() else "") + right

    def divisor(self, node: Node) -> str:
        return self.write(node, 9 if node.op in _SIGNS or (node.op == "div" and node.text == "/") else 11)

    def fraction(self, top: Node, bottom: Node) -> str:
        plain_top = top.op == "neg" or (top.op == "mul" and not top.text)
        return f"{self.write(top, 9 if plain_top else 12)}/{self.write(bottom, 12)}"

    def power(self, base: str, exponent: Node) -> str:
        text = self.write(exponent)
        is_whole = text.removeprefix("-").isdecimal()
        return base + text.translate(_RAISED) if is_whole else f"{base}^{self.fenced(exponent, text, _ATOM)}"

    def function(self, node: Node) -> str:
        name, first = node.text.rstrip("°"), node.args[0]
        if name == "abs":
            return self.fence("|", self.write(first), "|")
        if name == "fact":
            return self.write(first, _ATOM) + "!"
        if name in ("sqrt", "root"):
            return self.radical(node)
        if name == "log" and len(node.args) == 2:
            return f"{self.name(name)}_{{{self.write(node.args[1])}}}" + self.fence("(", self.write(first), ")")
        return self.name(name) + self.fence("(", self.members(node), ")")

    def name(self, name: str) -> str:
        return name

    def radical(self, node: Node) -> str:
        index = self.write(node.args[1]) if node.text == "root" else "2"
        sign = {"2": "√", "3": "∛"}.get(index)
        inner = node.args[0]
        body = self.write(inner, _ATOM if inner.op in ("num", "sym", "paren") else _ATOM + 1)
        return sign + body if sign else f"{body}^(1/{index})"

    def matrix(self, node: Node) -> str:
        return "[" + ", ".join(f"[{self.members(row)}]" for row in node.args) + "]"

    def calculus(self, node: Node) -> str:
        variable = node.text
        lower, upper = [*map(self.write, node.args[1:]), "", ""][:2]
        bounds = f"_{{{lower}}}^{{{upper}}}" if upper else ""
        if node.op == "deriv":
            return self.fraction(Node("sym", (), "d"), Node("sym", (), "d" + variable)) + self.fence(
                "(", self.write(bare(node.args[0])), ")"
            )
        if node.op == "bar":
            return self.fence("[", self.write(node.args[0]), "]") + bounds
        body = self.write(node.args[0], 10)
        if node.op == "integral":
            return f"∫{bounds} {body} d{variable}"
        if node.op == "lim":
            return f"{self.name('lim')}_{{{variable} → {lower}}} {body}"
        return f"{'∑' if node.op == 'sum' else '∏'}_{{{variable}={lower}}}^{{{upper}}} {body}"


class _Latex(_Plain):
    def tightness(self, node: Node) -> int:
        return _ATOM if node.op == "div" and node.text == "/" else super().tightness(node)

    def fence(self, opening: str, text: str, closing: str) -> str:
        if opening == "{":
            opening, closing = r"\{", r"\}"
        return rf"\left{opening}{text}\right{closing}" if "\\" in text else opening + text + closing

    def prose(self, text: str) -> str:
        if text.strip() in ("-", "±", "∓", ",", ":", "∈", "∪", "∩"):
            return text
        return r"\text{" + re.sub(r"([%$])", r"\\\1", re.sub(r"[\\{}#&_^~]", "", text)) + "}"

    def leaf(self, text: str) -> str:
        if "/" in text:
            top, bottom = text.replace("²", "^2").replace("³", "^3").replace("⁴", "^4").split("/", 1)
            return rf"\frac{{{top}}}{{{bottom}}}"
        return re.sub(r"\((\d+)\)", r"\\overline{\1}", super().leaf(text))

    def product(self, node: Node) -> str:
        first, second = node.args
        if not node.text and second.text == "/" and first.op != "num":
            return f"{self.write(first, 9)} {self.write(second)}"
        return super().product(node)

    def fraction(self, top: Node, bottom: Node) -> str:
        return rf"\frac{{{self.unfenced(top)}}}{{{self.unfenced(bottom)}}}"

    def power(self, base: str, exponent: Node) -> str:
        return f"{base}^{{{self.unfenced(exponent)}}}"

    def unfenced(self, node: Node) -> str:
        return self.write(node.args[0] if node.op == "paren" else node)

    def name(self, name: str) -> str:
        return rf"\operatorname{{{name}}}"

    def radical(self, node: Node) -> str:
        index = f"[{self.write(node.args[1])}]" if node.text == "root" else ""
        return rf"\sqrt{index}{{{self.unfenced(node.args[0])}}}"

    def matrix(self, node: Node) -> str:
        rows = r" \\ ".join(" & ".join(map(self.write, row.args)) for row in node.args)
        return rf"\begin{{pmatrix}}{rows}\end{{pmatrix}}"
