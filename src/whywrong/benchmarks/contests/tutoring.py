"""MathTutorBench's tasks of pedagogy: a tutor's next turn, against the one that the teacher really gave."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests import ours
from whywrong.benchmarks.contests.judges import Judge, judge_of
from whywrong.benchmarks.contests.prompting import prompter
from whywrong.benchmarks.contests.tasks import (
    GIVEN_THE_SOLUTION,
    WHYWRONG,
    Better,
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
    sampled,
)
from whywrong.benchmarks.tutoring.hints import numbers_in
from whywrong.evaluation.mathtutorbench import DIALOGUES, HARD_DIALOGUES, subject_of, teachers_replies
from whywrong.evaluation.parsing import next_turn
from whywrong.hints.wording import sentences
from whywrong.records import Question, Response
from whywrong.tutoring.rater import Reply

PEDAGOGY, WIN_RATE = "pedagogy", "win rate"
_TITLES = {"scaffolding": "Scaffolding", "pedagogy_following": "Pedagogy following"}
_UNSEEN = f"{WIN_RATE}, on problems new to the rater"
_BRIEF, _TELLS = Metric("two sentences at most"), Metric("says the answer's number", Better.LOWER)
_STOCK_QUESTION = "Can you explain how you got that?"
_CIRCULAR = "This rater is whywrong's own. Its win rates can't be set beside those of the published reward model."


def tutoring_tasks(names: Sequence[str], run: Run, options: Options) -> Iterator[Task[Reply, str]]:
    """A rater that was named is opened at once, so that a wrong folder costs no request. The published one can wait."""
    judge = cache(partial(judge_of, run, options))
    if names and run.model:
        judge()
    files = ((name, HARD_DIALOGUES if name.endswith("_hard") else DIALOGUES) for name in names)
    loaded = ((name, teachers_replies(run.data, file)) for name, file in files)
    return (_task(name, replies, judge(), run, options) for name, replies in loaded if replies)


def _task(name: str, replies: Sequence[Reply], judge: Judge | str, run: Run, options: Options) -> Task[Reply, str]:
    def credits(item: Item[Reply], text: str | None) -> Iterator[Credit]:
        teachers = item.gold
        if isinstance(judge, Judge):
            wins = text is not None and judge.score(replace(teachers, text=text)) > judge.score(teachers)
            yield from (Credit(WIN_RATE, wins), Credit(_after(len(teachers.dialogue)), wins))
            if judge.has_seen(teachers) is False:
                yield Credit(_UNSEEN, wins)
        yield Credit(_BRIEF.name, text is not None and len(sentences(text)) <= 2)
        if text is not None and (answer := _kept_back(teachers)):
            yield Credit(_TELLS.name, bool(answer & numbers_in(text)))

    every = [
        Item(str(number), subject_of(reply), _shown(reply), reply, reply.solution)
        for number, reply in enumerate(replies, 1)
    ]
    items, kind = sampled(every, options.limit, run.seed), name.removesuffix("_hard")
    prompt, alone = prompter(kind, options.prompts), partial(ours.next_turns, None)
    return Task(
        _heading(name, _TITLES[kind] + " (hard)" * (kind != name), [item.gold for item in items], judge),
        items,
        str,
        prompt,
        lambda _, reply: next_turn(reply),
        credits,
        [
            baseline(f'always "{_STOCK_QUESTION}"', lambda _: _STOCK_QUESTION),
            baseline("recite the reference solution", lambda shown: shown.response.question.solution or None, True),
            Way(WHYWRONG, alone),
            Way(GIVEN_THE_SOLUTION, alone),
        ],
        lambda llm, name: [Way(beside(name), partial(ours.next_turns, llm))],
    )


def _heading(name: str, title: str, replies: Sequence[Reply], judge: Judge | str) -> Heading:
    if isinstance(judge, str):
        return Heading(name, title, (replace(_BRIEF, better=Better.NEITHER), _TELLS), False, notes=(judge,))
    seen = [judge.has_seen(reply) for reply in replies]
    overlap = f"It was trained on the problems or lessons of {seen.count(True):,} of these {len(seen):,} items"
    unknown = f", and can't be cleared of {seen.count(None):,} more" if None in seen else ""
    notes = (
        f"Win rates are by {judge.name}, which is shown the reference solution. {overlap}{unknown}.",
        *[_CIRCULAR] * judge.is_ours,
    )
    rates = WIN_RATE, _UNSEEN, *map(_after, sorted({len(reply.dialogue) for reply in replies}))
    return Heading(name, title, (*map(Metric, rates), _BRIEF, _TELLS), True, PEDAGOGY, judge.name, notes)


def _shown(reply: Reply) -> Shown:
    return Shown(Response(Question(text=reply.question)), dialogue=reply.dialogue)


def _after(turns: int) -> str:
    return f"{WIN_RATE}, after {turns} turns"


def _kept_back(reply: Reply) -> set[object]:
    """The answer, unless the problem or the dialogue already holds that number."""
    said = " ".join((reply.question, *(turn.text for turn in reply.dialogue)))
    return {*numbers_in("".join(reply.solution.split()[-1:])) - numbers_in(said)}
