from whywrong.records import Kind, Verdict


def test_lessons_rank_misconceptions_by_students_not_by_responses(marked, overview):
    lessons = overview(
        *(marked("Ana", question, shows="signs") for question in ("Q1", "Q2", "Q3", "Q4")),
        *(marked(name, shows="brackets") for name in ("Ben", "Cy", "Di")),
        *(marked(name, "Q2", shows="powers") for name in ("Ben", "Cy")),
        *(marked(name, "Q3", shows="sums", kind=Kind.SLIP) for name in ("Ben", "Cy", "Di", "Ed")),
        marked("Ed", shows="roots"),
    ).lessons
    assert [(lesson.letter, lesson.diagnosis.id, lesson.size, lesson.reteach) for lesson in lessons] == [
        ("A", "brackets", 3, "Draw the area model."),
        ("B", "powers", 2, ""),
        ("C", "signs", 1, ""),
    ]


def test_one_name_twice_is_never_merged(marked, overview):
    result = overview(marked(class_id="8A"), marked(class_id="8B"), marked(class_id="8B", shows="signs"))
    assert [(group.name, [student.name for student in group.students]) for group in result.classes] == [
        ("8A", ["Ana"]),
        ("8B", ["Ana", "Ana (entry 2)"]),
    ]
    assert [group.commonest for group in result.classes] == ["", "Muddles signs (1)"]


def test_questions_without_ids_are_numbered(marked, overview):
    result = overview(*(marked(None, None, text=text) for text in ("2+2", "3+3", "2+2")))
    assert [(question.label, len(question.marked)) for question in result.questions] == [("Q1", 2), ("Q2", 1)]
    assert result.classes == []


def test_a_question_drawn_at_random_is_still_one_question(marked, overview):
    (question,) = overview(*(marked(f"S{n}", text=f"Halve {n}") for n in range(9))).questions
    assert (question.label, question.text, question.right) == ("Q1", "", 9)


def test_identical_work_is_shown_once_and_errors_come_first(marked, overview):
    (question,) = overview(marked("Ana"), marked("Ben", shows="signs", working="x=1"), marked("Cy")).questions
    assert [[item.who for item in group] for group in question.alike] == [["Ben"], ["Ana", "Cy"]]


def test_unexplained_answers_are_grouped_by_value(marked, overview):
    given = {"Ana": "0.75", "Ben": "3/4", "Cy": "1/2 + 1/4 = 6/8", "Di": "x = 0.75", "Ed": "7", "Flo": "y + 1"}
    (shared,) = overview(
        *(marked(name, verdict=Verdict.INCORRECT, answer=answer) for name, answer in given.items()),
        marked("Ed", verdict=Verdict.INCORRECT, answer="7"),
        marked("Gus", "Q2", Verdict.INCORRECT, answer="3/4"),
        *(marked(name, shows="signs", answer="9") for name in ("Hal", "Ivy")),
    ).shared
    assert (shared.answer, [item.who for item in shared.marked]) == ("3/4", ["Ana", "Ben", "Cy", "Di"])


def test_a_doubtful_key_is_one_warning_and_not_a_list_of_students(marked, overview):
    result = overview(*(marked(f"S{n}", class_id="8A", key_doubt="It is odd.") for n in range(9)))
    assert result.warnings == ["Check the key of Q1 in 8A. It is odd. 9 responses to review."]
    assert result.review == []
    many = overview(*(marked(question=f"Q{n}", key_doubt="It is odd.") for n in range(25))).warnings
    assert (len(many), many[-1]) == (11, "Check 15 more keys: see key_doubt in the markings.")


def test_a_lesson_names_its_questions_in_the_order_of_the_paper(marked, overview):
    rows = marked(question="1"), marked(question="2b", shows="signs"), marked("Ben", "1", shows="signs")
    assert overview(*rows).lessons[0].questions == ["Q1", "Q2b"]
