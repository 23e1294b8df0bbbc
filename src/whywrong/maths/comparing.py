"""Whether an answer means the same as a key, whatever kind of thing each is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from flint import acb, fmpq

from whywrong.maths.calculus import derivative, with_calculus_done
from whywrong.maths.choices import DOUBTFUL, Choice
from whywrong.maths.equality import counter_example
from whywrong.maths.forms import Form, has_form
from whywrong.maths.limits import MathsError, OutOfWork, Undecided, Undefined, Unreadable, budget, refuse_if_long
from whywrong.maths.matrices import with_matrices_done
from whywrong.maths.reading import Reading, alternatives, read, whole
from whywrong.maths.solutions import overlap
from whywrong.maths.spelling import respelled
from whywrong.maths.statements import (
    as_statement,
    given_values,
    holds,
    is_region,
    is_statement,
    membership,
    relations,
    subject,
)
from whywrong.maths.symbolic import with_limits_done
from whywrong.maths.tree import (
    CALCULUS,
    GRID,
    IMAGINARY,
    PLUS_MINUS,
    STRUCTURE,
    UNIT,
    UNKNOWN_FUNCTION,
    ZERO,
    Node,
    add,
    bare,
    branches,
    decimal,
    is_single,
    minus,
    mul,
    substitute,
    sym,
    unsigned,
    walk,
)
from whywrong.maths.values import Point, Value, evaluate, precision, rational
from whywrong.maths.writing import to_text


class Equality(StrEnum):
    EQUAL = "equal"
    DIFFERENT = "different"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class Comparison:
    verdict: Equality
    reason: str | None = None
    """Why, unless they are equal."""
    counter_example: dict[str, str] | None = None
    """Where they are different, the values of the letters that show it. Empty where they have no letters."""


@dataclass(frozen=True, slots=True)
class Difference:
    """How two trees differ."""

    point: Point
    left: Node | None = None
    right: Node | None = None
    """The two expressions that have different values at the point."""
    note: str = ""
    """Otherwise a sentence, in which {0} and {1} name the two trees and {at} the point."""

    def describe(self, first: str, second: str) -> str:
        at = show_point(self.point)
        if self.left is None or self.right is None:
            return self.note.format(first, second, at=at)
        imaginary = bool((self.left.holds | self.right.holds) & IMAGINARY)
        a, b = (_shown(side, self.point, imaginary) for side in (self.left, self.right))
        return f"{f'when {at}, ' if at else ''}{first} is {a} but {second} is {b}"


def compare(key: str, answer: str, forms: Iterable[Form] = ()) -> Comparison:
    """Whether `answer` has the value of `key`, and is written in each of `forms`."""
    try:
        with budget():
            return _compare(key, answer, tuple(forms))
    except Unreadable as error:
        return Comparison(Equality.UNREADABLE, f"It can't be read: {error}.")
    except (MathsError, OutOfWork) as error:
        return Comparison(Equality.UNDECIDED, f"It can't be checked: {error}.")


def _compare(key: str, answer: str, forms: tuple[Form, ...]) -> Comparison:
    refuse_if_long(key, answer)
    key, answer = respelled(key), respelled(answer)
    usual = read(key), read(answer)
    found: Difference | MathsError | None = None
    for taken in (frozenset(), *alternatives(_open_choices(*usual))):
        try:
            # The key and the answer follow the same conventions, whichever those are.
            trees = [
                whole(read(text, taken) if taken & r.open else r) for text, r in zip((key, answer), usual, strict=True)
            ]
            outcome: Difference | MathsError | None = difference(*trees)
        except MathsError as error:
            outcome = error
        if outcome is None:
            for form in forms:
                if not all(has_form(value, form) for value in stated_values(trees[1])):
                    return Comparison(Equality.DIFFERENT, f"The value is right, but it is not {form}.", {})
            return Comparison(Equality.EQUAL)
        found = found or outcome
    if not isinstance(found, Difference):
        raise found or Undecided()
    reason = found.describe("the key", "the answer")
    return Comparison(
        Equality.DIFFERENT, f"{reason[0].upper()}{reason[1:]}.", {k: show(v) for k, v in found.point.items()}
    )


def _open_choices(key: Reading, answer: Reading) -> frozenset[Choice]:
    """The departures that can earn credit. `- x` is not x, `f(2x)` is not `2f(x)`, and `1 mm` is not `1 m²`."""
    choices = key.open | answer.open
    if not choices:
        return choices
    trees = [piece.tree for side in (key, answer) for piece in side.pieces]
    if all(tree.holds & UNKNOWN_FUNCTION for tree in trees):
        choices -= {Choice.PRODUCT}
    if all(tree.op == "qty" and is_single(tree) and not tree.symbols for tree in trees):
        choices -= {Choice.LETTERS}
    return choices - DOUBTFUL - {Choice.BULLET}


def proved_same(first: Node, second: Node) -> bool:
    """False where they differ, and also where we can't tell."""
    try:
        return difference(first, second) is None
    except MathsError:
        return False


def difference(key: Node, answer: Node) -> Difference | None:
    """How two trees differ in meaning, or None where they don't. Raises MathsError where we can't tell."""
    key, answer = worked(key), worked(answer)
    if not (key.holds | answer.holds) & (STRUCTURE | PLUS_MINUS):
        return _of_expressions(key, answer)
    if key.text == answer.text == "=" and key.args[0] == answer.args[0] and key.args[0].op in ("sym", "apply"):
        if not any(key.args[0] in walk(side.args[1]) for side in (key, answer)):
            return difference(key.args[1], answer.args[1])
    if is_statement(key) and is_statement(answer):
        if key.op == answer.op == "set" and _of_collections(list(key.args), list(answer.args)) is None:
            return None
        return _of_statements(as_statement(_unnumbered(key, answer)), as_statement(_unnumbered(answer, key)))
    if is_statement(key) or is_statement(answer):
        return _of_statement_and_value(key, answer)
    if is_region(key) or is_region(answer):
        if not all(is_region(side) or side.op in ("set", "tuple") for side in (key, answer)):
            return _UNLIKE
        return _of_statements(membership(sym("x"), key), membership(sym("x"), answer))
    if "rem" in (key.op, answer.op):
        return _of_remainders(key, answer)
    if key.op == answer.op == "ratio" and len(key.args) == len(answer.args):
        return _of_ratios(key.args, answer.args)
    ordered = [side for side in (key, answer) if side.op in ("tuple", "matrix")]
    if key.op == answer.op == "matrix":
        return _in_order(key.args, answer.args)
    if len(ordered) == 2 or (ordered and "list" in (key.op, answer.op) and not _holds_tuples(key, answer)):
        return _in_order(_entries(key), _entries(answer))
    return _of_collections(members(key), members(answer))


_UNLIKE = Difference({}, note="{0} and {1} are different kinds of thing")


def worked(node: Node) -> Node:
    """Without outer brackets, and with derivatives and matrix arithmetic carried out."""
    node = bare(node)
    if node.holds & CALCULUS:
        node = with_calculus_done(with_limits_done(node))
    return with_matrices_done(node) if node.holds & GRID else node


def members(node: Node) -> list[Node]:
    """The values in an unordered list, with both signs of any ±."""
    node = bare(node)
    if node.op in ("list", "set", "or", "and"):
        return [value for member in node.args for value in ([member] if member.op == "set" else members(member))]
    return [] if node.text == "∅" else branches(node)


def stated_values(node: Node) -> list[Node]:
    """The values that an answer gives: `3` from `x = 3`, both ends of `1 < x < 4`."""
    node = bare(node)
    if node.op == "rel":
        sides = [side for side in node.args if side.op not in ("sym", "apply", "words")]
        return sides[-1:] if "=" in node.text else sides
    if node.op in ("list", "set", "or", "and"):
        return [value for member in node.args for value in stated_values(member)]
    return [node]


def _of_expressions(key: Node, answer: Node) -> Difference | None:
    variable = _integration_variable(key, answer)
    if variable is not None:
        key, answer = derivative(key, variable), derivative(answer, variable)
    try:
        point = counter_example(key, answer)
    except Undefined as error:
        for side, other, name in ((answer, key, "{1}"), (key, answer, "{0}")):
            if _has_no_value(side) and not _has_no_value(other):
                return Difference({}, note=f"{name} has no value: {error}")
        raise
    if point is not None and variable is not None:
        return Difference(point, note="{0} and {1} have different derivatives" + (" when {at}" if point else ""))
    return None if point is None else Difference(point, key, answer)


def _has_no_value(node: Node) -> bool:
    try:
        counter_example(node, ZERO)
    except Undefined:
        return True
    return False


def _integration_variable(key: Node, answer: Node) -> str | None:
    """The variable, where both sides are antiderivatives and so may differ by a constant."""
    if (key.holds | answer.holds) & CALCULUS:
        for part in (*walk(key), *walk(answer)):
            if part.op == "integral" and len(part.args) == 1:
                return part.text
    if key.op == answer.op == "add" and arbitrary_constant(key) == "C" == arbitrary_constant(answer):
        names = (key.symbols | answer.symbols) - {"C"}
        return "x" if "x" in names else next(iter(names)) if len(names) == 1 else None
    return None


def arbitrary_constant(node: Node) -> str | None:
    """The letter in a closing `+ C`."""
    last = unsigned(node.args[-1]) if node.op == "add" else node
    if last.op == "sym" and last.text[0] in "CcKk" and not any(last.text in term.symbols for term in node.args[:-1]):
        return last.text
    return None


def _unnumbered(roots: Node, other: Node) -> Node:
    """`x₁ = 2, x₂ = 3` as the values of x, where the other statement is about x."""
    if len(other.symbols) != 1 or len(roots.symbols) < 2 or not all(map(subject, roots.args)):
        return roots
    (letter,) = other.symbols
    numbered = {f"{letter}_{count + 1}" for count in range(len(roots.symbols))}
    return substitute(roots, dict.fromkeys(numbered, sym(letter))) if roots.symbols == numbered else roots


def _of_statements(key: Node, answer: Node) -> Difference | None:
    result = overlap(key, answer)
    if result.same:
        return None
    point = (result.lost or result.gained)[0]
    true, false = ("{0}", "{1}") if result.lost else ("{1}", "{0}")
    return Difference(point, note=f"{true} is true{' when {at}' if point else ''}, but {false} is not")


def _of_statement_and_value(key: Node, answer: Node) -> Difference | None:
    tree, value = (key, answer) if is_statement(key) else (answer, key)
    if tree.op == "rel" and set(tree.text.split()) == {"="} and (len(tree.args) > 2 or tree.args[0].op != "sym"):
        named = tree.args[0].op in ("sym", "apply")
        sides = tree.args[named:]
        if (named or not tree.symbols) and all(difference(sides[-1], side) is None for side in sides[:-1]):
            return difference(*((sides[-1], value) if tree is key else (value, sides[-1])))
    if tree.op == "rel" and tree.text == "=" and tree.args[0].op == "sym" and tree.args[1].holds & STRUCTURE:
        return difference(*((tree.args[1], value) if tree is key else (value, tree.args[1])))
    statement = as_statement(tree)
    equations = all(rel.text in "=≈" for rel in relations(statement))
    if len(statement.symbols) == 1 and (
        is_region(value) or (value.op == "tuple" and len(value.args) == 2 and not equations)
    ):
        region = membership(sym(*statement.symbols), value)
        return _of_statements(*((statement, region) if tree is key else (region, statement)))
    stated = _as_values(statement)
    if stated is None:
        return _UNLIKE
    return difference(*((stated, value) if tree is key else (value, stated)))


def _as_values(statement: Node) -> Node | None:
    """`x = 1 or x = 2` as the list 1, 2; `x = 1 and y = 2` as the point (1, 2)."""
    if subject(statement):
        values = given_values(statement)
        return values[0] if len(values) == 1 else Node("list", tuple(values))
    if statement.op == "or":
        points = [_as_values(part) for part in statement.args]
        return Node("list", tuple(filter(None, points))) if all(points) else None
    if statement.op == "and" and all(part.op == "rel" and subject(part) for part in statement.args):
        return Node(
            "tuple", tuple(given_values(part)[0] for part in sorted(statement.args, key=lambda p: subject(p) or ""))
        )
    return None


def _of_ratios(a: Sequence[Node], b: Sequence[Node]) -> Difference | None:
    is_a_time = any(part.text[:1] == "0" and part.text.isdigit() for part in (*a, *b))  # 13:05
    if is_a_time or rational(a[-1]) == 0 or rational(b[-1]) == 0:
        return _in_order(a, b)
    proportional = _in_order([mul(part, b[-1]) for part in a], [mul(part, a[-1]) for part in b]) is None
    return None if proportional else Difference({}, note="the ratios are different")


def _of_remainders(key: Node, answer: Node) -> Difference | None:
    if key.op == answer.op:
        return _in_order(key.args, answer.args)
    (whole_part, left_over), division = (key.args, answer) if key.op == "rem" else (answer.args, key)
    if division.op == "mixed":
        return _in_order((whole_part, left_over), (division.args[0], division.args[1].args[0]))
    if division.op != "div":
        if rational(left_over) == 0:
            return _of_expressions(whole_part, division)
        value, quotient = rational(division), rational(whole_part)
        if value is not None and quotient is not None and quotient < value < quotient + 1:
            raise Undecided("a remainder has no value without its divisor")
        return _UNLIKE
    top, bottom = division.args
    fits = holds(Node("rel", (left_over, bottom), "<"), {})
    if fits and counter_example(minus(top, add(mul(whole_part, bottom), left_over)), ZERO) is None:
        return None
    return Difference({}, note="the quotient and remainder do not give back the number that was divided")


def _holds_tuples(*sides: Node) -> bool:
    return any(member.op == "tuple" for side in sides if side.op == "list" for member in side.args)


def _entries(node: Node) -> Sequence[Node]:
    if node.op != "matrix":
        return node.args
    return (
        [entry for row in node.args for entry in row.args] if 1 in (len(node.args), len(node.args[0].args)) else [node]
    )


def _in_order(keys: Sequence[Node], answers: Sequence[Node]) -> Difference | None:
    if len(keys) != len(answers):
        return Difference({}, note="{0} and {1} have different numbers of entries")
    for position, pair in enumerate(zip(keys, answers, strict=True), 1):
        if found := difference(*pair):
            return Difference(found.point, note=f"entry {position} differs" + (" when {at}" if found.point else ""))
    return None


def _of_collections(keys: list[Node], answers: list[Node]) -> Difference | None:
    def matches(a: Node, b: Node) -> bool:
        alike = a.op == b.op in ("tuple", "set", "matrix", "interval", "rel") or not (a.holds | b.holds) & STRUCTURE
        return a == b or (alike and difference(a, b) is None)

    for these, those, names in ((keys, answers, ("{0}", "{1}")), (answers, keys, ("{1}", "{0}"))):
        known = set(map(_plain_value, those))
        for value in these:
            if _plain_value(value) not in known and not any(matches(value, other) for other in those):
                text = to_text(value).replace("{", "{{").replace("}", "}}")
                return Difference({}, note=f"{text} is in {names[0]} but not in {names[1]}")
    return None


def _plain_value(node: Node) -> fmpq | Node:
    """What to look a member of a long list up by: its value if that is a bare rational, or else how it is written."""
    value = None if node.holds else rational(node)
    return node if value is None else value


def show(value: Value) -> str:
    """A value as a person would write it."""
    if type(value) is fmpq and value.height_bits() < 48:
        exact = decimal(value)
        return to_text(
            exact
            if len(unsigned(exact).text) < 9
            else Node("div", (decimal(fmpq(value.p)), decimal(fmpq(value.q))), "/")
        )
    with precision(64):
        ball = acb(value)
        real, imaginary = (
            part.mid().str(6, radius=False) if not part.contains(0) else "0" for part in (ball.real, ball.imag)
        )
    return "about " + (real if imaginary == "0" else f"{real} + {imaginary}i".replace("+ -", "- "))


def show_point(point: Point) -> str:
    return " and ".join(f"{name} = {show(value)}".replace("= about", "≈") for name, value in sorted(point.items()))


def _shown(side: Node, point: Point, imaginary: bool) -> str:
    if not side.symbols and (side.size < 4 or side.holds & UNIT):
        return to_text(side)
    return show(evaluate(side, point, imaginary))
