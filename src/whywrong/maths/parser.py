"""The tokens of one piece of maths as a tree: a Pratt parser that reads all of them or none."""

from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.limits import MAX_DEPTH, MAX_NESTING, MAX_TOKENS, Unreadable
from whywrong.maths.numerals import value_of
from whywrong.maths.tokens import Token
from whywrong.maths.tree import STRUCTURE, UNIT, VARIABLE, Node, bare, literal, number, unsigned, walk
from whywrong.maths.vocabulary import INVERSES, TRIGONOMETRY

# How tightly each operator binds.
_LIST, _OR, _AND, _RELATION, _RATIO, _LOOSE, _SUM, _PRODUCT, _SIGN, _UNIT, _FRACTION, _POWER, _POSTFIX = range(1, 14)
_STARTS_OPERAND = frozenset(
    {"num", "sym", "const", "fn", "(", "[", "{", "frac", "radical", "binom", "begin", "⌊", "⌈"}
    | {"sum", "prod", "integral", "deriv", "lim"}
)
_BINDING = {
    ",": _LIST,
    ";": _LIST,
    "or": _OR,
    "and": _AND,
    "rel": _RELATION,
    "in": _RELATION,
    ":": _RATIO,
    "union": _RATIO,
    "rem": _RATIO,
    "intersect": _LOOSE,
    "+": _SUM,
    "-": _SUM,
    "±": _SUM,
    "∓": _SUM,
    "×": _PRODUCT,
    "÷": _PRODUCT,
    "of": _PRODUCT,
    "unit": _UNIT,
    "currency": _UNIT,
    "/": _FRACTION,
    "|": _FRACTION,
    "^": _POWER,
    "!": _POSTFIX,
    "%": _POSTFIX,
    **dict.fromkeys(_STARTS_OPERAND, _FRACTION),
}
_GATHERS = {
    ",": "list",
    ";": "list",
    "or": "or",
    "and": "and",
    ":": "ratio",
    "union": "union",
    "intersect": "intersect",
}
_TERMS = {"-": "sub", "±": "pm", "∓": "mp"}
_ENCLOSING = {"|": ("|", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}


def parse(tokens: list[Token], chooser: Chooser) -> Node:
    """The tree of all the tokens. Raises Unreadable where any is left over."""
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(f"it has more than {MAX_TOKENS:,} symbols in one piece of maths")
    parser = _Parser(tokens, chooser)
    tree = parser.expression(0)
    parser.expect("stop")
    level = [tree] if tree.size > MAX_DEPTH else []
    for _ in range(MAX_DEPTH):
        if not level:
            return tree
        level = [arg for node in level for arg in node.args]
    raise Unreadable(f"it stacks more than {MAX_DEPTH} operations")


class _Parser:
    def __init__(self, tokens: list[Token], chooser: Chooser) -> None:
        end = tokens[-1].end if tokens else 0
        self.tokens = [*tokens, *[Token("stop", "", end, end, 1)] * 8]
        self.chooser = chooser
        self.position = 0
        self.next = self.tokens[0]
        self.last_end = 0
        self.nesting = 0
        self.in_bars = False
        self.integrals = 0

    def take(self) -> Token:
        token = self.next
        if token.kind == "stop":
            raise Unreadable("it stops short")
        self.position += 1
        self.next = self.tokens[self.position]
        self.last_end = token.end
        return token

    def accept(self, kind: str) -> bool:
        return self.next.kind == kind and bool(self.take())

    def expect(self, kind: str) -> None:
        if self.next.kind != kind:
            found = self.next
            raise Unreadable("a bracket is not closed" if found.kind == "stop" else f'"{found.text}" is out of place')
        if kind != "stop":
            self.take()

    def ahead(self, count: int) -> list[str]:
        return [token.kind for token in self.tokens[self.position : self.position + count]]

    def node(self, op: str, args: tuple[Node, ...], start: int, text: str = "") -> Node:
        return Node(op, args, text, start, self.last_end)

    def expression(self, floor: int) -> Node:
        self.nesting += 1
        if self.nesting > 3 * MAX_NESTING:
            raise Unreadable(f"it is nested more than {MAX_NESTING} deep")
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
                return _LOOSE
            return _PRODUCT if token.gap or self.tokens[self.position + 1].gap else _FRACTION
        if (kind == "|" and self.in_bars) or (self.integrals and self.at_differential()):
            return 0
        if kind == "unit" and token.text == "°":
            return _UNIT if left.op == "div" else _POSTFIX
        return _BINDING.get(kind, 0)

    def at_differential(self) -> bool:
        return self.next.text == "d" and self.ahead(2) == ["sym", "sym"]

    def infix(self, left: Node, binding: int) -> Node:
        kind, start = self.next.kind, left.start
        if binding == _SUM:
            terms = [left]
            while _BINDING.get(self.next.kind) == _SUM:
                sign = self.take()
                term = self.expression(_SUM)
                terms.append(term if sign.kind == "+" else self.node(_TERMS[sign.kind], (term,), sign.start))
            return self.node("add", tuple(terms), start)
        if kind == "rel":
            sides, signs = [left], []
            while self.next.kind == "rel":
                signs.append(self.take().text)
                sides.append(self.expression(_RELATION))
            return self.node("rel", tuple(sides), start, " ".join(signs))
        if kind == "(" and self.ahead(2)[1] == "unit":
            self.take()
            measured = self.quantity(left)
            self.expect(")")
            return measured
        if kind in _STARTS_OPERAND or kind == "|":
            return self.juxtaposed(left)
        if kind in _GATHERS:
            members = [left]
            while self.accept(kind):
                if binding == _LIST and self.next.kind in ("and", "or"):
                    self.take()
                members.append(self.expression(binding))
            return self.node(_GATHERS[kind], tuple(members), start)
        if kind == "unit":
            return self.quantity(left)
        token = self.take()
        if kind == "/":
            return self.slash(left, binding)
        if kind == "^":
            return self.node("pow", (left, self.exponent()), start)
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
                return self.node("add", (left, self.expression(_SIGN)), left.start, "compound")
            if token.gap or last.kind not in (")", "sym", "const", "}"):
                raise Unreadable(f"there is no sign before {token.text}")
        if left.holds & STRUCTURE and bare(left).op not in ("matrix", "tuple", "mul", "div"):
            raise Unreadable(f"there is no sign before {token.text}")
        return self.node("mul", (left, self.expression(_FRACTION)), left.start)

    def slash(self, top: Node, binding: int) -> Node:
        if binding != _FRACTION:
            bottom = self.expression(binding)
            between_fractions = "div" in (bare(top).op, bare(bottom).op)
            return self.node("div", (top, bottom), top.start, "÷" if between_fractions else "/")
        bottom = self.expression(_FRACTION)
        if top.op == "qty" and self.next.kind == "unit":
            bottom = self.quantity(bottom)
        # 1/2x is half of x, but 6x/2y divides by 2y.
        while self.next.kind in _STARTS_OPERAND and not self.next.gap and not self.at_differential():
            usual = top.op != "num" or bottom.op != "num"
            if usual == self.chooser.takes(Choice.SLASH):
                break
            bottom = self.juxtaposed(bottom)
        between_fractions = bare(top).op == "div" == bare(bottom).op
        return self.node("div", (top, bottom), top.start, "÷" if between_fractions else "/")

    def exponent(self) -> Node:
        if self.next.kind == "{":
            return self.argument()
        if self.next.kind in ("-", "+"):
            sign = self.take()
            return self.node("neg", (self.exponent(),), sign.start) if sign.kind == "-" else self.exponent()
        bracketed = self.next.kind == "("
        self.nesting += 2
        exponent = self.operand(plain=True)
        if self.accept("^"):
            exponent = self.node("pow", (exponent, self.exponent()), exponent.start)
        self.nesting -= 2
        return exponent if bracketed else self.reach(exponent, ("sym", "/"))

    def reach(self, first: Node, kinds: tuple[str, ...]) -> Node:
        """`e^2x` as e to the 2x, where that reading is chosen."""
        while self.next.kind in kinds and not self.next.gap and self.chooser.takes(Choice.REACH):
            first = self.infix(first, _FRACTION)
        return first

    def argument(self, one_digit: bool = False) -> Node:
        """What a LaTeX command takes: a group in braces, or one symbol."""
        token = self.next
        if self.accept("{"):
            return self.enclosed("}")
        if one_digit and token.kind == "num" and len(token.text) > 1:
            self.next = self.tokens[self.position] = token._replace(text=token.text[1:], start=token.start + 1)
            return literal(token.text[0], value_of(token.text[0]), token.start, token.start + 1)
        return self.operand(plain=True)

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
        if self.nesting > 3 * MAX_NESTING:
            raise Unreadable(f"it is nested more than {MAX_NESTING} deep")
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
            return self.node("neg" if kind == "-" else _TERMS[kind], (self.expression(_SIGN),), start)
        if kind == "+":
            return self.expression(_SIGN)
        if kind == "const":
            return self.node("const", (), start, token.text)
        if kind in ("words", "dots"):
            return self.node("words", (), start, token.text)
        if kind == "currency":
            return self.node("qty", (self.expression(_FRACTION), Node("unit", (), token.text)), start)
        if kind == "not":
            return self.node("not", (self.expression(_AND),), start)
        if kind in _ENCLOSING:
            closing, name = _ENCLOSING[kind]
            inner = self.enclosed(closing)
            return self.node("call", (inner,), start, "det" if inner.op == "matrix" else name)
        if kind in ("{", "set{"):
            return self.braced(token)
        self.nesting += 1
        result = self.command(token)
        self.nesting -= 1
        return result

    def command(self, token: Token) -> Node:
        kind, start = token.kind, token.start
        if kind == "fn":
            return self.function(token)
        if kind in ("frac", "binom"):
            parts = (self.argument(one_digit=True), self.argument(one_digit=True))
            return (
                self.node("div", parts, start, "/") if kind == "frac" else self.node("call", parts, start, "binomial")
            )
        if kind == "radical":
            if self.accept("["):
                index = self.enclosed("]")
                return self.node("call", (self.argument(), index), start, "root")
            return self.node("call", (self.argument(),), start, "sqrt")
        if kind == "begin":
            return self.matrix(token)
        if kind == "deriv":
            return self.node("deriv", (self.expression(_PRODUCT),), start, token.text)
        if kind in ("sum", "prod", "lim"):
            return self.indexed(token)
        if kind == "integral":
            return self.integral(token)
        raise Unreadable(
            f'"{token.text}" is not notation that we know' if kind == "unknown" else f'"{token.text}" is out of place'
        )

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
        while self.accept("'"):
            name += "'"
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
        return inner if inner.op == "matrix" else self.node("paren", (inner,), opening.start, ends.strip("()"))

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
        is_set = closing == "set}" and self.next.kind in ("stop", "union", "intersect", ",")
        return self.node("set" if is_set and (whole_piece or inner.op != "add") else "paren", (inner,), opening.start)

    def function(self, token: Token) -> Node:
        name, start = token.text, token.start
        extra: tuple[Node, ...] = ()
        if name == "log" and (self.accept("_") or (self.ahead(2) == ["num", "("] and not self.next.gap)):
            extra = (self.argument(),)
        exponent = self.exponent() if self.accept("^") else None
        if exponent is not None and name in INVERSES and repr(bare(exponent)) == "(neg 1)":
            name, exponent = INVERSES[name], None
        if self.accept("("):
            inner = self.enclosed(")")
            args = inner.args if inner.op == "list" else (inner,)
        elif name in ("sqrt", "cbrt"):
            args = (self.reach(self.operand(plain=True), ("sym",)),)
        else:
            inner = self.unbracketed()
            args = inner.args if inner.op == "set" else (inner,)
        if name == "cbrt":
            name, extra = "root", (number(3),)
        elif name == "lg" or (name == "log" and not extra and len(args) == 1):
            name = "ln" if name == "log" and self.chooser.takes(Choice.NATURAL_LOG) else "log"
        elif (name in TRIGONOMETRY or name in ("asin", "acos", "atan")) and self.in_degrees(name, args[0]):
            name += "°"
        result = self.node("call", (*args, *extra), start, name)
        return result if exponent is None else self.node("pow", (result, exponent), start)

    def unbracketed(self) -> Node:
        """The argument in `sin 2x cos x`: the product up to the next function."""
        inner = self.expression(_FRACTION)
        while self.next.kind in ("sym", "const", "frac") and self.binding(inner) and self.next.gap < 2:
            if self.next.gap and inner.holds & VARIABLE and self.tokens[self.position - 1].text.isascii():
                break
            inner = self.juxtaposed(inner)
        if self.next.kind == "/" and not self.next.gap and any(part.text == "π" for part in walk(inner)):
            return self.infix(inner, _FRACTION)
        return self.quantity(inner) if self.next.kind == "unit" else self.reach(inner, ("/",))

    def in_degrees(self, name: str, angle: Node) -> bool:
        if Choice.PATTERN in self.chooser.taken:
            return False
        if name in TRIGONOMETRY:
            if angle.holds & UNIT or any(part.text == "π" for part in walk(angle)):
                return False
            size = unsigned(angle).value
            if size is not None and size > 7:
                return not self.chooser.takes(Choice.RADIANS)
        return self.chooser.takes(Choice.DEGREES)

    def quantity(self, amount: Node) -> Node:
        unit = self.unit()
        while unit.text != "°" and (self.next.kind == "unit" or self.ahead(2) == ["/", "unit"]):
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

    def matrix(self, opening: Token) -> Node:
        rows: list[list[Node]] = [[self.enclosed("")]]
        while not self.accept("end"):
            if self.accept("row"):
                rows.append([])
            else:
                self.expect("&")
            rows[-1].append(self.enclosed(""))
        matrix = self.grid([tuple(row) for row in rows], opening.start)
        return self.node("call", (matrix,), opening.start, "det") if opening.text == "vmatrix" else matrix

    def grid(self, rows: list[tuple[Node, ...]], start: int) -> Node:
        if len({len(row) for row in rows}) > 1:
            raise Unreadable("the rows of a matrix differ in length")
        return self.node("matrix", tuple(Node("tuple", row) for row in rows), start)

    def bounds(self) -> tuple[Node, Node]:
        self.expect("_")
        lower = self.node("neg", (self.argument(),), self.next.start) if self.accept("-") else self.argument()
        self.expect("^")
        return lower, self.argument()

    def indexed(self, token: Token) -> Node:
        """A sum, product or limit."""
        for kind in ("_", "{"):
            self.expect(kind)
        index = self.take().text
        self.expect("arrow" if token.kind == "lim" else "rel")
        bounds = [self.enclosed("}")]
        if token.kind != "lim":
            self.expect("^")
            bounds.append(self.argument())
        return self.node(token.kind, (_bound(self.expression(_SUM), index), *bounds), token.start, index)

    def integral(self, token: Token) -> Node:
        bounds = self.bounds() if self.next.kind == "_" else ()
        self.integrals += 1
        body = number(1) if self.at_differential() else self.expression(_LOOSE)
        self.integrals -= 1
        if not self.at_differential():
            raise Unreadable("an integral has no dx")
        self.take()
        variable = self.take().text
        return self.node("integral", (body, *bounds), token.start, variable)


def _bound(body: Node, index: str) -> Node:
    """The body of a sum, in which `i` is the index and not the square root of -1."""
    if body.op == "const" and body.text == index:
        return Node("sym", (), index, body.start, body.end)
    return body.with_args([_bound(arg, index) for arg in body.args]) if body.args else body
