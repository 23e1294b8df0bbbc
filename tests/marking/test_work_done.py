"""The work on a response grows in step with its length, and its marking owes nothing to the rows before it."""

import os
import pickle
import subprocess
import sys
from random import Random

import pytest

from whywrong import mark
from whywrong.evaluation.synthetic import invented_responses
from whywrong.marking.first_pass import first_look, first_looks
from whywrong.maths.limits import OutOfWork, budget, spend
from whywrong.maths.reading import read_tree
from whywrong.maths.remembering import remembered
from whywrong.maths.writing import to_latex, to_text
from whywrong.misconceptions import load_catalogue
from whywrong.records import Question, Response


def lines(line, numbers, between="\n"):
    return between.join(map(line, numbers))


def story(numbers):
    def working(slip):
        return lines(lambda n: f"Then he has {n * 7} + 7 = {n * 7 + 7 + (slip and n == numbers[-1])} apples.", numbers)

    question = f"Tom has {numbers[0] * 7} apples and picks 7 more each day. How many has he in the end?"
    return {"question": question, "solution": working(False), "working": working(True)}


LONG = {
    "equations": lambda ns: {"question": "Solve 3x = 15", "working": lines(lambda n: f"3x + {n} = {15 + n}", ns)},
    "all wrong": lambda ns: {"question": "Solve 3x = 15", "working": lines(lambda n: f"{n}x + 1 = {n * n}", ns)},
    "chain": lambda ns: {"question": "Simplify 2x + 3x", "working": lines(lambda n: f"= {n + 5}x - {n}x", ns)},
    "prose": lambda ns: {"key": "36", "working": lines(lambda n: f"I think {n} boxes and {n + 4} eggs will do.", ns)},
    "with a solution": story,
    "one line": lambda ns: {"question": "Work out 5 + 7", "working": lines(lambda n: f"{n + 12} - {n}", ns, " = ")},
    "one sum": lambda ns: {"question": "Simplify 3x + x", "working": lines(lambda n: f"{n}x", ns, " + ")},
    "a list": lambda ns: {"key": lines(str, ns, ", "), "answer": lines(lambda n: f"{2 * n}/2", ns[::-1], ", ")},
    "a wrong list": lambda ns: {"key": lines(str, ns, ", "), "answer": lines(lambda n: str(n + 1), ns[::-1], ", ")},
}


def calls(work):
    count = 0

    def counted(frame, event, argument):
        nonlocal count
        count += event == "call"

    sys.setprofile(counted)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("kind", LONG)
def test_four_times_the_length_takes_no_more_than_five_times_the_work(kind):
    mark(**LONG[kind](range(100, 140)))  # Rules are read on first use.
    short, long = (calls(lambda ns=ns: mark(**LONG[kind](ns))) for ns in (range(200, 240), range(300, 460)))
    assert short < long < 5 * short


@pytest.mark.parametrize("write", [to_text, to_latex])
@pytest.mark.parametrize("nest", ["e^({})", "({})/2 x", "d/dx({})", "[{}]_0^1"])
def test_each_part_of_a_deep_tree_is_written_once(write, nest):
    text = "x"
    for _ in range(12):
        text = nest.format(text)
    tree = read_tree(text)
    assert calls(lambda: write(tree)) < 20 * tree.size


def test_what_is_remembered_costs_as_much_as_it_did_the_first_time():
    costly = remembered(spend, most=4)
    for _ in range(2):
        with budget(10) as allowance:
            costly(7)
            assert allowance.spent == 7
            with pytest.raises(OutOfWork):
                costly(7)


def varied():
    examples = [entry.example[:2] for entry in load_catalogue().values() if entry.example][::6]
    return [*invented_responses(3, 15, wrong=0.6), *(Response(Question(text=text), work) for text, work in examples)]


IN_ANOTHER_PROCESS = """
import pickle, sys
from whywrong.marking.first_pass import first_looks
from whywrong.misconceptions import load_catalogue
responses, tree = pickle.load(sys.stdin.buffer)
assert tree in {tree.with_args(tree.args)}
pickle.dump(first_looks(responses, load_catalogue()), sys.stdout.buffer)
"""


def test_a_fresh_process_gives_the_same_markings_in_another_order():
    responses, tree = varied(), read_tree("3x + 4")
    ours = {response: first_look(response, load_catalogue()) for response in responses}
    assert first_looks(responses, load_catalogue()) == [ours[response] for response in responses]
    Random(0).shuffle(responses)
    hash(tree)
    theirs = subprocess.run(
        [sys.executable, "-c", IN_ANOTHER_PROCESS],
        input=pickle.dumps((responses, tree)),
        env={**os.environ, "PYTHONHASHSEED": "17"},
        capture_output=True,
        check=True,
    )
    assert pickle.loads(theirs.stdout) == [ours[response] for response in responses]
