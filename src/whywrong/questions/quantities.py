"""Named quantities, such as `mean(3, 5, 10)`: found in a question's words, and defined as plain maths."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeGuard

from whywrong.maths.limits import Undecided
from whywrong.maths.remembering import remembered
from whywrong.maths.tree import CALLS, Node, call, unsigned, walk
from whywrong.questions.phrases import Item, Phrase, find, fitting, grammar, replaced
from whywrong.questions.procedures import is_unit, rule

_MAX_REDUCTIONS = 6
_MAX_WAYS = 24
_MAX_GUESSES = 60
_SPARE_AMOUNTS = 1
_ARITHMETIC = ("add", "mul", "div", "pow")


def reduced(items: list[Item]) -> list[Item]:
    """The items with each phrase that names a quantity replaced by its tree, and without the links left over."""
    for _ in range(_MAX_REDUCTIONS):
        found = next(_meanings(fitting("quantities", items), items), None)
        if found is None:
            break
        items = replaced(items, *found)
    return [item for item in items if item not in grammar().links]


def guessed(items: list[Item], numbers: tuple[Node, ...]) -> Iterator[Node]:
    """The quantities that a story may be asking for. In a guess, Z stands for the list of all its numbers."""
    amounts = sum(isinstance(item, Node) and not item.symbols and not is_unit(item) for item in items)
    # A guess that leaves several of the story's numbers unused could give the key only by luck.
    guesses = [guess for guess in fitting("guesses", items) if not 0 < guess.pieces < amounts - _SPARE_AMOUNTS]
    apart = [part for item in items for part in (item.args if _is_pair(item) else (item,))]
    for some in (items, apart) if len(apart) > len(items) else (items,):
        for _, result in islice(_meanings(guesses, some, Z=Node("list", numbers)), _MAX_GUESSES):
            yield result


def _is_pair(item: Item) -> TypeGuard[Node]:
    """Whether it is "A and B", which the reader takes as one piece of maths."""
    return isinstance(item, Node) and item.op in ("list", "and") and len(item.args) == 2


def _meanings(phrases: Sequence[Phrase], items: list[Item], **known: Node) -> Iterator[tuple[list[int], Node]]:
    """For each phrase found whose conditions hold: the positions that it takes, and each tree that it can mean."""
    for phrase in phrases:
        for found, taken in islice(find(phrase, items), _MAX_WAYS):
            maths = {**found, **known}
            rewrite = rule(f"phrase({', '.join(maths) or '0'}) -> {phrase.meaning}")
            for result in rewrite.apply(call("phrase", *(maths.values() or rewrite.pattern.args))):
                meanings = result.args if known and result.op == "or" else (result,)
                yield from ((taken, meaning) for meaning in meanings if _is_defined(meaning))


def _is_defined(node: Node) -> bool:
    if node.op in _ARITHMETIC and any(unsigned(arg).op in ("list", "and", "or") for arg in node.args):
        return False
    try:
        defined(node)
    except Undecided:
        return False
    return True


def is_quantity(node: Node) -> bool:
    return node.op == "call" and node.text in grammar().definitions


def is_story(node: Node) -> bool:
    """Whether it holds a quantity that students work informally."""
    return bool(node.holds & CALLS) and any(part.op == "call" and part.text in grammar().stories for part in walk(node))


def _definition(quantity: Node) -> Node:
    """What one named quantity means. Raises Undecided where its arguments do not fit."""
    for text in grammar().definitions[quantity.text]:
        for result in rule(text).apply(quantity):
            return result
    raise Undecided(f"we can't work out its {quantity.text}")


definition = remembered(_definition, 256)  # Each line of a working is set against what the question asks.


def defined(node: Node) -> Node:
    """The tree as plain maths."""
    if not node.holds & CALLS:
        return node
    args = [defined(arg) for arg in node.args]
    if any(new is not old for new, old in zip(args, node.args, strict=True)):
        node = node.with_args(args)
    return defined(definition(node)) if is_quantity(node) else node
