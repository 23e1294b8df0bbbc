"""Named quantities, such as `mean(3, 5, 10)`: found in a question's words, and defined as plain maths."""

from functools import cache
from itertools import islice

from whywrong.maths.limits import Undecided
from whywrong.maths.patterns import Rewrite, apply, read_rewrite
from whywrong.maths.tree import Node
from whywrong.questions.phrases import Item, find, fitting, grammar, replaced
from whywrong.questions.procedures import PROCEDURES

_MAX_REDUCTIONS = 6
_MAX_WAYS = 24


@cache
def _rewrite(text: str) -> Rewrite:
    return read_rewrite(text)


def reduced(items: list[Item]) -> list[Item]:
    """The items with each phrase that names a quantity replaced by its tree."""
    for _ in range(_MAX_REDUCTIONS):
        shorter = _reduced_once(items)
        if shorter is None:
            break
        items = shorter
    return items


def _reduced_once(items: list[Item]) -> list[Item] | None:
    for phrase in fitting(grammar().quantities, items):
        for maths, taken in islice(find(phrase, items), _MAX_WAYS):
            rewrite = _rewrite(f"phrase({', '.join(maths) or '0'}) -> {phrase.meaning}")
            for result in apply(
                rewrite, Node("call", tuple(maths.values()) or rewrite.pattern.args, "phrase"), PROCEDURES
            ):
                try:
                    defined(result)
                except Undecided:
                    continue
                return replaced(items, taken, result)
    return None


def is_quantity(node: Node) -> bool:
    return node.op == "call" and node.text in grammar().definitions


def definition(quantity: Node) -> Node:
    """What one named quantity means. Raises Undecided where its arguments do not fit."""
    for text in grammar().definitions[quantity.text]:
        for result in apply(_rewrite(text), quantity, PROCEDURES):
            return result
    raise Undecided(f"we can't work out its {quantity.text}")


def defined(node: Node) -> Node:
    """The tree as plain maths."""
    if not node.args:
        return node
    args = [defined(arg) for arg in node.args]
    if any(new is not old for new, old in zip(args, node.args, strict=True)):
        node = node.with_args(args)
    return defined(definition(node)) if is_quantity(node) else node
