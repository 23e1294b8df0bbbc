"""The hints for one error, lightest first. A marking's hint and a dialogue's turns are rungs of this one ladder."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice

from flint import fmpq

from whywrong.hints.examples import like_it, worked
from whywrong.hints.pointing import named, reached, right_steps
from whywrong.hints.probes import comparisons, trials
from whywrong.hints.rungs import Hint, Move
from whywrong.hints.secrets import Secret, secret_of
from whywrong.hints.sub_questions import is_story, outstanding, sub_questions
from whywrong.hints.wording import closed_by, led_by, phrase, phrases
from whywrong.misconceptions import Catalogue, Misconception
from whywrong.questions import Goal, Task, read_task
from whywrong.records import Diagnosis, Kind, Marking, Question, Verdict
from whywrong.steps import Checked, Fault, Ruling

_ROUNDS = 3
"""Times that the ladder comes back to the idea, each with a new number to try and a new example."""


@dataclass(frozen=True, slots=True)
class Trouble:
    """What a student is stuck on."""

    question: Question
    """With no marks in its solution."""
    checked: Checked
    """Their work so far."""
    diagnosis: Diagnosis | None
    catalogue: Catalogue
    found: Collection[fmpq] = ()
    """In a word problem, quantities that they have found since."""

    @property
    def task(self) -> Task:
        return read_task(self.question)

    @property
    def fault(self) -> Fault | None:
        return self.checked.faults[0] if self.checked.faults else None

    @property
    def entry(self) -> Misconception | None:
        """The catalogue's entry for stopping early is about stories."""
        diagnosis = self.diagnosis
        is_named = diagnosis and (diagnosis.kind is Kind.MISCONCEPTION or is_story(self.question))
        return self.catalogue.get(diagnosis.id) if diagnosis and is_named else None

    @property
    def secret(self) -> Secret:
        """The answer, with no mention of it allowed."""
        return _secret(self.question)

    def allows(self, hint: Hint) -> bool:
        """A story's hints can do without the answer's number even where the story has it, and so they do."""
        if not self.secret.is_in(text := str(hint)):
            return True
        seen = self.question.text, *(step.text for step in self.checked.steps)
        return not is_story(self.question) and not secret_of(self.task, seen).is_in(text)

    def line(self, step: int) -> str:
        """How a hint names one of the student's lines."""
        return named(self.checked, step, self.secret if is_story(self.question) else None)


@lru_cache(maxsize=256)
def _secret(question: Question) -> Secret:
    return replace(secret_of(read_task(question), ()), is_strict=True)


def hint_for(trouble: Trouble) -> str:
    """The first two rungs in one: where to look, and the first question."""
    fault = trouble.fault
    where = phrase("look", line=trouble.line(fault.step)) if fault and trouble.checked.steps[1:] else ""
    first = next(_questions(trouble), None) or next(filter(trouble.allows, _teaching(trouble)), None)
    return led_by(where, (first or _unexplained(trouble)[0]).text)


def hint_after(question: Question, marking: Marking, catalogue: Catalogue) -> str | None:
    """The hint for a marking that a person or a model has changed, so that its steps are all that we know of it."""
    step = marking.first_wrong_step
    if not step and marking.verdict is not Verdict.INCORRECT:
        return None
    checked = Checked(Ruling(marking.verdict), marking.steps, (Fault(step - 1, None, None),) if step else ())
    return hint_for(Trouble(question, checked, marking.diagnosis, catalogue))


def ladder(trouble: Trouble) -> Iterator[Hint]:
    """Every hint that keeps the answer back. Each is made only when it is asked for."""
    return filter(trouble.allows, _rungs(trouble))


def next_quantity(trouble: Trouble) -> Iterator[Hint]:
    """In a word problem, the ways to ask for the first quantity that the student has not found."""
    found = {*trouble.found, *reached(trouble.question, trouble.checked)}
    for quantity in outstanding(trouble.question, found)[:1]:
        yield from filter(trouble.allows, sub_questions(trouble.question, quantity))


def _rungs(trouble: Trouble) -> Iterator[Hint]:
    yield from _pointers(trouble)
    questions, towards = _questions(trouble), next_quantity(trouble)
    yield from islice(questions, 2)
    yield from islice(towards, 2)
    ideas = _teaching(trouble)[1:]
    closers = phrases("apply" if trouble.checked.faults else "apply_afresh")
    for round in range(_ROUNDS):
        for index, idea in enumerate(ideas):
            yield replace(idea, text=closed_by(idea.text, closers[(index - round) % len(closers)]))
        yield from islice(filter(trouble.allows, _examples(trouble, round)), 1)
        yield from chain(islice(towards, 1), islice(questions, 1))
        yield from (Hint(Move.PROMPT, prompt) for prompt in phrases("prompts")[round::_ROUNDS])


def _pointers(trouble: Trouble) -> Iterator[Hint]:
    fault, checked = trouble.fault, trouble.checked
    if fault and (checked.steps[1:] or any(tree.op == "rel" or tree.symbols for tree in checked.lines[0])):
        praised = (trouble.line(step) for step in reversed(right_steps(trouble.question, checked)))
        right = next((line for line in praised if line.startswith('"')), None)
        # Only a proof earns "what went wrong". A step that parts from the solution is a judgement.
        name = "point_gently" if fault.before is None else "point"
        yield Hint(Move.POINT, phrase(name + "_after_praise" * bool(right), line=trouble.line(fault.step), right=right))
    elif checked.ruling.verdict is Verdict.INCORRECT and not checked.ruling.right_value:
        yield Hint(Move.POINT, phrase("point_at_answer"))


def _questions(trouble: Trouble) -> Iterator[Hint]:
    """Two expressions to compare are the sharpest question that we have, but a teacher's own comes first."""
    fault, first = trouble.fault, filter(trouble.allows, _teaching(trouble)[:1])
    if fault is None or fault.before is None or fault.after is None:
        yield from first
        return
    compared = comparisons(fault.before, fault.after, trouble.secret)
    is_own = trouble.entry is not None and trouble.catalogue.is_own(trouble.entry.id)
    yield from islice(compared, 0 if is_own else 1)
    yield from first
    yield from compared
    if trouble.entry is None or fault.before.symbols:  # Working it out again would only repeat a misconception.
        yield from filter(trouble.allows, trials(fault.before, fault.after))


def _teaching(trouble: Trouble) -> list[Hint]:
    """A question, the idea and the method."""
    if not trouble.entry or not trouble.entry.hints:
        return _unexplained(trouble)
    rungs = _as_rungs(trouble.entry.hints)
    # The catalogue's question is about an error, and a student who has written nothing has made none.
    return _unexplained(trouble)[:1] + rungs[1:] if trouble.checked.ruling.verdict is Verdict.BLANK else rungs


def _unexplained(trouble: Trouble) -> list[Hint]:
    fault, checked, task = trouble.fault, trouble.checked, trouble.task
    kind = trouble.diagnosis and trouble.diagnosis.kind
    if checked.ruling.verdict is Verdict.BLANK:
        name = "in_the_story" if trouble.found else "unstarted"
    elif kind is Kind.SLIP:
        name = "slip"
    elif checked.ruling.right_value and not fault and checked.steps and not task.forms and not task.accuracy:
        return _as_rungs(
            phrases("solving" if task.goal is Goal.SOLVE else "simplifying", line=trouble.line(len(checked.steps) - 1))
        )
    elif kind is Kind.UNCLEAR or (checked.ruling.right_value and not fault):
        name = "unfinished"
    elif fault and fault.before is None:
        name = "misread"
    else:
        name = "unexplained_step" if fault and checked.steps[1:] else "unexplained_answer"
    return _as_rungs(phrases(name))


def _as_rungs(texts: Collection[str]) -> list[Hint]:
    return [Hint((Move.ASK, Move.RECALL, Move.METHOD)[min(index, 2)], text) for index, text in enumerate(texts)]


def _examples(trouble: Trouble, round: int) -> Iterator[Hint]:
    method = [hint.text for hint in _teaching(trouble)[2:3] if trouble.entry]
    for question in like_it(trouble.question, trouble.entry, trouble.catalogue, round):
        if lines := question.solution.splitlines() or worked(question.text):
            # An answer alone shows nothing, so the method stands in for the working.
            shown = question.text, *(() if lines[1:] or question.solution else method), *lines
            yield Hint(Move.EXAMPLE, phrases("example")[round], shown)
