"""The rater that decides win rates: which it is, and which items it may have been trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests.prompting import RATER_INSTRUCTION, users_text
from whywrong.benchmarks.contests.tasks import Options
from whywrong.evaluation.datasets import Data
from whywrong.evaluation.tutor_replies import V2, V3, bridge, mrbench
from whywrong.models.cache import content_key
from whywrong.models.folder import MANIFEST
from whywrong.records import InputError
from whywrong.tutoring.rater import Reply, Said
from whywrong.tutoring.rater.loading import load_rater

PUBLISHED, NO_RATER = "eth-nlped/Qwen2.5-1.5B-pedagogical-rewardmodel", "none"


@dataclass(frozen=True, slots=True)
class Judge:
    name: str
    """Results are compared only where this is the same."""
    score: Callable[[Reply], float]
    has_seen: Callable[[Reply], bool | None]
    """Whether it was trained on this problem or lesson. None where that can't be told."""
    is_ours: bool = False


def judge_of(run: Run, options: Options) -> Judge | str:
    """The rater that was named, or else the published one; or the reason why there is none."""
    if run.model == NO_RATER:
        return "No rater was named, so there is no win rate."
    name, instruction = run.model or PUBLISHED, users_text(RATER_INSTRUCTION, options.prompts)
    try:
        rater = load_rater(name, instruction=instruction and instruction.strip())
    except InputError as error:
        if run.model:
            raise
        return f"There is no win rate: {error} Name a rater's folder with --model."
    score, everything = cache(lambda reply: rater.rate([reply])[0].score), Data(run.data.folder)
    if has_seen := getattr(rater, "has_seen", None):
        digest = content_key((Path(name) / MANIFEST).read_bytes())[:8]
        seen = _seen_by_ours(everything, has_seen, getattr(rater, "saw_bridge", True))
        return Judge(f"whywrong's trained rater {digest}", score, seen, is_ours=True)
    wording = f"instruction {content_key(instruction)[:6]}" if instruction else "whywrong's instruction"
    if Path(name).is_dir():
        sizes = sorted(
            (file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in Path(name).glob("*.safetensors")
        )
        return Judge(
            f"the reward model in {Path(name).resolve().name} ({content_key(repr(sizes))[:8]}), with {wording}",
            score,
            lambda _: None,
        )
    return Judge(
        f"{name}, with {wording}", score, _seen_by_published(everything) if name == PUBLISHED else lambda _: None
    )


def _seen_by_ours(data: Data, has_seen: Callable[[str], bool], saw_bridge: bool) -> Callable[[Reply], bool | None]:
    """It keeps Bridge's lessons by id, and MathTutorBench does not, so they are found by their words."""
    lessons = {_letters(pair.better.dialogue): pair.group for pair in bridge(data)} | _in_mrbench(data, V2, V3)

    def seen(reply: Reply) -> bool | None:
        if reply.question:
            return has_seen(reply.question)
        groups = _groups(reply, lessons)
        return any(map(has_seen, groups)) if groups or not saw_bridge else None

    return cache(seen)


def _seen_by_published(data: Data) -> Callable[[Reply], bool | None]:
    """It was trained on MRBench and MathDial. Without their files, nothing can be cleared."""
    lessons, mathdial = _in_mrbench(data, V2), data.every_record("mathdial/train.jsonl")
    texts = (*(one.group for one in mrbench(data, V2)), *(row.get("question", "") for row in mathdial))
    problems = {"".join(filter(str.isalnum, text.lower())) for text in texts}

    def seen(reply: Reply) -> bool | None:
        problem = "".join(filter(str.isalnum, reply.question.lower()))
        is_found = problem in problems if problem else bool(_groups(reply, lessons))
        return is_found if is_found or (lessons and mathdial) else None

    return cache(seen)


def _in_mrbench(data: Data, *names: str) -> dict[str, str]:
    judged = (one for name in names for one in mrbench(data, name) if one.from_bridge)
    return {_letters(one.replies[0][0].dialogue): one.group for one in judged}


def _groups(reply: Reply, lessons: dict[str, str]) -> list[str]:
    words = _letters(reply.dialogue)
    return [group for said, group in lessons.items() if said and words and (said in words or words in said)]


def _letters(dialogue: Sequence[Said]) -> str:
    return "".join(filter(str.isalnum, "".join(turn.text for turn in dialogue).lower()))
