"""University subjects, checked exactly: linear algebra, calculus, differential equations and automata."""

from collections.abc import Callable, Mapping, Sequence

from whywrong.maths.comparing import Equality, compare
from whywrong.subjects.outcomes import Check, Judgement, Outcome, Specification


def _antiderivative(specification: Specification) -> Check:
    if not isinstance(specification, str):
        raise ValueError('give the integrand, as in "antiderivative: x cos(x)"')

    def check(lines: Sequence[str]) -> Outcome:
        if not lines:
            return Outcome(False, None, "There is no answer.")
        found = compare(f"∫ {specification} dx", lines[-1].rpartition("=")[2])
        met = {Equality.EQUAL: True, Equality.DIFFERENT: False}.get(found.verdict)
        return Outcome(met, len(lines) - 1, found.reason or "Its derivative is the integrand.")

    return check


CHECKS: Mapping[str, Callable[[Specification], Check]] = {"antiderivative": _antiderivative}

__all__ = ["CHECKS", "Check", "Judgement", "Outcome", "Specification"]
