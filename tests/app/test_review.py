import pytest

from whywrong.app.likeness import plain

BRACKET = "Solve 3(x + 4) = 27"
FIRST_TERM = "expand-first-term-only"


def causes(teacher, assignment=1):
    return [marking.diagnosis and marking.diagnosis.id for marking in teacher.markings(assignment)]


def test_the_class_page_says_what_to_reteach_without_the_examples_name(teacher):
    teacher.imports(teacher.table([("Sample Pupil", "1", BRACKET, "Sample Pupil\n3x + 4 = 27\nx = 23/3")]))
    lesson, _, rest = teacher.reads("/assignments/1").partition(" Who ")
    assert "Multiplies only the first term" in lesson and "Try this" in lesson and "Pupil" not in lesson
    assert rest.startswith("Sample Pupil") and "Then ask" in rest


def test_the_doubtful_group_comes_first_and_each_shows_its_evidence(teacher):
    teacher.imports()
    assert "Group 1 of 3 · 1 student" in (first := teacher.reads("/assignments/1/review")) and "Student 05" in first
    second = teacher.reads("/assignments/1/review/1")
    assert "Group 2 of 3 · 3 students" in second and "Found by rule" in second and "Other ways" in second


def test_one_correction_covers_the_group_and_finds_the_same_line_in_each(teacher):
    teacher.imports()
    page = teacher.corrects(0, line=2, label="a slip", score="0,5", hint="Divide again.")
    assert "Saved for 3 responses" in teacher.reads(page) and "Group 3 of 3" in teacher.reads(page)
    group = teacher.markings()[:3]
    assert [marking.first_wrong_step for marking in group] == [2, 2, 3]
    assert {(one.diagnosis.kind, one.grade.score, one.hint) for one in group} == {("slip", 0.5, "Divide again.")}


def test_confirming_a_group_leaves_each_their_own_line(teacher):
    teacher.imports()
    assert "Confirmed for 3" in teacher.reads(teacher.corrects(0))
    assert [(one.first_wrong_step, one.diagnosis.source) for one in teacher.markings()[:3]] == [
        (line, "teacher") for line in (1, 1, 2)
    ]


def test_a_student_who_is_corrected_alone_is_left_out_of_the_groups_next_correction(teacher):
    teacher.imports()
    teacher.corrects(1, scope="one", label="No clear cause")
    teacher.corrects(0, label="A slip")
    assert causes(teacher)[:3] == ["slip", "unclear", "slip"]


def test_undo_puts_back_what_stood_before_and_the_history_keeps_all_of_it(teacher):
    teacher.imports()
    ours = teacher.markings()
    teacher.corrects(0, label="A slip")
    teacher.corrects(0, verdict="correct", line=0, label="")
    assert teacher.client.post("/assignments/1/edits/1/undo").status_code == 409
    teacher.client.post("/assignments/1/edits/2/undo")
    assert causes(teacher)[0] == "slip"
    teacher.client.post("/assignments/1/edits/1/undo")
    assert teacher.markings() == ours and teacher.reads("/assignments/1/history").count("Undone") == 2


def test_a_second_tab_is_told_and_overwrites_nothing(teacher):
    teacher.imports()
    seen = teacher.seen()
    teacher.corrects(0, label="A slip")
    stale = teacher.corrects(1, seen=seen, verdict="correct")
    assert stale.status_code == 409 and "another tab" in stale.text and causes(teacher)[1] == "slip"
    assert teacher.corrects(4, seen=seen, verdict="incorrect").status_code == 200
    teacher.edits_questions(key_1="x = 5")
    assert teacher.edits_questions(seen=seen, key_1="x = 6").status_code == 409


def test_corrections_outlast_marking_again_and_an_edited_rubric(teacher):
    teacher.imports(**{"solution-0": "3x + 12 = 27 [1]\nx = 5 [1]"})
    teacher.corrects(0, item_0="yes", label="A slip")
    teacher.edits_questions()
    assert (teacher.markings()[0].grade.score, causes(teacher)[0]) == (1, "slip")
    teacher.edits_questions(solution_1="x + 4 = 9 [1]\n3x + 12 = 27 [3]\nx = 5 [1]")
    assert (teacher.markings()[0].grade.score, causes(teacher)[0]) == (3, "slip")


def test_a_verdict_that_a_new_key_contradicts_is_kept_and_goes_back_to_review(teacher):
    teacher.imports(teacher.table([("Student 01", "1", "How many?", "8")]), **{"key-0": "7"})
    teacher.corrects(0)
    teacher.edits_questions(key_1="8")
    (marking,) = teacher.markings()
    assert (marking.verdict, marking.needs_review) == ("incorrect", True) and "now make it correct" in marking.notes[0]
    teacher.corrects(0)
    assert not teacher.markings()[0].needs_review


def test_the_next_class_gets_a_groups_correction_but_not_one_students(teacher):
    teacher.imports()
    teacher.corrects(2, scope="one", score="1")
    teacher.corrects(0, new_name="Reads the bracket as a comma", new_reteach="Say it aloud.", score="0.5")
    workings = "3x+4=27\n3x = 23\nx=23/3", "3x + 4 = 27\nx = 7"
    rows = [(f"Pupil {n}", "9", BRACKET, working) for n, working in enumerate(workings)]
    teacher.imports(teacher.table([*rows, ("Pupil 2", "8", "Solve 3(x + 4) = 30", "3x + 4 = 30")]), **{"class": "9B"})
    assert causes(teacher, 2) == ["own-reads-the-bracket-as-a-comma", FIRST_TERM, FIRST_TERM]
    assert teacher.markings(2)[0].grade.score == 0.5 and "Say it aloud." in teacher.reads("/assignments/2")
    assert "Remembered from other work" in teacher.reads(f"/assignments/2/review/{teacher.rows(2)[0].id}")
    assert "were applied to 1 response" in teacher.reads("/assignments/2")
    teacher.client.post("/assignments/2/edits/3/undo")
    teacher.edits_questions(2)
    assert causes(teacher, 2)[0] == FIRST_TERM


@pytest.mark.parametrize(
    ("place", "fields", "cause"),
    [
        (0, {"score": "2"}, "from 0 to 1"),
        (0, {"score": "nan"}, "from 0 to 1"),
        (0, {"line": "9"}, "no line 9"),
        (0, {"label": "Carelessness"}, "No misconception is called"),
        (0, {"verdict": "perhaps", "new_name": "Never kept"}, "Choose right"),
        (4, {}, "Say whether it is right or wrong"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(teacher, place, fields, cause):
    teacher.imports()
    refusal = teacher.corrects(place, **fields)
    assert refusal.status_code == 422 and cause in refusal.text
    assert not teacher.sql("SELECT 1 FROM edits UNION SELECT 1 FROM misconceptions")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [("3x + 4", "3x+4", True), ("2 × a", "2a", True), ("1 1/2", "11/2", False), ("1/2*a", "1/2a", False)],
)
def test_only_spellings_that_mean_the_same_are_grouped(one, other, same):
    assert (plain(one) == plain(other)) is same


def test_proofs_that_only_end_alike_are_judged_apart_and_shown_as_typed(teacher):
    proofs = {"A": "a = 2k+1\nb = 2k+1\nab = 4k^2+4k+1", "B": "a = 2k+1\nab = 4k^2+4k+1"}
    teacher.imports(teacher.table([(who, "1", "Prove that ab is odd.", proof) for who, proof in proofs.items()]))
    words = teacher.reads("/assignments/1/review")
    assert "Group 1 of 2" in words and "As it was typed T a = 2k+1 b = 2k+1 ab = 4k^2+4k+1" in words
