import pytest

from whywrong import Kind, Question, Response, mark, mark_responses

STORY = "A baker packs buns into trays. How many trays does she fill?"


def marked(question, key, *workings):
    asked = Question("Q1", question, key)
    return list(mark_responses(Response(asked, working, student=f"S{n}") for n, working in enumerate(workings)))


def test_our_own_result_puts_a_key_in_doubt():
    *answered, blank = marked("Work out 2/3 + 1/5", "14/15", "13/15", "14/15", "3/8", "")
    assert [marking.verdict for marking in answered] == ["unsure", "correct", "incorrect"]
    for marking in answered:
        assert marking.key_doubt == "The key is 14/15, but we make the answer 13/15."
        assert marking.needs_review
        assert "check the key" in marking.reason.lower()
        assert marking.diagnosis is None or marking.diagnosis.kind is not Kind.MISCONCEPTION
    assert answered[2].candidates[0].id == "fraction-add-across"
    assert (blank.needs_review, blank.key_doubt) == (False, None)


def test_one_response_is_enough_for_that():
    assert mark("Work out 6 × 7", answer="48", key="48").key_doubt


def test_a_class_that_agrees_on_another_answer_puts_a_key_in_doubt():
    markings = marked(STORY, "14", "96 ÷ 8 = 12", "12", "12.0", "24/2 = 12", "12 trays", "14", "30")
    assert all(marking.needs_review for marking in markings)
    assert all("5 of 7 students answered 12 " in marking.reason for marking in markings)
    assert (markings[0].verdict, markings[0].diagnosis, markings[0].hint) == ("incorrect", None, None)


@pytest.mark.parametrize(
    ("question", "key", "workings"),
    [
        (STORY, "14", ["12"] * 3),
        (STORY, "14", ["12"] * 6 + ["14"] * 3),
        (STORY, "14", ["12"] * 4 + ["1", "2", "3", "4", "5"]),
        (STORY, "14", ["98 ÷ 7 = 12"] * 8),
        ("Work out 2/3 + 1/5", "13/15", ["3/8"] * 8),
        ("Work out 6 × 7", "42", ["1000"] * 8),
        ("Work out 6 × 7", "", ["1000"] * 8),
    ],
    ids=["too few", "many give the key", "no majority", "unsound steps", "a misconception", "we agree", "our own key"],
)
def test_a_hard_question_is_not_a_wrong_key(question, key, workings):
    assert not any(marking.key_doubt or marking.needs_review for marking in marked(question, key, *workings))


@pytest.mark.parametrize("who", [lambda n: ("Ana", None), lambda n: (f"S{n}", f"class {n % 3}")])
def test_attempts_and_other_classes_do_not_add_up(who):
    rows = [Response(Question("Q1", STORY, "14"), "12", student=who(n)[0], class_id=who(n)[1]) for n in range(8)]
    assert not any(marking.key_doubt for marking in mark_responses(rows))


def test_the_marks_in_a_worked_solution_are_not_its_key():
    asked = Question("Q1", "Solve 3(x+4)=27", solution="3x + 12 = 27 [1]\nx = 5 [1]")
    assert not any(marking.key_doubt for marking in mark_responses([Response(asked, "x = 700")] * 6))
