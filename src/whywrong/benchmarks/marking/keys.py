"""Keys that we work out from the question alone: how often we give one, and how often it is not the published one."""

from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.evaluation.eedi import distractors
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.word_problems import gsm8k
from whywrong.marking import mark
from whywrong.records import Verdict


def measure(run: Run) -> Iterator[Figure]:
    eedi = {item.question.text: item.question.key for item in distractors(run.data) if item.calculation}
    stories = {item.problem: item.solution.rpartition("####")[2] for item in gsm8k(run.data)}
    for name, keys in (("Eedi calculations", eedi), ("GSM8K word problems", stories)):
        markings = {question: mark(question, answer=key) for question, key in keys.items()}
        decided = {question: m for question, m in markings.items() if m.verdict in (Verdict.CORRECT, Verdict.INCORRECT)}
        for question, marking in decided.items():
            if marking.verdict is Verdict.INCORRECT:
                run.miss(f"{question} | {marking.reason}")
        yield from share(f"{name}, with no key: decided", (question in decided for question in markings))
        wrong = (marking.verdict is Verdict.INCORRECT for marking in decided.values())
        yield from share(f"{name}, with no key: of those, the right answer called incorrect", wrong)
