"""What wrong averages, lists of factors and simplified ratios are made from."""

from collections import Counter

from flint import fmpq

from whywrong.maths.tree import Node, decimal, number, unsigned
from whywrong.maths.units import without_units
from whywrong.misconceptions.procedures.digits import sides
from whywrong.questions.procedures import entries, exact, procedure
from whywrong.questions.procedures.arithmetic import counting_number, is_fraction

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


@procedure
def by_decimal_digits(members: Node) -> Node | None:
    """In order, with the digits after the point read as a whole number."""
    values = entries(members)
    if len({len(sides(entry)[1]) for entry in values}) == 1:
        return None
    return Node("list", tuple(sorted(values, key=lambda entry: [int(side or 0) for side in sides(entry)])))


@procedure
def by_shortness(members: Node) -> Node | None:
    """In order, with fewer decimal places taken to be larger."""
    values = entries(members)
    if len({len(sides(entry)[1]) for entry in values}) == 1 or any(entry.op == "div" for entry in values):
        return None
    return Node("list", tuple(sorted(values, key=lambda entry: (exact(entry).floor(), -len(sides(entry)[1])))))


@procedure
def by_size(members: Node) -> Node | None:
    """In order, with minus signs ignored."""
    values = entries(members)
    in_order = tuple(sorted(values, key=lambda entry: abs(exact(entry))))
    return Node("list", in_order) if any(entry.op == "neg" for entry in values) else None


@procedure
def by_part(members: Node, which: Node) -> Node | None:
    """Fractions in the order of their numerators (1) or their denominators (2)."""
    values, index = entries(members), counting_number(which, 2) - 1
    if not all(map(is_fraction, values)) or len({entry.args[index] for entry in values}) == 1:
        return None
    return Node("list", tuple(sorted(values, key=lambda entry: exact(entry.args[index]))))
