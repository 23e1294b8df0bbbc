"""Our metrics against those of the libraries that the published figures used, and our intervals against the truth."""

from random import Random
from statistics import fmean

import pytest
import sacrebleu
from scipy import stats

from whywrong.evaluation.clustered import Tally, clustered, difference, value_of
from whywrong.evaluation.metrics import mean
from whywrong.evaluation.questioning import bleu, steps_covered

WORDS = (
    "How many how much eggs does Ann's hen lay in 3-day weeks ? , . $1,200.50 (all) 4. &amp; 50% e.g. x-ray / —".split()
)
PROBLEM = "A farmer has 40 hens. Each hen lays 2 eggs a day. He sells eggs at $3 a box. What does he earn in a week?"
STEPS = ("How many eggs are laid in a week?", "How many boxes does he fill?", "What does he earn in a week?")


def test_bleu_agrees_with_sacrebleu():
    chance = Random(0)

    def sentence(least):
        return "".join(
            chance.choice(WORDS) + chance.choice(["", " ", " ", " "]) for _ in range(chance.randint(least, 12))
        )

    scores = []
    for _ in range(300):
        text, references = sentence(0), [sentence(1) for _ in range(chance.randint(1, 4))]
        scores.append(bleu(text, references))
        assert scores[-1] == pytest.approx(sacrebleu.sentence_bleu(text, references).score / 100)
    assert min(scores) == 0 and max(scores) > 0.2


@pytest.mark.parametrize(
    ("lines", "covered"),
    [
        (STEPS, 3),
        (["In a week, how many eggs are laid? How many boxes can he fill?"], 2),
        ([STEPS[-1]] * 5, 1),
        ([PROBLEM], 1),
        (["How many eggs does each hen lay a day?"], 0),
        (["How many trains leave the station?"], 0),
        ([*(f"Is it {n}?" for n in range(6)), *STEPS], 0),
        (["In a week 560 eggs are laid."], 0),
        ([], 0),
    ],
)
def test_copying_wins_bleu_and_not_coverage(lines, covered):
    assert bleu(STEPS[-1], STEPS) == 1
    assert steps_covered(lines, STEPS, PROBLEM) == covered / 3


@pytest.mark.parametrize("size", [2, 3, 4, 5, 9, 40])
def test_with_an_item_a_problem_the_intervals_are_students(size):
    chance = Random(size)
    a, b = ([chance.gauss(0, 1) for _ in range(size)] for _ in range(2))
    first, second = ([Tally(str(at), value) for at, value in enumerate(values)] for values in (a, b))
    for (ours,), theirs in (
        (clustered("", first, size, "marks"), stats.ttest_1samp(a, 0)),
        (difference("", first, second, size, "marks"), stats.ttest_rel(a, b)),
    ):
        low, high = theirs.confidence_interval()
        assert (ours.value, ours.high - ours.low) == pytest.approx(((low + high) / 2, high - low), rel=0.003)


def test_copies_of_an_item_do_not_narrow_its_interval():
    once = [Tally(str(at), at % 3 == 0) for at in range(30)]
    (one,), (ten,) = clustered("", once, 30), clustered("", once * 10, 300)
    assert (ten.value, ten.low, ten.high) == pytest.approx((one.value, one.low, one.high))


def test_the_interval_holds_the_truth_95_times_in_100():
    chance, held = Random(1), []
    for _ in range(400):
        rates = [chance.choice([0.1, 0.7]) for _ in range(20)]
        tallies = [Tally(str(at), chance.random() < rate) for at, rate in enumerate(rates) for _ in range(6)]
        (figure,) = clustered("", tallies, len(tallies))
        held.append(figure.low <= 0.4 <= figure.high)
    assert 0.92 <= fmean(held) <= 0.985


def test_edges():
    (perfect,), (alone,) = clustered("", [Tally("a", 1), Tally("b", 1)], 2), clustered("", [Tally("a", 1)] * 3, 3)
    assert perfect.low < 0.5 and (alone.value, alone.low) == (1, None)
    assert clustered("", [Tally("a", 0, 0)], 1) == []
    assert value_of([Tally("a", 1, 1, "small"), *[Tally("b", 0, 1, "large")] * 9]) == 0.5


def test_problems_that_agree_by_luck_give_no_false_certainty():
    four_of_five, none = ([Tally(problem, at < right) for problem in "ab" for at in range(5)] for right in (4, 0))
    (score,), (gap,) = clustered("", four_of_five, 10), difference("", four_of_five, none, 10)
    assert score.low < 0.5 < 0.9 < score.high and gap.low < 0.5 < 0.9 < gap.high
    assert mean("", [1.0] * 16)[0].low is None
