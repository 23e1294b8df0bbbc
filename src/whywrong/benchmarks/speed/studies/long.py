"""Time against the length of one working. An exponent of 1 is linear, and 2 is quadratic."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from math import log
from random import Random
from statistics import linear_regression

from whywrong.benchmarks.speed.timing import Failed, afresh, clocked
from whywrong.benchmarks.speed.work import Terms
from whywrong.evaluation.metrics import Figure
from whywrong.marking import mark_responses
from whywrong.records import Question, Response

_LONGEST, _HALVINGS, _TRIES = 400, 2, 5
"""Shorter workings would flatten the fit, since most of their time does not depend on their length."""
_Shape = Callable[[Sequence[int]], Response]
"""Gives a working with a line or a term for each number, which goes wrong at its end."""


def _equations(numbers: Sequence[int], slip: int = 0) -> Response:
    lines = [f"3x + {k} = {k + 21 + slip * at}" for at, k in enumerate(numbers[1:-1], 1)]
    return Response(Question(text=f"Solve 3x + {numbers[0]} = {numbers[0] + 21}"), "\n".join([*lines, "x = 2"]))


def _expressions(numbers: Sequence[int]) -> Response:
    lines = [f"= {k}y - {k - 5}y + {k + 10} - {k}" for k in numbers[:-1]]
    return Response(Question(text="Expand 5(y + 2)"), "\n".join(["5(y + 2)", *lines, "= 5y + 2"]))


def _sentences(numbers: Sequence[int], has_solution: bool = False) -> Response:
    totals = list(accumulate(numbers))
    lines = [f"Now she has {a} + {b - a} = {b} beads." for a, b in pairwise(totals)]
    question = f"Sample Pupil threads these numbers of beads: {', '.join(map(str, numbers))}. How many is that?"
    working = "\n".join([*lines, f"She has {totals[-1]} + 1 = {totals[-1] + 2} beads."])
    return Response(Question(None, question, str(totals[-1]), "\n".join(lines) * has_solution), working)


def _one_line(numbers: Sequence[int]) -> Response:
    return Response(working=f"{' + '.join(map(str, numbers))} = {sum(numbers) + 1}")


def _running_equals(numbers: Sequence[int]) -> Response:
    return Response(working=" = ".join([*(f"{k + 7} - {k}" for k in numbers), "8"]))


_SHAPES: dict[str, _Shape] = {
    "lines of equations": _equations,
    "lines of equations, all wrong": partial(_equations, slip=3),
    "lines of expressions": _expressions,
    "sentences": _sentences,
    "sentences, with a solution as long": partial(_sentences, has_solution=True),
    "terms on one line": _one_line,
    "equals signs on one line": _running_equals,
}


def measure(terms: Terms) -> Iterator[Figure]:
    longest = max(terms.capped(_LONGEST), 2 ** (_HALVINGS + 1))
    lengths = [longest >> halvings for halvings in range(_HALVINGS, -1, -1)]
    for done, name in enumerate(_SHAPES):
        terms.progress("Timing long", done, len(_SHAPES))
        times = afresh(partial(_times, name, lengths))
        slope = linear_regression(list(map(log, times)), list(map(log, times.values()))).slope
        length = max(times)
        yield Figure(f"long, {length} {name} (synthetic)", 1_000 * times[length], "ms")
        yield Figure(f"long, {min(times)} to {length} {name} (synthetic): exponent", slope)


def _times(name: str, lengths: Sequence[int]) -> dict[int, float]:
    """The best of a few tries, each with new numbers. A length counts only if the error at its end was found."""
    chance, times = Random(0), {}
    for length in lengths:
        workings = (_SHAPES[name](chance.sample(range(10, 1_000), length)) for _ in range(_TRIES))
        tries = [clocked(partial(_is_located, working)) for working in workings]
        if all(one.count for one in tries):
            times[length] = min(one.seconds for one in tries)
    if len(times) < 2:
        raise Failed(f"the error was not found in {name}")
    return times


def _is_located(response: Response) -> bool:
    return bool(next(mark_responses([response])).first_wrong_step)
