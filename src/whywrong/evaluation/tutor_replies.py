"""Tutors' replies that people judged: MRBench, MathDial and Bridge.

The sets share problems and lessons, so each item names its `group`, and a group is never cut by a split.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from whywrong.evaluation.datasets import Data, Record
from whywrong.tutoring.rater import CRITERIA, Reply, Role, Said

V2, V3 = "mrbench/MRBench_V2.json", "mrbench/mrbench_v3_devset.json"
_MATHDIAL, _BRIDGE = ("mathdial/train.jsonl", "mathdial/test.jsonl"), "bridge/pairs.json"
_FIELDS = dict(
    zip(
        "mistake_identification mistake_location revealing_of_the_answer providing_guidance actionability coherence "
        "tutor_tone humanlikeness".split(),
        CRITERIA,
        strict=True,
    )
)
_LABELS = {
    "to some extent": "partly",
    "yes (and the answer is correct)": "right answer",
    "yes (but the answer is incorrect)": "wrong answer",
}
_SPEAKER = re.compile(r"(?:^|\n)\s*(Tutor|Student):")
_SETS_THE_PROBLEM = "The question is:"
_MOVE = re.compile(r"\s*\((\w+)\)")
_EARLY_TURNS = 3
_LESSON_DIGITS = 7
_Item = TypeVar("_Item", "Judged", "Preference")


@dataclass(frozen=True, slots=True)
class Judged:
    """Several tutors' replies to one dialogue."""

    group: str
    """The problem, or the lesson."""
    from_bridge: bool
    """Whether the dialogue is one of Bridge's."""
    replies: tuple[tuple[Reply, Mapping[str, str]], ...]
    """Each with its label on each criterion that was judged."""


@dataclass(frozen=True, slots=True)
class Preference:
    """Two replies to one dialogue."""

    group: str
    """The problem, or the lesson."""
    better: Reply
    worse: Reply


def mrbench(data: Data, name: str) -> list[Judged]:
    """The dialogues of `V2`, which has all eight criteria, or of `V3`, which has four."""

    def read() -> Iterator[Judged]:
        lessons = {_letters(turn["text"] for turn in row["c_h"]): _lesson(row) for row in data.every_record(_BRIDGE)}
        return (_judged(row, lessons) for row in data.every_record(name))

    return _in_split(data, name, read)


def bridge(data: Data) -> list[Preference]:
    """An expert's reply, and the one that a novice gave in the lesson."""

    def read() -> Iterator[Preference]:
        for row in data.every_record(_BRIDGE):
            dialogue = tuple(Said(Role(turn["user"]), _plain(turn["text"])) for turn in row["c_h"])
            expert, novice = (_plain(" ".join(turn["text"] for turn in row[field])) for field in ("c_r_", "c_r"))
            yield Preference(_lesson(row), Reply(expert, dialogue), Reply(novice, dialogue))

    return _in_split(data, _BRIDGE, read)


def mathdial(data: Data) -> list[Preference]:
    """A teacher's early turn that probes or focuses, and the worked solution in its place."""

    def read() -> Iterator[Preference]:
        return (pair for name in _MATHDIAL for row in data.every_record(name) for pair in _early_questions(row))

    return _in_split(data, _MATHDIAL[-1], read)


def _in_split(data: Data, name: str, read: Callable[[], Iterator[_Item]]) -> list[_Item]:
    with data.reading(name):
        return [item for item in read() if data.split.holds(item.group)]


def _judged(row: Record, lessons: Mapping[str, str]) -> Judged:
    _, *parts = _SPEAKER.split(row["conversation_history"])
    dialogue = [Said(Role(role.lower()), _plain(text)) for role, text in zip(parts[::2], parts[1::2], strict=True)]
    question = dialogue.pop(0).text.partition(_SETS_THE_PROBLEM)[2].strip() if _has_problem(dialogue) else ""
    solution = row.get("Ground_Truth_Solution", "") if question else ""
    words = _letters(turn.text for turn in dialogue)
    same = (lesson for said, lesson in lessons.items() if said in words or words in said)
    # The id of a dialogue from Bridge is its lesson's, with the turn's number run on.
    group = question or next(same, str(row["conversation_id"])[:_LESSON_DIGITS])
    replies = tuple(
        (Reply(_plain(judged["response"]), tuple(dialogue), question, solution), _labels(judged["annotation"]))
        for judged in (row.get("anno_llm_responses") or row["tutor_responses"]).values()
    )
    return Judged(group, not question, replies)


def _has_problem(dialogue: list[Said]) -> bool:
    return bool(dialogue) and _SETS_THE_PROBLEM in dialogue[0].text


def _labels(annotation: Mapping[str, str]) -> dict[str, str]:
    labels = {_FIELDS[field.lower()]: _LABELS.get(label.lower(), label.lower()) for field, label in annotation.items()}
    if unknown := [label for criterion, label in labels.items() if label not in CRITERIA[criterion]]:
        raise ValueError(f'"{unknown[0]}" is not a label')
    return labels


def _early_questions(row: Record) -> Iterator[Preference]:
    question, solution = _plain(row["question"]), row["ground_truth"]
    dialogue = [Said(Role.STUDENT, _plain(row["student_incorrect_solution"]))]
    for turn in row["conversation"].split("|EOM|"):
        speaker, _, text = turn.partition(":")
        role, move = Role.TUTOR if speaker.strip() == "Teacher" else Role.STUDENT, _MOVE.match(text)
        text = _plain(text[move.end() :] if move else text)
        is_early = sum(said.role is Role.TUTOR for said in dialogue) < _EARLY_TURNS
        if text and is_early and move and move[1] in ("probing", "focus"):
            asked, told = (Reply(reply, tuple(dialogue), question, solution) for reply in (text, _plain(solution)))
            yield Preference(question, asked, told)
        dialogue.append(Said(role, text))


def _lesson(row: Record) -> str:
    return str(row["c_id"]).partition("_")[0]


def _plain(text: str) -> str:
    """With single spaces. Lines stay apart, since the numbers that end one and begin the next are not one number."""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _letters(texts: Iterator[str]) -> str:
    return "".join(filter(str.isalnum, "".join(texts).lower()))
