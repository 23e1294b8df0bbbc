"""Units of measure: their names, exact sizes and dimensions."""

from dataclasses import dataclass

from flint import fmpq

from whywrong.maths.limits import Undecided
from whywrong.maths.tree import UNIT, Node, bare, div, unsigned, walk

Dimension = frozenset[tuple[str, fmpq]]


@dataclass(frozen=True, slots=True)
class Unit:
    size: fmpq
    """In the base units."""
    powers: dict[str, int]
    """The power of each base unit."""


_PREFIXES = {"n": -9, "µ": -6, "m": -3, "c": -2, "d": -1, "k": 3, "M": 6, "G": 9}
_PREFIX_WORDS = {"n": "nano", "µ": "micro", "m": "milli", "c": "centi", "d": "deci", "k": "kilo", "M": "mega"}
_ENERGY = {"kg": 1, "m": 2, "s": -2}
# symbol, size, dimension, prefixes in everyday use, other spellings
_TABLE: list[tuple[str, str, dict[str, int], str, str]] = [
    ("m", "1", {"m": 1}, "nµmcdk", "metre meter"),
    ("in", "254/10000", {"m": 1}, "", "inch inches"),
    ("ft", "3048/10000", {"m": 1}, "", "foot feet"),
    ("yd", "9144/10000", {"m": 1}, "", "yard"),
    ("mi", "1609344/1000", {"m": 1}, "", "mile"),
    ("ha", "10000", {"m": 2}, "", "hectare"),
    ("l", "1/1000", {"m": 3}, "µmcd", "litre liter"),
    ("L", "1/1000", {"m": 3}, "µmcdk", ""),
    ("g", "1/1000", {"kg": 1}, "µmkM", "gram gramme"),
    ("tonne", "1000", {"kg": 1}, "", "tonnes"),
    ("lb", "45359237/100000000", {"kg": 1}, "", "lbs"),
    ("oz", "45359237/1600000000", {"kg": 1}, "", "ounce"),
    ("s", "1", {"s": 1}, "nµm", "second sec"),
    ("min", "60", {"s": 1}, "", "minute mins"),
    ("h", "3600", {"s": 1}, "", "hour hr"),
    ("day", "86400", {"s": 1}, "", "days"),
    ("week", "604800", {"s": 1}, "", "weeks"),
    ("month", "1", {"month": 1}, "", "months"),
    ("year", "12", {"month": 1}, "", "years"),
    ("mph", "1609344/3600000", {"m": 1, "s": -1}, "", ""),
    ("kph", "10/36", {"m": 1, "s": -1}, "", "kmh kmph"),
    ("Hz", "1", {"s": -1}, "kMG", "hertz"),
    ("N", "1", {"kg": 1, "m": 1, "s": -2}, "mkM", "newton"),
    ("Pa", "1", {"kg": 1, "m": -1, "s": -2}, "kMG", "pascal"),
    ("J", "1", _ENERGY, "mkMG", "joule"),
    ("eV", f"1602176634/{10**28}", _ENERGY, "kMG", ""),
    ("cal", "4184/1000", _ENERGY, "k", ""),
    ("atm", "101325", {"kg": 1, "m": -1, "s": -2}, "", ""),
    ("Wh", "3600", _ENERGY, "kMG", ""),
    ("W", "1", {**_ENERGY, "s": -3}, "mkMG", "watt"),
    ("A", "1", {"A": 1}, "µmk", "amp"),
    ("V", "1", {**_ENERGY, "s": -3, "A": -1}, "mk", "volt"),
    ("Ω", "1", {**_ENERGY, "s": -3, "A": -2}, "kM", "ohm"),
    ("mol", "1", {"mol": 1}, "m", ""),
    ("K", "1", {"K": 1}, "", "kelvin"),
    ("°C", "1", {"°C": 1}, "", ""),
    ("°F", "1", {"°F": 1}, "", ""),
    ("rad", "1", {}, "", "radian"),
    ("°", "1", {}, "", "degree deg"),  # Its size, π/180, is not rational: the evaluator supplies it.
    ("£", "1", {"£": 1}, "", ""),
    ("p", "1/100", {"£": 1}, "", "pence"),
    ("$", "1", {"$": 1}, "", "dollar"),
    ("¢", "1/100", {"$": 1}, "", "cent"),
    ("€", "1", {"€": 1}, "", "euro"),
    ("¥", "1", {"¥": 1}, "", "yen"),
    ("₹", "1", {"₹": 1}, "", "rupee"),
]
CURRENCIES = frozenset("£$€¥₹")
UNITS: dict[str, Unit] = {}
SPELLINGS: dict[str, str] = {}
"""Each way to write a unit, and its symbol."""

for _symbol, _size, _powers, _prefixes, _words in _TABLE:
    for _prefix in ("", *_prefixes):
        _name = _prefix + _symbol
        UNITS[_name] = Unit(fmpq(_size) * fmpq(10) ** _PREFIXES.get(_prefix, 0), _powers)
        SPELLINGS[_name] = _name
        if _prefix == "µ" and _symbol != "s":
            SPELLINGS["u" + _symbol] = _name
        if _name in ("kg", "km", "cm", "ml"):
            SPELLINGS[_name + "s"] = _name
        for _word in _words.split() if not _prefix or _prefix in _PREFIX_WORDS else ():
            _spelling = _PREFIX_WORDS.get(_prefix, "") + _word
            SPELLINGS[_spelling] = SPELLINGS[_spelling + "s"] = _name


def dimension(node: Node) -> Dimension:
    """What the expression measures; empty for a pure number."""
    return frozenset((base, power) for base, power in _dimension(node).items() if power)


def _dimension(node: Node) -> dict[str, fmpq]:
    if not node.holds & UNIT:
        return {}
    if node.op == "unit":
        return {base: fmpq(power) for base, power in UNITS[node.text].powers.items()}
    first = _dimension(node.args[0])
    if node.op in ("mul", "qty", "div"):
        for base, power in _dimension(node.args[1]).items():
            first[base] = first.get(base, fmpq(0)) + (-power if node.op == "div" else power)
    elif first and (node.op == "pow" or (node.op == "call" and node.text not in ("abs", "min", "max"))):
        scale = _exponent(node)
        return {base: power * scale for base, power in first.items()}
    elif node.op == "add" and len({dimension(term) for term in node.args}) > 1:
        raise Undecided("it adds things that have different units")
    return first


def _exponent(node: Node) -> fmpq:
    """The power that a power or a root raises its units to."""
    last = node.args[-1]
    size = fmpq(2) if node.text == "sqrt" else unsigned(last).value if node.op == "pow" or node.text == "root" else None
    if not size:
        raise Undecided("a unit is inside a function or an unknown power")
    return 1 / size if node.op == "call" else -size if bare(last).op == "neg" else size


def without_units(node: Node) -> Node:
    """The bare numbers. An angle inside a function keeps its degrees, which are part of the function's value."""
    if not node.holds & UNIT or (node.op == "call" and node.text not in ("sqrt", "root", "abs")):
        return node
    if node.op == "qty":
        return without_units(node.args[0])
    return node.with_args([without_units(arg) for arg in node.args])


def unit_of(node: Node) -> Node | None:
    """The unit that a single quantity is written in."""
    node = unsigned(node)
    return node.args[1] if node.op == "qty" else None


def compound_numbers(node: Node) -> list[Node]:
    """What `2 h 30 min` comes to in each of its units. Empty for anything else."""
    if node.text != "compound":
        return []
    return [div(node, part.args[1]) for part in walk(node) if part.op == "qty"]
