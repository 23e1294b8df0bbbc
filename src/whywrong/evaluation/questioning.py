"""Two scores for the sub-questions that lead through a problem: BLEU, and the steps that they cover."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from math import exp, log
from operator import or_

from whywrong.hints.wording import sentences
from whywrong.misconceptions.taxonomy.lexical import stems

_LONGEST_GRAM = 4
_CUTS = (
    (re.compile(r"([ -&(-+/:-@\[-`{-~])"), r" \1 "),
    (re.compile(r"([^0-9])([.,])"), r"\1 \2 "),
    (re.compile(r"([.,])([^0-9])"), r" \1 \2"),
    (re.compile(r"([0-9])-"), r"\1 - "),
)
"""The tokens of WMT's mteval-v13a: punctuation stands alone, except inside a number."""
_FILLERS = frozenset(
    stems("how many much did has have had will would was were there he she his her find calculate number amount s")
)
_ALIKE = 0.5


def bleu(text: str, references: Sequence[str]) -> float:
    """From 0 to 1, with the settings of sacreBLEU's `sentence_bleu`."""
    words, theirs = _tokens(text), list(map(_tokens, references))
    logs, misses = [], 0
    for size in range(1, min(len(words), _LONGEST_GRAM) + 1):
        matched = (_grams(words, size) & reduce(or_, (_grams(one, size) for one in theirs))).total()
        if not matched and size == 1:
            return 0.0
        misses += not matched
        logs.append(log((matched or 0.5**misses) / (len(words) - size + 1)))
    if not logs:
        return 0.0
    nearest = min(map(len, theirs), key=lambda length: (abs(length - len(words)), length))
    return exp(sum(logs) / len(logs) + min(1 - nearest / len(words), 0))


def steps_covered(lines: Sequence[str], steps: Sequence[str], problem: str) -> float:
    """The share of a solution's steps that some question asks about. `steps` holds the right question for each.

    A question covers only the step that it is most like, and only if they share half of their words. So the problem's
    own question covers one step, however often it is repeated. One that is more like a statement in the problem asks
    for what is given, and covers none. Only twice as many questions as there are steps are read.
    """
    given = list(map(_words, sentences(problem)[:-1]))
    asked = list(dict.fromkeys(sentence for line in lines for sentence in sentences(line)))
    wanted, covered = list(map(_words, steps)), set[int]()
    for sentence in asked[: 2 * len(steps)]:
        words = _words(sentence)
        likeness = [_likeness(words, its) for its in wanted]
        best = max(range(len(steps)), key=lambda step: (likeness[step], step not in covered))
        # Solving a step is not asking about it. A few of the right ones are orders, such as "Define a variable".
        asks = "?" in sentence or "?" not in steps[best]
        if asks and likeness[best] >= max([_ALIKE, *(_likeness(words, its) for its in given)]):
            covered.add(best)
    return len(covered) / len(steps)


def _tokens(text: str) -> list[str]:
    text = re.sub("&(?:quot|amp|lt|gt);", lambda entity: html.unescape(entity[0]), text)
    return reduce(lambda cut, rule: rule[0].sub(rule[1], cut), _CUTS, f" {text} ").split()


def _grams(words: Sequence[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[at : at + size]) for at in range(len(words) - size + 1))


def _words(text: str) -> set[str]:
    return set(stems(text)) - _FILLERS


def _likeness(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
