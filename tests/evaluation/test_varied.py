from collections import Counter

import pytest

from whywrong import Verdict, mark_responses
from whywrong.evaluation.varied import varied
from whywrong.evaluation.varied.notation import Notation, spelled


def test_classes_share_questions_and_no_two_workings_are_alike():
    responses = [one.response for one in varied(3_000, wrong=0.35, students=30)]
    assert len({response.working for response in responses}) == 3_000
    assert set(Counter(response.question.text for response in responses).values()) == {30}
    assert set(Counter(response.class_id for response in responses).values()) == {300}
    assert responses[:50] == [one.response for one in varied(50, wrong=0.35, students=30)]


@pytest.mark.parametrize(("wrong", "verdict"), [(0, Verdict.CORRECT), (1, Verdict.INCORRECT)])
def test_the_workings_are_what_they_claim_to_be(wrong, verdict):
    markings = list(mark_responses(one.response for one in varied(100, wrong, seed=1)))
    assert {marking.verdict for marking in markings} == {verdict}
    assert any(marking.first_wrong_step for marking in markings) == bool(wrong)


def test_notations():
    assert [spelled("So $(x - 1)/2 <= sqrt(3) * y^2$", notation) for notation in Notation] == [
        "So (x - 1)/2 <= sqrt(3) * y^2",
        "So (x-1)/2<=sqrt(3)*y^2",
        "So (x − 1)/2 ≤ √(3) × y²",
        r"So \(\frac{x - 1}{2} \le \sqrt{3} \times y^{2}\)",
    ]
