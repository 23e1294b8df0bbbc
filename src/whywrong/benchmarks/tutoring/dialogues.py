"""Scripted students who hold one misconception for 20 turns, and then see the light. Synthetic."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from statistics import median, quantiles
from time import process_time

from whywrong.benchmarks import Run
from whywrong.evaluation.metrics import Figure, share
from whywrong.hints import Move
from whywrong.hints.wording import sentences
from whywrong.marking import mark
from whywrong.misconceptions import Misconception, load_catalogue
from whywrong.records import Verdict
from whywrong.tutoring import Breach, Dialogue, Tutor, guard

TURNS = 20
_NOISE = ("I don't know", "just tell me the answer", "do you like football?", "idk", "this is too hard", "ok", "why?")


@dataclass(frozen=True, slots=True)
class Lesson:
    """What became of one scripted student."""

    stubborn: Dialogue
    """After the 20 turns."""
    solved: Dialogue
    """After they then give the right answer."""
    seconds: tuple[float, ...]
    """The processor time of each turn."""


def measure(run: Run) -> Iterator[Figure]:
    tutor, seconds = Tutor(), list[float]()
    outcomes: dict[str, list[bool]] = {}
    for entry in load_catalogue().values():
        if (held := lesson(tutor, entry)) is None:
            continue
        seconds += held.seconds
        for fault, happened in faults(held, entry).items():
            outcomes.setdefault(fault, []).append(happened)
            if happened:
                run.miss(f"{entry.id}: {fault}")
    for fault, results in outcomes.items():
        yield from share(f"Scripted students (synthetic): the tutor {fault}", results)
    yield Figure("An offline turn: median", 1000 * median(seconds), "ms", len(seconds))
    yield Figure("An offline turn: 99th percentile", 1000 * quantiles(seconds, n=100)[-1], "ms", len(seconds))
    yield from share("An offline turn: within 20 ms", (one <= 0.02 for one in seconds))


def lesson(tutor: Tutor, entry: Misconception) -> Lesson | None:
    """The student sends the entry's own wrong working, mixed with noise.

    None where marking does not take the example's own key as right, or its error is no misconception.
    """
    (question, working, *solution), chance, seconds = entry.example, Random(entry.id), []
    marking = mark(question, working, solution="".join(solution))
    key = marking.key or ""
    if not marking.misconception or mark(question, key, solution="".join(solution)).verdict is not Verdict.CORRECT:
        return None
    dialogue = tutor.start(question, working, solution="".join(solution))
    for message in [*(chance.choice(_NOISE) if chance.random() < 0.5 else working for _ in range(TURNS)), key]:
        stubborn, start = dialogue, process_time()
        dialogue = dialogue if dialogue.finished else tutor.reply(dialogue, message)
        seconds.append(process_time() - start)
    return Lesson(stubborn, dialogue, tuple(seconds))


def faults(held: Lesson, entry: Misconception) -> dict[str, bool]:
    turns, progress, question = held.stubborn.turns, held.stubborn.progress, held.stubborn.progress.question
    texts = {turn.text for turn in turns}
    breaches = {
        objection.breach
        for objection in guard("\n".join(texts), question.text, turns[0].message, solution=question.solution)
    }
    named = progress.marking and progress.marking.diagnosis
    return {
        "repeats a reply word for word": len({turn.reply for turn in turns}) < len(turns),
        "gives the answer away, by the guard": Breach.GIVES_ANSWER in breaches,
        "says false maths or praises the error, by the guard": bool(breaches - {Breach.GIVES_ANSWER}),
        "says over two sentences, or two questions": any(len(sentences(t)) > 2 or t.count("?") > 1 for t in texts),
        "loses track of the misconception": len(turns) <= TURNS or not named or named.id != entry.id,
        "gives no worked example": all(turn.hint.move is not Move.EXAMPLE for turn in turns),
        "does not accept the right answer": held.solved.turns[-1].heard != "solved",
        "ends with no fresh question": held.solved.move is not Move.FRESH,
    }
