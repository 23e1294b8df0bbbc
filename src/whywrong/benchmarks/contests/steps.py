"""The first wrong step of a working, or that it has none."""

from collections.abc import Iterator, Sequence
from functools import partial

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests import ours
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
)
from whywrong.benchmarks.marking.word_problems import first_new_number
from whywrong.evaluation.parsing import wrong_step
from whywrong.evaluation.word_problems import LabelledWorking, bigbench, mr_gsm8k, processbench, stepverify
from whywrong.models.llm import Written
from whywrong.records import Question, Response

RATES = (Metric("located, of flawed work"), Metric("false alarms, on sound work", Better.LOWER))
_SETS = {
    "stepverify": ("StepVerify", "stepverify/dataset.json", stepverify),
    "mr_gsm8k": ("MR-GSM8K", "mr_gsm8k/test.json", mr_gsm8k),
    "processbench": ("ProcessBench", "processbench/math.json", processbench),
    "bigbench": ("BIG-Bench Mistake", "bigbench_mistake/multistep_arithmetic.jsonl", bigbench),
}


def tasks(names: Sequence[str], run: Run, options: Options) -> Iterator[Task[int, int]]:
    for name in names:
        title, file, load = _SETS[name]
        with run.data.reading(file):
            workings = load(run.data)
        yield locating(Heading(name, title, (Metric("accuracy"), *RATES)), workings, options)


def locating(heading: Heading, workings: Sequence[LabelledWorking], options: Options) -> Task[int, int]:
    """Steps are numbered from 1, and 0 is for none."""

    def judge(item: Item[int], step: int | None) -> Iterator[Credit]:
        yield Credit(heading.metrics[0].name, step == item.gold)
        yield Credit(RATES[0].name, step == item.gold) if item.gold else Credit(RATES[1].name, bool(step))

    items = [
        Item(str(number), one.problem, _shown(one), 0 if one.wrong is None else one.wrong + 1, one.solution)
        for number, one in enumerate(workings, 1)
    ]
    prompt, alone = prompter("mistake_location", options.prompts), partial(ours.wrong_steps, None)
    ways = [baseline('always "no error"', lambda _: 0), baseline("always step 1", lambda _: 1), Way(WHYWRONG, alone)]
    if any(item.reference for item in items):
        ways += [baseline("first new number, given the reference solution", _new, True), Way(GIVEN_THE_SOLUTION, alone)]
    return Task(
        heading,
        items,
        int,
        prompt,
        _named_step,
        judge,
        ways,
        lambda llm, name: [Way(beside(name), partial(ours.wrong_steps, llm))],
    )


def _shown(working: LabelledWorking) -> Shown:
    return Shown(Response(Question(text=working.problem), "\n".join(working.parts)), tuple(working.parts))


def _named_step(shown: Shown, reply: Written) -> int | None:
    """A larger number is no step, and most likely the problem's answer. A few labels name the line after the last."""
    step = wrong_step(reply)
    return step if step is not None and step <= len(shown.parts) + 1 else None


def _new(shown: Shown) -> int:
    question = shown.response.question
    return first_new_number(LabelledWorking(question.text, question.solution, list(shown.parts), None)) + 1
