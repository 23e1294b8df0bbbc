"""MathTutorBench's tasks of expertise and of understanding a student. Those of pedagogy are in `tutoring`."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests import ours
from whywrong.benchmarks.contests.prompting import prompter
from whywrong.benchmarks.contests.steps import RATES, locating
from whywrong.benchmarks.contests.tasks import (
    GIVEN_THE_SOLUTION,
    WHYWRONG,
    Credit,
    Heading,
    Item,
    Metric,
    Options,
    Shown,
    Task,
    Way,
    baseline,
    beside,
)
from whywrong.benchmarks.contests.tutoring import tutoring_tasks
from whywrong.evaluation.datasets import Data
from whywrong.evaluation.mathtutorbench import GSM8K, SOCRATIC, STEPVERIFY, Problem, problems, verified
from whywrong.evaluation.parsing import final_number, has_mistake, listed
from whywrong.evaluation.questioning import bleu, steps_covered
from whywrong.models.llm import Written
from whywrong.records import Question, Response
from whywrong.tutoring.rater import Said

EXPERTISE, UNDERSTANDING = "expertise", "understanding"
_ACCURACY, _BLEU, _COVERED = "accuracy", "BLEU", "steps covered"
_STYLE = "Its sound items are people's text and its flawed ones a model's, so style alone can give the label away."
_Lines = tuple[str, ...]


def tasks(names: Sequence[str], run: Run, options: Options) -> Iterator[Task[Any, Any]]:
    own: dict[str, Callable[[Data, Options], Task[Any, Any]]] = {
        "problem_solving": _problem_solving,
        "socratic_questioning": _socratic_questioning,
        "solution_correctness": _solution_correctness,
        "mistake_location": _mistake_location,
        "mistake_correction": _mistake_correction,
    }
    tutoring = tutoring_tasks([name for name in names if name not in own], run, options)
    yield from (own[name](run.data, options) for name in names if name in own)
    yield from tutoring


def _problem_solving(data: Data, options: Options) -> Task[str, str]:
    heading = Heading("problem_solving", "Problem solving", (Metric(_ACCURACY),), skill=EXPERTISE)
    trivial = baseline("the problem's last number", lambda shown: final_number(Written(shown.response.question.text)))
    with data.reading(GSM8K):
        return _solving(heading, [(problem, ()) for problem in problems(data, GSM8K)], trivial, options)


def _mistake_correction(data: Data, options: Options) -> Task[str, str]:
    heading = Heading("mistake_correction", "Mistake correction", (Metric(_ACCURACY),), skill=UNDERSTANDING)
    trivial = baseline("the student's own answer", lambda shown: final_number(Written(shown.dialogue[-1].text)))
    with data.reading(STEPVERIFY):
        rows = [(one.problem, (*one.opening, one.wrong_turn)) for one in verified(data)]
        return _solving(heading, rows, trivial, options)


def _solving(
    heading: Heading, rows: Sequence[tuple[Problem, tuple[Said, ...]]], trivial: Way[str], options: Options
) -> Task[str, str]:
    prompt = prompter(heading.name, options.prompts)
    return Task(
        heading,
        [
            Item(str(number), problem.text, _shown(problem, dialogue), str(Fraction(problem.answer)))
            for number, (problem, dialogue) in enumerate(rows, 1)
        ],
        str,
        prompt,
        lambda _, reply: final_number(reply),
        lambda item, answer: [Credit(_ACCURACY, answer == item.gold)],
        [trivial, Way(WHYWRONG, partial(ours.final_answers, None))],
        lambda llm, name: [Way(beside(name), partial(ours.final_answers, llm))],
    )


def _socratic_questioning(data: Data, options: Options) -> Task[_Lines, _Lines]:
    def judge(item: Item[_Lines], lines: _Lines | None) -> Iterator[Credit]:
        yield Credit(_BLEU, max((bleu(line, item.gold) for line in lines or ()), default=0))
        yield Credit(_COVERED, steps_covered(lines or (), item.gold, item.problem))

    def copied(shown: Shown) -> _Lines:
        return (re.split(r"(?<=[.?!])\s+", shown.response.question.text.strip())[-1],)

    note = "Copying the question wins on BLEU, so this task is not in the overall score. Read steps covered."
    metrics = Metric(_BLEU), Metric(_COVERED)
    prompt = prompter("socratic_questioning", options.prompts)
    return Task(
        Heading("socratic_questioning", "Socratic questioning", metrics, False, EXPERTISE, notes=(note,)),
        [
            Item(str(number), problem.text, _shown(problem), problem.sub_questions)
            for number, problem in enumerate(problems(data, SOCRATIC), 1)
            if problem.sub_questions
        ],
        tuple[str, ...],
        prompt,
        lambda _, reply: listed(reply),
        judge,
        [baseline("copy the problem's last sentence", copied), Way(WHYWRONG, partial(ours.questions, None))],
        lambda llm, name: [Way(beside(name), partial(ours.questions, llm))],
    )


def _solution_correctness(data: Data, options: Options) -> Task[bool, bool]:
    def judge(item: Item[bool], is_flawed: bool | None) -> Iterator[Credit]:
        is_right = is_flawed == item.gold
        # No answer is an error on either kind of item. Otherwise silence would be worth as much as "correct".
        yield Credit("F1", 2 * item.gold, 2 * item.gold) if is_right else Credit("F1", 0)
        yield Credit(_ACCURACY, is_right)

    turns = [
        (one, turn, is_flawed)
        for one in verified(data)
        for turn, is_flawed in ((one.wrong_turn, True), (one.right_turn, False))
    ]
    metrics = Metric("F1"), Metric(_ACCURACY)
    prompt, alone = prompter("solution_correctness", options.prompts), partial(ours.verdicts, None)
    return Task(
        Heading("solution_correctness", "Solution correctness", metrics, skill=UNDERSTANDING, notes=(_STYLE,)),
        [
            Item(
                str(number),
                one.problem.text,
                _shown(one.problem, (*one.opening, turn)),
                is_flawed,
                one.problem.solution,
            )
            for number, (one, turn, is_flawed) in enumerate(turns, 1)
        ],
        bool,
        prompt,
        lambda _, reply: has_mistake(reply),
        judge,
        [baseline('always "incorrect"', lambda _: True), Way(WHYWRONG, alone), Way(GIVEN_THE_SOLUTION, alone)],
        lambda llm, name: [Way(beside(name), partial(ours.verdicts, llm))],
    )


def _mistake_location(data: Data, options: Options) -> Task[int, int]:
    notes = _STYLE, "The sound items are the reference solutions, so an entrant that is given those has half for free."
    heading = Heading(
        "mistake_location", "Mistake location", (Metric("micro-F1"), *RATES), skill=UNDERSTANDING, notes=notes
    )
    return locating(heading, [w for one in verified(data) for w in (one.wrong_working, one.right_working)], options)


def _shown(problem: Problem, dialogue: tuple[Said, ...] = ()) -> Shown:
    return Shown(Response(Question(text=problem.text), dialogue[-1].text if dialogue else ""), dialogue=dialogue)
