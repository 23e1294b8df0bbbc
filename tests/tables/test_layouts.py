import pytest

from whywrong.records import InputError, Question, Response
from whywrong.tables import read_key, read_responses, read_rows

KEY = "Question ID,Question,Answer,Topic\nQ1,Solve 2x = 6,3,equations\nQ2,Halve 5,2.5,\nArea,,12,\n"
SOLVE = Question("Q1", "Solve 2x = 6", "3", topic="equations")


def test_every_column_of_the_long_layout(saved):
    content = (
        "id,student,class_id,question_id,question,key,solution,topic,answer,working,notes\n"
        "1,Ana,8A,Q1,Solve 2x = 6,3,x = 6/2,equations,3,x = 3,neat\n"
    )
    reading = read_responses(saved(content))
    question = Question("Q1", "Solve 2x = 6", "3", "x = 6/2", "equations")
    assert reading.responses == [Response(question, "x = 3", "3", "1", "Ana", "8A")]
    assert str(reading.receipts[0]).endswith(
        "class.csv: long layout, 1 response, 1 student, 1 question; columns ignored: 'notes'."
    )


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("answer,student answer\n4,5", Response(Question(key="4"), answer="5")),
        ("working,response\n2+2,4", Response(working="2+2", answer="4")),
        ("working,working\n2x=6,x=3", Response(working="2x=6\nx=3")),
        ("Name,Step 1,Step 2,Step 3\nAna,2x=6,x=3,", Response(working="2x=6\nx=3", student="Ana")),
        ("First name,Surname,Ans\nAna,Bell,4", Response(answer="4", student="Ana Bell")),
        ('answer\n"2x=6\nx=3"', Response(working="2x=6\nx=3")),
        ("answer\nx = 6/2 = 3", Response(working="x = 6/2 = 3")),
        ("answer\nx = 2 or x = 3", Response(answer="x = 2 or x = 3")),
        ("working,answer\n,x = 6/2 = 3", Response(answer="x = 6/2 = 3")),
        ("Question,Answer\n3,4", Response(Question("3"), answer="4")),
        ("answer,answer\n4,5", Response(answer="4", doubt="Two columns are headed as the answer, and they differ.")),
    ],
)
def test_headers_are_understood_together(saved, content, expected):
    assert read_responses(saved(content)).responses == [expected]


def test_the_wide_layout_tells_questions_from_bookkeeping(saved):
    content = (
        "Submitted,Email,Total score,Name,Class,Solve 2x = 6,Q1 score,Q2: Halve 5,Mark /10,Remarks\n"
        "2025-03-04 09:00,ana@example.org,1,Ana,8A,x = 3,1,4-Mar,5,good\n"
        "2025-03-04 09:01,ben@example.org,0,Ben,8A,,0,absent,0,\n"
    )
    reading = read_responses(saved(content))
    assert [(r.student, r.class_id, r.question.id, r.question.text, r.working) for r in reading.responses] == [
        ("Ana", "8A", "Solve 2x = 6", "Solve 2x = 6", "x = 3"),
        ("Ana", "8A", "Q2", "Halve 5", "4-Mar"),
        ("Ben", "8A", "Solve 2x = 6", "Solve 2x = 6", ""),
    ]
    assert "wide layout, 3 responses, 2 students, 2 questions; 1 cell in doubt; 1 left out" in str(reading.receipts[0])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Name,Q1 working,Q1 answer,Q2\nAna,6/2,3,7", [("Q1", "6/2", "3"), ("Q2", "7", "")]),
        ("Name,1. 6÷2,Working,2. 8÷2,Working\nAna,3,half,4,", [("1", "half", "3"), ("2", "", "4")]),
        ("Name,What next?,What next?\nAna,1,2", [("What next?", "1", ""), ("What next? (2)", "2", "")]),
        ("Name,1.5 + 2\nAna,3.5", [("1.5 + 2", "3.5", "")]),
    ],
)
def test_wide_columns_are_grouped_by_question(saved, content, expected):
    assert [(r.question.id, r.working, r.answer) for r in read_responses(saved(content)).responses] == expected


def test_a_wide_table_may_hold_its_own_questions_and_key(saved):
    content = "Name,Q1\nQuestion,Solve 2x = 6\nAnswer key,3\nAna,x=3\n,x=4\nAverage,0.5\n"
    question = Question("Q1", "Solve 2x = 6", "3")
    assert read_responses(saved(content)).responses == [
        Response(question, "x=3", student="Ana"),
        Response(question, "x=4", student="Row 5"),
    ]


def test_students_who_share_a_name_are_never_merged_silently(saved):
    reading = read_responses(saved("Name,Student ID,Q1\nSam,1,4\nSam,2,5\nAna,3,4\nAna,3,5\n"))
    assert [response.student for response in reading.responses] == ["Sam (1)", "Sam (2)", "Ana", "Ana"]
    assert reading.receipts[0].repeats == 1


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("question_id,answer\nQ1,3", SOLVE),
        ("question_id,answer\n1,3", Question("1", "Solve 2x = 6", "3", topic="equations")),
        ("question,answer\nQ1,3", SOLVE),
        ("question,answer\nSolve 2x = 6,3", SOLVE),
        ("question_id,question,key,answer\nQ2,Halve 7,3.5,3", Question("Q2", "Halve 7", "3.5")),
        ("Name,Q1\nAna,3", SOLVE),
        ("Name,solve 2x=6\nAna,3", Question("Q1", "solve 2x=6", "3", topic="equations")),
        ("Name,Area\nAna,3", Question("Area", "", "12")),
    ],
)
def test_the_key_fills_in_what_a_question_lacks(saved, content, expected):
    (response,) = read_responses(saved(content), read_key(saved(KEY, "key.csv"))).responses
    assert response.question == expected


def test_a_question_missing_from_the_key_is_on_the_receipt(saved):
    reading = read_responses(saved("Name,Q1,Q9\nAna,3,4"), read_key(saved(KEY, "key.csv")))
    assert reading.receipts[0].not_in_key == ["Q9"]


def test_a_key_that_became_a_date_puts_its_responses_in_doubt(saved):
    (response,) = read_responses(saved("key,answer\n4-Mar,3/4")).responses
    assert response.doubt.startswith("The key holds 4-Mar")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,key\n1,4\n1,5\n", "row 3: question '1' is in the key twice"),
        ("key\n4\n", "no column is headed"),
        ("id,key\n", "no questions"),
    ],
)
def test_a_broken_key_is_named(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_key(saved(content, "key.csv"))


def test_any_table_can_be_read_by_column_name(saved):
    columns = {"id": ["code"], "name": [], "description": []}
    (row,) = read_rows(saved("Our list\n\nCode;NAME\n007; Adds tops \n"), columns, required=["id", "name"])
    assert row.fields == {"id": "007", "name": "Adds tops", "description": ""}
    assert row.place.endswith("class.csv, row 4")
    with pytest.raises(InputError, match="no column is headed 'name'"):
        read_rows(saved("id,title\n1,Adds tops\n"), columns, required=["id", "name"])
