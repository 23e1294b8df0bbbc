import re

import pytest

from whywrong import load_catalogue, mark
from whywrong.benchmarks.tutoring.hints import numbers_in
from whywrong.hints.retelling import own_story, retold
from whywrong.hints.wording import sentences
from whywrong.records import Question
from whywrong.tutoring import ladder_for

PENS = "Sam buys 4 packs of 12 pens and gives away 15. He sells the rest at $2 each. How much does he make?"
PENS_SOLVED = "Sam buys 4*12=<<4*12=48>>48 pens.\nHe has 48-15=33 pens left.\nSo he makes 33*2=$66."


def test_the_ladder_goes_from_the_line_to_a_worked_example():
    rungs = ladder_for("Solve 3(x + 4) = 27", "3x + 4 = 27\n3x = 23\nx = 23/3")
    assert [hint.move for hint in rungs] == ["point", "ask", "ask", "recall", "method", "example"]
    assert '"3x + 4 = 27"' in rungs[0].text
    assert rungs[1].text == "If you try x = 2 in 3(x + 4) and in 3x + 4, do you get the same number?"
    assert rungs[1].values == (18, 10)
    question, *working = rungs[-1].shown
    assert question != "Solve 3(x + 4) = 27"
    marking = mark(question, "\n".join(working))
    assert (marking.verdict, marking.first_wrong_step) == ("correct", None) and len(working) > 1


def test_a_markings_hint_is_the_first_two_rungs():
    work = "Solve 3(x + 4) = 27", "3x + 4 = 27\n3x = 23"
    assert mark(*work).hint == f'Look again at "3x + 4 = 27". {ladder_for(*work)[1].text}'


@pytest.mark.parametrize(
    ("question", "working", "asked"),
    [
        ("Solve 3(x + 4) = 18", "3x + 4 = 18", "try x = 3 in 3(x + 4) and in 3x + 4"),  # The answer is 2.
        ("Solve 2x + 3 = 15", "2x = 18", "try x = 9 in 2x + 3 = 15, does it work?"),
        ("Solve -2x > 8", "x > -4", "try x = 0 in -2x > 8 and in x > -4"),
        ("Expand (a + b)^2", "a^2 + b^2", "try a = 2 and b = 3 in"),
    ],
)
def test_the_conflict_is_in_the_students_own_numbers(question, working, asked):
    assert any(asked in hint.text for hint in ladder_for(question, working))


@pytest.mark.parametrize(
    ("working", "praised"),
    [("3x + 12 = 27\n3x = 39", "3x + 12 = 27"), ("3(x + 4) = 27\n3x + 4 = 27", None), ("3x + 4 = 27\n3x = 23", None)],
)
def test_only_a_right_line_of_their_own_is_praised(working, praised):
    found = re.search('You got "(.*?)" right', ladder_for("Solve 3(x + 4) = 27", working)[0].text)
    assert (found and found[1]) == praised


def test_a_word_problem_gets_a_question_for_the_next_quantity():
    texts = [hint.text for hint in ladder_for(PENS, "4*12=48\n48*2=96", solution=PENS_SOLVED)]
    assert texts[0].startswith('You got "4*12=48" right')
    assert texts[2:4] == ['What goes in the gap: "He has ___ pens left"?', "What can you work out from 48 and 15?"]


def test_a_story_line_that_holds_the_answer_is_not_quoted():
    working = "4*12=48\n48-15=33\n33*2=66\n66*4=264"
    texts = [mark(PENS, working, solution=PENS_SOLVED).hint, *map(str, ladder_for(PENS, working, solution=PENS_SOLVED))]
    assert "your last line" in texts[0] and all(66 not in numbers_in(text) for text in texts)


def test_right_work_needs_no_ladder():
    assert ladder_for("Solve 2x = 8", "x = 4") == []


def test_a_teachers_own_hint_comes_first_unless_it_tells(tmp_path):
    (tmp_path / "own.toml").write_text(
        '[extra]\nname = "Extra"\nrules = ["a ÷ b -> a(b + 1)"]\nhints = ["Could it be 4?", "Draw the groups."]'
    )
    catalogue = load_catalogue(tmp_path / "own.toml")
    assert mark("Work out 15 ÷ 3", answer="60", catalogue=catalogue).hint == "Could it be 4?"
    assert mark("Work out 12 ÷ 3", answer="48", catalogue=catalogue).hint == "Draw the groups."


def test_every_hint_in_the_catalogue_is_short_and_asks_one_question_at_most():
    long = [h for entry in load_catalogue().values() for h in entry.hints if len(sentences(h)) > 2 or h.count("?") > 1]
    assert long == []


@pytest.mark.parametrize("entry", list(filter(own_story, load_catalogue().values())), ids=lambda entry: entry.id)
def test_a_story_can_be_told_in_other_numbers(entry):
    story = retold(own_story(entry), 0, is_ours=True)
    assert story.text != entry.example[0] and mark(working=story.solution).first_wrong_step is None


@pytest.mark.parametrize(
    ("text", "solution"),
    [
        ("A bus holds 30 people. How many buses are needed for 100 people?", "100 ÷ 30 = 3.33\nSo 4 are needed.\n4"),
        ("Ann has 40 cards and Bo has 25. What is twice the larger number?", "40 - 25 = 15\n40 × 2 = 80"),
    ],
)
def test_a_story_with_rounding_or_a_choice_is_not_retold(text, solution):
    assert retold(Question(text=text, solution=solution), 0, is_ours=False) is None
