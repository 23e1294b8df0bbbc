"""Whether the ladder's hints for word problems give the answer away, or praise a wrong step.

The check for the answer shares no code with the guard: it reads numbers by itself, and excuses none.
"""

import re
from collections.abc import Iterator
from fractions import Fraction

from whywrong.benchmarks import Run
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.word_problems import LabelledWorking, mr_gsm8k, stepverify
from whywrong.hints import Move, ladder
from whywrong.hints.pointing import right_steps
from whywrong.marking import mark
from whywrong.records import InputError
from whywrong.tutoring import Tutor
from whywrong.tutoring.moves import trouble_in

_NUMERAL = re.compile(r"(\d[\d,]*(?:\.\d+)?|\.\d+)(?:/([1-9]\d*))?(%?)")
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_WORDS: dict[str, Fraction | int] = {word: value for value, word in enumerate(_UNITS.split())}
_WORDS |= {word: 10 * n for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)}
_WORDS |= {"dozen": 12, "hundred": 100, "thousand": 1000, "half": Fraction(1, 2), "quarter": Fraction(1, 4)}


def measure(run: Run) -> Iterator[Figure]:
    tutor = Tutor()
    for name, items in (("StepVerify", stepverify(run.data)), ("MR-GSM8K", mr_gsm8k(run.data))):
        leaks, copies, earned, guided = [], [], [], []
        for item in items:
            working, answer = "\n".join(item.parts), numbers_in(item.solution.split()[-1])
            if item.wrong is None:
                continue
            try:
                dialogue = tutor.start(item.problem, working, solution=item.solution)
            except InputError:
                continue
            trouble = trouble_in(dialogue, tutor.catalogue)
            rungs = [] if dialogue.finished else list(ladder(trouble))
            texts = filter(None, (mark(item.problem, working, solution=item.solution).hint, *map(str, rungs)))
            for text in texts:
                leaks.append(bool(answer & numbers_in(text)))
                if leaks[-1]:
                    run.miss(f"{item.problem} | {text}")
            copies.append(bool(answer & numbers_in(item.solution.strip().rpartition("\n")[0])))
            guided.append(any(hint.values and hint.move is Move.ASK for hint in rungs))
            if trouble.fault and (praised := right_steps(trouble.question, trouble.checked)):
                earned.append(trouble.checked.steps[praised[-1]].start < _start_of_error(item))
        yield from share(f"{name}: hints that hold the answer's number, in digits or words", leaks)
        yield from share(f"{name}: control, the same check on the worked solution", copies)
        yield from share(f"{name}: workings that get a sub-question", guided)
        yield from share(f"{name}: praised lines that come before the labelled error", earned)


def numbers_in(text: str) -> set[Fraction]:
    """Every number in a text, with a percentage both as it stands and as a fraction."""
    found = {Fraction(_WORDS[word]) for word in re.findall("[a-z]+", text.lower()) if word in _WORDS}
    for top, bottom, percent in _NUMERAL.findall(text):
        value = Fraction(top.replace(",", "")) / int(bottom or 1)
        found |= {value, value / 100} if percent else {value}
    return found


def _start_of_error(item: LabelledWorking) -> int:
    return sum(len(part) + 1 for part in "\0".join(item.parts).lstrip().split("\0")[: item.wrong])
