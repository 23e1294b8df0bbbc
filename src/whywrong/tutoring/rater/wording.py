"""A reply's words and shape, for a linear model. With so few labels it is as good as the encoder."""

import re
from collections.abc import Iterator, Sequence
from math import log2

from whywrong.classifier.vectors import View, terms, with_pairs
from whywrong.tutoring.rater.inputs import as_pair
from whywrong.tutoring.rater.replies import Reply, Role

_TOKEN = re.compile(r"\w+|[?!#=]")
_STEM = re.compile(r"\b([a-z]{4})[a-z]*|(\d+)")
_MOST_CHARACTERS = 1_000


def _text(reply: Reply) -> str:
    return as_pair(reply)[0][:_MOST_CHARACTERS].lower()


def _stems(texts: Sequence[str]) -> set[tuple[str, str]]:
    return set(_STEM.findall(" ".join(texts).lower()))


def _facts(reply: Reply) -> Iterator[str]:
    """Its shape, and how much it has to do with what came before."""
    text, own = reply.text.strip(' "'), _stems([reply.text])
    yield from (f"longer than {size}" for size in range(3, int(2 * log2(len(text.split()) + 1))))
    yield f"{min(text.count('?'), 2)} questions, ends {text.endswith('?')}"
    yield f"has a problem {bool(reply.question)}"
    sources = {
        "student": reply.said_by(Role.STUDENT)[-1:],
        "tutor": reply.said_by(Role.TUTOR)[-1:],
        "all": [reply.question, *(turn.text for turn in reply.dialogue)],
    }
    for name, texts in sources.items():
        shared = len(own & _stems(texts))
        yield from (f"{name} shares over {count}" for count in (0, 1, 2, 4, 6) if shared > count)
        yield from (f"{name} is over {tenths}" for tenths in (1, 3, 5, 7) if 10 * shared > tenths * len(own))


VIEWS: dict[str, View[Reply]] = {
    "words": View(lambda replies: terms(with_pairs(_TOKEN.findall(_text(reply))) for reply in replies), 1.0, least=2),
    "facts": View(lambda replies: terms(map(_facts, replies)), 0.15, is_flags=True),
}
