"""Word problems through the pipeline. Every story here is invented."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whywrong import load_catalogue, mark

KINDS = [entry for entry in load_catalogue().values() if entry.topic == "Word problems"]

FAIR = (
    "A stall sells 35 jars of jam and 18 jars of honey on each of 4 days. Every jar costs £3. "
    "The pitch costs £90 in all. What is the profit?"
)
FAIR_SOLUTION = "35 + 18 = 53 jars a day\n53 × 4 = 212 jars\n212 × 3 = £636 taken\n636 - 90 = £546 profit"
OTHER_ROUTE = "35 × 4 = 140\n18 × 4 = 72\n140 × 3 = 420\n72 × 3 = 216\n420 + 216 = 636"


def diagnosis_of(marking):
    return marking.diagnosis and marking.diagnosis.id


def test_every_kind_is_in_the_catalogue():
    assert len(KINDS) == 15


@pytest.mark.parametrize("entry", KINDS, ids=lambda entry: entry.id)
def test_a_kind_is_named_in_its_example(entry):
    question, working, solution = entry.example
    marking = mark(question, working, solution=solution)
    assert diagnosis_of(marking) == entry.id, marking.candidates
    assert marking.hint.endswith(tuple(hint[1:] for hint in entry.hints))
    assert len(set(entry.hints)) == 3 and entry.reteach
    assert not re.search(r"\d", "".join(entry.hints))


@pytest.mark.parametrize(
    ("working", "step", "kind"),
    [
        ("35 + 18 = 53\n53 + 4 = 57\n57 × 3 = 171\n171 - 90 = 81", 2, "story-adds-for-multiplying"),
        ("35 - 18 = 17\n17 × 4 = 68\n68 × 3 = 204\n204 - 90 = 114", 1, "story-subtracts-for-adding"),
        ("35 + 18 = 53\n53 × 4 = 212\n212 × 3 = 636\n636 - 90 = 546\n546 ÷ 4 = 136.5", 5, "story-extra-step"),
        ("35 + 18 = 53\n53 × 4 = 212\n212 × 3 = 636\nSo the profit is £636", 4, "stops-early"),
        ("35+18=53×4=212×3=636+90=726", 1, "story-adds-for-subtracting"),
        (
            "Step 1: 35 + 18 = <<35+18=53>>53\nStep 2: 53 * 4 * 3 = 636\nStep 3: 636 + 90 = 726",
            3,
            "story-adds-for-subtracting",
        ),
        (f"{OTHER_ROUTE}\n636 + 90 = 726", 6, "story-adds-for-subtracting"),
        ("35 × 4 = 140\n18 × 4 = 72\n140 + 72 = 212\n212 + 3 = 215\n215 - 90 = 125", 4, "story-adds-for-multiplying"),
    ],
)
def test_the_first_wrong_step_and_its_kind(working, step, kind):
    marking = mark(FAIR, working, solution=FAIR_SOLUTION)
    assert (marking.first_wrong_step, diagnosis_of(marking)) == (step, kind)
    assert [s.status == "wrong" for s in marking.steps] == [n == step for n in range(1, len(marking.steps) + 1)]
    assert "546" not in marking.hint.split('". ')[-1]


def test_the_evidence_shows_the_change_that_mends_the_working():
    marking = mark(FAIR, "35 + 18 = 53\n53 + 4 = 57\n57 × 3 = 171\n171 - 90 = 81", solution=FAIR_SOLUTION)
    assert marking.diagnosis.evidence == (
        "The student has 53 + 4 = 57, where 53 × 4 = 212 is needed. "
        "With that put right, the rest of the working gives 546."
    )


@pytest.mark.parametrize("working", [f"{OTHER_ROUTE}\n636 - 90 = 546", "35 × 18 = 630\n90 ÷ 4 = 22.5\nIt is £546"])
def test_work_that_reaches_the_key_is_not_blamed(working):
    marking = mark(FAIR, working, solution=FAIR_SOLUTION)
    assert (marking.verdict, marking.first_wrong_step) == ("correct", None)


def test_a_slip_on_another_route_is_the_first_wrong_step():
    marking = mark(
        FAIR, "35 × 4 = 140\n18 × 4 = 72\n140 + 72 = 202\n202 × 3 = 606\n606 - 90 = 516", solution=FAIR_SOLUTION
    )
    assert marking.first_wrong_step == 3
    assert not any(candidate.id.startswith("story-") for candidate in marking.candidates)


def test_a_right_working_is_not_blamed_for_a_miscopied_answer():
    marking = mark(FAIR, f"{OTHER_ROUTE}\n636 - 90 = 546", answer="564", solution=FAIR_SOLUTION)
    assert (marking.verdict, marking.first_wrong_step) == ("incorrect", None)


def test_a_parting_comes_before_a_later_slip():
    marking = mark(FAIR, "35 - 18 = 17\n17 × 4 = 68\n68 × 3 = 214\n214 - 90 = 124", solution=FAIR_SOLUTION)
    assert marking.first_wrong_step == 1
    assert [step.status for step in marking.steps] == ["wrong", "valid", "wrong", "valid"]


def test_a_wrong_equation_is_blamed_and_not_its_solving():
    question = "Ana has three times as many shells as Ben. Together they have 84 shells. How many has Ben?"
    marking = mark(question, "Let Ben have x\n3x = 84\nx = 28", solution="x + 3x = 84\n4x = 84\nx = 21")
    assert marking.first_wrong_step == 2
    assert "3x = 84" in marking.steps[1].reason


def test_a_unit_written_like_a_letter_is_followed():
    question = "One lap of the park is 350m. Jo runs 6 laps and then walks 120m home. How far does she go?"
    marking = mark(
        question, "6 × 350m = 2100m\n2100m - 120m = 1980m", solution="6 × 350m = 2100m\n2100m + 120m = 2220m"
    )
    assert (marking.first_wrong_step, diagnosis_of(marking)) == (2, "story-subtracts-for-adding")


def test_marks_in_the_solution_are_not_quantities():
    solution = "\n".join(f"{line} [1]" for line in FAIR_SOLUTION.splitlines())
    assert mark(FAIR, "35 + 18 = 53\n53 + 4 = 57\n57 × 3 = 171\n171 - 90 = 81", solution=solution).first_wrong_step == 2


@pytest.mark.parametrize(
    ("question", "key", "answer", "kind"),
    [
        ("A tray holds 24 buns. How many buns are on 13 trays?", "312", "37", "story-adds-for-multiplying"),
        (
            "Nine friends share a prize of £135 equally. How much does each get?",
            "£15",
            "1215",
            "story-multiplies-for-dividing",
        ),
        ("A snail crawls 45 cm every day. How far does it crawl in a week?", "315", "52", "story-adds-for-multiplying"),
        (
            "A giant strides 11 metres while an elf manages only 6. The elf has gone 42. How far has the giant?",
            "77",
            "47",
            "story-scales-by-adding",
        ),
        (
            "A van holds 250 boxes. It takes 14 loads, and 65 boxes are lost. How many arrive?",
            "3435",
            "3500",
            "stops-early",
        ),
        (
            "A bus has 58 people on it. Then 17 get off and 29 get on. How many are on it now?",
            "70",
            "104",
            "story-adds-for-subtracting",
        ),
        ("A tray holds 24 buns. How many buns are on 13 trays?", "312", "311", None),
        ("A tray holds 24 buns. How many buns are on 13 trays?", "312", "24", None),
    ],
)
def test_a_bare_answer_is_explained_from_the_key_alone(question, key, answer, kind):
    marking = mark(question, answer=answer, key=key)
    assert marking.first_wrong_step is None
    assert next((c.id for c in marking.candidates if c.id.startswith(("story-", "stops-"))), None) == kind
    assert kind is None or diagnosis_of(marking) == kind


def test_no_step_is_blamed_from_a_solution_that_we_only_inferred():
    marking = mark("A tray holds 24 buns. How many buns are on 13 trays?", "24 + 13 = 37\nSo 37 buns", key="312")
    assert (marking.first_wrong_step, diagnosis_of(marking)) == (None, "story-adds-for-multiplying")


def test_a_very_long_working_is_still_marked():
    working = "\n".join(f"{n} + 35 = {n + 35}" for n in range(100, 30_000, 35))
    assert mark(FAIR, working, solution=FAIR_SOLUTION).verdict == "incorrect"


_NUMBERS = st.sampled_from(["0", "1", "3", "4", "35", "53", "90", "636", "1/2", "25%", "0.1", "-4", "x", "2x", "3m"])
_SIDES = st.recursive(
    _NUMBERS,
    lambda side: st.tuples(side, st.sampled_from("+-×÷/"), side).map(lambda t: "({} {} {})".format(*t)),
    max_leaves=4,
)
_WORKINGS = st.lists(st.lists(_SIDES, min_size=1, max_size=3).map(" = ".join), min_size=1, max_size=4).map("\n".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(_WORKINGS, _WORKINGS)
def test_any_working_against_any_solution_gives_a_consistent_marking(working, solution):
    for marking in (mark(FAIR, working, solution=text) for text in (solution, FAIR_SOLUTION)):
        wrong = [number for number, step in enumerate(marking.steps, 1) if step.status == "wrong" and step.reason]
        assert marking.first_wrong_step == min(wrong, default=None)
