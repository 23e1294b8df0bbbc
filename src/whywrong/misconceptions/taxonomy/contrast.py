"""How a wrong answer differs from the key, in words. These are clues for ranking, and prove nothing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from math import isclose, log10
from operator import add, mul, sub, truediv

from whywrong.maths.limits import MathsError, OutOfWork, budget
from whywrong.maths.tree import VARIABLE, Node, bare, walk
from whywrong.maths.units import without_units
from whywrong.maths.values import rational
from whywrong.misconceptions.taxonomy.notation import notation, prose, trees

_MAX_NUMBERS = 6
_OPERATIONS: dict[tuple[str, str], Callable[[float, float], float]] = {
    ("Adds", "adding"): add,
    ("Subtracts", "subtracting"): sub,
    ("Multiplies", "multiplying"): mul,
    ("Divides", "dividing"): truediv,
}
_RELATIONS: dict[str, Callable[[float], float]] = {
    "Gets the sign wrong, mixing up negative and positive": lambda key: -key,
    "Doubles, or forgets to halve": lambda key: key * 2,
    "Halves, or forgets to double": lambda key: key / 2,
    "Gives the reciprocal, dividing the wrong way round": lambda key: 1 / key,
    "Squares, or forgets to square root": lambda key: key * key,
    "Square roots, or forgets to square": lambda key: abs(key) ** 0.5,
    "Gives the complement, the rest of the whole": lambda key: 1 - key,
    "Thinks the angles sum to 180 degrees": lambda key: 180 - key,
    "Counts one too many": lambda key: key + 1,
    "Counts one too few": lambda key: key - 1,
}
_STRICT = str.maketrans("≤≥", "<>")


def contrast(question: str, key: str, answer: str) -> list[str]:
    """Each way in which the answer stands to the key and the numbers in the question."""
    found = list(_of_words(key, answer))
    if len(trees(key)) == len(trees(answer)):
        given = _numbers(trees(question))
        with suppress(MathsError, OutOfWork), budget():
            for right, wrong in zip(trees(key), trees(answer), strict=True):
                found += _of_trees(right, wrong, given)
    return list(dict.fromkeys(found))


def _of_words(key: str, answer: str) -> Iterator[str]:
    right, wrong = ([*prose(text).lower().split(), *notation(text)] for text in (key, answer))
    lost = " ".join(dict.fromkeys(word for word in right if word not in wrong))
    gained = " ".join(dict.fromkeys(word for word in wrong if word not in right))
    if lost and gained:
        yield f"Confuses {gained} with {lost}"
    elif lost or gained:
        yield f"Leaves out {lost}" if lost else gained


def _of_trees(key: Node, answer: Node, given: Sequence[float]) -> Iterator[str]:
    key, answer = bare(key), bare(answer)
    if key == answer:
        return
    right, wrong = _value(key), _value(answer)
    alike = key.op == answer.op and len(key.args) == len(answer.args)
    if right is not None and wrong is not None and (found := list(_of_values(right, wrong, given))):
        yield from found
    elif alike and key.text == answer.text and key.args and key.args == answer.args[::-1]:
        yield "Swaps the order, writing them the wrong way round"
    elif alike and key.args:
        yield from _of_parts(key, answer)
        for right_part, wrong_part in zip(key.args, answer.args, strict=True):
            yield from _of_trees(right_part, wrong_part, given)
    elif (key.op in ("neg", "sub")) != (answer.op in ("neg", "sub")):
        yield next(iter(_RELATIONS))
    elif key.holds & VARIABLE and not answer.holds & VARIABLE:
        yield "Leaves out the variable"


def _of_parts(key: Node, answer: Node) -> Iterator[str]:
    """What differs between two trees of one shape."""
    if key.op == "rel" and key.text != answer.text:
        if key.text.translate(_STRICT) == answer.text.translate(_STRICT):
            yield "Confuses strict inequality with or equal to"
        else:
            yield "Reverses the direction of the inequality sign, greater than and less than"
    elif key.op == "div" and key.args[0] != answer.args[0] and key.args[1] == answer.args[1]:
        yield "Gets the numerator wrong"
    elif key.op == "div" and key.args[1] != answer.args[1]:
        yield "Gets the denominator wrong"
    elif key.op == "pow" and key.args[1] != answer.args[1]:
        yield "Gets the power wrong"


def _of_values(key: float, answer: float, given: Sequence[float]) -> Iterator[str]:
    if isclose(key, answer):
        yield "Does not simplify fully"
        return
    if key and answer / key > 0 and isclose(shift := log10(answer / key), round(shift)):
        size = "bigger" if shift > 0 else "smaller"
        yield f"Gives an answer {10 ** abs(round(shift))} times {size}, with the wrong place value or power of 10"
    elif key:
        yield from [words for words, relation in _RELATIONS.items() if isclose(relation(key), answer)][:1]
    done, needed = _operation(answer, given), _operation(key, given)
    if done and needed and done != needed:
        yield f"{done[0]} instead of {needed[1]}"
    elif done and not needed:
        yield f"{done[0]} the numbers given"
    elif answer in given:
        yield "Gives a number from the question"


def _operation(result: float, given: Sequence[float]) -> tuple[str, str] | None:
    """The first operation that makes a result from two of the numbers given."""
    pairs = list(permutations(given, 2))
    makes = (name for name, do in _OPERATIONS.items() if any(isclose(do(a, b), result) for a, b in pairs))
    return next(makes, None)


def _numbers(pieces: Sequence[Node]) -> list[float]:
    values = (_value(node) for piece in pieces for node in walk(piece) if node.op == "num")
    return list(dict.fromkeys(filter(None, values)))[:_MAX_NUMBERS]


def _value(node: Node) -> float | None:
    try:
        value = None if node.holds & VARIABLE else rational(without_units(node))
    except MathsError:
        return None
    return None if value is None or value.height_bits() > 60 else int(value.p) / int(value.q)
