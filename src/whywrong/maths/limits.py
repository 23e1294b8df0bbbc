"""The stated limits, and the counted budget that bounds the work on one response.

Work is counted, never timed, so that a result is the same on every run and in any thread.
"""

from collections.abc import Hashable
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


class budget:
    """Give the enclosed block its own allowance of work."""

    __slots__ = ("left", "paid", "token", "units")

    def __init__(self, units: int = MAX_WORK) -> None:
        self.units = self.left = units
        self.paid: set[Hashable] = set()

    def __enter__(self) -> "budget":
        self.token = _innermost.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _innermost.reset(self.token)

    @property
    def spent(self) -> int:
        return self.units - self.left


_innermost: ContextVar[budget | None] = ContextVar("budget", default=None)


def spend(units: int) -> None:
    """Charge work to the innermost budget."""
    current = _innermost.get()
    if current is not None:
        current.left -= units
        if current.left < 0:
            raise OutOfWork


def spend_once(work: Hashable, units: int) -> None:
    """Charge for work that is remembered, unless this budget has paid for it already."""
    current = _innermost.get()
    if current is not None and work not in current.paid:
        current.paid.add(work)
        spend(units)


def allowance() -> int:
    """The whole of the innermost budget, however much of it is left."""
    current = _innermost.get()
    return MAX_WORK if current is None else current.units


def refuse_if_long(*texts: str) -> None:
    if any(len(text) > MAX_TEXT for text in texts):
        raise Unreadable(f"it is longer than {MAX_TEXT:,} characters")
