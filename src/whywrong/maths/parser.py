"""The tokens of one piece of maths as a tree: a Pratt parser that reads all of them or none."""

import re

from whywrong.maths import binding as binds
from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.commands import CommandParser
from whywrong.maths.limits import MAX_DEPTH, MAX_TOKENS, Unreadable
from whywrong.maths.numerals import value_of
from whywrong.maths.tokens import Token
from whywrong.maths.tree import STATEMENTS, STRUCTURE, Node, bare, literal, sym

_GATHERS = {
    ",": "list",
    ";": "list",
    "or": "or",
    "and": "and",
    ":": "ratio",
    "union": "union",
    "intersect": "intersect",
}
_SIXTIETHS = {"h": "min", "min": "s"}
_TERMS = {"-": "sub", "±": "pm", "∓": "mp"}
_ENCLOSING = {"|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}


def parse(tokens: list[Token], chooser: Chooser) -> Node:
    """The tree of all the tokens. Raises Unreadable where any is left over."""
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(f"it has more than {MAX_TOKENS:,} symbols in one piece of maths")
    parser = _Parser(tokens, chooser)
    tree = parser.expression(0)
    parser.expect("stop")
    if tree.size <= MAX_DEPTH:
        return tree
    level = [tree]
    for _ in range(MAX_DEPTH):
        if not level:
            return tree
        level = [arg for node in level for arg in node.args]
    raise Unreadable(f"it stacks more than {MAX_DEPTH} operations")


class _Parser(CommandParser):
    def expression(self, floor: int) -> Node:
        self.go_deeper(1)
        left = self.operand()
        while (binding := self.binding(left)) > floor:
            left = self.infix(left, binding)
        self.nesting -= 1
        return left

    def binding(self, left: Node) -> int:
        token = self.next
        kind = token.kind
        if kind == "/":
            in_sum = self.nesting > 1 or self.ahead(4)[2] in _TERMS or "+" in self.ahead(5)
            if in_sum and self.chooser.takes(Choice.LOOSE_SLASH):
                return binds.LOOSE
            return binds.PRODUCT if token.gap or self.tokens[self.position + 1].gap else binds.FRACTION
        if (kind == "|" and self.in_bars) or (self.integrals and self.at_differential()):
            return 0
        if kind == "unit" and token.text == "°":
            return binds.UNIT if left.op == "div" else binds.POSTFIX
        return binds.BINDING.get(kind, 0)

    def infix(self, left: Node, binding: int) -> Node:
        kind, start = self.next.kind, left.start
        if binding == binds.SUM:
            terms = [left]
            while binds.BINDING.get(self.next.kind) == binds.SUM:
                sign = self.take()
                term = self.expression(binds.SUM)
                terms.append(term if sign.kind == "+" else self.node(_TERMS[sign.kind], (term,), sign.start))
            return self.node("add", tuple(terms), start)
        if kind == "rel":
            sides, signs = [left], []
            while self.next.kind == "rel":
                signs.append(self.take().text)
                sides.append(self.expression(binds.RELATION))
            return self.node("rel", tuple(sides), start, " ".join(signs))
        if kind == "(" and self.ahead(2)[1] == "unit":
            self.take()
            measured = self.quantity(left)
            self.expect(")")
            return measured
        if kind in binds.STARTS_OPERAND or kind == "|":
            return self.juxtaposed(left)
        if kind in _GATHERS:
            members = [left]
            while self.accept(kind):
                if binding == binds.LIST and self.next.kind in ("and", "or"):
                    self.take()
                members.append(self.expression(binding))
            return self.node(_GATHERS[kind], tuple(members), start)
        if kind == "unit":
            return self.quantity(left)
        token = self.take()
        if kind == "without":
            return self.node("intersect", (left, _complement(self.expression(binding))), start)
        if kind in ("/", "over"):
            return self.slash(left, binding)
        if kind == "^":
            return self.node("pow", (left, self.exponent()), start)
        if kind == "!" and self.next.kind == "!":
            raise Unreadable('"!!" is not notation that we know')
        if kind == "!":
            return self.node("call", (left,), start, "fact")
        if kind == "%":
            return self.node("percent", (left,), start)
        if kind == "currency":
            return self.node("qty", (left, Node("unit", (), token.text)), start)
        if kind in ("in", "rem"):
            return self.node(kind, (left, self.expression(binding)), start)
        return self.node("div" if kind == "÷" else "mul", (left, self.expression(binding)), start, kind)

    def juxtaposed(self, left: Node) -> Node:
        token = self.next
        if token.kind == "num":
            last = self.tokens[self.position - 1]
            if left.op == "qty" and self.ahead(2)[1] == "unit":  # 2 h 30 min
                return self.node("add", (left, self.expression(binds.SIGN)), left.start, "compound")
            smaller = _SIXTIETHS.get(left.args[1].text) if left.op == "qty" and last.kind == "unit" else None
            if smaller and self.ahead(2)[1] == "stop" and re.fullmatch("[0-5][0-9]", token.text):  # 3 h 20
                part = self.node("qty", (self.operand(plain=True), Node("unit", (), smaller)), token.start)
                return self.node("add", (left, part), left.start, "compound")
            if token.gap or last.kind not in (")", "sym", "const", "}"):
                raise Unreadable(f"there is no sign before {token.text}")
        if left.holds & STRUCTURE and bare(left).op not in ("matrix", "tuple", "mul", "div"):
            raise Unreadable(f"there is no sign before {token.text}")
        return self.node("mul", (left, self.expression(binds.FRACTION)), left.start)

    def slash(self, top: Node, binding: int) -> Node:
        if binding != binds.FRACTION:
            bottom = self.expression(binding)
            between_fractions = "div" in (bare(top).op, bare(bottom).op)
            return self.node("div", (top, bottom), top.start, "÷" if between_fractions else "/")
        bottom = self.expression(binds.FRACTION)
        if top.op == "qty" and self.next.kind == "unit":
            bottom = self.quantity(bottom)
        # 1/2x is half of x, but 6x/2y divides by 2y.
        while self.next.kind in binds.STARTS_OPERAND and not self.next.gap and not self.at_differential():
            usual = top.op != "num" or bottom.op != "num"
            if usual == self.chooser.takes(Choice.SLASH):
                break
            bottom = self.juxtaposed(bottom)
        between_fractions = bare(top).op == "div" == bare(bottom).op
        return self.node("div", (top, bottom), top.start, "÷" if between_fractions else "/")

    def enclosed(self, closing: str) -> Node:
        outer, self.in_bars = self.in_bars, closing == "|"
        self.nesting += 2
        inner = self.expression(0)
        self.nesting -= 2
        self.in_bars = outer
        if closing:
            self.expect(closing)
        return inner

    def operand(self, plain: bool = False) -> Node:
        """The next thing that has a value. A plain one is a single symbol or bracket."""
        token = self.take()
        kind, start = token.kind, token.start
        if kind == "num":
            whole = literal(token.text, value_of(token.text), start, token.end)
            return self.mixed(whole) if not plain and self.next.kind in ("num", "frac") else whole
        if kind == "sym":
            return self.variable(token, plain)
        if kind == "(" or kind == "[":
            return self.bracketed(token)
        if kind in _TERMS:
            return self.node("neg" if kind == "-" else _TERMS[kind], (self.expression(binds.SIGN),), start)
        if kind == "+":
            return self.expression(binds.SIGN)
        if kind == "const":
            return self.node("const", (), start, token.text)
        if kind in ("words", "dots"):
            return self.node("words", (), start, token.text)
        if kind == "currency":
            return self.node("qty", (self.expression(binds.FRACTION), Node("unit", (), token.text)), start)
        if kind == "not":
            return self.node("not", (self.expression(binds.AND),), start)
        if kind in _ENCLOSING:
            closing, name = _ENCLOSING[kind]
            inner = self.enclosed(closing)
            return self.node("call", (inner,), start, "det" if inner.op == "matrix" else name)
        if kind in ("{", "set{"):
            return self.braced(token)
        self.go_deeper(1)
        result = self.command(token)
        self.nesting -= 1
        return result

    def mixed(self, whole: Node) -> Node:
        shape = self.ahead(7)
        if shape[:3] == ["num", "/", "num"]:
            parts = [self.next, self.tokens[self.position + 2]]
        elif shape == ["frac", "{", "num", "}", "{", "num", "}"] or shape[:2] == ["frac", "num"]:
            parts = [token for token in self.tokens[self.position : self.position + 6] if token.kind == "num"][:2]
        elif shape == ["frac", "{", "sym", "}", "{", "num", "}"] and self.tokens[self.position + 2].text == "□":
            parts = []
        else:
            return whole
        if not (whole.text + "".join(part.text for part in parts)).isdigit():
            return whole
        if shape[0] == "frac":
            fraction = self.operand()
        else:
            top = self.operand(plain=True)
            self.take()
            fraction = self.node("div", (top, self.operand(plain=True)), top.start, "/")
        in_product = shape[0] == "frac" and self.next.kind != "stop" and self.chooser.takes(Choice.NOT_MIXED)
        return self.node("mul" if in_product else "mixed", (whole, fraction), whole.start)

    def variable(self, token: Token, plain: bool) -> Node:
        name, start = token.text, token.start
        if self.next.kind == "_":
            name += "_" + self.subscript()
        while self.next.kind == "'":
            name += self.take().kind
        following = self.next
        if following.gap or plain:
            return self.node("sym", (), start, name)
        if following.kind == "num" and following.text.isdigit() and not self.chooser.takes(Choice.COEFFICIENT):
            # x2 has lost a superscript, but x1 and x0 can only have lost a subscript.
            if following.text in "01" or self.chooser.takes(Choice.SUBSCRIPT):
                return self.node("sym", (), start, f"{name}_{self.take().text}")
            return self.node("pow", (self.node("sym", (), start, name), self.operand(plain=True)), start)
        if following.kind == "(" and self.is_function(name):
            self.take()
            inner = self.enclosed(")")
            if self.next.kind == "_":  # f(x)_max
                return self.node("sym", (), start, f"{name}_{self.subscript()}")
            return self.node("apply", inner.args if inner.op == "list" else (inner,), start, name)
        return self.node("sym", (), start, name)

    def is_function(self, name: str) -> bool:
        if Choice.PATTERN in self.chooser.taken:
            return False
        shape = self.ahead(4)
        alone = self.tokens[self.position - 2].kind != "sym" or self.position < 2
        simple = shape[1:3] in (["num", ")"], ["sym", ")"], ["sym", ","], ["num", ","])
        usual = name[0] in "fg" or "'" in name or (alone and simple and self.tokens[self.position + 1].text != name)
        return not self.chooser.takes(Choice.PRODUCT) if usual else self.chooser.takes(Choice.FUNCTION)

    def subscript(self) -> str:
        self.take()
        if not self.accept("{"):
            return self.take().text
        parts, depth = [], 1
        while depth := depth + {"{": 1, "}": -1}.get(self.next.kind, 0):
            parts.append(self.take().text)
        self.take()
        return "".join(parts)

    def bracketed(self, opening: Token) -> Node:
        inner = self.enclosed("")
        if self.next.kind not in (")", "]"):
            self.expect(")")
        ends = opening.kind + self.take().kind
        if inner.op == "list":
            rows = [member.args for member in inner.args if member.op == "tuple" or member.text == "[]"]
            if ends == "[]" and len(rows) == len(inner.args):
                return self.grid(rows, opening.start)
            if ends == "[]" and inner.args[0].op in STATEMENTS:
                return inner
            if len(inner.args) == 2 and ends != "()":
                return self.node("interval", inner.args, opening.start, ends)
        if ends not in ("()", "[]"):
            raise Unreadable("its brackets do not match")
        if inner.op == "list":
            return self.node("tuple", inner.args, opening.start)
        if ends == "[]" and self.next.kind == "_":
            bounds = self.bounds()
            return self.node(
                "bar", (inner, *bounds), opening.start, min(inner.symbols, key=lambda s: s != "x", default="x")
            )
        if inner.op == "matrix":
            return inner
        bracket = self.node("paren", (inner,), opening.start, ends.strip("()"))
        while self.next.kind == "'" and inner.symbols == {"x"} and not inner.holds & STRUCTURE:  # (sin 3x)'
            self.take()
            bracket = self.node("deriv", (bracket,), opening.start, "x")
        return bracket

    def braced(self, opening: Token) -> Node:
        closing = "}" if opening.kind == "{" else "set}"
        if self.accept(closing):
            return self.node("set", (), opening.start)
        whole_piece = self.position == 1
        shape = self.ahead(4)
        if shape[:2] in (["sym", "|"], ["sym", ":"]) or shape in (["sym", "in", "const", s] for s in "|:"):
            name = self.operand(plain=True)
            while self.take().kind not in ("|", ":"):
                pass
            return self.node("such", (name, self.enclosed(closing)), opening.start)
        inner = self.enclosed(closing)
        if inner.op == "list":
            return self.node("set", inner.args, opening.start)
        is_set = closing == "set}" and self.next.kind in ("stop", "union", "intersect", "without", ",")
        return self.node("set" if is_set and (whole_piece or inner.op != "add") else "paren", (inner,), opening.start)

    def quantity(self, amount: Node) -> Node:
        unit = self.unit()
        while unit.text != "°" and (self.next.kind == "unit" or self.ahead(2) in (["/", "unit"], ["×", "unit"])):
            self.accept("×")
            op, text = ("div", "/") if self.accept("/") else ("mul", "")
            unit = self.node(op, (unit, self.unit()), unit.start, text)
        return self.node("qty", (amount, unit), amount.start)

    def unit(self) -> Node:
        token = self.take()
        unit = self.node("unit", (), token.start, token.text)
        if self.accept("^"):
            return self.node("pow", (unit, self.exponent()), unit.start)
        if self.next.text in ("2", "3") and not self.next.gap:  # cm2
            return self.node("pow", (unit, self.operand(plain=True)), unit.start)
        return unit


def _complement(region: Node) -> Node:
    element = sym("x")
    return Node("such", (element, Node("not", (Node("in", (element, region)),))))
