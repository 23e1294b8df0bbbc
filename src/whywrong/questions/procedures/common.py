"""What the grammar's definitions and the catalogue's rules can call, beyond the functions of ordinary maths."""

from collections import Counter
from functools import lru_cache, reduce
from typing import TypeVar

from flint import fmpq

from whywrong.maths.limits import Undecided
from whywrong.maths.patterns import Procedure, read_rewrite
from whywrong.maths.polynomials import simplified
from whywrong.maths.rounding import rounded
from whywrong.maths.rules import Rule
from whywrong.maths.tree import (
    STRUCTURE,
    TWO,
    UNIT,
    Node,
    add,
    bare,
    decimal,
    decimal_places,
    div,
    mul,
    number,
    unsigned,
    walk,
)
from whywrong.maths.units import UNITS, dimension, unit_of, without_units
from whywrong.maths.values import approximately, evaluate, rational
from whywrong.questions.names import Names

PROCEDURES: dict[str, Procedure] = {}
_LISTS = ("list", "and", "or")
_SYSTEMS = {**dict.fromkeys(("in", "ft", "yd", "mi", "mph", "lb", "oz"), "imperial"), "°": "degrees"}
_Function = TypeVar("_Function", bound=Procedure)


def procedure(function: _Function) -> _Function:
    """Make a function callable from a rule, under its name in camel case: `in_unit` is `inUnit`."""
    first, *rest = function.__name__.strip("_").split("_")
    PROCEDURES[first + "".join(map(str.capitalize, rest))] = function
    return function


@lru_cache(maxsize=4_096)
def rule(text: str) -> Rule:
    """A rewrite that can call these procedures. Raises Unreadable, with the cause, where the text is not one."""
    return Rule(read_rewrite(text), PROCEDURES)


def exact(node: Node) -> fmpq:
    """Its value, for a procedure that applies to rationals alone."""
    value = rational(node)
    if value is None:
        raise Undecided("it is not a rational number")
    return value


def entries(node: Node) -> list[Node]:
    """The members of a list, a ratio or a point."""
    node = bare(node)
    if node.op in _LISTS:
        return [entry for member in node.args for entry in (member.args if member.op in _LISTS[1:] else (member,))]
    if node.op not in ("ratio", "tuple", "set"):
        raise Undecided("it is not a list")
    return list(node.args)


def like(original: Node, value: fmpq) -> Node:
    """A number in the unit that `original` has, if any."""
    unit = unit_of(original)
    return Node("qty", (decimal(value), unit)) if unit else decimal(value)


@procedure
def is_percent(node: Node) -> bool:
    return unsigned(node).op == "percent"


@procedure
def is_plain(node: Node) -> bool:
    """A number or amount that is not a percentage."""
    return not node.symbols and not node.holds & STRUCTURE and not is_percent(node)


@procedure
def is_number(node: Node) -> bool:
    """One number, with no calculation in it: whole, decimal, fractional or mixed."""
    node = unsigned(node)
    is_fraction = node.op == "div" and node.text == "/" and all(unsigned(part).op == "num" for part in node.args)
    return is_fraction or node.op in ("num", "mixed")


@procedure
def is_unit(node: Node) -> bool:
    return node.op == "unit" or (node.op in ("pow", "div", "mul") and bool(is_unit(node.args[0])))


@procedure
def is_list(node: Node) -> bool:
    """Of three or more numbers or amounts."""
    return node.op in ("list", "and") and len(entries(node)) > 2 and all(map(is_plain, entries(node)))


@procedure
def are_numbers(node: Node) -> bool:
    """A list, or a choice, of single numbers."""
    return node.op in _LISTS and all(is_number(entry) or is_percent(entry) for entry in entries(node))


@procedure
def has_unit(node: Node) -> bool:
    return unit_of(node) is not None


@procedure
def same_unit(first: Node, second: Node) -> bool:
    """Whether both have one unit, or neither has any."""
    return unit_of(first) == unit_of(second)


@procedure
def is_chance(node: Node) -> bool:
    """A number or a percentage between 0 and 1."""
    return not node.holds and (size := rational(node)) is not None and 0 < size < 1


@procedure
def is_whole(node: Node) -> bool:
    return (value := rational(node)) is not None and value.q == 1


@procedure
def has_letter(node: Node) -> bool:
    return bool(node.symbols)


@procedure
def value(node: Node) -> Node:
    """Worked out: to a decimal where that is short, otherwise to its simplest form."""
    result = rational(node) if not node.holds & UNIT else None
    if result is None:
        return simplified(node)
    return decimal(result) if (decimal_places(result) or 0) < 9 else number(result)


@procedure
def amount(node: Node) -> Node:
    """The bare number in a quantity or a percentage."""
    inner = bare(node)
    if inner.text == "compound":
        return add(*map(without_units, inner.args))
    return inner.args[0] if inner.op == "percent" else without_units(node)


@procedure
def total(members: Node) -> Node:
    return add(*entries(members))


@procedure
def product(members: Node) -> Node:
    return reduce(lambda a, b: Node("mul", (a, b), "×"), entries(members))


@procedure
def count(members: Node) -> Node:
    return number(len(entries(members)))


@procedure
def first(members: Node) -> Node:
    return entries(members)[0]


@procedure
def last(members: Node) -> Node:
    return entries(members)[-1]


@procedure
def sorted_(members: Node) -> Node:
    return Node("list", tuple(sorted(entries(members), key=exact)))


@procedure
def middle(members: Node) -> Node:
    values = entries(members)
    half = len(values) // 2
    return values[half] if len(values) % 2 else Node("div", (add(*values[half - 1 : half + 1]), TWO), "÷")


@procedure
def commonest(members: Node) -> Node | None:
    (top, most), *others = Counter(entries(members)).most_common(2)
    return top if not others or others[0][1] < most else None


@procedure
def spread(function: Node) -> Node:
    """`gcd` of a list as `gcd` of its members."""
    return function.with_args(entries(function.args[0]))


@procedure
def scaled(members: Node, factor: Node) -> Node:
    return Node("list", tuple(mul(factor, entry) for entry in entries(members)))


@procedure
def paired(first: Node, second: Node) -> Node | None:
    """The products of two lists, entry by entry."""
    left, right = entries(first), entries(second)
    products = tuple(Node("mul", pair, "×") for pair in zip(left, right, strict=False))
    return Node("list", products) if len(left) == len(right) else None


@procedure
def known_of(members: Node) -> Node | None:
    """A list without its one unknown."""
    known = [member for member in entries(members) if not member.symbols]
    return Node("list", tuple(known)) if len(known) == len(entries(members)) - 1 else None


@procedure
def entry(members: Node, position: Node) -> Node | None:
    """The first is at position 1."""
    index = int(exact(position)) - 1
    return entries(members)[index] if 0 <= index < len(entries(members)) else None


@procedure
def unread(node: Node) -> Node:
    """Something that we can't work with, so that the question is left to its key."""
    return Node("words", (), "", node.start, node.end)


def _has_system(node: Node) -> bool:
    """Whether it is a unit other than one of time, which every system shares."""
    return node.op == "unit" and UNITS[node.text].powers != {"s": 1}


@procedure
def in_unit(quantity: Node, unit: Node) -> Node | None:
    """None between imperial and metric units, where the answer depends on the approximation that was taught."""
    if not quantity.holds & UNIT or dimension(quantity) != dimension(unit):
        return None
    ratio = div(quantity, unit)
    if len({_SYSTEMS.get(part.text, "metric") for part in walk(ratio) if _has_system(part)}) > 1:
        return None
    size = rational(ratio)
    return Node("qty", (simplified(ratio) if size is None else decimal(size), unit))


@procedure
def compound(amounts: Node) -> Node | None:
    """ "2 hours and 40 minutes" as one amount."""
    if amounts.op != "and" or len(amounts.args) != 2 or any(part.op != "qty" for part in amounts.args):
        return None
    large, small = amounts.args
    if large.args[1] == small.args[1] or not is_whole(large.args[0]) or dimension(large) != dimension(small):
        return None
    fraction = rational(div(small, large.args[1]))
    is_smaller_unit = (rational(div(small.args[1], large.args[1])) or 1) < 1
    return Node("add", amounts.args, "compound") if is_smaller_unit and fraction and fraction < 1 else None


@procedure
def with_unit(size: Node, quantity: Node) -> Node | None:
    """So many of the unit that the quantity is in."""
    unit = unit_of(quantity)
    return unit and Node("qty", (size, unit))


@procedure
def left_side(statement: Node) -> Node | None:
    return statement.args[0] if statement.op == "rel" and statement.text in ("=", "≈") else None


@procedure
def right_side(statement: Node) -> Node | None:
    return statement.args[1] if left_side(statement) else None


@procedure
def nearest(node: Node, step: Node) -> Node | None:
    size = exact(without_units(step))
    return like(node, rounded(size_of(node), size)) if size > 0 else None


def size_of(node: Node) -> fmpq:
    """Its value without units, closely enough to round it."""
    return approximately(evaluate(without_units(node)))


@procedure
def substituted(node: Node, definitions: Node) -> Node:
    return Names().including(definitions.args).meaning(node)


def _function_and_variable(node: Node, variable: Node | None) -> tuple[Node, str] | None:
    body = node.args[1] if node.op == "rel" and node.text == "=" and node.args[0].op in ("sym", "apply") else node
    names = [variable.text] if variable else ["x"] if "x" in body.symbols else sorted(body.symbols) or ["x"]
    return (body, names[0]) if len(names) == 1 and not body.holds & STRUCTURE else None


@procedure
def differentiated(node: Node, variable: Node | None = None) -> Node | None:
    found = _function_and_variable(node, variable)
    return found and Node("deriv", (found[0],), found[1])


@procedure
def integrated(node: Node, *more: Node) -> Node | None:
    """The integral: by a variable, or between two limits."""
    if node.op == "integral":
        return node
    if node.op == "mul" and node.args[0].op == "mul" and node.args[0].args[1].text == "d":  # "integrate 2x dx"
        node, more = node.args[0].args[0], more or (node.args[1],)
    found = _function_and_variable(node, more[0] if len(more) == 1 else None)
    bounds = tuple(bound.args[-1] if bound.op == "rel" else bound for bound in more) if len(more) == 2 else ()
    return found and Node("integral", (found[0], *bounds), found[1])
