"""MAP's explanations in children's own words: false alarms on sound ones, and how many flawed ones get a name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whywrong.benchmarks import Run
from whywrong.evaluation.map_explanations import explanations
from whywrong.evaluation.metrics import Figure, share
from whywrong.marking import mark_responses
from whywrong.records import Response, Verdict


def measure(run: Run) -> Iterator[Figure]:
    rows = explanations(run.data)
    sound = [row.response for row in rows if row.category == "True_Correct"]
    flawed = [row.response for row in rows if row.category == "False_Misconception"]
    yield from _of_sound(run, "MAP sound, with the key", sound)
    yield from _of_sound(run, "MAP sound, no key", _without_key(sound))
    for name, responses in (
        ("with the key", flawed),
        ("no key", _without_key(flawed)),
        ("with the key and no words", [replace(response, working="") for response in flawed]),
    ):
        yield from share(
            f"MAP flawed, {name}: a misconception asserted", (bool(m.misconception) for m in mark_responses(responses))
        )


def _of_sound(run: Run, name: str, responses: Sequence[Response]) -> Iterator[Figure]:
    markings = list(mark_responses(responses))
    for response, marking in zip(responses, markings, strict=True):
        if marking.first_wrong_step or marking.verdict is Verdict.INCORRECT:
            reason = marking.steps[marking.first_wrong_step - 1].reason if marking.first_wrong_step else marking.reason
            run.miss(f"{name} | {response.working} | {reason} | {marking.diagnosis and marking.diagnosis.id}")
    yield from share(f"{name}: a misconception asserted", (bool(m.misconception) for m in markings))
    yield from share(f"{name}: a step flagged", (marking.first_wrong_step is not None for marking in markings))
    yield from share(f"{name}: marked incorrect", (marking.verdict is Verdict.INCORRECT for marking in markings))


def _without_key(responses: Sequence[Response]) -> list[Response]:
    return [replace(response, question=replace(response.question, key="")) for response in responses]
