"""A user's own rules and known wrong answers, and the files that hold them."""

import pytest

from whywrong import InputError, Question, Response, Source, load_catalogue, mark, mark_responses

STORY = "Ines has some stamps and gives a few away. How many has she now?"


@pytest.fixture
def load(tmp_path):
    def loaded(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return load_catalogue(tmp_path / name, embedder="none")

    return loaded


def marked(catalogue, answer, **question):
    return next(mark_responses([Response(Question(**question), answer=answer)], catalogue=catalogue))


def test_headers_are_forgiven_and_ids_stay_text(load):
    catalogue = load("list.csv", "MisconceptionId,MisconceptionName,Notes\n007,Thinks zero is odd ,x\n")
    assert [(entry.id, entry.name) for entry in catalogue.own] == [("007", "Thinks zero is odd")]
    assert catalogue.is_taxonomy and "fraction-add-across" in catalogue
    assert "007" not in load_catalogue()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("own.csv", "id,name,rule,hint\nextra,Counts one group too many,a ÷ b -> a(b + 1),Draw the groups.\n"),
        (
            "own.toml",
            '[extra]\nname = "Counts one group too many"\nrules = ["a ÷ b -> a(b + 1)"]\nhints = "Draw the groups."',
        ),
    ],
)
def test_a_rule_runs_beside_the_built_in_ones(load, name, text):
    catalogue = load(name, text)
    marking = mark("Work out 61 ÷ 20", answer="1281", catalogue=catalogue)
    assert (marking.diagnosis.id, marking.diagnosis.source, marking.hint) == ("extra", Source.RULE, "Draw the groups.")
    assert mark("Work out 2/3 + 1/5", answer="3/8", catalogue=catalogue).diagnosis.id == "fraction-add-across"


def test_the_users_rule_wins_over_a_built_in_one_that_gives_the_same(load):
    catalogue = load("own.csv", "id,name,rule\nF1,Adds across,A/B + C/D -> (A + C)/(B + D)\n")
    assert mark("Work out 2/3 + 1/5", answer="3/8", catalogue=catalogue).diagnosis.id == "F1"


@pytest.fixture
def known(load):
    return load(
        "known.csv",
        "id,name,question id,question,wrong answer\n"
        f"gave,Gives the number given away,,{STORY},1/2\n"
        "gave,,Q7,,12\n"
        "left,Leaves it unsimplified,Q8,,3/6\n"
        "half,Guesses a half,Q8,,1/2\n",
    )


@pytest.mark.parametrize(
    ("question", "answer", "id"),
    [
        ({"text": STORY, "key": "9"}, "0.5", "gave"),
        ({"text": f" {STORY.upper()[:-1]}"}, r"\frac{1}{2}", "gave"),
        ({"id": "Q7", "text": "Another question"}, "12.0", "gave"),
        ({"id": "Q8", "key": "9"}, "3 / 6", "left"),
        ({"id": "Q8", "key": "9"}, "1/2", "half"),
    ],
)
def test_a_known_wrong_answer_is_found_by_value_with_or_without_a_key(known, question, answer, id):
    marking = marked(known, answer, **question)
    assert (marking.verdict, marking.diagnosis.id) == ("incorrect", id)


@pytest.mark.parametrize(
    ("question", "answer"), [({"id": "Q7", "key": "12"}, "12"), ({"id": "Q9", "key": "9"}, "12"), ({"id": "Q7"}, "13")]
)
def test_it_is_not_given_to_right_work_or_another_question_or_answer(known, question, answer):
    assert "gave" not in [one.id for one in marked(known, answer, **question).candidates]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "code,notes\n1,x\n", "no column is headed 'name'"),
        ("a.csv", "id,name\n", "it has no entries"),
        ("a.csv", "id,name\n1,One\n,Two\n", "row 3: it has no id"),
        ("a.csv", "id,name\n1,One\n2,\n", "row 3: it has no name"),
        ("a.csv", "id,name\n1,One\n1,Two\n", "row 3: the id '1' is already used, for 'One'"),
        ("a.csv", "id,name,hint\n1,One,Look\n1,Two,Again\n", "row 3: the id '1' is already used"),
        ("a.csv", "id,name\nfraction-add-across,Mine\n", "row 2: 'fraction-add-across' is a built-in id"),
        ("a.csv", "id,name\nsound,Mine\n", "row 2: 'sound' is a built-in id"),
        ("a.csv", "id,name,wrong answer\n1,One,4\n", "row 2: the wrong answer '4' has no question"),
        ("a.csv", "id,name,rule\n1,One,a + b = ab\n", 'row 2: .* has no "->"'),
        ("a.csv", "id,name,rule\n1,One,a + b -> ac\n", "c is not in its pattern"),
        ("a.csv", "id,name,rule\n1,One,a -> 2a\n", "has no operation on its left"),
        ("a.csv", "id,name,rule\n1,One,a + b -> __import__('os').getcwd()\n", "row 2: the rule"),
        ("a.toml", "[x]\nname='X'\nrules='a + b -> lowst(a, b)'", "entry 'x': .*'lowst'.*Did you mean 'lowest'"),
        ("a.toml", "[x]\nname='X'\nrules='a + b -> value(a, b, a)'", "wrong number of arguments"),
        ("a.toml", "[x]\nname='X'\n[x]\nname='Y'", "line 3.*Give each id once"),
        ("a.toml", "[x]\nname='X'\nrule='a + b -> ab'", "entry 'x': 'rule' is not a field"),
        ("a.toml", "[x]\nname=3", "its name is not text"),
        ("a.toml", "[x]\nname='X'\nweight=nan", "its weight is nan"),
        ("a.toml", "[x]\nname='X'\nexample=['Work out 1 + 1']", "write an example as"),
        ("a.toml", "[x]\nname='X'\nwrong_answers=['4']", "write each wrong answer as"),
        ("a.toml", "name='X'", "entry 'name': it is not an entry"),
    ],
)
def test_a_fault_is_refused_in_one_line_that_names_its_place(load, name, text, message):
    with pytest.raises(InputError, match=message) as raised:
        load(name, text)
    assert name in str(raised.value) and "\n" not in str(raised.value)


@pytest.mark.parametrize("name", ["absent.csv", "absent.toml"])
def test_a_missing_file_is_named(tmp_path, name):
    with pytest.raises(InputError, match=name):
        load_catalogue(tmp_path / name)
