"""The time to mark and grade 2,000 scripts with exact checks, on one core."""

from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter

from whywrong.benchmarks import Run
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.synthetic import invented_responses
from whywrong.marking import mark_responses
from whywrong.records import Response

_SCRIPTS = 2_000


def measure(run: Run) -> Iterator[Figure]:
    # With a question each, no question or mark scheme is read from a cache.
    for name, questions in (("20 questions", 20), ("a question each", _SCRIPTS)):
        responses = _with_mark_schemes(questions)
        start = perf_counter()
        count = sum(marking.grade is not None for marking in mark_responses(responses))
        yield Figure(f"grading four-line scripts, {name} (synthetic)", perf_counter() - start, "s", count)


def _with_mark_schemes(questions: int) -> list[Response]:
    schemes = {
        model.question: "\n".join(f"{line} [1]" for line in model.working.splitlines()[1:])
        for model in invented_responses(1, questions, wrong=0)
    }
    return [
        replace(response, question=replace(response.question, solution=schemes[response.question]))
        for response in invented_responses(_SCRIPTS // questions, questions, wrong=0.35)
    ]
