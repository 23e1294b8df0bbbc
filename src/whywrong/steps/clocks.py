"""Times of day, which are written like ratios or like decimals."""

import re

from whywrong.maths.tree import Node
from whywrong.questions import Task

_WORDS = frozenset({"time", "clock", "am", "pm", "minutes", "arrive", "arrives", "when"})
_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)")
_HALF_OF_DAY = re.compile(r"\d ?([ap])\.?m\b")


def other_half_of_day(key: str, answer: str) -> bool:
    """Whether one says a.m. and the other only p.m."""
    wanted = set(_HALF_OF_DAY.findall(key.lower()))
    given = set(_HALF_OF_DAY.findall(answer.lower())) if wanted else wanted
    return bool(given) and wanted.isdisjoint(given)


def has_clock_words(task: Task) -> bool:
    return not _WORDS.isdisjoint(task.words) and "ratio" not in task.words


def clock_minutes(node: Node) -> int | None:
    """The minutes since midnight of `10:40` or `10.40`."""
    time = _TIME.fullmatch(".".join(part.text for part in node.args) if node.op == "ratio" else node.text)
    return 60 * int(time[1]) + int(time[2]) if time else None
