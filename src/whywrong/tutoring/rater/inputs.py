"""What a small encoder is shown of a reply, in training and in use."""

import re

from whywrong.tutoring.rater.replies import Reply, Role

MOST_TOKENS = 96

_NUMBER = re.compile(r"\d(?:[\d,]*\d)?(?:\.\d+)?")
_CONTEXT_WORDS = 16


def as_pair(reply: Reply) -> tuple[str, str]:
    """The reply, and the end of the dialogue.

    A small model can't check a sum against the solution, so each number in the reply is replaced by where it is from.
    """
    turns = reply.dialogue
    answer = _numbers(reply.solution)[-1:]
    known = {
        "mentioned": _numbers(" ".join(turn.text for turn in turns)),
        "given": _numbers(reply.question),
        "yours": _numbers(" ".join(reply.said_by(Role.STUDENT)[-1:])),
    }
    origins = dict.fromkeys(_numbers(reply.solution), "solved") | dict.fromkeys(answer, "result")
    origins |= {number: origin for origin, numbers in known.items() for number in numbers}
    # With no solution to hold it against, a number that is new may well be a right one.
    stray = "new" if reply.solution else "mentioned"
    text = _NUMBER.sub(lambda match: f" # {origins.get(_plain(match[0]), stray)} ", reply.text)
    words = " ".join(f"{turn.role}: {turn.text}" for turn in turns[-2:]).split()
    return text, " ".join(words[-_CONTEXT_WORDS:])


def _numbers(text: str) -> list[str]:
    return [_plain(number) for number in _NUMBER.findall(text)]


def _plain(number: str) -> str:
    return number.replace(",", "").rstrip("0").rstrip(".") if "." in number else number.replace(",", "")
