"""How likely a wrong line is to come about with no rule behind it. With small numbers, many rules fit anything."""

from fractions import Fraction

from whywrong.misconceptions.signatures import Signature

_FLOOR = 2e-4


def chance(right: Signature | None, written: Signature, has_letters: bool) -> float:
    """The chance that a student who errs in some way that we have no rule for writes just this."""
    if has_letters:
        return 3 * _FLOOR
    if right is None or len(right.numbers) != len(written.numbers):
        return 10 * _FLOOR
    result = 1.0
    changed = [(a, b) for a, b in zip(right.numbers, written.numbers, strict=True) if abs(a - b) > 1e-9 * abs(a)]
    for a, b in changed:
        result *= _of_number(a, b)
    return max(result, _FLOOR) if changed else 0.01


def _of_number(right: float, written: float) -> float:
    """Wrong numbers crowd round the right one, and favour those that are simple to write."""
    if max(abs(right), abs(written)) > 1e15:
        return 0.0
    a, b = (Fraction(value).limit_denominator(10_000) for value in (right, written))
    steps = abs(a - b) * a.denominator
    near = 0.16 / (1 + float(steps)) ** 1.15 if steps.denominator == 1 else 0.0
    whole = 0.03 / (1 + abs(right - written)) ** 1.15 if (a - b).denominator == 1 and a.denominator > 1 else 0.0
    simple = 0.03 / ((3 + abs(b.numerator)) * b.denominator)
    return near + whole + simple
