"""A word problem told again in other numbers, with its solution worked out again."""

import re
from random import Random

from flint import fmpq

from whywrong.misconceptions import Misconception
from whywrong.records import Question
from whywrong.stories.quantities import Operand, Origin, Quantity, calculated, shown
from whywrong.stories.solutions import Solution, read_solution

_TRIES = 60
_WHOLE_NUMBER = re.compile(r"(?<![\w.,/:-])\d+(?![\w%/:-]|[.,]\d)")
_SELDOM_A_COINCIDENCE = 10
"""A smaller number in someone else's solution may be a count of theirs that only happens to be in the question too."""


def own_story(entry: Misconception | None) -> Question | None:
    """The story that is an entry's example, if it has one."""
    return Question(text=entry.example[0], solution=entry.example[2]) if entry and entry.example[2:] else None


def retold(story: Question, seed: int, *, is_ours: bool) -> Question | None:
    """None unless each number in the solution can be traced to the question, so that the new one is right too."""
    solution = read_solution(story)
    if solution is None or not solution.claims or solution.scale != 1:
        return None
    changeable = _changeable(story.text, solution, 1 if is_ours else _SELDOM_A_COINCIDENCE)
    chance = Random(f"retold {seed}")
    for _ in range(_TRIES if changeable else 0):
        numbers = {given.text: _near(given.value, chance) for given in changeable}
        results = _recalculated(solution, numbers)
        unchanged = {given.value for given in solution.givens if given.text not in numbers}
        is_distinct = len({*numbers.values()} - unchanged) == len(numbers)
        if results and is_distinct and results[-1].value != solution.key.value:
            return Question(text=_renumbered(story.text, numbers), solution="\n".join(r.calculation for r in results))
    return None


def _changeable(text: str, solution: Solution, least: int) -> list[Quantity]:
    leaves = [quantity for quantity in solution.chain if not quantity.operands]
    results = {quantity.value for quantity in solution.graph.quantities if quantity.operands}
    is_rounded = any(value != quantity.value for value, quantity in solution.graph.known.items() if quantity.operands)
    if is_rounded or any(leaf.origin in (Origin.STATED, Origin.SOLVED) for leaf in leaves):
        return []
    # A result that leads nowhere was for a comparison or a choice, which other numbers might turn the other way.
    if any(result not in solution.chain for result in solution.graph.worked):
        return []
    written, values = _WHOLE_NUMBER.findall(text), [given.value for given in solution.givens]
    once = (leaf for leaf in leaves if written.count(leaf.text) == 1 == values.count(leaf.value))
    return [leaf for leaf in once if leaf.origin is Origin.GIVEN and leaf.value >= least and leaf.value not in results]


def _near(value: fmpq, chance: Random) -> fmpq:
    whole = int(value.p)
    step = 10 ** (len(str(whole)) - len(str(whole).rstrip("0")))
    reach = max(whole // step // 2, 2)
    return fmpq(max(whole + step * chance.randint(-reach, reach), 2 * step))


def _renumbered(text: str, numbers: dict[str, fmpq]) -> str:
    return _WHOLE_NUMBER.sub(lambda match: str(numbers.get(match[0], match[0])), text)


def _recalculated(solution: Solution, numbers: dict[str, fmpq]) -> list[Quantity]:
    """The calculations in the new numbers, if each result is as tidy as it was."""
    new: dict[Quantity, Quantity] = {}
    for old in solution.chain:
        if not old.operands:
            is_changed = old.origin is Origin.GIVEN and old.text in numbers
            new[old] = Quantity(numbers[old.text], Origin.GIVEN) if is_changed else old
            continue
        result = calculated(old.origin, (Operand(new[part], inverted) for part, inverted in old.operands))
        if result is None or _kind(result.value) != _kind(old.value):
            return []
        new[old] = result
    return [quantity for quantity in new.values() if quantity.operands]


def _kind(value: fmpq) -> tuple[bool, ...]:
    return value.q == 1, value <= 0, value <= 1, "/" in shown(value), len(shown(value).partition(".")[2]) > 2
