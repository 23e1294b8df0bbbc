import math
import sys
from types import SimpleNamespace

import pytest

from whywrong.scans.guesses import Decoded, Guess, guess_from
from whywrong.scans.local import LocalReader

VOCABULARY = [" x", " =", " 1", " 7", " \\", "quad", "alpha", " (", "left"]


def decoded(*texts, chances=None, rivals=(), ended=True):
    tokens = [VOCABULARY.index(text) for text in texts]
    rivals = [(math.log(0.3), position, VOCABULARY.index(text)) for position, text in rivals]
    return guess_from(Decoded(tokens, chances or [0.9] * len(tokens), rivals, ended), VOCABULARY)


def test_a_symbol_that_came_close_is_a_second_reading():
    assert decoded(" x", " =", " 1", rivals=[(2, " 7")]).readings == ("x=1", "x=7")
    assert decoded(" \\", "alpha", " =", " 1", rivals=[(0, " x")]).readings == (r"\alpha=1", "x=1")


def test_doubt_about_layout_is_no_doubt():
    guess = decoded(" x", " \\", "quad", " =", " 1", chances=[0.9, 0.1, 0.1, 0.9, 0.9], rivals=[(1, " =")])
    assert (guess.readings, guess.doubt) == (("x =1",), "")


@pytest.mark.parametrize("options", [{"chances": [0.9, 0.9, 0.2]}, {"ended": False}])
def test_a_faint_symbol_or_a_runaway_is_doubtful(options):
    assert decoded(" x", " =", " 1", **options).doubt


@pytest.mark.parametrize(
    ("written", "parts", "text", "doubtful"),
    [
        ("2)  3x = 15", ["2", "3x=15"], "2) 3x=15", False),
        ("2)  3x = 15", ["(2)", "3x=15"], "2) 3x=15", False),
        ("x = 15", ["x=5"], "x=5", True),
        ("-2      y", ["2", "y"], "2 y", True),
    ],
)
def test_a_reading_is_held_against_the_marks_on_the_page(monkeypatch, page, written, parts, text, doubtful):
    model = SimpleNamespace(read=lambda cuttings: [Guess((part,)) for part in parts])
    monkeypatch.setitem(sys.modules, "whywrong.scans.recognising", SimpleNamespace(recogniser=lambda name: model))
    (line,) = LocalReader("any").start(page((written, 20, 20), size=(400, 90)), None)()
    assert (line.text, line.is_doubtful) == (text, doubtful)
