"""The stated limits, and the counted budget that bounds the work on one response.

Work is counted, never timed, so that a result is the same on every run and in any thread.
"""

from contextvars import ContextVar

MAX_TEXT = 20_000
"""Characters in one question, key, answer or working."""
MAX_TOKENS = 2_000
"""Symbols in one piece of maths."""
MAX_NESTING = 50
"""Brackets, powers and fractions inside one another."""
MAX_DEPTH = 100
"""Operations stacked on one another, as in a long product."""
MAX_DIGITS = 1_000
"""Digits in a written number."""
MAX_BITS = 1 << 16
"""Size of a calculated number: about 19,700 digits."""
MAX_WORK = 400_000
"""Units of work on one comparison or working. A unit is about one arithmetic operation."""
_NEEDS_EXTRA = 'it needs the calculus extra (sympy is missing): in whywrong\'s folder, run pip install ".[calculus]"'
LACKS_EXTRA = f"It can't be checked: {_NEEDS_EXTRA}."


class MathsError(Exception):
    """Maths that has no result here. The message completes the sentence "It can't be checked: ..."."""


class Unreadable(MathsError):
    """The text is not maths that we can read in full."""


class Undefined(MathsError):
    """The expression has no value, as in a division by zero."""


class Undecided(MathsError):
    """We can read it, but have no method that settles it."""


class TooLarge(Undecided):
    """A number or polynomial would be past its limit."""


class OutOfWork(Exception):
    """The budget is spent. Not a MathsError, so that no fallback goes on working after it."""

    def __init__(self, reason: str = "it takes more work than the limit allows") -> None:
        super().__init__(reason)


class NeedsExtra(OutOfWork):
    """Only SymPy could go on, and it is not installed. As with a spent budget, no fallback may guess in its place."""

    def __init__(self, reason: str = _NEEDS_EXTRA) -> None:
        super().__init__(reason)


def needs_extra(reason: str | None) -> bool:
    """Whether this is the reason given for something that NeedsExtra stopped."""
    return reason is not None and reason.endswith(f"{_NEEDS_EXTRA}.")


_left: ContextVar[list[int] | None] = ContextVar("work_left", default=None)


class budget:
    """Give the enclosed block its own allowance of work."""

    __slots__ = ("left", "token", "units")

    def __init__(self, units: int = MAX_WORK) -> None:
        self.units = units

    def __enter__(self) -> "budget":
        self.left = [self.units]
        self.token = _left.set(self.left)
        return self

    def __exit__(self, *_: object) -> None:
        _left.reset(self.token)

    @property
    def spent(self) -> int:
        return self.units - self.left[0]


def spend(units: int) -> None:
    """Charge work to the innermost budget."""
    left = _left.get()
    if left is not None:
        left[0] -= units
        if left[0] < 0:
            raise OutOfWork


def refuse_if_long(*texts: str) -> None:
    if any(len(text) > MAX_TEXT for text in texts):
        raise Unreadable(f"it is longer than {MAX_TEXT:,} characters")
