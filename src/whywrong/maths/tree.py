"""The tree of a piece of maths, as it was written.

| op | args | text |
|---|---|---|
| num, sym, const, unit | none | the digits or the name |
| words | none | prose or unknown notation that stands where a value would |
| add | terms; a subtracted term is wrapped in `sub` | |
| neg, sub, pm, mp, paren, percent, not | one | |
| mul | two | `×`, `of`, or empty for juxtaposition |
| div | two | `/` for a fraction, `÷` for a division |
| pow, mixed, qty, rem, in, such | two | |
| call, apply | arguments | a known function's name; an unknown function's letter |
| rel | the sides | the signs between them, space-separated |
| and, or, list, tuple, set, ratio, union, intersect | members | |
| interval | two ends | its brackets |
| matrix | a tuple for each row | |
| deriv | body | the variable |
| integral, bar, sum, prod, lim | body, then any bounds | the variable |
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final

from flint import fmpq

# What a tree holds anywhere inside it, so that the common case skips whole passes.
VARIABLE: Final = 1
UNIT: Final = 2
PLUS_MINUS: Final = 4
OPAQUE: Final = 8
CALCULUS: Final = 16
STRUCTURE: Final = 32
IMAGINARY: Final = 64
UNKNOWN_FUNCTION: Final = 128
CALLS: Final = 256
GRID: Final = 512
LETTERS: Final = VARIABLE | UNKNOWN_FUNCTION

STATEMENTS: Final = frozenset({"rel", "and", "or", "not", "in"})
BINDERS: Final = frozenset({"bar", "sum", "prod", "lim", "integral"})
_COLLECTIONS = ("list", "set", "ratio", "union", "intersect", "interval", "such", "rem")
_HOLDS = {
    "sym": VARIABLE,
    "unit": UNIT,
    "pm": PLUS_MINUS,
    "mp": PLUS_MINUS,
    "words": OPAQUE,
    "apply": UNKNOWN_FUNCTION,
    "call": CALLS,
    **dict.fromkeys((*BINDERS, "deriv"), CALCULUS),
    **dict.fromkeys((*STATEMENTS, *_COLLECTIONS), STRUCTURE),
    **dict.fromkeys(("tuple", "matrix"), STRUCTURE | GRID),
}

_LONG = 10**100
_NO_SYMBOLS: frozenset[str] = frozenset()


class Node:
    """One operation and its operands. Treat it as frozen; two nodes are equal when they are written alike."""

    # A plain class, because a frozen dataclass takes three times as long to build and the search builds many.
    __slots__ = ("_hash", "args", "end", "exact", "holds", "op", "size", "start", "symbols", "text", "value")

    def __init__(self, op: str, args: tuple[Node, ...] = (), text: str = "", start: int = 0, end: int = 0) -> None:
        self.op = op
        self.args = args
        self.text = text
        self.start = start
        self.end = end
        holds, size, symbols = _HOLDS.get(op, 0), 1, _NO_SYMBOLS
        if args:
            for arg in args:
                holds |= arg.holds
                size += arg.size
                if arg.symbols:
                    if not symbols:
                        symbols = arg.symbols
                    elif not arg.symbols <= symbols:
                        symbols = symbols | arg.symbols
            if text in symbols and op in BINDERS and len(args) > 1:
                symbols = _free_in(args, text)
        elif op == "sym":
            symbols = frozenset((text,))
        elif text == "i" and op == "const":
            holds = IMAGINARY
        self.holds: int = holds
        self.size: int = size
        self.symbols: frozenset[str] = symbols
        """The names of its free variables."""
        self.value: fmpq | None = None
        """The value of a numeral."""
        self.exact: fmpq | None = None
        """Where `rational` keeps what it has worked out. Nothing else may read it, as that depends on earlier work."""
        self._hash = 0

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node) and self.op == other.op and self.text == other.text and self.args == other.args
        )

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash((self.op, self.text, self.args))
        return self._hash

    def __repr__(self) -> str:
        if not self.args:
            return self.text or self.op
        return f"({' '.join(filter(None, (self.op, self.text, *map(repr, self.args))))})"

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        """Without its hash, which differs from one process to another."""
        return None, {name: getattr(self, name) for name in self.__slots__} | {"_hash": 0}

    def with_args(self, args: Sequence[Node]) -> Node:
        return Node(self.op, tuple(args), self.text, self.start, self.end)


def _free_in(args: tuple[Node, ...], bound: str) -> frozenset[str]:
    return (args[0].symbols - {bound}).union(*(limit.symbols for limit in args[1:]))


def literal(text: str, value: fmpq, start: int = 0, end: int = 0) -> Node:
    """A number as it was written."""
    node = Node("num", (), text, start, end)
    node.value = value
    return node


def number(value: fmpq | int) -> Node:
    """A rational as a whole number or a fraction."""
    top, bottom = int(value.numerator), int(value.denominator)
    size = whole_number(abs(top)) if bottom == 1 else div(whole_number(abs(top)), whole_number(bottom))
    return neg(size) if top < 0 else size


def whole_number(value: int) -> Node:
    """The numeral of one that is not negative."""
    exact = fmpq(value)
    # Python refuses to write out a very long integer.
    return literal(str(value if value < _LONG else exact), exact)


def decimal_places(value: fmpq) -> int | None:
    """How many places its decimal has, or None if it recurs."""
    bottom = int(value.q)
    twos = (bottom & -bottom).bit_length() - 1
    bottom >>= twos
    fives = 0
    while bottom % 5 == 0:
        bottom, fives = bottom // 5, fives + 1
    return max(twos, fives) if bottom == 1 else None


def decimal(value: fmpq, places: int | None = None) -> Node:
    """A rational as a decimal where it ends, padded to `places`; otherwise as a fraction."""
    if not places and value.q == 1:
        return number(value)
    if value < 0:
        return neg(decimal(-value, places))
    needed = decimal_places(value)
    places = max(needed or 0, places or 0)
    if needed is None or places == 0:
        return number(value)
    digits = str((value * 10**places).p).rjust(places + 1, "0")
    return literal(f"{digits[:-places]}.{digits[-places:]}", value)


def sym(name: str) -> Node:
    return Node("sym", (), name)


def neg(node: Node) -> Node:
    return Node("neg", (node,))


def add(*terms: Node) -> Node:
    return terms[0] if len(terms) == 1 else Node("add", terms)


def minus(left: Node, right: Node) -> Node:
    return Node("add", (left, Node("sub", (right,))))


def mul(left: Node, right: Node) -> Node:
    return Node("mul", (left, right))


def div(top: Node, bottom: Node) -> Node:
    return Node("div", (top, bottom), "/")


def power(base: Node, exponent: Node) -> Node:
    return Node("pow", (base, exponent))


def call(name: str, *args: Node) -> Node:
    return Node("call", args, name)


def relation(left: Node, sign: str, right: Node) -> Node:
    return Node("rel", (left, right), sign)


def joined(op: str, members: Sequence[Node]) -> Node:
    """The members under `op`, or the only member by itself."""
    return members[0] if len(members) == 1 else Node(op, tuple(members))


ZERO: Final = number(0)
ONE: Final = number(1)
TWO: Final = number(2)


def bare(node: Node) -> Node:
    """Without its outer brackets."""
    while node.op == "paren":
        node = node.args[0]
    return node


def unsigned(node: Node) -> Node:
    """Without its outer brackets and minus signs."""
    while node.op in ("paren", "neg", "sub"):
        node = node.args[0]
    return node


def is_single(node: Node) -> bool:
    """Whether it is one number, letter or amount, with no calculation in it."""
    node = unsigned(node)
    return node.op in ("num", "const", "sym") or (node.op in ("qty", "percent") and is_single(node.args[0]))


def walk(node: Node) -> Iterator[Node]:
    """Every node, each before its operands, from left to right."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        if node.args:
            stack += node.args[::-1]


def rebuilt(node: Node, holds: int, change: Callable[[Node], Node]) -> Node:
    """The tree with `change` applied, innermost first, to each node that has any of `holds` inside it."""
    if not node.holds & holds:
        return node
    return change(node.with_args([rebuilt(arg, holds, change) for arg in node.args]) if node.args else node)


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """The tree with its free variables replaced."""
    if node.op == "sym":
        return values.get(node.text, node)
    if not node.holds & VARIABLE:
        return node
    inner = {k: v for k, v in values.items() if k != node.text} if node.op in BINDERS else values
    return node.with_args([substitute(node.args[0], inner), *(substitute(arg, values) for arg in node.args[1:])])


def factors(node: Node) -> list[Node]:
    """The things multiplied together, whatever their signs and brackets."""
    node = unsigned(node)
    return [*factors(node.args[0]), *factors(node.args[1])] if node.op == "mul" else [node]


def branches(node: Node) -> list[Node]:
    """The tree with the upper signs of ± and ∓, and with the lower; or itself, where it has neither."""
    if not node.holds & PLUS_MINUS:
        return [node]

    def signed(plus: str) -> Node:
        def choose(part: Node) -> Node:
            if part.op not in ("pm", "mp"):
                return part
            return part.args[0] if part.op == plus else Node("sub", part.args)

        return rebuilt(node, PLUS_MINUS, choose)

    return [signed("pm"), signed("mp")]


def links(node: Node) -> list[tuple[Node, str, Node]]:
    """Each neighbouring pair of a relation's sides, with the sign between them."""
    return list(zip(node.args, node.text.split(), node.args[1:], strict=False))
