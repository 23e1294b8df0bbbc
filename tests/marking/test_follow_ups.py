import re
from functools import cache
from itertools import islice
from random import Random

import pytest

from whywrong import Equality, compare, load_catalogue, mark
from whywrong.marking.follow_ups import follow_up
from whywrong.maths.writing import to_text
from whywrong.questions.variants import variants


@cache
def for_each_entry():
    """Every third, for speed. `whywrong bench classes` tries them all."""
    return {id: follow_up(id) for id in list(load_catalogue())[::3]}


def test_nearly_every_entry_gets_one():
    missing = [id for id, found in for_each_entry().items() if found is None]
    assert len(missing) <= 0.08 * len(for_each_entry()), missing


def test_marking_each_option_gives_its_label():
    for id, found in for_each_entry().items():
        if found:
            assert found.question != load_catalogue()[id].example[0]
            assert found.distractors[0].id == id
            assert len({distractor.id for distractor in found.distractors}) == len(found.distractors)
            assert mark(found.question, answer=found.key).verdict == "correct"
            for distractor in found.distractors:
                marking = mark(found.question, answer=distractor.answer, key=found.key)
                assert (marking.verdict, marking.diagnosis.id) == ("incorrect", distractor.id), found


def test_it_takes_after_the_classes_own_question():
    found = follow_up("fraction-add-across", "Calculate 1/4 + 3/7")
    a, b, c, d = map(int, found.question.removeprefix("Calculate ").replace(" + ", "/").split("/"))
    assert (a, b, c, d) != (1, 4, 3, 7)
    assert compare(f"{a * d + b * c}/{b * d}", found.key).verdict is Equality.EQUAL
    assert found.distractors[0].answer == f"{a + c}/{b + d}"


@pytest.mark.parametrize(
    "question",
    ["Ali eats some of a pie. How much is left?", "Solve x^37 - 5x^11 + 3 = 0", "Solve 2x = 8", "1+" * 5_000, "\0{"],
)
def test_a_question_that_cannot_show_it_gives_way_to_the_example(question):
    assert follow_up("fraction-add-across", question) == follow_up("fraction-add-across")


def test_it_is_seeded_and_avoids_what_was_asked():
    first = follow_up("expand-first-term-only")
    assert follow_up("expand-first-term-only") == first
    assert follow_up("expand-first-term-only", avoid={first.question}).question != first.question
    assert len({follow_up("expand-first-term-only", seed=seed).question for seed in range(5)}) > 3


def test_an_id_with_no_rules_has_none():
    assert follow_up("slip-sign") is None


@pytest.mark.parametrize(
    ("question", "shape", "key"),
    [
        ("Solve x^2 - 7x + 12 = 0", r"Solve x\^2 - \d+x \+ \d+ = 0", r"x = \d+ or x = \d+"),
        ("Work out 2/7 + 3/7", r"Work out \d/(\d+) \+ \d/\1", r"\d+/\d+"),
        ("Round 3.047 to 2 decimal places", r"Round \d\.0\d\d to 2 decimal places", r"\d\.\d\d"),
        ("What is the 5th multiple of 14?", r"What is the (2nd|3rd|[4-9]th) multiple of \d+\?", r"\d+"),
        ("Simplify a⁵ × a³", r"Simplify a[²-⁹] × a[²-⁹]", r"a\D+"),
        ("Work out 4,500 - 1,200", r"Work out \d,\d00 - \d,\d00", r"\d+00"),
    ],
)
def test_variants_are_as_tidy_as_the_original(question, shape, key):
    tasks = list(islice(variants(question, Random(0), 200), 5))
    assert len(tasks) == 5
    assert all(re.fullmatch(shape, task.text) and re.fullmatch(key, to_text(task.answer)) for task in tasks)
