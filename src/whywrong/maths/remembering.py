"""A cache that can't change a result: what is remembered costs the caller's budget what it cost to work out."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from whywrong.maths.limits import MAX_WORK, budget, spend

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")


def remembered(work_out: Callable[[_Key], _Result], most: int, units: int = MAX_WORK) -> Callable[[_Key], _Result]:
    """The function, keeping its latest results. One that takes more than `units` of work raises OutOfWork."""

    @lru_cache(maxsize=most)
    def with_cost(key: _Key) -> tuple[_Result, int]:
        with budget(units) as allowance:
            return work_out(key), allowance.spent

    @wraps(work_out)
    def charged(key: _Key) -> _Result:
        result, cost = with_cost(key)
        if cost:
            spend(cost)
        return result

    return charged
