import pytest

from whywrong.records import InputError, Question
from whywrong.tables import Student, read_key, read_responses, with_question

HEADER = "Surname,First name,Email address,State,Started on,Completed,Time taken,Grade/1.00"
ROW = "One,Student,a@example.org,Finished,4 March 2026 9:00 AM,4 March 2026 9:05 AM,5 mins,1.00"


def test_the_last_finished_attempt_counts(export):
    reading = read_responses(export("moodle_quiz"))
    assert [(r.question.text, r.question.key, r.working) for r in reading.responses[:5]] == [
        ("Solve x + 5 = 2", "-3", "-3"),
        ("Expand (x + 3)²", "x2 + 6x + 9", "x2+6x+9"),
        ("Solve 2x < 6", "", "x"),
        ("Work out 32 + 4", "13", "13"),
        ("Solve x + 7 = 2", "-5", "9"),
    ]
    assert reading.student(reading.responses[0]) == Student("Student 01", "007", "one@example.org")
    receipt = reading.receipts[0]
    assert (receipt.students, receipt.set_aside, receipt.missing) == (2, 3, ["Student 03", "Student 04"])
    assert (len(reading.set_aside), reading.responses[-1].working) == (12, "")


def test_the_teacher_is_told_to_tick_the_question_and_its_answer(saved):
    reading = read_responses(saved(f"{HEADER},Response 1\n{ROW},5\n"))
    assert (reading.responses[0].question, reading.receipts[0].layout) == (Question("Q1"), "Moodle quiz")
    assert 'tick "question text" and "right answer"' in str(reading.receipts[0])


def test_in_french(saved):
    content = (
        'Nom de famille,Prénom,Adresse de courriel,État,Commencé le,Terminé,"Note/1,00",Question 1,Réponse 1\n'
        "Un,Élève,a@example.org,Terminé,4 mars 2026 09:00,4 mars 2026 09:05,1,2 + 3,5\n"
        "Un,Élève,a@example.org,En cours,5 mars 2026 09:00,-,-,2 + 3,6\n"
    )
    assert [(r.student, r.working) for r in read_responses(saved(content)).responses] == [("Élève Un", "5")]


def test_a_key_by_number_is_not_used_for_a_question_drawn_at_random(export, saved):
    key = read_key(saved("id,question,key\nQ1,Solve x + 5 = 2,x = -3\n", "key.csv"))
    keys = [r.question.key for r in read_responses(export("moodle_quiz"), key).responses if r.question.id == "Q1"]
    assert keys == ["x = -3", "-5"]


def test_a_cut_question_is_mended_by_the_key_or_by_the_teacher(saved):
    path = saved(f"{HEADER},Question 1,Response 1,Right answer 1\n{ROW},Solve 2x,x > 3,x\n")
    reading = read_responses(path)
    (response,), mended = reading.responses, Question("Q1", "Solve 2x<6")
    assert response.doubt == reading.questions[0].concern != ""
    assert not with_question(response, mended).doubt
    (keyed,) = read_responses(path, read_key(saved("id,question\n1,Solve 2x<6\n", "key.csv"))).responses
    assert (keyed.question, keyed.doubt) == (mended, "")


def test_mending_a_question_leaves_the_doubt_about_a_cell(saved):
    path = saved(f"{HEADER},Question 1,Response 1,Right answer 1\n{ROW},Solve 2x,x,x\n")
    assert "may have gone on" in with_question(read_responses(path).responses[0], Question("Q1", "Solve 2x<6")).doubt


def test_the_worksheets_online_text(export, saved):
    reading = read_responses(export("moodle_worksheet"), read_key(saved("id,question\nA,Solve 2x < 6\n", "key.csv")))
    first = reading.responses[0]
    assert (first.question.text, first.working) == ("Solve 2x < 6", "2x < 6\nx < 3")
    assert reading.student(first) == Student("Student 01", email="one@example.org", moodle_id="501")
    assert reading.receipts[0].missing == ["Sample Pupil (three@example.org)", "Student 04"]


def test_online_text_is_parted_by_the_keys_numbers(saved):
    content = "Identifier,Grade,Maximum grade,Online text\nParticipant 1,,10,<p>1) 2x = 6</p><p>2.5</p><p>Q2: 7</p>\n"
    key = read_key(saved("id,key\n1,3\n2,7\n3,9\n", "key.csv"))
    responses = read_responses(saved(content.replace("1) ", "Q1 ")), key).responses
    assert [(r.working, bool(r.doubt)) for r in responses] == [("2x = 6\n2.5", False), ("7", False), ("", True)]
    assert read_responses(saved(content.replace("Q2: ", "2. ")), key).responses == responses


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{HEADER},Q. 1 /1.00\n{ROW},1.00\n", "Moodle's Grades report"),
        ("Identifier,Full name,Grade,Maximum grade\nParticipant 1,A,,10\n", "no Online text column"),
        ("Identifier,Full name,Grade,Maximum grade,Online text\nParticipant 1,A,,10,\n", "nobody has handed in"),
    ],
)
def test_a_file_without_work_is_named(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_responses(saved(content))
