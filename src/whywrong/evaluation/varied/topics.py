"""Twenty kinds of question, each with a working that can be sound, hold a misconception or slip.

Maths stands between dollar signs, in plain ASCII. `notation` respells it.
"""

from collections.abc import Callable
from fractions import Fraction

Draw = Callable[[int, int], int]
Topic = Callable[[Draw, bool, int], list[str]]
"""Draws its numbers, and gives the question and then each line.

Its other arguments are whether the student holds the usual misconception, and how far out one of their sums is.
"""


def _inequality(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, x = n(2, 19), n(1, 199), n(11, 99)
    c, sign = b - a * x, "<=" if holds else ">="
    lines = f"$-{a}y <= {c} - {b}$", f"$-{a}y <= {c - b}$", f"$y {sign} {x + off}$"
    return [f"Solve the inequality ${b} - {a}y <= {c}$", *lines]


def _equation_with_a_fraction(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, d, c = n(2, 9), n(1, 99), n(2, 12), n(100, 400)
    top = c + d if holds else c * d
    lines = f"${a}t - {b} = {top}$", f"${a}t = {top} + {b}$", f"${a}t = {top + b + off}$"
    return [f"Solve $({a}t - {b})/{d} = {c}$", *lines, f"$t = {Fraction(top + b + off, a)}$"]


def _simultaneous(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, c, x, y = n(2, 9), n(2, 9), n(2, 9), n(10, 60), n(2, 9)
    first, second = a * x + b * y, c * x - y
    scaled = second if holds else b * second
    found = Fraction(first + scaled + off, a + b * c)
    return [
        f"Solve ${a}x + {b}y = {first}$ and ${c}x - y = {second}$",
        f"Multiply the second equation by {b}",
        f"${b * c}x - {b}y = {scaled}$",
        f"Adding the equations gives ${a + b * c}x = {first + scaled + off}$",
        f"$x = {found}$",
        f"$y = {c} * {found} - {second}$",
        f"$y = {c * found - second}$",
        f"$x = {found}, y = {c * found - second}$",
    ]


def _completed_square(n: Draw, holds: bool, off: int) -> list[str]:
    p, r = n(2, 60), n(61, 120)
    right = r * r - p * p
    square = right if holds else r * r
    root = f"sqrt({square})" if holds else r
    roots = f"$x = -{p} + {root}$ or $x = -{p} - {root}$" if holds else f"$x = {r - p + off}$ or $x = {-r - p}$"
    lines = f"$x^2 + {2 * p}x = {right}$", f"$(x + {p})^2 = {square}$", f"$x + {p} = ±{root}$", roots
    return [f"Solve $x^2 + {2 * p}x - {right} = 0$", *lines]


def _double_brackets(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, c, d = n(2, 9), n(12, 40), n(2, 9), n(1, 2)
    middle = "" if holds else f" - {a * d}p + {b * c}p"
    last = f"{a * c}p^2{'' if holds else f' + {b * c - a * d + off}p'} - {b * d}"
    return [f"Expand and simplify $({a}p + {b})({c}p - {d})$", f"${a * c}p^2{middle} - {b * d}$", f"$= {last}$"]


def _factorising(n: Draw, holds: bool, off: int) -> list[str]:
    a, q = n(2, 9), n(1, 60)
    p = a * n(1, 20) + 1
    start, sign = f"{a}n^2 + {a * q + p}n + {p * q}", "-" if holds else "+"
    lines = f"${a}n^2 + {a * q}n + {p}n + {p * q}$", f"$= {a}n(n + {q}) + {p}(n + {q})$"
    return [f"Factorise ${start}$", *lines, f"$= ({a}n {sign} {p + off})(n {sign} {q})$"]


def _algebraic_fraction(n: Draw, holds: bool, off: int) -> list[str]:
    p, q = n(2, 70), n(71, 140)
    top, bottom = f"x^2 + {p + q}x + {p * q}", f"x^2 - {p * p}"
    last = f"-{q}/{p}" if holds else f"(x + {q + off})/(x - {p})"
    lines = f"${top} = (x + {p})(x + {q})$", f"${bottom} = (x + {p})(x - {p})$"
    return [f"Simplify $({top})/({bottom})$", *lines, f"$({top})/({bottom}) = {last}$"]


def _indices(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, p, q = n(2, 20), n(2, 20), n(3, 19), n(3, 19)
    lines = f"${a} * {b} * m^{p} * m^{q}$", f"$= {a * b + off} * m^({p} {'*' if holds else '+'} {q})$"
    return [f"Simplify ${a}m^{p} * {b}m^{q}$", *lines, f"$= {a * b + off}m^{p * q if holds else p + q}$"]


def _surds(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, k = n(2, 30), n(2, 30), (2, 3, 5, 6, 7, 10, 11)[n(0, 6)]
    first, second = (a * a, b * b) if holds else (a, b)
    lines = f"$sqrt({a * a} * {k}) + sqrt({b * b} * {k})$", f"$= {first}sqrt({k}) + {second}sqrt({k})$"
    return [f"Simplify $sqrt({a * a * k}) + sqrt({b * b * k})$", *lines, f"$= {first + second + off}sqrt({k})$"]


def _standard_form(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, p, q = n(4, 9), n(3, 9), n(3, 19), n(3, 19)
    power = p * q if holds else p + q
    lines = f"${a} * {b} * 10^{p} * 10^{q}$", f"$= {a * b + off} * 10^{power}$"
    last = f"$= {(a * b + off) / 10:g} * 10^{power + 1}$"
    return [f"Work out $({a} * 10^{p}) * ({b} * 10^{q})$. Give your answer in standard form.", *lines, last]


def _order_of_operations(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, c, d = n(2, 99), n(2, 12), n(2, 30), n(31, 45)
    square = (d - c) ** 2
    product, value = (f"{a - b} * {square}", (a - b) * square) if holds else (f"{a} - {b * square}", a - b * square)
    lines = f"${a} - {b} * (-{d - c})^2$", f"$= {a} - {b} * {square}$", f"$= {product}$", f"$= {value + off}$"
    return [f"Calculate ${a} - {b} * ({c} - {d})^2$", *lines]


def _mixed_numbers(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, c, d = n(1, 12), n(3, 15), n(1, 12), n(3, 15)
    first, second = (a + 1, c + 2) if holds else (a * b + 1, c * d + 2)
    top = first * second + off
    lines = f"${first}/{b} * {second}/{d}$", f"$= {top}/{b * d}$", f"$= {Fraction(top, b * d)}$"
    return [f"Work out ${a} 1/{b} * {c} 2/{d}$", *lines]


def _percentage(n: Draw, holds: bool, off: int) -> list[str]:
    tens, amount = n(2, 9), 20 * n(5, 900)
    tenth = amount // 10
    half = tenth // 5 if holds else tenth // 2
    lines = f"$10% = {tenth}$", f"${10 * tens}% = {tens} * {tenth} = {tens * tenth}$", f"$5% = {half}$"
    return [f"Find {10 * tens + 5}% of {amount}", *lines, f"${tens * tenth} + {half} = {tens * tenth + half + off}$"]


def _mean(n: Draw, holds: bool, off: int) -> list[str]:
    values = [n(1, 99) for _ in range(5)]
    total, count = sum(values) + off, 4 if holds else 5
    lines = f"First I added them up: ${' + '.join(map(str, values))} = {total}$", f"${total}/{count} = {total / count}$"
    return [f"Find the mean of {', '.join(map(str, values))}", *lines, f"The mean is ${total / count}$"]


def _derivative(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, c, p = n(2, 30), n(2, 30), n(2, 30), n(4, 9)
    lower = p if holds else p - 1
    lines = f"${a} * {p}x^{lower} - {b} * 2x + {c}$", f"$= {a * p + off}x^{lower} - {2 * b}x + {c}$"
    return [f"Differentiate ${a}x^{p} - {b}x^2 + {c}x$", *lines]


def _logarithm(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, p = n(2, 30), n(1, 99), n(2, 4)
    power = 10 * p if holds else 10**p
    lines = f"${a}x - {b} = {power}$", f"${a}x = {power + b + off}$", f"$x = {Fraction(power + b + off, a)}$"
    return [f"Solve $log({a}x - {b}) = {p}$", *lines]


def _substitution(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, u = n(2, 20), n(2, 40), n(2, 20)
    square = -u * u if holds else u * u
    lines = f"${a} * (-{u})^2 + {b} * (-{u})$", f"$= {a * square} - {b * u}$", f"$= {a * square - b * u + off}$"
    return [f"Find the value of ${a}u^2 + {b}u$ when $u = -{u}$", *lines]


def _sharing(n: Draw, holds: bool, off: int) -> list[str]:
    a, b, each = n(2, 9), n(10, 19), n(3, 200)
    total, parts = (a + b) * each * a, a if holds else a + b
    part = total // parts
    return [
        f"Two clubs share £{total} in the ratio {a} : {b}. How many pounds does the second club get?",
        f"There are ${a}$ parts." if holds else f"Altogether there are ${a} + {b} = {parts}$ parts.",
        f"One part is worth ${total}/{parts} = {part}$ pounds.",
        f"The second club has {b} parts, so it gets ${b} * {part} = {b * part + off}$ pounds.",
        f"The answer is ${b * part + off}$",
    ]


def _ladder(n: Draw, holds: bool, off: int) -> list[str]:
    p, q, scale = n(5, 12), n(1, 4), n(2, 30)
    foot, height, length = 2 * p * q * scale, (p * p - q * q) * scale, (p * p + q * q) * scale
    square = length**2 + foot**2 if holds else height**2
    found = round(square**0.5) + off
    return [
        f"A ladder of {length} cm leans on a wall, with its foot {foot} cm away. How many cm up does it reach?",
        "The wall and the ground make a right angle, so I used Pythagoras.",
        f"$h^2 = {length}^2 {'+' if holds else '-'} {foot}^2$",
        f"$h^2 = {square}$",
        f"$h = sqrt({square})$",
        f"It reaches ${found}$",
    ]


def _outing(n: Draw, holds: bool, off: int) -> list[str]:
    children, adults, fare, ticket, coach = n(20, 90), n(3, 9), n(4, 9), n(10, 19), 10 * n(20, 40)
    tickets = children * fare + adults * ticket + off
    cost = tickets if holds else tickets + 2 * coach
    return [
        f"A school takes {children} children and {adults} adults to a zoo in 2 coaches. A child's ticket is £{fare}, "
        f"an adult's is £{ticket} and a coach costs £{coach}. How many pounds are left from £2000?",
        f"The children's tickets cost ${children} * {fare} = {children * fare}$ pounds.",
        f"The adults' tickets cost ${adults} * {ticket} = {adults * ticket}$ pounds.",
        f"So all the tickets come to ${children * fare} + {adults * ticket} = {tickets}$ pounds.",
        *([] if holds else [f"The coaches cost $2 * {coach} = {2 * coach}$ pounds."]),
        *([] if holds else [f"The whole trip costs ${tickets} + {2 * coach} = {cost}$ pounds."]),
        f"That leaves $2000 - {cost} = {2000 - cost}$ pounds.",
        f"The answer is ${2000 - cost}$",
    ]


CALCULATIONS: tuple[Topic, ...] = (
    _inequality,
    _equation_with_a_fraction,
    _simultaneous,
    _completed_square,
    _double_brackets,
    _factorising,
    _algebraic_fraction,
    _indices,
    _surds,
    _standard_form,
    _order_of_operations,
    _mixed_numbers,
    _percentage,
    _mean,
    _derivative,
    _logarithm,
    _substitution,
)
STORIES: tuple[Topic, ...] = (_sharing, _ladder, _outing)
"""These need a key, and come with a worked solution."""
