"""A key for a question that has none, worked out once, by a model that sees no student's work."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cache

from whywrong.grading import without_marks
from whywrong.marking.consulting.material import as_text, instructions
from whywrong.marking.consulting.verifying import is_quoted, sentence, unverified
from whywrong.marking.consulting.voting import agreed, left_open
from whywrong.maths import Equality, compare
from whywrong.models.llm import Cause, LanguageModel, Prompt, Undecided, anonymiser
from whywrong.questions import Task, read_task
from whywrong.records import Marking, Question, Response, Source, Status, Verdict
from whywrong.steps import check


@dataclass(frozen=True, slots=True)
class Solution:
    facts: tuple[str, ...]
    lines: tuple[str, ...]
    answer: str | None


class Solver:
    """Remembers each question, so that a class is marked against one key."""

    def __init__(self, model: LanguageModel, mark: Callable[[Response], Marking]) -> None:
        self._model, self._mark = model, mark
        self._keys: dict[str, Callable[[], str | Undecided]] = {}

    def start(self, response: Response, marking: Marking) -> Callable[[], Marking] | None:
        question = without_marks(response.question.text).strip()
        has_key = marking.key or response.question.key.strip() or response.question.solution.strip()
        if has_key or not question or marking.verdict is not Verdict.UNSURE:
            return None
        if question not in self._keys:
            shown = anonymiser(response)(question)
            asked = self._model.ask(Prompt(instructions("solve"), as_text({"question": shown})), Solution)
            self._keys[question] = cache(lambda: _agreed_key(asked, shown))
        return lambda: self._marked(response, marking, self._keys[question]())

    def _marked(self, response: Response, exact: Marking, key: str | Undecided) -> Marking:
        if isinstance(key, Undecided):
            return exact if key.cause is Cause.ABSTAINED else left_open(exact, "work out a key", key)
        keyed = self._mark(replace(response, question=replace(response.question, key=key)))
        marking = replace(
            exact,
            verdict=keyed.verdict,
            reason=keyed.reason,
            key=key,
            answer=keyed.answer,
            source=Source.LLM,
            # Its arithmetic is checked, but not its reading of the story. Only a student who agrees confirms that.
            needs_review=keyed.needs_review or keyed.verdict is not Verdict.CORRECT,
            notes=(*exact.notes, f"The key, {key}, was worked out by a language model."),
        )
        if exact.first_wrong_step:
            return marking
        steps = tuple(
            replace(new, source=Source.LLM) if old.status is Status.UNCHECKED and new.status != old.status else old
            for old, new in zip(exact.steps, keyed.steps, strict=True)
        )
        return replace(
            marking,
            steps=steps,
            first_wrong_step=next((n for n, step in enumerate(steps, 1) if step.status is Status.WRONG), None),
            candidates=tuple(replace(candidate, source=Source.LLM) for candidate in keyed.candidates),
            diagnosis=keyed.diagnosis and replace(keyed.diagnosis, source=Source.LLM),
            hint=keyed.hint,
        )


def _agreed_key(asked: Future[list[Solution | Undecided]], question: str) -> str | Undecided:
    return agreed(
        asked.result(),
        lambda solution: _verified_key(solution, question),
        lambda first, other: compare(first, other).verdict is Equality.EQUAL,
    )


def _verified_key(solution: Solution, question: str) -> str | Undecided:
    key = sentence(solution.answer or "")
    if not key:
        return Undecided(Cause.ABSTAINED)
    # A fact may be as short as "12 eggs", so it is enough that it is there.
    if not solution.facts or not all(is_quoted(fact, question, shortest=1) for fact in solution.facts):
        return unverified("it quotes words that are not in the question")
    return _fault_in("\n".join(solution.lines), read_task(Question(text=question, key=key))) or key


def _fault_in(working: str, task: Task) -> Undecided | None:
    """A model gets none of a student's benefit of the doubt. Only an equation that it sets up may go unproved."""
    checked = check(task, working)
    for step, trees in zip(checked.steps, checked.lines, strict=True):
        if step.status is Status.WRONG:
            return unverified(f"its line {step.text} is wrong")
        # On its own, so that the question's amounts can't excuse it as shorthand.
        is_sum = any(tree.op == "rel" and not tree.symbols for tree in trees)
        if is_sum and any(alone.status is not Status.VALID for alone in check(Task(), step.text).steps):
            return unverified(f"its line {step.text} can't be checked")
    proved = [step for step in checked.steps if step.status is Status.VALID]
    if not proved:
        return unverified("none of its working can be checked")
    if check(task, working[: proved[-1].end]).ruling.verdict is not Verdict.CORRECT:
        return unverified("its working does not end in its answer")
    return None
