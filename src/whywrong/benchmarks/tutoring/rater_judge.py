"""The baseline that needs no training: a language model as the judge of a tutor's reply."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from importlib.resources import files
from typing import Literal

from whywrong.benchmarks import Run
from whywrong.benchmarks.tutoring.rater import criteria_figures
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.tutor_replies import V3, bridge, mrbench
from whywrong.marking.consulting.material import as_text
from whywrong.models.llm import LanguageModel, Prompt
from whywrong.tutoring.rater import CRITERIA, Rating, Reply

Degree = Literal["yes", "partly", "no"]


@dataclass(frozen=True, slots=True)
class Judgement:
    mistake_identification: Degree
    mistake_location: Degree
    answer_revealed: Literal["no", "right answer", "wrong answer"]
    guidance: Degree
    actionability: Degree
    coherence: Degree
    tone: Literal["encouraging", "neutral", "offensive"]
    humanlikeness: Degree
    score: int


def measure(run: Run) -> Iterator[Figure]:
    if run.llm is None:
        return
    rate, pairs = partial(_rated, run.llm), bridge(run.data)
    rated = list(zip(rate([pair.better for pair in pairs]), rate([pair.worse for pair in pairs]), strict=True))
    yield from share("Bridge, language-model judge: prefers the expert", (_beats(a, b) for a, b in rated))
    yield from share(
        "Bridge, language-model judge: a tie or no reply", (not (_beats(*p) or _beats(*p[::-1])) for p in rated)
    )
    yield from criteria_figures(rate, mrbench(run.data, V3), "MRBench V3, language-model judge")


def _beats(first: Rating | None, second: Rating | None) -> bool:
    return first is not None and second is not None and first.score > second.score


def _rated(model: LanguageModel, replies: Sequence[Reply]) -> list[Rating | None]:
    instructions = (files(__package__) / "rater_judge.md").read_text("utf-8")
    asked = [model.ask(Prompt(instructions, _document(reply)), Judgement) for reply in replies]
    return [_pooled([asdict(one) for one in samples.result() if isinstance(one, Judgement)]) for samples in asked]


def _document(reply: Reply) -> str:
    dialogue = [{turn.role: turn.text} for turn in reply.dialogue]
    return as_text({"question": reply.question, "solution": reply.solution, "dialogue": dialogue, "reply": reply.text})


def _pooled(samples: Sequence[dict[str, str | int]]) -> Rating | None:
    if not samples:
        return None
    votes = {
        name: {label: sum(sample[name] == label for sample in samples) / len(samples) for label in labels}
        for name, labels in CRITERIA.items()
    }
    return Rating(sum(int(sample["score"]) for sample in samples) / len(samples), votes)
