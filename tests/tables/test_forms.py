import csv
from datetime import datetime

import pytest

from whywrong.tables import Student, read_key, read_responses

SOLVE, ADD = "Solve 3(x + 4) = 27", "Work out 1/2 + 1/4"


def test_the_google_download(export):
    reading = read_responses(export("google_forms"))
    assert [(r.question.id, r.working, r.answer) for r in reading.responses if r.student == "Student 01"] == [
        (SOLVE, "3x + 12 = 27\nx = 5", "5"),
        (ADD, "2/4 + 1/4", "3/4"),
        ("Perimeter", "14 cm", ""),
    ]
    assert [response.answer for response in reading.set_aside] == ["23/3", "3/4", ""]
    assert reading.student(reading.responses[0]) == Student("Sample Pupil", email="two@example.org")
    assert reading.responses[0].student == "Sample Pupil (two@example.org)"
    assert [asked.proposed_key for asked in reading.questions] == ["5", "3/4", "14 cm"]
    assert str(reading.receipts[0]).endswith(
        "Google Forms layout, 9 responses, 3 students, 3 questions; 1 attempt set aside; 1 cell in doubt."
    )


def test_the_download_is_read_zipped(export, saved, zipped):
    path = saved(zipped({"Quiz.csv": export("google_forms").read_bytes(), "__MACOSX/._Quiz.csv": "\0"}), "Quiz.csv.zip")
    assert read_responses(path).responses == read_responses(export("google_forms")).responses


def test_the_linked_sheet_in_french(export):
    reading = read_responses(export("google_sheet"))
    assert (reading.receipts[0].layout, reading.receipts[0].ignored) == ("Google Forms", [])
    assert [(r.student, r.working) for r in reading.responses[:2]] == [("Élève Un", "2x + 6"), ("Élève Un", "0.50")]


def test_a_language_that_we_do_not_know_is_read_by_its_shape(saved):
    content = (
        "Sygnatura czasowa,Nazwa użytkownika,Wynik łączny,Oblicz 2+3,Oblicz 2+3 [Wynik],Oblicz 2+3 [Opinia]\n"
        "2026/03/04 10:05:00,a@example.org,1.00 / 1,5,1.00 / 1,\n"
        "2026/03/04 09:05:00,a@example.org,0.00 / 1,6,0.00 / 1,\n"
    )
    assert [(r.student, r.working) for r in read_responses(saved(content)).responses] == [("a@example.org", "5")]


@pytest.mark.parametrize("as_workbook", [False, True])
def test_microsoft_forms(export, workbook, as_workbook):
    path = export("microsoft_forms")
    if as_workbook:
        header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
        dated = [[int(r[0]), *((datetime.fromisoformat(t), "m/d/yy h:mm:ss") for t in r[1:3]), *r[3:]] for r in rows]
        path = workbook(Sheet1=[header, *dated])
    reading = read_responses(path)
    assert list(dict.fromkeys(r.student for r in reading.responses)) == ["Response 2", "Response 3", "Student 01"]
    assert [(r.question.text, r.working, r.answer) for r in reading.responses[-3:]] == [
        ("Solve 2x = 6", "x = 6/2", "3"),
        ("Work out 7 × 8", "70 - 14", "56"),
        ("Work out 7 × 8", "56", ""),
    ]
    assert (reading.receipts[0].layout, reading.receipts[0].set_aside) == ("Microsoft Forms", 1)


def test_a_title_that_may_have_gained_a_digit_must_be_confirmed(saved):
    content = "ID,Start time,Completion time,Email,Name,Work out 7 × 8,Work out 7 × 82\n1,,,a@example.org,A,56,56\n"
    reading = read_responses(saved(content))
    assert [bool(response.doubt) for response in reading.responses] == [False, True]
    assert reading.receipts[0].to_confirm == ["Work out 7 × 82"]


@pytest.mark.parametrize(
    "title", ["Name", "Your full name:", "1. Please enter your name", "Name (first and last)", "What's your name?"]
)
def test_the_name_question_is_told_from_the_maths(saved, title):
    content = f"Timestamp,{title},Which class are you in?,Name a shape with 3 sides\n4/3/2026 9:00,Ana,8A,triangle\n"
    (response,) = read_responses(saved(content)).responses
    assert (response.student, response.class_id, response.working) == ("Ana", "8A", "triangle")


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2026/03/04 1:05:00 PM GMT", "2026/03/04 11:05:00 AM GMT"),
        ("2026/03/04 12:30:00 p. m. GMT+1", "2026/03/04 12:30:00 a. m. GMT+1"),
        ("01/04/2026 09:00:00", "31/03/2026 09:00:00"),
        ("4/1/2026 9:00:00", "3/31/2026 9:00:00"),
        ("mardi 3 février 2026, 09:00", "lundi 2 février 2026, 10:00"),
        ("Apr 1, 2026 9:00 AM", "Mar 9, 2026 9:00 AM"),
        ("46086.6", "46086.4"),
    ],
)
def test_the_last_attempt_counts_however_the_rows_are_sorted(saved, later, earlier):
    content = f'Timestamp,Email Address,2 + 3\n"{later}",a@example.org,5\n"{earlier}",a@example.org,6\n'
    assert [response.working for response in read_responses(saved(content)).responses] == ["5"]


def test_the_receipt_says_where_the_choice_of_attempt_is_open_to_doubt(saved):
    content = "Timestamp,Email,Name,2 + 3\n3/4/2026 9:00,a@example.org,Ana,5\n4/3/2026 9:00,a@example.org,Ben,6\n"
    assert read_responses(saved(content)).receipts[0].notes == [
        "The dates of Ben's attempts can be read two ways, so row 3 counts.",
        "Ben and Ana have the same id or email, so only row 3 counts.",
    ]


@pytest.mark.parametrize("rows", ["T,Sam,,5\nT,Sam,,6", "T,Sam,7,5\nT,Ana,7,6", "T,Sam,n/a,5\nT,Sam,n/a,6"])
def test_a_name_or_a_mistyped_id_never_sets_work_aside(saved, rows):
    reading = read_responses(saved("Timestamp,Name,Student ID,2 + 3\n" + rows.replace("T", "2026-03-04 09:00")))
    assert ([response.working for response in reading.responses], reading.set_aside) == (["5", "6"], [])


def test_a_numbered_key_is_taken_in_order(export, saved):
    reading = read_responses(export("google_forms"), read_key(saved("id,key\nQ1,5\nQ2,3/4\nQ3,14 cm", "key.csv")))
    assert [(asked.question.text, asked.question.key) for asked in reading.questions][1:] == [
        (ADD, "3/4"),
        ("Perimeter", "14 cm"),
    ]
    assert reading.receipts[0].not_in_key == []
    assert "in the order of the columns" in str(reading.receipts[0])


def test_a_key_of_another_length_is_not(export, saved):
    reading = read_responses(export("google_forms"), read_key(saved("id,key\nQ1,3/4\nQ2,14 cm", "key.csv")))
    assert len(reading.receipts[0].not_in_key) == 3


@pytest.mark.parametrize("headers", ["Question,Working,Minutes", "Year 8 group,Working,Minutes"])
def test_a_form_that_collects_one_working_at_a_time_is_long(saved, headers):
    reading = read_responses(saved(f"Timestamp,Name,{headers}\n2026-03-04 09:00,Ana,2 + 3,5,12\n"))
    assert (reading.receipts[0].layout, [response.working for response in reading.responses]) == ("long", ["5"])


def test_plain_text_is_never_taken_for_html(saved):
    (response,) = read_responses(saved("Timestamp,Name,Order a b and c?\n2026-03-04 09:00,A,a<b>c &lt;\n")).responses
    assert response.working == "a<b>c &lt;"


def test_an_anonymous_form_in_any_language_has_no_attempts(saved):
    content = "ID,Start time,Completion time,Email,2 + 3\n1,,,anonimowe,5\n2,,,anonimowe,6\n"
    assert [r.student for r in read_responses(saved(content)).responses] == ["Response 1", "Response 2"]


def test_scores_that_were_moved_away_from_their_questions(saved):
    content = "Name,2 + 3 [Score],4 + 4 [Score],Timestamp,2 + 3,4 + 4\nAna,1 / 1,0 / 1,2026-03-04 09:00,5,9\n"
    assert [asked.proposed_key for asked in read_responses(saved(content)).questions] == ["5", ""]
