"""The steps that exact checks could not judge, where none of the others is proved wrong."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from whywrong.marking.consulting.material import Material
from whywrong.marking.consulting.verifying import Evidence, objection_to, sentence
from whywrong.marking.consulting.voting import agreed, left_open, only
from whywrong.models.llm import Cause, LanguageModel, Undecided
from whywrong.records import Kind, Marking, Response, Source, Status, Verdict

_ARGUMENT_WORDS = 6
"""Beside a right answer, a shorter line is a label or a sum, and not worth a request."""


@dataclass(frozen=True, slots=True)
class LineJudgement(Evidence):
    follows: bool | None


@dataclass(frozen=True, slots=True)
class LineJudgements:
    judgements: tuple[LineJudgement, ...]


def start_examining(model: LanguageModel, response: Response, marking: Marking) -> Callable[[], Marking] | None:
    numbers = _open_steps(marking)
    if not numbers:
        return None
    material = Material(response, marking)
    asked = model.ask(material.prompt("steps", {"lines_to_judge": numbers}), LineJudgements)

    def finish() -> Marking:
        replies, lines = asked.result(), material.lines
        outcomes = {n: agreed(replies, partial(_vote, n, lines), lambda a, b: a.follows == b.follows) for n in numbers}
        return _with_judgements(marking, outcomes)

    return finish


def _open_steps(marking: Marking) -> list[int]:
    explained = marking.diagnosis is not None and marking.diagnosis.kind is not Kind.SOUND
    if marking.first_wrong_step or explained:
        return []
    unchecked = {n: step for n, step in enumerate(marking.steps, 1) if step.status is Status.UNCHECKED}
    argues = any(sum(map(str.isalpha, step.text.split())) >= _ARGUMENT_WORDS for step in unchecked.values())
    return list(unchecked) if argues or marking.verdict is not Verdict.CORRECT else []


def _vote(number: int, lines: Sequence[str], reply: LineJudgements) -> LineJudgement | Undecided:
    judgement = only(entry for entry in reply.judgements if entry.line == number)
    if isinstance(judgement, Undecided):
        return judgement
    if judgement.follows is None:
        return Undecided(Cause.ABSTAINED)
    return objection_to(judgement, lines) or judgement


def _with_judgements(marking: Marking, outcomes: Mapping[int, LineJudgement | Undecided]) -> Marking:
    steps = list(marking.steps)
    left: dict[Undecided, list[str]] = {}
    for number, outcome in outcomes.items():
        if isinstance(outcome, LineJudgement):
            status, reason = (Status.VALID, None) if outcome.follows else (Status.WRONG, sentence(outcome.reason))
            steps[number - 1] = replace(steps[number - 1], status=status, reason=reason, source=Source.LLM)
        elif outcome.cause is not Cause.ABSTAINED:
            left.setdefault(outcome, []).append(str(number))
    for why, numbers in left.items():
        marking = left_open(marking, f"judge line{'s' * (len(numbers) > 1)} {', '.join(numbers)}", why)
    first_wrong = next((n for n, step in enumerate(steps, 1) if step.status is Status.WRONG), None)
    if first_wrong is None:
        return replace(marking, steps=tuple(steps))
    return replace(
        marking,
        steps=tuple(steps),
        first_wrong_step=first_wrong,
        candidates=tuple(candidate for candidate in marking.candidates if candidate.kind is not Kind.SOUND),
        diagnosis=None,
        # Only a wrong answer bears the model out.
        needs_review=marking.needs_review or marking.verdict is not Verdict.INCORRECT,
    )
