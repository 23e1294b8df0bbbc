"""Ranking a user's own list of misconceptions. The list here is invented."""

import sys

import pytest

from whywrong import InputError, Misconception, Question, Response, Source, load_catalogue, mark, mark_responses
from whywrong.misconceptions.taxonomy.contrast import contrast
from whywrong.misconceptions.taxonomy.notation import notation, plain
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER, NO_EMBEDDER
from whywrong.misconceptions.taxonomy.sameness import agrees
from whywrong.models.cache import FOLDER_VARIABLE

LIST = """id,name,hint
F1,Sums of fractions: adds numerators and adds denominators,Cut both cakes alike.
F2,Differences of fractions: subtracts numerators and subtracts denominators,
A1,Multiplies just the first term inside a bracket,
G1,Calls a rhombus a kite,
G2,Counts the edges of a solid as its faces,
D1,Reads the wrong bar on a bar chart,
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    (tmp_path / "list.csv").write_text(LIST, "utf-8")
    return tmp_path / "list.csv"


@pytest.fixture(params=[NO_EMBEDDER, DEFAULT_EMBEDDER])
def taxonomy(request, file):
    if request.param != NO_EMBEDDER:
        pytest.importorskip("onnxruntime")
    return load_catalogue(file, embedder=request.param)


def test_the_entry_for_the_rule_that_reproduced_the_error_is_asserted(taxonomy):
    marking = mark("Work out 2/3 + 1/5", answer="3/8", catalogue=taxonomy, top=25)
    assert marking.diagnosis == marking.candidates[0]
    assert (marking.diagnosis.id, marking.hint) == ("F1", "Cut both cakes alike.")
    assert "(2 + 1)/(3 + 5)" in marking.diagnosis.evidence
    assert sorted(one.id for one in marking.candidates) == sorted(entry.id for entry in taxonomy.own)
    assert {one.source for one in marking.candidates} == {Source.MATCH}


def test_a_rule_that_the_list_lacks_asserts_nothing(taxonomy):
    marking = mark("Work out 13^2", answer="26", catalogue=taxonomy)
    assert marking.diagnosis is None and marking.candidates[0].confidence < 0.2
    assert mark("Work out 13^2", answer="26").diagnosis.name in marking.candidates[0].evidence


@pytest.mark.parametrize(
    ("given", "id"),
    [
        ({"question": "Name this shape.", "key": "rhombus", "answer": "kite"}, "G1"),
        ({"question": "How many faces has a cuboid?", "key": "6", "answer": "12"}, "G2"),
        ({"topic": "Bar charts", "key": "14", "answer": "31"}, "D1"),
        ({"key": "14", "answer": "31", "working": "i took away the tops and the botoms"}, "F2"),
    ],
)
def test_without_a_rule_entries_are_ranked_and_not_asserted(taxonomy, given, id):
    marking = mark(**given, catalogue=taxonomy)
    assert (marking.candidates[0].id, marking.diagnosis) == (id, None)


def test_right_and_blank_work_is_left_alone_and_rows_keep_their_order(taxonomy, monkeypatch):
    monkeypatch.setattr("whywrong.marking.matching._BATCH", 2)
    rows = [("2/3 + 1/5", "13/15"), ("2/3 + 1/5", ""), ("5/7 - 1/4", "4/3"), ("1 + 1", "2"), ("2/3 + 1/5", "3/8")]
    responses = [Response(Question(text=f"Work out {sum_}"), answer=answer) for sum_, answer in rows]
    markings = mark_responses(responses, top=1, catalogue=taxonomy)
    assert [[one.id for one in m.candidates] for m in markings] == [["sound"], [], ["F2"], ["sound"], ["F1"]]


def test_only_the_list_is_kept_on_disk(file, tmp_path):
    pytest.importorskip("onnxruntime")
    for answer in ("3/8", "my own words"):
        mark("Work out 2/3 + 1/5", answer=answer, catalogue=load_catalogue(file, embedder=DEFAULT_EMBEDDER))
    assert len([path for path in (tmp_path / "cache").rglob("*") if path.is_file()]) == 1


def test_without_the_extra_words_alone_are_used_with_a_notice_unless_a_model_was_named(file, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "whywrong.misconceptions.taxonomy.semantic", None)
    assert mark("Work out 2/3 + 1/5", answer="3/8", catalogue=load_catalogue(file)).diagnosis.id == "F1"
    assert ".[match]" in caplog.text
    with pytest.raises(InputError, match="match extra"):
        mark("Work out 2/3 + 1/5", answer="3/8", catalogue=load_catalogue(file, embedder=DEFAULT_EMBEDDER))


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        ("Adds the powers instead of multiplying", "Adding indices rather than multiplying", True),
        ("Adds the powers instead of multiplying", "Multiplies the powers instead of adding", False),
        ("Adds the powers instead of multiplying", "Multiplies the powers", False),
        ("Adds the powers instead of multiplying", "Subtracts the powers instead of multiplying", False),
        ("Squares the scale factor", "Does not square the scale factor", False),
        ("Does not square the scale factor", "Forgets to square a scale factor", True),
        ("Squares the scale factor", "Squares the scale factor on a map of a town with a key", False),
    ],
)
def test_a_name_does_not_agree_with_its_opposite(ours, theirs, same):
    assert agrees(Misconception("a", ours), Misconception("b", theirs), "") is same


@pytest.mark.parametrize(
    ("question", "key", "answer", "words"),
    [
        ("", "4.2", "420", "100 times bigger"),
        ("", "2x - 6", "2x + 6", "sign wrong"),
        ("", "x < 3", "x > 3", "direction of the inequality"),
        ("", "x < 3", "x ≤ 3", "strict"),
        ("", "(2, 9)", "(9, 2)", "wrong way round"),
        ("", "3/4", "4/3", "reciprocal"),
        ("A rectangle is 7 by 12", "84", "19", "Adds instead of multiplying"),
        ("", "an acute angle", "an obtuse angle", "Confuses obtuse with acute"),
    ],
)
def test_how_an_answer_differs_is_put_in_words(question, key, answer, words):
    assert words in ". ".join(contrast(question, key, answer))


@pytest.mark.parametrize("answer", ["0", "1/0", "9^9^9", "10^400", r"\frac{", "-0.0", "(" * 200])
def test_any_answer_can_be_contrasted(answer):
    assert "times" not in ". ".join(contrast("0 and 5", "7", answer) + contrast("", answer, "7"))


def test_notation_is_put_in_words():
    assert notation(r"Work out \( \frac{2}{3} \div (-0.5) \)") == [
        "dividing",
        "fractions",
        "negative numbers",
        "decimals",
    ]
    assert plain(r"\( \sqrt{x^{2}} \leq 3 \mathrm{~cm} \) ![A box]()") == "square root x squared ≤ 3 cm A box"
