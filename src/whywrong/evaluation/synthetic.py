"""Invented four-line workings, right and wrong, for timing and for properties."""

from collections.abc import Callable
from random import Random

from flint import fmpq

from whywrong.records import Question, Response

Working = Callable[[Random, int], list[str]]
"""Makes the lines for a question, given which error to plant: 0 for none, 1 a misconception, 2 a slip, 3 any number."""


def _off(chance: Random, error: int) -> int:
    return {2: chance.choice((-1, 1)), 3: chance.randint(3, 40)}.get(error, 0)


def _bracket_equation(chance: Random) -> tuple[str, Working]:
    a, b, x = chance.randint(2, 12), chance.randint(2, 40), chance.randint(2, 60)
    c = a * (x + b)

    def lines(chance: Random, error: int) -> list[str]:
        constant = b if error == 1 else a * b
        rest = c - constant + _off(chance, error)
        return [f"{a}x + {constant} = {c}", f"{a}x = {c} - {constant}", f"{a}x = {rest}", f"x = {fmpq(rest, a)}"]

    return f"Solve {a}(x + {b}) = {c}", lines


def _two_sided_equation(chance: Random) -> tuple[str, Working]:
    c, b, x = chance.randint(2, 9), chance.randint(2, 50), chance.randint(2, 40)
    a = c + chance.randint(2, 9)
    d = (a - c) * x + b

    def lines(chance: Random, error: int) -> list[str]:
        sign, rest = ("+", d + b) if error == 1 else ("-", d - b + _off(chance, error))
        return [f"{a - c}x + {b} = {d}", f"{a - c}x = {d} {sign} {b}", f"{a - c}x = {rest}", f"x = {fmpq(rest, a - c)}"]

    return f"Solve {a}x + {b} = {c}x + {d}", lines


def _quadratic(chance: Random) -> tuple[str, Working]:
    p, q = chance.sample(range(2, 60), 2)
    p, q = max(p, q), min(p, q)

    def lines(chance: Random, error: int) -> list[str]:
        first, second = (-p, q) if error == 1 else (p + _off(chance, error), -q)
        zero = f"x^2 - {p - q}x - {p * q} = 0"
        return [zero, f"(x - {p})(x + {q}) = 0", f"x - {p} = 0 or x + {q} = 0", f"x = {first} or x = {second}"]

    return f"Solve x^2 - {p - q}x = {p * q}", lines


def _fractions(chance: Random) -> tuple[str, Working]:
    b, d = chance.sample(range(3, 30), 2)
    a, c = chance.randint(1, b - 1), chance.randint(1, d - 1)

    def lines(chance: Random, error: int) -> list[str]:
        first, second = (a, c) if error == 1 else (a * d + abs(_off(chance, error)), c * b)
        return [
            f"{a}/{b} + {c}/{d}",
            f"= {first}/{b * d} + {second}/{b * d}",
            f"= ({first} + {second})/{b * d}",
            f"= {fmpq(first + second, b * d)}",
        ]

    return f"Work out {a}/{b} + {c}/{d}", lines


def _expansion(chance: Random) -> tuple[str, Working]:
    a, b, c, d = (chance.randint(2, 20) for _ in range(4))

    def lines(chance: Random, error: int) -> list[str]:
        first, second = (b, d) if error == 1 else (a * b, c * d + _off(chance, error))
        start = f"{a}(x + {b}) + {c}(x + {d})"
        return [
            start,
            f"= {a}x + {first} + {c}x + {second}",
            f"= {a}x + {c}x + {first} + {second}",
            f"= {a + c}x + {first + second}",
        ]

    return f"Expand and simplify {a}(x + {b}) + {c}(x + {d})", lines


_KINDS = (_bracket_equation, _fractions, _two_sided_equation, _expansion, _quadratic)


def invented_responses(students: int, questions: int, wrong: float, seed: int = 0) -> list[Response]:
    """Each student's working for each question. Of the wrong ones, half hold a misconception and a quarter a slip."""
    chance = Random(seed)
    paper: dict[str, Working] = {}
    while len(paper) < questions:
        text, lines = _KINDS[chance.randrange(len(_KINDS)) if len(paper) >= len(_KINDS) else len(paper)](chance)
        paper[text] = lines
    return [
        Response(
            Question(str(number), text),
            "\n".join(lines(chance, chance.choice((1, 1, 2, 3)) if chance.random() < wrong else 0)),
            student=f"Student {student + 1:03}",
        )
        for student in range(students)
        for number, (text, lines) in enumerate(paper.items(), 1)
    ]
