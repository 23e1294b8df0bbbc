"""The fuzzer's oracles on a few seeded inputs, and on one of each kind of input that it has found to fail."""

import logging
import runpy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

FUZZ = Path(__file__).parents[2] / "fuzz"
ORACLES, INPUTS = (runpy.run_path(str(FUZZ / name)) for name in ("oracles.py", "inputs.py"))
ITEM = "version: 1\nitems:\n- {text: t, points: 1, when: %s}\n"


@pytest.fixture(autouse=True, scope="module")
def _surfacing():
    log = logging.getLogger("whywrong.marking")
    level, handlers = log.level, [*log.handlers]
    ORACLES["surface_faults"]()
    yield
    log.setLevel(level)
    log.handlers = handlers


@pytest.mark.parametrize("target", ORACLES["TARGETS"])
@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(chance=st.randoms(use_true_random=True))
def test_the_oracles_hold_near_the_seeds(target, chance):
    ORACLES["TARGETS"][target](INPUTS["mutated"](chance.choice(INPUTS["seeds"](target)), chance))


# Those that took exponential time or memory would not end if their fault came back.
FOUND = {
    "signs in an exponent": ("maths", "x^" + "-" * 1_500 + "2"),
    "a word that acts on the last, again and again": ("maths", "2" + " squared" * 1_500),
    "a word for minus, again and again": ("maths", "negative " * 1_500 + "2"),
    "words, and an equals sign after them": ("maths", "total ="),
    "a tower of powers": ("maths", "e^" * 45 + "x§1"),
    "bars inside bars": ("maths", "[" * 45 + "x+x" + "]_{x+x}^{x+x}" * 45 + "§1"),
    "large numbers, many times": ("maths", r"1§\sum_{a=1}^{5000} gcd(3^40000+a,7^20000)"),
    "a unit that can't be taken out": ("steps", "Work out sqrt(2) × abs(3 cm)§3"),
    "a dense quotient": ("steps", "Simplify (x^999*x^999*x^999-1)(y^999-1)(z^999-1)/((x-1)(y-1)(z-1))§1"),
    "a row of dollar signs": ("steps", "§" + "$" * 80 + "x"),
    "states whose names start with and": ("steps", "Give a DFA for a*§q0 -a-> q1\nq" + ", andq" * 40 + " x"),
    "a variable with no letter": ("rubrics", ITEM % "{antiderivative: {of: 1/x, by: 2}}"),
}


@pytest.mark.parametrize("name", FOUND)
def test_what_was_found_stays_mended(name):
    target, text = FOUND[name]
    ORACLES["TARGETS"][target](text)
