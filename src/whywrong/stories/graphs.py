"""The graph of quantities in a working or a worked solution: each number traced to where it came from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq

from whywrong.maths.limits import MathsError, spend
from whywrong.maths.polynomials import Ring, used
from whywrong.maths.rounding import is_rounding
from whywrong.maths.tree import OPAQUE, STRUCTURE, Node, bare
from whywrong.maths.values import rational
from whywrong.maths.writing import to_text
from whywrong.stories.givens import bare_numbers, guises, is_number, numbers_in
from whywrong.stories.quantities import Operand, Origin, Quantity

_RECENT = 3
"""How far back a rounded number is looked for."""


@dataclass(frozen=True, slots=True)
class Graph:
    quantities: tuple[Quantity, ...]
    """Those that the lines bring in, each after its operands."""
    results: tuple[Quantity, ...]
    """Of these, the ones that are not merely part of a longer calculation."""
    known: dict[fmpq, Quantity]
    """What each number means by the end. It means the last thing that had that value."""

    @property
    def worked(self) -> list[Quantity]:
        """The results that come from a calculation or an equation."""
        return [result for result in self.results if result.origin is not Origin.STATED]


def graph_of(givens: Sequence[Quantity], lines: Iterable[Sequence[Node]]) -> Graph:
    """`lines` holds the pieces of maths in each step."""
    builder = _Builder(givens)
    for builder.step, trees in enumerate(lines):
        # A result is often announced before its calculation: "She has 12 because 3 × 4 = 12".
        for tree in sorted(map(bare_numbers, trees), key=is_number):
            builder.read_piece(tree)
    return Graph(tuple(builder.quantities), tuple(builder.results), builder.known)


class _Builder:
    def __init__(self, givens: Sequence[Quantity]) -> None:
        others = [Quantity(fmpq(1), Origin.IMPLIED), *(guise for given in givens for guise in guises(given))]
        self.known = {quantity.value: quantity for quantity in (*others, *reversed(givens))}
        self.givens = [given for given in givens if given.origin is Origin.GIVEN]
        self.spent: set[Quantity] = set()
        self.quantities: list[Quantity] = []
        self.results: list[Quantity] = []
        self.letters: dict[str, fmpq] = {}
        self.step = 0

    def read_piece(self, tree: Node) -> None:
        spend(tree.size)
        if tree.op == "rel" and set(tree.text.split()) <= {"=", "≈"}:
            sides = [bare(side) for side in tree.args]
            if len(sides) > 2 or not self.read_equation(*sides):
                self.read_chain(sides[::-1] if len(sides) == 2 and sides[0].op == "num" else sides)
        elif tree.holds & STRUCTURE:
            for member in tree.args:
                self.read_piece(bare(member))
        else:
            self.read_chain([tree])

    def read_chain(self, sides: list[Node]) -> None:
        """Sides that are said to be equal. With a running equals sign, each is a calculation of its own."""
        last: Quantity | None = None
        for side in sides:
            value = rational(side)
            if value is None:
                for node, number in () if side.symbols else numbers_in(side):
                    self.number(node, number)
            elif last is not None and _is_result(side, value, last):
                self.known[value] = last
                if side.op == "percent":
                    self.known.setdefault(value * 100, last)
            else:
                last = self.traced(side, value, worked_out=side is not sides[-1])
                if last.operands and last is self.quantities[-1] and last not in self.results[-1:]:
                    self.results.append(last)
        if last is not None and sides[0].op == "sym":
            self.letters[sides[0].text] = last.value

    def read_equation(self, left: Node, right: Node) -> bool:
        """Take in an equation that is linear in its one unknown, as the quantity that solves it."""
        letters = left.symbols | right.symbols
        names_a_number = left.op == "sym" and not right.symbols
        if not letters or names_a_number or (left.holds | right.holds) & (OPAQUE | STRUCTURE):
            return False
        ring = Ring(self.letters if len(letters) > 1 else None)
        try:
            top, _ = ring.difference(left, right)
        except MathsError:
            return False
        if top.total_degree() != 1 or len(used(top)) != 1 or not ring.is_rational(top):
            return False
        slope, *constant = top.coeffs()
        value = -constant[0] / slope if constant else fmpq(0)
        letter = ring.nodes[min(used(top))].text
        if self.letters.get(letter) != value:
            self.letters[letter] = value
            solved = Quantity(value, Origin.SOLVED, self.step, text=f"{to_text(left)} = {to_text(right)}")
            self.results.append(self.noted(solved))
        for _, number in (*numbers_in(left), *numbers_in(right)):
            self.known.setdefault(number, Quantity(number, Origin.IMPLIED))
        return True

    def traced(self, node: Node, value: fmpq, worked_out: bool = False) -> Quantity:
        node = bare(node)
        if node.op not in ("add", "mul", "div") or (not worked_out and self.is_fraction(node)):
            return self.number(node, value)
        operands = []
        for part, inverted in self.operands_of(node):
            part_value = rational(part)
            assert part_value is not None  # The whole has a value.
            operands.append(Operand(self.taken(self.traced(part, part_value)), inverted))
        origin = Origin.SUM if node.op == "add" else Origin.PRODUCT
        return self.noted(Quantity(value, origin, self.step, tuple(operands)))

    def taken(self, quantity: Quantity) -> Quantity:
        """A number that has been used once is likelier to mean a given of the same value that has not."""
        if quantity in self.spent:
            quantity = next((g for g in self.givens if g.value == quantity.value and g not in self.spent), quantity)
        self.spent.add(quantity)
        return quantity

    def is_fraction(self, node: Node) -> bool:
        """Whether `a/b` is one number rather than a division."""
        value = rational(node) if is_number(node) else None
        return value is not None and value < 1 and (value in self.known or node.args[1].value not in self.known)

    def operands_of(self, node: Node) -> Iterator[tuple[Node, bool]]:
        if node.op == "add":
            yield from ((term.args[0], True) if term.op == "sub" else (term, False) for term in node.args)
            return
        left, right = node.args
        if left.op in ("mul", "div") and not self.is_fraction(left):
            yield from self.operands_of(left)
        else:
            yield left, False
        yield right, node.op == "div"

    def number(self, node: Node, value: fmpq) -> Quantity:
        if value in self.known:
            return self.known[value]
        if node.op == "percent" and (points := self.known.get(value * 100)):
            return Quantity(value, Origin.IMPLIED, text=to_text(node), stands_for=points)
        for earlier in reversed(self.results[-_RECENT:]):
            if earlier.value.q != 1 and (is_rounding(node, earlier.value) or value == earlier.value.ceil()):
                self.known[value] = earlier
                return earlier
        self.results.append(self.noted(Quantity(value, Origin.STATED, self.step, text=to_text(node))))
        return self.results[-1]

    def noted(self, quantity: Quantity) -> Quantity:
        self.quantities.append(quantity)
        self.known[quantity.value] = quantity
        return quantity


def _is_result(side: Node, value: fmpq, last: Quantity) -> bool:
    """Whether a side gives the value of the one before it. Whether it does so rightly is for the step checker."""
    if value in (last.value, last.value * 100, last.value / 100):
        return True
    return side.op == "num" and (bool(last.operands) or is_rounding(side, last.value))
