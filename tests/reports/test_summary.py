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
    for part in ("Wrong  line 1: 3x+4=27", "Muddles brackets", "It gives that line.", "Hint: What does", "1 incorrect"):
        assert part in text


def test_a_class_ends_with_what_to_reteach_and_review(marked, overview):
    errors = [marked(f"S{n}", shows="brackets", working=f"x={n}") for n in range(50)]
    text = shown(overview(*errors, marked("Ana", verdict=Verdict.UNSURE)))
    assert "Not listed: 11 more responses" in text
    assert "A. Muddles brackets (50 students, Q1)" in text
    assert text.endswith("To review: Ana on Q1.\n")


def test_student_text_is_neither_markup_nor_escapes(marked, overview):
    text = shown(overview(marked("[/bold]:smile:", shows="signs", working="[red]x\x1b[2J\x9b\u202e=1")))
    assert "[/bold]:smile:" in text
    assert "[red]x[2J=1" in text
