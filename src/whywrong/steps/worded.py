"""The verdict where the key is words: "isosceles", "yes"."""

import re

from whywrong.maths.choices import Chooser
from whywrong.maths.lexer import tokenize
from whywrong.records import Verdict
from whywrong.steps.rulings import CORRECT, Ruling

_OPPOSITES = ({"yes", "no"}, {"true", "false"})
_HEDGES = frozenset({"or", "and", "not", "no", "less", "least", "than"})
_OPENING = r"^(?:(?:so|therefore|hence|thus|answer|ans|the|it'?s|it’s|it|is|an?|they|they'?re|are|i think)\b[ ,:=]*)*"
_CLAIM = re.compile(rf"{_OPENING}(.*?)(?: (?:because|as|since|cos|coz|bc)\b.*)?$")
_REPLY = re.compile(
    r"(?:^|[.,] |\b(?:so|therefore|is) )(yes|no|true|false)"
    r"(?=$|[.,!:;]| (?:-|\d|(?:because|as|since|cos|coz|bc|it|its|he|she|they|the|there|not)\b))"
)


def rule_on_words(key: str, asked: frozenset[str], lines: list[str]) -> Ruling:
    """The answer may go on in the question's words, `asked`, and give a reason, which is not judged."""
    right, ending = _words(key), lines[-1].lower().strip()
    if right in (["yes"], ["no"], ["true"], ["false"]):
        replies = {reply for line in (lines[0].lower(), ending) for reply in _REPLY.findall(line)}
        ending = replies.pop() if len(replies) == 1 else ending
    said = _words(ending)
    claim = _words(_CLAIM.sub(r"\1", ending))
    rest = set(claim[len(right) :])
    if right and (right == said or (right == claim[: len(right)] and rest <= asked and rest.isdisjoint(_HEDGES))):
        return CORRECT
    if {*right, *said} in _OPPOSITES or ({*right, *said} <= set("<≤=≥>") and right and said):
        return Ruling(Verdict.INCORRECT, f"The answer should be {key}.")
    return Ruling(Verdict.UNSURE, f'The key, "{key[:80]}", is not maths, and the answer is not word for word the same.')


def _words(text: str) -> list[str]:
    return [token.text for token in tokenize(text.lower(), Chooser(frozenset())) if token.kind != "break"]
