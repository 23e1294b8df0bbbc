import csv
import io

import pytest

from whywrong.records import InputError
from whywrong.tables import read_upload

SOLVE, ADD, BOX = "Solve 2x = 6", "Work out 7 + 8", "Show your working"
CELLS = {
    "solve": (SOLVE, "3", "12", "x = 3"),
    "for solve": (BOX, "x = 6/2 = 3", "x = 6 × 2 = 12", "2x/2 = 6/2\nx=3"),
    "add": (ADD, "15", "15", "14"),
    "for add": (BOX, "7 + 8 = 15", "10 + 5 = 15", "7 + 7 = 14"),
    "words": (BOX, "I halved it", "I doubled it", "I guessed"),
    "chance": (BOX, "8 - 5 = 3", "", "10 - 7 = 3"),
    "shape": ("Shape", "square", "kite", "square"),
    "unused": (BOX, "", "", ""),
}


def form(*names, **headers):
    columns = [("Timestamp", *["2026-03-04 09:00"] * 3), ("Name", "A", "B", "C")]
    columns += [(headers.get(name.replace(" ", "_"), CELLS[name][0]), *CELLS[name][1:]) for name in names]
    return read_upload(
        "form.csv", "\n".join(",".join(f'"{c}"' for c in row) for row in zip(*columns, strict=True)).encode()
    )


def work(reading):
    return {(r.student, r.question.text, r.working, r.answer) for r in reading.responses}


@pytest.mark.parametrize(
    "order",
    [
        ("solve", "add", "for solve", "for add"),
        ("for solve", "solve", "for add", "add"),
        ("solve", "for add", "add", "for solve"),
        ("for add", "add", "unused", "for solve", "solve"),
    ],
)
def test_a_box_that_was_moved_is_known_by_the_answers_that_it_ends_in(order):
    reading = form(*order)
    assert work(reading) == work(form("solve", "for solve", "add", "for add"))
    assert f"was taken for the work on {SOLVE!r}" in str(reading.receipts[0])


@pytest.mark.parametrize(
    "order", [("solve", "add", "words", "for add"), ("words", "solve", "add"), ("solve", "add", "chance")]
)
def test_one_that_the_work_does_not_place_is_refused(order):
    with pytest.raises(InputError, match=r"column \d, 'Show your working', may not belong .* 'Q2 working'"):
        form(*order)


@pytest.mark.parametrize("header", ["Q1 working", "Show your working for question 1"])
def test_a_number_in_its_header_places_it(header):
    assert work(form("solve", "add", "words", words=header)) == work(form("solve", "words", "add"))


@pytest.mark.parametrize("name", ["google_forms", "microsoft_forms"])
def test_an_export_whose_own_columns_show_that_they_were_moved_is_not_read_by_their_order(export, name):
    rows = csv.reader(io.StringIO(export(name).read_text("utf-8")))
    csv.writer(text := io.StringIO()).writerows(row[::-1] for row in rows)
    with pytest.raises(InputError, match="may not belong"):
        read_upload(name, text.getvalue().encode())


def test_microsofts_added_digit_shows_that_two_boxes_were_swapped():
    content = f"ID,Start time,Completion time,{SOLVE},{BOX}2,{ADD},{BOX}\n1,,,3,added,15,halved\n"
    with pytest.raises(InputError, match="may not belong"):
        read_upload("form.csv", content.encode())


def test_the_remedy_settles_a_chance_agreement():
    assert ("A", ADD, "8 - 5 = 3", "15") in work(form("solve", "add", "chance", chance="Q2 working"))


def test_two_different_boxes_after_a_question_are_one_working():
    reading = form("solve", "for solve", "words", "add", words="Explain your reasoning")
    assert ("A", SOLVE, "x = 6/2 = 3\nI halved it", "3") in work(reading) and len(reading.questions) == 2


def test_what_has_a_box_after_it_is_a_question_whatever_its_title():
    assert ("B", "Shape", "I doubled it", "kite") in work(form("solve", "for solve", "shape", "words"))


def test_the_parts_of_a_numbered_question_may_stand_anywhere():
    content = b"Name,Q2 working,Q1 answer,Q2: Work out 4 + 4,Q1 working\nA,2 x 4,3,8,6/2\n"
    assert [(r.question.id, r.question.text, r.working, r.answer) for r in read_upload("a", content).responses] == [
        ("Q2", "Work out 4 + 4", "2 x 4", "8"),
        ("Q1", "", "6/2", "3"),
    ]


@pytest.mark.parametrize("titles", [("2 + 3", "2 + 4"), ("What is 2 more?", "What is 2 more?")])
def test_scores_that_were_moved_go_to_their_own_questions(titles):
    content = "Timestamp,{0},{1},{0} [Score],{1} [Score]\n2026-03-04 09:00,5,9,1 / 1,0 / 1\n".format(*titles)
    assert [asked.proposed_key for asked in read_upload("a", content.encode()).questions] == ["5", ""]
