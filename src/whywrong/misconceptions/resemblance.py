"""Many rules can give one value. The way that a line is written shows which of them it could have come from."""

from math import isclose

from whywrong.maths.tree import ZERO, Node, bare, minus, walk
from whywrong.maths.writing import to_text
from whywrong.misconceptions.signatures import bounded_signature
from whywrong.questions.names import defined_name
from whywrong.questions.quantities import is_quantity

_WRITTEN_ALIKE = 4.0
_OTHER_SIDES = 0.02
_MORE_TERMS = 0.01


def is_written_as(outcome: Node, line: Node) -> bool:
    return _text(outcome) == _text(line)


def resemblance(outcome: Node, line: Node) -> float:
    """How much likelier the student is to write this line after this outcome, than after any with its value."""
    outcome = bare(outcome)
    if line.size > 3 and is_written_as(outcome, line):
        return _WRITTEN_ALIKE
    if not line.symbols:
        return 1.0
    if line.op == "or" and _uses_the_formula(line) and _is_equation(outcome) and outcome.args[0].op != "sym":
        return _OTHER_SIDES  # Whoever rearranged the equation first would have shown it.
    unsolved = _is_equation(line) and not defined_name(line)
    if unsolved and outcome.op == "or":
        return _OTHER_SIDES  # The outcome has gone on to the roots, and the student has not.
    if _is_factorised(line) and _is_equation(outcome) and not _is_factorised(outcome):
        return _OTHER_SIDES
    if unsolved and _is_equation(outcome):
        return 1.0 if _could_be_tidied_to(outcome, line) else _OTHER_SIDES
    # Tidying a sum that has no brackets never gives it more terms.
    is_flat = outcome.op == "add" and not any(part.op in ("paren", "div", "call") for part in walk(outcome))
    return _MORE_TERMS if is_flat and line.op == "add" and len(line.args) > len(outcome.args) else 1.0


def _text(line: Node) -> str:
    while is_quantity(line) and line.text.startswith("as"):
        line = line.args[0]
    return to_text(line).replace(" ", "")


def _is_equation(node: Node) -> bool:
    return node.op == "rel" and node.text == "="


def _uses_the_formula(line: Node) -> bool:
    """Whether it is the two roots that `x = (-b ± ...)/2a` stands for."""
    first = line.args[0]
    return _is_equation(first) and first.args[1].op == "div" and bare(first.args[1].args[0]).op == "add"


def _is_factorised(node: Node) -> bool:
    """Whether it is an equation whose left side is a product of expressions."""
    if not _is_equation(node) or node.args[0].op != "mul":
        return False
    return sum(bool(factor.symbols) for factor in node.args[0].args) > 1


def _could_be_tidied_to(outcome: Node, line: Node) -> bool:
    """Whether they share a side, or the line has the outcome's terms collected."""
    if any(_same_size(ours, theirs) for ours in outcome.args for theirs in line.args):
        return True
    is_collected = ZERO in line.args or all(side.op != "add" for side in line.args)
    return is_collected and _same_size(minus(*outcome.args), minus(*line.args))


def _same_size(first: Node, second: Node) -> bool:
    a, b = bounded_signature(first), bounded_signature(second)
    if a is None or b is None:
        return False
    return all(isclose(abs(x), abs(y)) for x, y in zip(a.numbers, b.numbers, strict=False))
