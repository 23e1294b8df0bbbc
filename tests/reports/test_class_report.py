import re
from dataclasses import replace

import pytest

from whywrong.records import Source, Verdict
from whywrong.reports.class_report import render_report
from whywrong.reports.typesetting import typeset


def test_the_report_leads_with_what_to_reteach(marked, overview):
    page = render_report(overview(marked("Ana", shows="brackets"), marked("Ben", verdict=Verdict.UNSURE)), "8A")
    assert re.findall(r'<section id="(\w+)"', page) == ["reteach", "map", "review", "workings"]
    lesson = page[page.index('<article class="lesson">') : page.index('<section id="map">')]
    example = lesson[lesson.index("<figure>") : lesson.index("</figure>")]
    assert "Draw the area model." in lesson
    assert "Ana" in lesson
    assert "Ana" not in example
    assert "<mark><math>" in example
    assert "It gives that line." in example


@pytest.mark.parametrize("students", [("Ana", "Ben", "Ana"), (None, None, None)])
def test_every_response_has_a_cell_that_leads_to_its_working(marked, overview, students):
    page = render_report(overview(*(marked(student, None) for student in students)), "8A")
    assert page.count('<a class="cell right"') == 3
    assert set(re.findall(r'href="#(\w+)"', page)) <= set(re.findall(r' id="(\w+)"', page))


@pytest.mark.parametrize(
    "text", ["<script>alert(1)</script>", r"\text{<img src=x onerror=f()>} + 1", '"><img src=x>', "x<y<img>"]
)
def test_html_in_any_cell_stays_text(marked, overview, text):
    page = render_report(overview(marked(text, text, shows=text, working=text, text=text, class_id=text)), text)
    assert not re.search("<script|<img", page)
    assert "default-src 'none'" in page


def test_the_page_fetches_nothing(marked, overview):
    assert not re.search(r"https?:|src=|url\(|@import", render_report(overview(marked(shows="signs")), "8A"))


def test_a_huge_working_is_cut_around_its_wrong_line(marked, overview):
    page = render_report(overview(marked(shows="signs", working="1+" * 100_000 + "\nx=1" * 5000)), "8A")
    assert len(page) < 40_000
    assert "Lines 1 to 60 of 5001" in page


def test_maths_is_typeset_and_prose_is_escaped():
    html = typeset("Tom's share is 3/4")
    assert html.startswith("Tom&#39;s share is <math>")
    assert "<mfrac><mn>3</mn><mn>4</mn></mfrac>" in html


def test_a_doubtful_key_comes_before_everything(marked, overview):
    page = render_report(overview(marked(key_doubt="It is <odd>.")), "8A")
    assert page.index("Check the key of Q1. It is &lt;odd&gt;.") < page.index("What to reteach")


def test_a_lesson_has_a_follow_up_where_its_misconception_can_be_run(marked, overview):
    page = render_report(overview(marked(shows="fraction-add-across"), marked("Ben", shows="not-in-catalogue")), "8A")
    runnable, other = page[: page.index('<section id="map">')].split('<article class="lesson">')[1:]
    assert "Then ask" in runnable
    assert "Adds the numerators and adds the denominators" in runnable
    assert "Then ask" not in other
    assert "Try this" not in other


def test_shared_answers_and_grades_are_shown(marked, overview, grade):
    wrong = {"verdict": Verdict.INCORRECT, "answer": "7"}
    page = render_report(overview(marked(**wrong, grade=grade(True, None, False)), marked("Ben", **wrong)), "8A")
    assert "2 students gave <math><mn>7</mn>" in page
    assert "1 to 2 out of 3" in page
    assert re.findall(r'<span class="cell" title="([\w ]+)">(.)', page) == [
        ("Applies", "1"),
        ("Undecided", "?"),
        ("Does not apply", "0"),
    ]


def test_the_review_list_names_the_open_items(marked, overview, grade):
    response, marking = marked(grade=grade(True, None, False))
    page = render_report(overview((response, replace(marking, needs_review=True))), "8A")
    assert "<b>To decide:</b> Stage <math><mn>2</mn></math></p>" in page


def test_a_models_judgement_is_named_as_one_and_its_notes_are_shown(marked, overview):
    response, proved = marked(shows="signs")
    guessed = replace(proved, source=Source.LLM, notes=("It asks for <full> marks.",), needs_review=True)
    assert "language model" not in render_report(overview((response, proved)), "8A")
    page = render_report(overview((response, guessed)), "8A")
    assert "The verdict is from a language model." in page
    assert page.count("It asks for &lt;full&gt; marks.") == 2
