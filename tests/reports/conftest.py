import pytest

from whywrong.misconceptions import Catalogue, Misconception, load_catalogue
from whywrong.records import (
    Diagnosis,
    Grade,
    GradedItem,
    Kind,
    Marking,
    Question,
    Response,
    Source,
    Status,
    Step,
    Verdict,
)
from whywrong.reports import gather

CATALOGUE = Catalogue(
    [
        Misconception("brackets", "Muddles brackets", reteach="Draw the area model."),
        load_catalogue()["fraction-add-across"],
    ]
)


@pytest.fixture
def marked():
    """A response with a marking made by hand. Naming a misconception makes its first line wrong."""

    def make(student="Ana", question="Q1", verdict=Verdict.CORRECT, shows=None, working="3x+4=27\nx=5", **given):
        diagnosis = shows and Diagnosis(
            shows, f"Muddles {shows}", given.get("kind", Kind.MISCONCEPTION), 0.9, Source.RULE, "It gives that line."
        )
        steps = tuple(
            Step(line, 0, len(line), Status.WRONG if shows and not index else Status.VALID)
            for index, line in enumerate(working.splitlines())
        )
        asked = Question(question, given.get("text", "Solve 3(x+4)=27"))
        return Response(asked, working, student=student, class_id=given.get("class_id")), Marking(
            None,
            student,
            question,
            Verdict.INCORRECT if shows else verdict,
            steps=steps,
            first_wrong_step=1 if shows else None,
            candidates=(diagnosis,) if diagnosis else (),
            diagnosis=diagnosis,
            hint="What does the three multiply?" if shows else None,
            needs_review=verdict in (Verdict.UNSURE, Verdict.UNREADABLE) or "key_doubt" in given,
            **{field: given[field] for field in ("answer", "grade", "key_doubt") if field in given},
        )

    return make


@pytest.fixture
def overview():
    return lambda *pairs: gather([response for response, _ in pairs], [marking for _, marking in pairs], CATALOGUE)


@pytest.fixture
def grade():
    """A grade with one mark for each item: won, lost or, for None, undecided."""

    def make(*states):
        items = tuple(
            GradedItem(f"M{n}", f"Stage {n}", 1, state, None, f"Because {n}.", None if state is None else Source.RULE)
            for n, state in enumerate(states, 1)
        )
        won = states.count(True)
        return Grade(won, len(states), items, won, won + states.count(None))

    return make
