"""Equations, inequalities and sets of values, brought to one shape: `and`, `or` and `not` over two-sided relations."""

from itertools import product

from flint import fmpq

from whywrong.maths.limits import TooLarge, Undecided, Undefined, spend
from whywrong.maths.roots import around, roots
from whywrong.maths.tree import (
    PLUS_MINUS,
    STATEMENTS,
    STRUCTURE,
    ZERO,
    Node,
    bare,
    branches,
    joined,
    links,
    minus,
    relation,
    substitute,
    unsigned,
)
from whywrong.maths.values import Point, rational, sign

REGIONS = frozenset({"interval", "union", "intersect", "such"})
_SIGNS_THAT_HOLD: dict[str, tuple[int | None, ...]] = {
    "=": (0,),
    "≈": (0,),
    "≠": (-1, 1, None),
    "<": (-1,),
    "≤": (-1, 0),
    ">": (1,),
    "≥": (0, 1),
}
FLIPPED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "=", "≠": "≠", "≈": "≈"}
_MAX_CASES = 64
_EXACT = {fmpq}
ALWAYS = relation(ZERO, "=", ZERO)
NEVER = relation(ZERO, "≠", ZERO)


def is_statement(node: Node) -> bool:
    if node.op in ("list", "set", "and", "or", "paren"):
        return bool(node.args) and is_statement(node.args[0])
    return node.op in STATEMENTS


def is_equality(node: Node) -> bool:
    """Whether it is sides joined by equals signs alone."""
    return node.op == "rel" and not node.text.strip("=≈ ")


def is_region(node: Node) -> bool:
    return node.op in REGIONS or (node.op == "const" and node.text in "ℝ∅")


def as_statement(node: Node) -> Node:
    """The statement that a tree makes. `x = 2, 3` and `x = 2 and x = 3` list solutions, so they are `or`."""
    node = bare(node)
    op = node.op
    if op == "rel":
        if len(node.args) == 2 and not (node.args[0].holds | node.args[1].holds) & (STRUCTURE | PLUS_MINUS):
            return node
        if node.holds & PLUS_MINUS:
            return Node("and" if node.text == "≠" else "or", tuple(map(as_statement, branches(node))))
        return joined("and", [_related(*link) for link in links(node)])
    if op == "in":
        return membership(*node.args)
    if op == "not":
        return Node("not", (as_statement(node.args[0]),))
    if not is_statement(node):
        raise Undecided("it is not an equation or an inequality")
    parts = [as_statement(member) for member in _completed(node.args)]
    if op == "or":
        return joined("or", parts)
    subjects = [subject(part) for part in parts]
    if all(subjects) and len(set(subjects)) < len(parts) and all(len(part.symbols) == 1 for part in parts):
        return _solutions_listed(parts, subjects)
    one_sided = all(part.op == "rel" and part.text in "<≤>≥" and len(part.symbols) == 1 for part in parts)
    # "x < 1, x > 4" can only mean either; "x > 1, x < 4" means both.
    return joined("or" if op != "and" and one_sided and _apart(parts) else "and", parts)


def _completed(members: tuple[Node, ...]) -> list[Node]:
    """`x = 2, 3` as `x = 2, x = 3`."""
    result: list[Node] = []
    for member in members:
        if is_statement(member):
            result.append(member)
        elif (last := bare(result[-1])).op == "rel" and len(last.args) == 2:
            result.append(relation(last.args[0], last.text, member))
        else:
            raise Undecided("it mixes statements and values")
    return result


def _solutions_listed(parts: list[Node], subjects: list[str | None]) -> Node:
    """`x = 1, y = 2, x = 3, y = 4` as two solutions."""
    groups: list[dict[str | None, Node]] = [{}]
    for part, name in zip(parts, subjects, strict=True):
        if name in groups[-1]:
            groups.append({})
        groups[-1][name] = part
    if len({frozenset(group) for group in groups}) > 1:
        raise Undecided("it lists the values of several letters")
    return joined("or", [joined("and", list(group.values())) for group in groups])


def _apart(parts: list[Node]) -> bool:
    """Whether inequalities in one letter have no value in common."""
    (name, *others) = {name for part in parts for name in part.symbols}
    if others:
        return False
    ends = [value for part in parts for value in roots(part.args[0], part.args[1], name, {}).values]
    return not any(holds(Node("and", tuple(parts)), {name: value}) for value in [*ends, *around(ends)])


def _related(left: Node, sign_: str, right: Node) -> Node:
    left, right = bare(left), bare(right)
    if sign_ == "=" and (right.op == "set" or is_region(right)) and left.op == "sym":
        return membership(left, right)
    if sign_ == "=" and left.op == right.op and len(left.args) == len(right.args):
        if left.op in ("tuple", "matrix"):
            return joined("and", [_related(a, "=", b) for a, b in zip(left.args, right.args, strict=True)])
        if left.op == "ratio":
            shares = [[Node("div", (part, side.args[-1]), "/") for part in side.args[:-1]] for side in (left, right)]
            return joined("and", [relation(a, "=", b) for a, b in zip(*shares, strict=True)])
    if (left.holds | right.holds) & STRUCTURE:
        raise Undecided("its sides are different kinds of thing")
    return relation(left, sign_, right)


def membership(element: Node, region: Node) -> Node:
    """The statement that `element` lies in `region`."""
    region = bare(region)
    op, args = region.op, region.args
    if op in ("union", "intersect"):
        return Node("or" if op == "union" else "and", tuple(membership(element, part) for part in args))
    if op == "such":
        return substitute(as_statement(args[1]), {args[0].text: element})
    if op == "set" and len(args) == 1 and is_statement(args[0]) and len(args[0].symbols) == 1:  # {x < 4}
        return substitute(as_statement(args[0]), dict.fromkeys(args[0].symbols, element))
    if op == "set":
        return joined("or", [as_statement(relation(element, "=", member)) for member in args] or [NEVER])
    if op == "const" and is_region(region):
        return ALWAYS if region.text == "ℝ" else NEVER
    if op not in ("interval", "tuple") or len(args) != 2:
        raise Undecided("it is not a set of numbers")
    opening, closing = tuple(region.text or "()")
    ends = [
        relation(args[0], "≤" if opening == "[" else "<", element),
        relation(element, "≤" if closing == "]" else "<", args[1]),
    ]
    return joined(
        "and", [end for end, bound in zip(ends, args, strict=True) if unsigned(bound).text != "∞"] or [ALWAYS]
    )


def subject(statement: Node) -> str | None:
    """The letter that a statement gives outright, as in `x = 3` or `x = 1 or x = 2`."""
    if statement.op == "or":
        names = {subject(part) for part in statement.args}
        return names.pop() if len(names) == 1 else None
    if statement.op == "rel" and statement.text in "=≈":
        for letter, value in (statement.args, statement.args[::-1]):
            if letter.op == "sym" and letter.text not in value.symbols:
                return letter.text
    return None


def gives_values(statement: Node) -> bool:
    """Whether each part of it says that a letter is a number."""
    return all(subject(rel) and len(rel.symbols) == 1 for rel in relations(statement))


def given_values(statement: Node) -> list[Node]:
    """The values in a statement that has a `subject`."""
    name = subject(statement)
    return [part.args[part.args[0].text == name and part.args[0].op == "sym"] for part in relations(statement)]


def relations(statement: Node) -> list[Node]:
    return [statement] if statement.op == "rel" else [rel for part in statement.args for rel in relations(part)]


def cases(statement: Node) -> list[list[Node]]:
    """The statement as alternatives, each a list of conditions that hold together."""
    if statement.op == "or":
        return [case for part in statement.args for case in cases(part)]
    if statement.op != "and":
        return [[statement]]
    result = []
    for combination in product(*map(cases, statement.args)):
        result.append([condition for case in combination for condition in case])
        if len(result) > _MAX_CASES:
            raise TooLarge("it has too many cases")
    return result


def holds(statement: Node, point: Point, imaginary: bool = False) -> bool:
    """Whether it is true at a point. A relation is false where a side has no value."""
    if statement.op == "rel":
        left = rational(statement.args[0], point) if {*map(type, point.values())} <= _EXACT else None
        right = None if left is None else rational(statement.args[1], point)
        if left is not None and right is not None:
            spend(statement.size)
            return (0 if left == right else 1 if left > right else -1) in _SIGNS_THAT_HOLD[statement.text]
        try:
            return sign(minus(*statement.args), point, imaginary) in _SIGNS_THAT_HOLD[statement.text]
        except Undefined:
            return False
    if statement.op == "not":
        return not holds(statement.args[0], point, imaginary)
    return (all if statement.op == "and" else any)(holds(part, point, imaginary) for part in statement.args)
