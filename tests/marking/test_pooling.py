from dataclasses import replace
from random import Random

import pytest

from whywrong import Diagnosis, Kind, Marking, Question, Response, Source, Verdict, load_catalogue, mark, mark_responses
from whywrong.evaluation.synthetic import invented_responses
from whywrong.evaluation.synthetic_classes import Cause, invented_class
from whywrong.marking.pooling import Census, findings_of, reconsidered, sighting_of


def row(student="Ana", question="Q1", answer="7", class_id=None, source=Source.RULE, **confidences):
    """A wrong answer with first-pass candidates made by hand. The one named `slip` is a slip."""
    candidates = tuple(
        Diagnosis(id, id, Kind.SLIP if id == "slip" else Kind.MISCONCEPTION, confidence, source, "It fits.")
        for id, confidence in confidences.items()
    )
    asserted = next((found for found in candidates if found.confidence >= 0.6), None)
    marking = Marking(None, student, question, Verdict.INCORRECT, candidates=candidates, diagnosis=asserted)
    response = Response(Question(question, f"Text of {question}"), answer=answer, student=student, class_id=class_id)
    return response, replace(marking, hint="first", answer=answer)


def pooled(*rows):
    def hint_for(_, diagnosis):
        return f"about {diagnosis and diagnosis.id}"

    return [reconsidered(*row, finding, hint_for) for row, finding in zip(rows, findings_of(rows), strict=True)]


def test_a_misconception_shown_elsewhere_makes_a_candidate_the_diagnosis():
    weak, strong = pooled(row(slip=0.45, signs=0.4), row(question="Q2", signs=0.95))
    assert [found.id for found in weak.candidates] == ["signs", "slip"]
    assert weak.diagnosis == weak.candidates[0]
    assert weak.diagnosis.evidence == "It fits. It also fits this student's work on 1 other question."
    assert sum(found.confidence for found in weak.candidates) < 1
    assert (weak.hint, strong.hint) == ("about signs", "first")
    assert strong.diagnosis.confidence > 0.95


def test_each_further_question_adds_less():
    rows = [row(question=f"Q{n}", signs=0.5) for n in range(5)]
    confidences = [pooled(*rows[:size])[0].candidates[0].confidence for size in range(1, 6)]
    assert confidences == sorted(set(confidences))
    assert confidences[4] - confidences[3] < confidences[1] - confidences[0]


@pytest.mark.parametrize(
    "other",
    [
        row(signs=0.95),
        row("Ben", "Q2", signs=0.95),
        row(question="Q2", class_id="8B", signs=0.95),
        row(question="Q2", powers=0.95),
        row(question="Q2", signs=0.08),
        row(question="Q2", source=Source.MATCH, signs=0.95),
    ],
    ids=["second attempt", "other student", "other class", "other misconception", "coincidence", "guess from wording"],
)
def test_what_is_not_evidence(other):
    first = row(signs=0.5)
    assert pooled(first, other)[0] == first[1]


def test_one_question_under_two_ids_and_unnamed_rows_are_not_evidence():
    response, marking = row(signs=0.5)
    again = replace(response, question=Question("resit", " Text of  Q1"))
    assert pooled((response, marking), (again, marking)) == [marking, marking]
    unnamed = row(None, "Q1", signs=0.5), row(None, "Q2", signs=0.95)
    assert pooled(*unnamed)[0].diagnosis is None


def test_two_lucky_fits_among_many_misses_prove_nothing():
    lucky = [row(question=f"Q{n}", signs=0.5) for n in (1, 2)]
    misses = [row(question=f"Q{n}") for n in (3, 4, 5)]
    classmate = [row("Ben", f"Q{n}", "9", signs=0.9) for n in (3, 4, 5)]
    assert pooled(*lucky)[0].diagnosis
    assert pooled(*lucky, *misses, *classmate)[0] == lucky[0][1]


def test_a_teachers_diagnosis_is_left_alone():
    response, marking = row(signs=0.5)
    corrected = replace(marking, diagnosis=Diagnosis("slip", "A slip", Kind.SLIP, 1.0, Source.TEACHER, ""))
    assert pooled((response, corrected), row(question="Q2", signs=0.95))[0] == corrected


def test_a_wrong_value_that_many_give_is_no_longer_a_slip():
    first, *_ = pooled(
        *(row(f"S{n}", answer=half, slip=0.7) for n, half in enumerate(("1/2", "0.5", "2/4", "x = 0.5")))
    )
    assert (first.diagnosis, first.hint) == (None, "about None")
    assert "3 other students gave this answer" in first.candidates[0].evidence


@pytest.mark.parametrize(
    "rows",
    [[row(slip=0.7)] * 4, [row(f"S{n}", answer=str(n % 12), slip=0.7) for n in range(36)]],
    ids=["one student", "scattered"],
)
def test_slips_that_agree_no_more_than_chance_stay_slips(rows):
    assert pooled(*rows) == [marking for _, marking in rows]


def test_the_pipeline_pools_and_the_hint_follows():
    asked = [("Expand (x - 4)(x - 9)", "x^2 + 13x + 36"), ("Expand (x - 2)(x - 5)", "x^2 + 7x + 10")]
    responses = [Response(Question(text=text), answer=answer, student="Ana") for text, answer in asked]
    alone, (together, _) = mark(asked[0][0], answer=asked[0][1]), mark_responses(responses, top=1)
    assert together.candidates == (together.diagnosis,)
    assert together.diagnosis.confidence > alone.candidates[0].confidence
    assert together.hint.endswith(load_catalogue()[together.diagnosis.id].hints)


def test_the_order_of_the_rows_does_not_matter():
    responses = invented_responses(students=8, questions=10, wrong=0.7)
    markings = dict(zip(responses, mark_responses(responses), strict=True))
    assert any("other question" in found.evidence for marking in markings.values() for found in marking.candidates)
    Random(0).shuffle(responses)
    assert list(mark_responses(responses)) == [markings[response] for response in responses]


def test_decoys_do_not_become_diagnoses():
    catalogue = load_catalogue()
    decoys = promoted = 0
    for entry in list(catalogue.values())[::25]:
        rows = [(response, cause) for response, cause in invented_class(entry, catalogue) if cause is not Cause.RIGHT]
        for (response, cause), marking in zip(rows, mark_responses(response for response, _ in rows), strict=True):
            decoys += cause is Cause.DECOY
            if cause is Cause.DECOY and marking.diagnosis and marking.diagnosis.kind is Kind.MISCONCEPTION:
                alone = mark(response.question.text, answer=response.answer).diagnosis
                promoted += alone is None or alone.kind is not Kind.MISCONCEPTION
    assert decoys > 500
    assert promoted <= 0.01 * decoys


@pytest.mark.parametrize("shape", ["classes", "one student", "one question"])
def test_the_census_does_work_in_step_with_the_rows(shape):
    def steps(count):
        students = 1 if shape == "one student" else count if shape == "one question" else count // 10
        rows = [row(f"S{n % students}", f"Q{n // students}", str(n % 7), signs=0.7, slip=0.2) for n in range(count)]
        ticks = []
        with Census() as census:
            census.add(sighting_of(*one) for one in rows)
            census._db.set_progress_handler(lambda: ticks.append(1), 100)
            census.weigh()
            found = [finding for start in range(0, count, 20) for finding in census.findings(start, start + 20)]
        assert len(found) == count
        return len(ticks)

    assert steps(2_000) < 5 * steps(500)
