import io

from rich.console import Console

from whywrong.records import Verdict
from whywrong.reports.summary import render_summary


def shown(overview):
    screen = io.StringIO()
    Console(file=screen, width=120).print(render_summary(overview))
    return screen.getvalue()


def test_one_response_is_shown_in_full(marked, overview):
    text = shown(overview(marked(shows="brackets")))
    for part in (
        "Wrong at line 1: 3x+4=27",
        "Muddles brackets",
        "It gives that line.",
        "Hint: What does",
        "1 incorrect",
    ):
        assert part in text


def test_a_class_ends_with_what_to_reteach_and_review(marked, overview):
    errors = [marked(f"S{n}", shows="brackets", working=f"x={n}") for n in range(50)]
    text = shown(overview(*errors, marked("Ana", verdict=Verdict.UNSURE)))
    assert text.startswith("Q1: Solve 3(x+4)=27  0 of 51 right\n  50 Muddles brackets\n   1 unsure\n")
    assert "A. Muddles brackets (50 students, on Q1)" in text
    assert text.endswith("To review: Ana on Q1.\n")


def test_student_text_is_neither_markup_nor_escapes(marked, overview):
    text = shown(overview(marked("[/bold]:smile:", shows="signs", working="[red]x\x1b[2J\x9b\u202e=1")))
    assert "[/bold]:smile:" in text
    assert "[red]x[2J=1" in text


def test_a_long_paper_lists_its_hardest_questions(marked, overview):
    text = shown(overview(*(marked(question=f"Q{n}") for n in range(60)), marked(question="Last", shows="signs")))
    assert "Last: " in text
    assert "Not listed: 41 more questions" in text
    assert text.count("\n") < 35


def test_what_the_class_raises_is_shown(marked, overview):
    text = shown(
        overview(
            *(marked(name, verdict=Verdict.INCORRECT, answer="7") for name in ("Ana", "Ben")),
            marked(question="Q2", shows="fraction-add-across"),
            marked(question="Q3", key_doubt="It is odd."),
        )
    )
    for part in ("Q1: 7, from 2 students  Ana, Ben", "Then ask: Work out", "Check the key of Q3. It is odd."):
        assert part in text
    assert " \n" not in text


def test_an_unsettled_score_is_a_range(marked, overview, grade):
    text = shown(overview(marked(grade=grade(True, None)), marked("Ben", grade=grade(True, True))))
    for part in ("Score: 1 to 2 out of 2", "Undecided [1] Stage 2", "Mean score: 1.5 to 2 out of 2."):
        assert part in text
