"""whywrong's own answers to tasks that were set for language models. Where the product would decline, so do these."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial

from whywrong.benchmarks.contests.tasks import Shown
from whywrong.benchmarks.marking.workings import wrong_part
from whywrong.evaluation.parsing import final_number
from whywrong.hints.sub_questions import outstanding, sub_questions
from whywrong.marking import mark, mark_responses
from whywrong.marking.consulting.material import as_text, instructions
from whywrong.marking.consulting.rounds import overlapped
from whywrong.marking.consulting.solving import Solution, Solver
from whywrong.models.llm import LanguageModel, Prompt, Written
from whywrong.records import InputError, Marking, Question, Response, Verdict
from whywrong.tutoring import Tutor
from whywrong.tutoring.rater import Role


def markings(llm: LanguageModel | None, shown: Sequence[Shown]) -> Iterator[Marking]:
    """Each distinct response is marked once, in a class of its own, so that no item is evidence for another."""
    distinct = dict.fromkeys(one.response for one in shown)
    alone = (replace(response, class_id=str(number)) for number, response in enumerate(distinct))
    marked, found = zip(distinct, mark_responses(alone, llm=llm), strict=True), dict[Response, Marking]()
    for one in shown:
        if one.response not in found:
            found.update([next(marked)])
        yield found[one.response]


def verdicts(llm: LanguageModel | None, shown: Sequence[Shown]) -> Iterator[bool | None]:
    """Whether each solution has a mistake."""
    for marking in markings(llm, shown):
        is_flawed = marking.verdict is Verdict.INCORRECT or marking.first_wrong_step is not None
        yield is_flawed if is_flawed or marking.verdict is Verdict.CORRECT else None


def wrong_steps(llm: LanguageModel | None, shown: Sequence[Shown]) -> Iterator[int]:
    for one, marking in zip(shown, markings(llm, shown), strict=True):
        part = wrong_part(marking, list(one.parts))
        yield 0 if part is None else part + 1


def final_answers(llm: LanguageModel | None, shown: Sequence[Shown]) -> Iterator[str | None]:
    return (final_number(Written(question.key)) for question in _solved(llm, shown))


def questions(llm: LanguageModel | None, shown: Sequence[Shown]) -> Iterator[tuple[str, ...] | None]:
    """The tutor's sub-questions, which need a worked solution."""
    for question in _solved(llm, shown):
        hints = (next(sub_questions(question, quantity), None) for quantity in outstanding(question, ()))
        yield tuple(hint.text for hint in hints if hint) or None


def next_turns(llm: LanguageModel | None, shown: Sequence[Shown]) -> Iterator[str | None]:
    # The tutor waits for each of its drafts, so dialogues overlap only in threads.
    with ThreadPoolExecutor(llm.settings.concurrency if llm else 1) as threads:
        said = (tuple(turn.text for turn in one.dialogue if turn.role is Role.STUDENT) for one in shown)
        yield from threads.map(cache(partial(_next_turn, llm)), _solved(llm, shown), said)


def _next_turn(llm: LanguageModel | None, question: Question, said: tuple[str, ...]) -> str | None:
    """It hears the student's turns as if they were replies to its own. With no key, it has only a marking's hint."""
    *before, last = said or ("",)
    begin = partial(Tutor.start, question=question.text, key=question.key, solution=question.solution)
    try:
        if not before:
            return begin(Tutor(llm=llm), working=last).reply
        dialogue = begin(Tutor(), working=before[0])
        for message in before[1:]:
            dialogue = Tutor().reply(dialogue, message)
        return Tutor(llm=llm).reply(dialogue, last).reply
    except InputError:
        return mark(question.text, last, key=question.key, solution=question.solution).hint


def _solved(llm: LanguageModel | None, shown: Sequence[Shown]) -> Iterator[Question]:
    """Each question, with the key that exact maths finds, or else a model's solution that passes the checks."""
    solver = Solver(llm, lambda response: next(mark_responses([response]))) if llm else None

    @cache
    def start(question: Question) -> Callable[[], Question]:
        if question.solution:
            return lambda: question
        exact = Marking(None, None, None, Verdict.UNSURE, key=mark(question.text, answer="0").key)
        finish = solver.start(Response(question), exact) if solver else None
        if not (llm and finish):
            return lambda: replace(question, key=exact.key or "")
        return cache(lambda: _worked(llm, question, key) if (key := finish().key) else question)

    started = (start(one.response.question) for one in shown)
    return overlapped(llm, started) if llm else (finish() for finish in started)


def _worked(llm: LanguageModel, question: Question, key: str) -> Question:
    """The solver keeps only the key. The lines that it checked are in the cache."""
    prompt = Prompt(instructions("solve"), as_text({"question": question.text.strip()}))
    replies = (reply for reply in llm.ask(prompt, Solution).result() if isinstance(reply, Solution))
    lines = next((reply.lines for reply in replies if (reply.answer or "").strip() == key), ())
    return replace(question, key=key, solution="\n".join(lines))
