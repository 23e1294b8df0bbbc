from types import SimpleNamespace

import pytest

from whywrong.records import Diagnosis, Kind, Marking, Question, Response, Source, Status, Step, Verdict
from whywrong.reports import gather

CATALOGUE = {"brackets": SimpleNamespace(reteach="Draw the area model.")}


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
            needs_review=verdict in (Verdict.UNSURE, Verdict.UNREADABLE),
        )

    return make


@pytest.fixture
def overview():
    return lambda *pairs: gather([response for response, _ in pairs], [marking for _, marking in pairs], CATALOGUE)
