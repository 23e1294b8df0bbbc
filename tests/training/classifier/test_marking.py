"""What a trained model asserts, and what it leaves to the rules."""

from dataclasses import replace

import pytest

from whywrong import Labelled, Question, Response, Source, load_catalogue, load_model, mark, mark_responses
from whywrong.evaluation.synthetic import invented_responses
from whywrong.training import QUICK, train_classifier

SUM = "Work out 1/2 + 1/3"


def test_it_tells_reasons_apart_where_the_answer_is_the_same(quick, ways):
    responses = [row.response for row in ways]
    for row, ours, exact in zip(ways, mark_responses(responses, model=quick), mark_responses(responses), strict=True):
        assert (ours.diagnosis.id, ours.diagnosis.source) == (row.label, Source.MODEL)
        assert ours.candidates[0] == ours.diagnosis
        assert sum(one.confidence for one in ours.candidates) == pytest.approx(1, abs=0.01)
        assert (ours.verdict, ours.steps) == (exact.verdict, exact.steps)
        assert ours.needs_review == (exact.needs_review or (row.label == "across" and ours.verdict == "correct"))


@pytest.mark.parametrize("question", [SUM, r"work out \( \frac{1}{2}+\frac{1}{3} \).", "WORK OUT  1/2+1/3"])
def test_a_question_is_known_however_it_is_typed(quick, question):
    marking = mark(question, "added the tops and the bottoms", answer=r"\frac{2}{5}", model=quick)
    assert marking.diagnosis.id == "across"
    assert "1/2" in marking.diagnosis.evidence


@pytest.mark.parametrize(
    "response",
    [
        Response(Question("Q1", "Work out 1/4 + 1/5"), "I added the tops and the bottoms", "2/9"),
        Response(Question("Q1"), "I added the tops and the bottoms", "2/5"),
        Response(Question("Q2", "Which is greater, 0.5 or 0.25?", "0.25"), "it has more digits", "0.25"),
        Response(Question(text="Solve 3(x+4)=27"), "3x+4=27\nx=23/3"),
        Response(Question("Q1", SUM)),
        Response(Question("Q1", SUM), "I added the tops and the bottoms", "2/5", doubt="It became a date."),
    ],
)
def test_on_anything_else_the_rules_answer(quick, response):
    assert next(mark_responses([response], model=quick)) == next(mark_responses([response]))


def test_on_an_answer_that_it_never_met_it_only_ranks(quick):
    ours, exact = (mark(SUM, "I added the tops and the bottoms", answer="1/6", model=one) for one in (quick, None))
    assert ours.diagnosis == exact.diagnosis
    assert max(one.confidence for one in ours.candidates if one.source is Source.MODEL) <= 0.5


def test_labels_of_wrong_work_alone_never_touch_right_work(rows, tmp_path):
    train_classifier([row for row in rows if row.response.answer in ("2/5", "0.25")], tmp_path, QUICK)
    assert mark(SUM, "I added the tops", answer="5/6", model=load_model(tmp_path)).diagnosis.id == "sound"


def test_a_lower_rate_gives_fewer_false_alarms(rows, tmp_path):
    noisy = [
        replace(row, label="unclear") if row.label == "across" and n % 4 == 0 else row for n, row in enumerate(rows)
    ]
    alarms = []
    for rate in (0.0, 0.5):
        figures = train_classifier(noisy, tmp_path, replace(QUICK, false_alarms=rate)).figures["Held-out folds"]
        alarms += [one.value for one in figures if one.name == "false alarms"]
    assert alarms[0] == 0 < alarms[1]


def test_a_label_with_one_row_still_trains(rows, tmp_path):
    rare = Labelled(replace(rows[0].response, working="I multiplied instead", answer="1/6"), "multiplies")
    results = train_classifier([*rows, rare], tmp_path, QUICK)
    assert [one.name for one in results.findings] == ["rare labels"]
    assert mark(SUM, "multiplied instead", answer="1/6", model=load_model(tmp_path)).candidates[0].id == "multiplies"


def test_questions_that_differ_only_in_their_numbers_are_learned_together(tmp_path):
    responses = [one for one in invented_responses(1, 300, wrong=0.6) if "(x +" in one.question.text]
    names = {"expand-first-term-only": "M7", "sound": "sound"}
    rows = [
        Labelled(response, names.get(marking.diagnosis and marking.diagnosis.id, "slip"))
        for response, marking in zip(responses, mark_responses(responses), strict=True)
    ]
    train_classifier(rows, tmp_path, QUICK)
    working = "13x + 41 = 559\n13x = 559 - 41\n13x = 518\nx = 518/13"
    assert mark("Solve 13(x + 41) = 559", working, model=load_model(tmp_path)).diagnosis.id == "M7"


@pytest.fixture
def taxonomy(tmp_path):
    """The first two names say nothing, so only precedent can find them. The third has no labelled row."""
    (tmp_path / "own.csv").write_text("id,name\n1,Type A\n2,Type B\n3,Confuses the area with the perimeter\n")
    shapes, weights = (
        ["kite", "square", "rhombus", "trapezium", "pentagon", "hexagon"],
        ["rice", "flour", "tea", "salt"],
    )
    asked = [(f"How many mirror lines has a {one}?", "2", "8", "type a") for one in shapes]
    asked += [(f"Give a kilogram of {one} in grams", "1000", "100", "2.0") for one in weights]
    rows = [Labelled(Response(Question(None, text, key), answer=answer), label) for text, key, answer, label in asked]
    train_classifier(rows, tmp_path / "model", QUICK, catalogue=load_catalogue(tmp_path / "own.csv", embedder="none"))
    return load_model(tmp_path / "model")


@pytest.mark.parametrize(
    ("question", "key", "answer", "label"),
    [
        ("How many mirror lines has a rectangle?", "2", "4", "1"),
        ("Give 3 kilograms of sand in grams", "3000", "300", "2"),
        ("Find the area, and not the perimeter, of the lawn", "12", "14", "3"),
    ],
)
def test_a_catalogue_is_ranked_on_new_questions_and_nothing_is_asserted(taxonomy, question, key, answer, label):
    marking = mark(question, answer=answer, key=key, model=taxonomy)
    assert (marking.candidates[0].id, marking.candidates[0].source, marking.diagnosis) == (label, Source.MODEL, None)


def test_the_catalogue_may_change_after_training(taxonomy, tmp_path):
    (tmp_path / "new.csv").write_text("id,name\n9,Adds the indices\n2,Type B\n")
    later = load_catalogue(tmp_path / "new.csv", embedder="none")
    marking = mark("Give 3 kilograms of sand in grams", answer="300", key="3000", model=taxonomy, catalogue=later)
    assert [one.id for one in marking.candidates] == ["2", "9"]
