from dataclasses import replace

import pytest

from whywrong import Correction, ItemCorrection, Question, Response, Verdict, mark_responses

BRACKET = Question("1", "Solve 3(x + 4) = 27")
SCHEME = replace(BRACKET, solution="3x + 12 = 27 [1]\n3x = 15 [1]\nx = 5 [1]")


def marked(correction, question=BRACKET, working="3x + 4 = 27\n3x = 23\nx = 23/3"):
    return next(mark_responses([Response(question, working, id="a")], corrections={"a": correction}))


def test_work_that_is_called_right_keeps_no_blame():
    marking = marked(Correction(Verdict.CORRECT))
    assert (marking.verdict, marking.source, marking.reason) == ("correct", "teacher", None)
    assert (marking.first_wrong_step, marking.diagnosis, marking.hint) == (None, None, None)
    assert "wrong" not in [step.status for step in marking.steps]


def test_another_line_takes_the_hint_with_it_and_drops_our_diagnosis():
    marking = marked(Correction(first_wrong_step=2))
    assert [step.status for step in marking.steps] == ["valid", "wrong", "valid"]
    assert marking.diagnosis is None and '"3x = 23"' in marking.hint


def test_a_label_becomes_the_diagnosis_and_a_hint_is_kept_as_written():
    marking = marked(Correction(label="slip", hint="Look at the 4."))
    assert (marking.diagnosis.kind, marking.diagnosis.source, marking.hint) == ("slip", "teacher", "Look at the 4.")
    assert marking.candidates[0] == marking.diagnosis and marked(Correction(hint="")).hint is None


def test_what_is_still_undecided_stays_in_review():
    corrections = Correction(hint="Ask me."), Correction(Verdict.INCORRECT), Correction(score=0.5)
    assert [marked(one, working="((").needs_review for one in corrections] == [True, False, False]


@pytest.mark.parametrize(
    ("solution", "applied", "in_review"),
    [
        (SCHEME.solution, ["3x = 15"], False),
        ("x + 4 = 9 [1]\n" + SCHEME.solution, ["3x = 15"], False),
        ("3x + 12 = 27 [1]\n3x=15 [2]\nx = 5 [1]", ["3x=15"], False),
        ("3x + 12 = 27 [1]\nx + 4 = 27/3 [1]\nx = 5 [1]", [], True),
    ],
)
def test_a_decision_follows_its_item_through_an_edit_or_goes_to_review(solution, applied, in_review):
    marking = marked(Correction(items=(ItemCorrection("2", True, "3x = 15"),)), replace(SCHEME, solution=solution))
    assert [item.text for item in marking.grade.items if item.source == "teacher"] == applied
    assert marking.needs_review is in_review


def test_a_grade_follows_the_verdict_or_else_goes_to_review():
    assert marked(Correction(Verdict.CORRECT), SCHEME).grade.score == 3
    in_words = replace(BRACKET, solution="3x + 12 = 27 [1]\nx = 5")
    marking = marked(Correction(Verdict.INCORRECT), in_words, "3x + 12 = 27\nx = 5")
    assert marking.needs_review and "full marks" in marking.notes[0]
    assert not marked(Correction(Verdict.INCORRECT, score=0), in_words, "3x + 12 = 27\nx = 5").needs_review
    assert marked(Correction(Verdict.UNSURE), SCHEME).needs_review
    assert not marked(Correction(Verdict.BLANK), SCHEME, "").needs_review


def test_a_score_is_kept_but_reviewed_once_full_marks_have_changed():
    assert not marked(Correction(score=2, out_of=3), SCHEME).needs_review
    marking = marked(Correction(score=0.5, out_of=1), SCHEME)
    assert (marking.grade.score, marking.grade.out_of, marking.needs_review) == (0.5, 3, True)
