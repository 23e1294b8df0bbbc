"""The values that other routes to the same answer pass through.

A route is another way to bracket the solution's formula. Multiplied out, the formula is a sum of products, and what
a route works out on the way is some of those products added up, with some of their common factors left for later.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from flint import fmpq

from whywrong.maths.limits import spend
from whywrong.stories.quantities import Origin, Quantity, Sources

_MAX_TERMS = 7
_MAX_FACTORS = 6


class _Factor(NamedTuple):
    value: fmpq
    sources: Sources


_Term = tuple[_Factor, ...]
_MINUS = _Factor(fmpq(-1), frozenset())


def waypoints(quantities: Iterable[Quantity]) -> dict[fmpq, set[Sources]]:
    """Each value, with the numbers that it can be made from. Signs are dropped: `b - a` serves as well as `a - b`."""
    expanded: dict[Quantity, list[_Term]] = {}
    found = defaultdict(set)
    for quantity in quantities:
        if quantity.operands:
            expanded[quantity] = terms = _expansion(quantity, expanded)
            for value, sources in _partial_results(terms):
                found[value].add(sources)
    return dict(found)


def _expansion(quantity: Quantity, expanded: dict[Quantity, list[_Term]]) -> list[_Term]:
    """Multiplied out as far back as the bounds allow."""
    for earlier in (expanded, {}):
        parts = [
            (earlier.get(operand) or [_whole(operand)], operand, inverse) for operand, inverse in quantity.operands
        ]
        if quantity.origin is Origin.SUM:
            terms = [(*term, _MINUS) if inverse else term for some, _, inverse in parts for term in some]
        elif prod(len(some) for some, _, inverse in parts if not inverse) <= _MAX_TERMS:
            choices = [[_reciprocal(some, operand)] if inverse else some for some, operand, inverse in parts]
            terms = [sum(choice, ()) for choice in product(*choices)]
        else:
            continue
        if len(terms) <= _MAX_TERMS and all(len(term) <= _MAX_FACTORS for term in terms):
            return terms
    return [_whole(quantity)]


def _whole(quantity: Quantity) -> _Term:
    return (_Factor(quantity.value, quantity.sources),)


def _reciprocal(terms: list[_Term], divisor: Quantity) -> _Term:
    factors = terms[0] if len(terms) == 1 else _whole(divisor)
    return tuple(_Factor(1 / value, sources) for value, sources in factors if value)


def _partial_results(terms: list[_Term]) -> Iterator[tuple[fmpq, Sources]]:
    # Factors go by number, since hashing an fmpq takes over a microsecond.
    numbers: dict[_Factor, int] = {}
    counted = [
        (prod((value for value, _ in term), start=fmpq(1)), [numbers.setdefault(one, len(numbers)) for one in term])
        for term in terms
    ]
    factors = list(numbers)
    for size in range(1, len(terms) + 1):
        for chosen in combinations(counted, size):
            first, *others = lists = [listed for _, listed in chosen]
            shared = set(first).intersection(*others)
            common = {number: min([listed.count(number) for listed in lists]) for number in shared}
            total = sum([value for value, _ in chosen], start=fmpq(0))
            in_all = [factors[number] for number in sorted(shared) for _ in range(common[number])]
            scaled = [factor for factor in in_all if abs(factor.value) not in (0, 1)]
            own = frozenset().union(
                *[factors[n].sources for listed in lists for n in listed if listed.count(n) > common.get(n, 0)]
            )
            results: Collection[tuple[fmpq, Sources]] = [(abs(total), own)]
            for factor in scaled:
                results = {
                    result
                    for value, sources in results
                    for result in ((value / abs(factor.value), sources), (value, sources | factor.sources))
                }
            spend(size + len(results))
            yield from results
            yield from ((1 / value, sources) for value, sources in results if value and size == 1)
