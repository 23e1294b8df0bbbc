"""How likely a wrong line is to come about with no rule behind it. With small numbers, many rules fit anything."""

from fractions import Fraction

from whywrong.misconceptions.signatures import Signature

_FLOOR = 2e-4
_MOST_PARTS = 10_000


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
    (p, q), (r, s) = _as_fraction(right), _as_fraction(written)
    steps, left_over = divmod(abs(p * s - r * q), s)  # Of the right number's own denominator.
    near = 0.0 if left_over else 0.16 / (1 + float(steps)) ** 1.15
    whole = 0.03 / (1 + abs(right - written)) ** 1.15 if q > 1 and not left_over and not steps % q else 0.0
    simple = 0.03 / ((3 + abs(r)) * s)
    return near + whole + simple


def _as_fraction(value: float) -> tuple[int, int]:
    exact = value.as_integer_ratio()
    return exact if exact[1] <= _MOST_PARTS else Fraction(value).limit_denominator(_MOST_PARTS).as_integer_ratio()
