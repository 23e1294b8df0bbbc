"""Notation that takes arguments: functions, powers, fractions, roots, matrices, sums and integrals."""

from abc import ABC, abstractmethod

from whywrong.maths import binding as binds
from whywrong.maths.choices import Choice, Chooser
from whywrong.maths.limits import MAX_NESTING, Unreadable
from whywrong.maths.numerals import value_of
from whywrong.maths.tokens import Token
from whywrong.maths.tree import ONE, UNIT, VARIABLE, Node, bare, div, literal, number, unsigned, walk
from whywrong.maths.vocabulary import INVERSES, OF_RECIPROCAL, TRIGONOMETRY


class CommandParser(ABC):
    """A place in the tokens, from which a command can be read. Its arguments are left to the parser of expressions."""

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

    def go_deeper(self, levels: int) -> None:
        """A bracket counts as three levels, and a sign as one."""
        self.nesting += levels
        if self.nesting > 3 * MAX_NESTING:
            raise Unreadable(f"it is nested more than {MAX_NESTING} deep")

    def at_differential(self) -> bool:
        return self.next.text == "d" and self.ahead(2) == ["sym", "sym"]

    @abstractmethod
    def expression(self, floor: int) -> Node: ...

    @abstractmethod
    def binding(self, left: Node) -> int: ...

    @abstractmethod
    def infix(self, left: Node, binding: int) -> Node: ...

    @abstractmethod
    def juxtaposed(self, left: Node) -> Node: ...

    @abstractmethod
    def operand(self, plain: bool = False) -> Node: ...

    @abstractmethod
    def enclosed(self, closing: str) -> Node: ...

    @abstractmethod
    def quantity(self, amount: Node) -> Node: ...

    def exponent(self) -> Node:
        if self.next.kind == "{":
            return self.argument()
        if self.next.kind in ("-", "+"):
            sign = self.take()
            self.go_deeper(1)
            exponent = self.exponent()
            self.nesting -= 1
            return self.node("neg", (exponent,), sign.start) if sign.kind == "-" else exponent
        bracketed = self.next.kind == "("
        self.go_deeper(2)
        exponent = self.operand(plain=True)
        if self.accept("^"):
            exponent = self.node("pow", (exponent, self.exponent()), exponent.start)
        self.nesting -= 2
        return exponent if bracketed else self.reach(exponent, ("sym", "/"))

    def reach(self, first: Node, kinds: tuple[str, ...]) -> Node:
        """`e^2x` as e to the 2x, where that reading is chosen."""
        while self.next.kind in kinds and not self.next.gap and self.chooser.takes(Choice.REACH):
            first = self.infix(first, binds.FRACTION)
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
            return self.node("deriv", (self.expression(binds.PRODUCT),), start, token.text)
        if kind in ("sum", "prod", "lim"):
            return self.indexed(token)
        if kind == "integral":
            return self.integral(token)
        raise Unreadable(
            f'"{token.text}" is not notation that we know' if kind == "unknown" else f'"{token.text}" is out of place'
        )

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
        if name in OF_RECIPROCAL and len(args) == 1:
            name, args = OF_RECIPROCAL[name], (div(ONE, args[0]),)
        if name == "sqrt" and len(args) == 2:
            name = "root"
        elif name == "cbrt":
            name, extra = "root", (number(3),)
        elif name == "lg" or (name == "log" and not extra and len(args) == 1):
            name = "ln" if name == "log" and self.chooser.takes(Choice.NATURAL_LOG) else "log"
        elif (name in TRIGONOMETRY or name in ("asin", "acos", "atan")) and self.in_degrees(name, args[0]):
            name += "°"
        result = self.node("call", (*args, *extra), start, name)
        return result if exponent is None else self.node("pow", (result, exponent), start)

    def unbracketed(self) -> Node:
        """The argument in `sin 2x cos x`: the product up to the next function."""
        inner = self.expression(binds.FRACTION)
        while self.next.kind in ("sym", "const", "frac") and self.binding(inner) and self.next.gap < 2:
            if self.next.gap and inner.holds & VARIABLE and self.tokens[self.position - 1].text.isascii():
                break
            inner = self.juxtaposed(inner)
        if self.next.kind == "/" and not self.next.gap and any(part.text == "π" for part in walk(inner)):
            return self.infix(inner, binds.FRACTION)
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
        return self.node(token.kind, (_bound(self.expression(binds.SUM), index), *bounds), token.start, index)

    def integral(self, token: Token) -> Node:
        bounds = self.bounds() if self.next.kind == "_" else ()
        self.integrals += 1
        body = number(1) if self.at_differential() else self.expression(binds.LOOSE)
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
