"""The graph of quantities, the routes through it, and the repairs to it."""

import pytest
from flint import fmpq

from whywrong.maths.reading import read
from whywrong.questions import read_task
from whywrong.records import Question
from whywrong.stories.givens import givens
from whywrong.stories.graphs import graph_of
from whywrong.stories.inferring import inferred
from whywrong.stories.quantities import Origin, ancestry
from whywrong.stories.repairs import needed
from whywrong.stories.routes import waypoints


def givens_of(question):
    return givens(read_task(Question(text=question)))


def graph(question, *lines):
    return graph_of(givens_of(question), [[piece.tree for piece in read(line).pieces] for line in lines])


@pytest.mark.parametrize(
    ("question", "stated", "implied"),
    [
        ("Twenty-four hens lay 3 eggs, and half crack.", "3 24 1/2", ""),
        ("She buys five dozen rolls, twice a week.", "5 12 2", "7 52"),
        ("Forty percent of £1,250 is spent.", "1250 40%", "100"),
        ("He has 2 6-inch nails and three quarters of a plank.", "2 6 3/4", "12 25"),
    ],
)
def test_the_numbers_in_a_question(question, stated, implied):
    found = givens_of(question)
    assert [str(number) for number in found if number.origin is Origin.GIVEN] == stated.split()
    assert [str(number) for number in found if number.origin is Origin.IMPLIED] == implied.split()


@pytest.mark.parametrize(
    ("line", "results"),
    [
        ("12 + 8 = 20 ÷ 4 = 5", ["12 + 8 = 20", "20 ÷ 4 = 5"]),
        ("She has 96 because 12 × 8 = 96", ["12 × 8 = 96"]),
        ("96 = 12 × 8", ["12 × 8 = 96"]),
        ("12 + 8 × 4 = 12 + 32 = 44", ["12 + 32 = 44"]),
        ("3x + 12 = 8x - 8", ["3x + 12 = 8x - 8"]),
        ("There are 17 left, not 12", ["17"]),
    ],
)
def test_what_a_line_works_out(line, results):
    assert [result.calculation for result in graph("Take 12, 8 and 4.", line).results] == results


def test_a_rounded_number_is_the_quantity_that_it_was_rounded_from():
    share, cost = graph("Take 50, 8 and 3.", "50 ÷ 8 = 6.25", "So 7 buses", "7 × 3 = 21").results
    assert share in cost.parts


def test_other_routes_pass_through_waypoints():
    ways = waypoints(graph("Take 35, 18, 4 and 90.", "35 + 18 = 53", "53 × 4 = 212", "212 - 90 = 122").quantities)
    assert {fmpq(140), fmpq(72), fmpq(50)} <= ways.keys()
    assert ways[fmpq(50)] == {frozenset(map(fmpq, (35, 4, 90)))}
    assert ways.keys().isdisjoint(map(fmpq, (35 * 18, 35 - 18, 53 + 4, 90 - 53, 90 * 4)))


@pytest.mark.parametrize(
    ("last", "target", "need"),
    [("20 × 4 + 20", 35, 7), ("120 ÷ 20", 15, 8), ("20 × 20", 49, None), ("20 - 20", 1, None)],
)
def test_the_value_that_would_reach_a_target(last, target, need):
    first, *_, end = graph("Take 12, 8, 4 and 120.", "12 + 8 = 20", last).results
    assert needed(ancestry(end), first, fmpq(target)) == need


@pytest.mark.parametrize(
    ("question", "key", "calculation"),
    [
        ("Take 15, 3 and 5.", 25, "5 × 5 = 25"),
        ("Take 16 and 11.", 21, "5 + 16 = 21"),
        ("Take 2 and 2.", 4, None),
        ("Take 7, 9 and 40.", 16, None),
        ("Take 7 and 9.", 9, None),
    ],
)
def test_a_solution_is_inferred_only_where_one_formula_uses_every_number(question, key, calculation):
    result = inferred(givens_of(question), fmpq(key))
    assert (result and result.calculation) == calculation
