"""What students say about their method, as evidence. Every explanation here is invented."""

import tomllib
from importlib.resources import files

import pytest

from whywrong import Source, load_catalogue, mark
from whywrong.misconceptions.hearing import hear, meaning
from whywrong.misconceptions.sayings import described

CATALOGUE = load_catalogue()
SAYS = tomllib.loads((files("whywrong.misconceptions") / "says.toml").read_text("utf-8"))
ADD_ACROSS = "fraction-add-across"


@pytest.mark.parametrize("id", SAYS)
def test_each_saying_belongs_to_an_entry_and_is_heard(id):
    assert CATALOGUE[id].says == tuple(SAYS[id])
    for saying in SAYS[id]:
        assert id in described(f"Well, I think this because I {saying}.", CATALOGUE), meaning(saying)


@pytest.mark.parametrize(
    ("words", "id"),
    [
        ("I added the tops and the bottoms", ADD_ACROSS),
        ("i aded the numarators then i plussed the dinominaters", ADD_ACROSS),
        ("the top and bottom numbers are added", ADD_ACROSS),
        ("im not sure but you just add the denomenators", ADD_ACROSS),
        ("i timesed the botom numbers", "fraction-times-whole-scales-denominator"),
        ("times the bottom and the top stays the same", "fraction-times-whole-scales-denominator"),
        ("you multiply the denominator, not the numerator", "fraction-times-whole-scales-denominator"),
        ("I forgot to carry", "column-add-drops-carry"),
        ("u times the little numbers", "indices-multiplied-in-product"),
    ],
)
def test_a_method_is_heard_however_it_is_put(words, id):
    assert id in described(words, CATALOGUE)


@pytest.mark.parametrize(
    "words",
    [
        "you don't add the bottoms",
        "you dont have to add the bottoms",
        "never add the tops and the bottoms",
        "I added the tops but not the bottoms",
        "add the numerators, not the denominators",
        "I found a common denominator instead of adding the bottoms",
        "adding the tops and the bottoms is wrong",
        "my friend added the bottoms, which is wrong",
        "add the tops and the bottom stays the same",
        "add the tops and the denominator is 12",
        "add the tops and keep the bottom",
        "I added the tops over the denominator",
        "to add them you need the same denominator",
        "before you add, the bottoms must match",
        "I added the tops and timesed the bottoms",
    ],
)
def test_a_denial_or_the_right_method_is_not_heard_as_the_error(words):
    assert ADD_ACROSS not in described(words, CATALOGUE)


def test_a_reminder_is_not_a_confession():
    assert not hear("don't forget to carry").includes(meaning("didn't carry"))


@pytest.mark.parametrize(
    ("question", "answer", "words"),
    [
        (
            "Work out 2/3 + 1/5",
            "14/15",
            "I timesed the tops and bottoms to get a common denominator and added the tops",
        ),
        ("Work out 2/7 × 3/5", "6/34", "I timesed the tops and timesed the bottoms"),
        ("Work out 2/9 × 4", "7/9", "you times the top by the whole number and keep the bottom"),
        ("Work out 2/9 × 4", "7/9", "put 4 over 1 and times the top and the bottom by the whole number"),
        ("Work out 3/4 ÷ 2/5", "17/8", "keep the first, flip the second and multiply"),
        ("Simplify x^3 × x^5", "x^9", "I added the powers"),
        ("Work out 15 - (-8)", "24", "two negatives make a positive so you add"),
        ("Work out 30 - 8 + 5", "28", "I went from left to right"),
        ("Find the median of 3, 8, 14, 40, 55", "15", "I put them in order and picked the middle one"),
    ],
)
def test_the_right_method_in_words_adds_nothing_to_a_wrong_answer(question, answer, words):
    assert mark(question, words, answer=answer).candidates == mark(question, answer=answer).candidates


@pytest.fixture
def rivals(tmp_path):
    """Two entries that both turn 61 ÷ 20 into 1281."""
    file = tmp_path / "rivals.toml"
    file.write_text(
        """
        one-more = { name = "One more", rules = "a ÷ b -> a(b + 1)", says = "I counted one extra" }
        add-back = { name = "Adds it back", rules = "a ÷ b -> ab + a", says = "I timesed them and added the first" }
        """,
        "utf-8",
    )
    return load_catalogue(file)


@pytest.mark.parametrize(
    ("words", "id"), [("i countid an extra one", "one-more"), ("multiply, then plus on the 1st number", "add-back")]
)
def test_words_break_a_tie_between_rules_that_give_the_same_answer(rivals, words, id):
    silent = {one.id: one for one in mark("Work out 61 ÷ 20", answer="1281", catalogue=rivals).candidates}
    spoken = mark("Work out 61 ÷ 20", words, answer="1281", catalogue=rivals).diagnosis
    assert (spoken.id, spoken.source) == (id, Source.RULE)
    assert spoken.confidence > silent[id].confidence
    assert rivals[id].says[0] in spoken.evidence


def test_a_full_description_is_asserted_where_no_rule_gives_the_answer():
    diagnosis = mark("Work out 2/7 + 4/9", "I added the tops and the bottoms", answer="6/17").diagnosis
    assert (diagnosis.id, diagnosis.source) == (ADD_ACROSS, Source.MATCH)


def test_a_slight_description_is_only_put_forward():
    marking = mark("Work out 2/7 + 4/9", "I added the bottoms", answer="6/17")
    assert marking.diagnosis is None and ADD_ACROSS in [one.id for one in marking.candidates]


def test_words_never_make_right_work_wrong():
    marking = mark("Work out 2/3 + 1/5", "I added the tops and the bottoms", answer="13/15")
    assert [one.id for one in marking.candidates] == ["sound"]
