"""A right step never changes what a line means."""

import random
import re
import tomllib
from importlib.resources import files

import pytest

from whywrong.maths.comparing import difference
from whywrong.maths.limits import MathsError
from whywrong.maths.reading import read_tree
from whywrong.maths.tree import call
from whywrong.maths.units import without_units
from whywrong.maths.writing import to_text
from whywrong.misconceptions.rulebook import Rulebook
from whywrong.questions.quantities import defined

STEPS = tomllib.loads((files("whywrong.misconceptions") / "methods.toml").read_text("utf-8"))["steps"]
# These set the rounding aside, so that the calculation inside can go wrong.
ROUNDINGS = ("toPlaces", "toFigures", "toNearest")

# Each # is a number from 2 to 12, each ~ a plus or minus sign, and each ? a relation.
SHAPES = [
    *("# ~ # × # ~ #", "# ~ #/# ~ #/#", "# 1/# ~ #/#", "#/# ÷ #/#", "#/# ÷ #", "(# ~ #)^2 ÷ #", "£#.50 ~ £#.25"),
    *("#(#x ~ #) ~ #(x ~ #)", "-#(x ~ #y ~ #)", "(#x ~ #)^2", "(x ~ #)(#x ~ #)", "#x^2 ~ #x ~ #x^2 ~ x"),
    *("#/x ~ #/(x ~ #)", "(x^2 - 9)/(x^2 + 5x + 6)", "d/dx (#x^3 ~ #x ~ #)", "∫ (#x^2 ~ #x) dx"),
    *("x ~ # ? #", "# ~ #x ? #", "#x ~ # ? #x ~ #", "# ~ 13x ? #x", "(x ~ #)/# ? #", "x/(-#) ? #", "-#(x ~ #) ? #"),
    *(
        "(x ~ #)/# ? (x ~ #)/13",
        "# ? #x ~ #",
        "#/(x + #) = #",
        "-# < x ~ # ≤ #",
        "#x ~ #y = #",
        "(x ~ #)^2 = #",
        "x^2 ~ 5x + 6 = 0",
    ),
]


def lines():
    chance = random.Random(0)
    choices = {"#": [str(n) for n in range(2, 13)], "~": "+-", "?": "==<≥"}
    texts = [re.sub("[#~?]", lambda mark: chance.choice(choices[mark[0]]), shape) for shape in SHAPES * 8]
    return [*map(read_tree, texts), call("mean", read_tree("3, 5, 10"))]


LINES = lines()


@pytest.mark.parametrize("step", [step for step in STEPS if not step.startswith(ROUNDINGS)])
def test_a_right_step_keeps_the_meaning(step):
    rulebook = Rulebook([("", step)])
    compared = 0
    for line in LINES:
        for _, result in rulebook.changes(line):
            try:
                differs = difference(*(without_units(defined(tree)) for tree in (line, result)))
            except MathsError:
                continue
            assert differs is None, f"{to_text(line)} became {to_text(result)}"
            compared += 1
    assert compared, "No line here meets this step: add a shape that does."
