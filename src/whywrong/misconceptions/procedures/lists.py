"""What wrong averages, lists of factors and simplified ratios are made from."""

from collections import Counter

from flint import fmpq

from whywrong.maths.tree import Node, decimal, number, unsigned
from whywrong.maths.units import without_units
from whywrong.questions.procedures import entries, exact, procedure
from whywrong.questions.procedures.arithmetic import counting_number

_MAX_FACTORED = 10**9


@procedure
def middle_pair(members: Node) -> Node | None:
    values = entries(members)
    half = len(values) // 2
    return None if len(values) % 2 else Node("list", tuple(values[half - 1 : half + 1]))


@procedure
def distinct(members: Node) -> Node | None:
    values = entries(members)
    return Node("list", tuple(dict.fromkeys(values))) if 1 < len(set(values)) < len(values) else None


@procedure
def without_entry(members: Node, unwanted: Node) -> Node | None:
    values = entries(members)
    kept = tuple(entry for entry in values if exact(without_units(entry)) != exact(unwanted))
    return Node("list", kept) if 0 < len(kept) < len(values) else None


@procedure
def without_signs(members: Node) -> Node | None:
    values = entries(members)
    return Node("list", tuple(map(unsigned, values))) if any(entry.op == "neg" for entry in values) else None


@procedure
def without_negatives(members: Node) -> Node | None:
    values = entries(members)
    kept = tuple(entry for entry in values if entry.op != "neg")
    return Node("list", kept) if 1 < len(kept) < len(values) else None


@procedure
def top_frequency(members: Node) -> Node:
    return number(max(Counter(entries(members)).values()))


def _primes(node: Node) -> list[tuple[int, int]]:
    return [(int(prime), int(times)) for prime, times in fmpq(counting_number(node, _MAX_FACTORED)).p.factor()]


@procedure
def least_prime(node: Node) -> Node | None:
    """Its smallest prime factor, where it has others."""
    primes = _primes(node)
    return number(primes[0][0]) if sum(times for _, times in primes) > 1 else None


@procedure
def each_prime_once(node: Node) -> Node | None:
    primes = _primes(node)
    return Node("list", tuple(number(prime) for prime, _ in primes)) if len(primes) > 1 else None


@procedure
def prime_list(node: Node) -> Node | None:
    repeated = tuple(number(prime) for prime, times in _primes(node) for _ in range(times))
    return Node("list", repeated) if len(repeated) > 1 else None


@procedure
def each_divided(members: Node, divisor: Node) -> Node:
    return members.with_args([decimal(exact(entry) / exact(divisor)) for entry in entries(members)])


@procedure
def list_of(*members: Node) -> Node:
    return Node("list", members)


@procedure
def other_part(ratio: Node, part: Node) -> Node | None:
    """The part of a ratio that is most easily taken for this one."""
    parts = entries(ratio)
    return parts[parts.index(part) - 1] if part in parts else None
