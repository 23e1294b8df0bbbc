"""Running a test on a script: within the limits, and in every plausible reading before it is called wrong."""

from collections.abc import Iterator, Sequence

from whywrong.maths.choices import Choice
from whywrong.maths.limits import LACKS_EXTRA, MAX_WORK, MathsError, OutOfWork, Unreadable, budget
from whywrong.subjects.outcomes import Check, Outcome
from whywrong.subjects.pages import Page, Setting, Test, page_of, within_limits

WORK = 2 * MAX_WORK
_EXCUSES = (Choice.SLASH, Choice.REACH, Choice.NOT_NOTE, Choice.NOT_MIXED, Choice.BULLET, Choice.PRODUCT)


def other_readings(lines: Sequence[str], setting: Setting) -> Iterator[tuple[Choice, Page]]:
    usual = page_of(tuple(lines), setting)
    for choice in _EXCUSES:
        if (
            choice in usual.open
            and (page := page_of(tuple(lines), setting, frozenset({choice}))).chains != usual.chains
        ):
            yield choice, page


def guarded(check: Check) -> Check:
    """The check with its own budget, and with what it can't read or settle as undecided."""

    def run(lines: Sequence[str]) -> Outcome:
        try:
            within_limits(lines)
            with budget(WORK):
                return check(lines)
        except Unreadable as error:
            return Outcome(None, None, f"It can't be read: {error}.")
        except (MathsError, OutOfWork) as error:
            return Outcome(None, None, f"It can't be checked: {error}.")

    return run


def lacking_extra(_: Sequence[str]) -> Outcome:
    """The check that stands in for one that only SymPy could set up."""
    return Outcome(None, None, LACKS_EXTRA)


def check_of(test: Test, setting: Setting) -> Check:
    def check(lines: Sequence[str]) -> Outcome:
        outcome = test(page_of(tuple(lines), setting))
        if outcome.met is False:
            for choice, page in other_readings(lines, setting):
                try:
                    other = test(page)
                except MathsError:
                    continue
                if other.met and other.step == outcome.step:
                    return Outcome(None, other.step, f"It is right only if {choice}.")
        return outcome

    return guarded(check)
