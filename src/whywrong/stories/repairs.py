"""What a quantity would have to be for the rest of a calculation to reach a target."""

from collections.abc import Sequence

from flint import fmpq

from whywrong.maths.limits import spend
from whywrong.stories.quantities import Quantity, combined

_TRIALS = (fmpq(0), fmpq(1, 97), fmpq(2, 97))


def outcome(chain: Sequence[Quantity], changed: Quantity, value: fmpq) -> fmpq | None:
    """What the chain, which is an ancestry, ends in if one of its quantities has another value."""
    spend(len(chain))
    values = {changed: value}
    try:
        for quantity in chain:
            if any(part in values for part, _ in quantity.operands):
                operands = ((values.get(part, part.value), inverted) for part, inverted in quantity.operands)
                values[quantity] = combined(quantity.origin, operands)
    except ZeroDivisionError:
        return None
    return values.get(chain[-1])


def needed(chain: Sequence[Quantity], quantity: Quantity, target: fmpq) -> fmpq | None:
    """The value of the quantity for which the chain ends in the target.

    The end is nearly always a quotient of linear functions of any one quantity. Such a function keeps
    cross-ratios, so three trials fix it; the result is then checked.
    """
    a, b, c = (quantity.value + trial for trial in _TRIALS)
    fa, fb, fc = (outcome(chain, quantity, trial) for trial in (a, b, c))
    if fa is None or fb is None or fc is None:
        return None
    top, bottom = (target - fa) * (fb - fc) * (b - a), (target - fc) * (fb - fa) * (b - c)
    if top == bottom:
        return None
    value = (a * bottom - c * top) / (bottom - top)
    return value if outcome(chain, quantity, value) == target else None
