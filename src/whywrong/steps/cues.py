"""What the words around a piece of maths say about it: is it asserted, supposed, or denied?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from whywrong.maths.reading import Piece, Reading
from whywrong.maths.tree import Node, walk

_DENIES = re.compile(
    r"\b(?:not(?! (?:\w+ )?(?:sure|certain))|no|nope|false|wrong|incorrect|invalid|impossible|absurd|extraneous|"
    r"inadmissible|cannot|doesnt|cant|isnt|dont|wont|outside the (?:domain|range)|too (?:big|small|high|low|large)|"
    r"(?:reject|discard|contradict|fail|ignor|exclud|undefin|mistak|error|oops)\w*)\b|n't|✗"
)
_GOES_NO_FURTHER = re.compile(
    r"\b(?:\w+n ?['’]? ?t|(?:can ?|does |will )?not|no) (?:be |go )?(?:any )?"
    r"(?:simplif|cancel|factori[sz]|reduc|further|lower|simpler|common factor)"
)
"""It denies that there is more to do, and not what was written."""
_RULES_OUT_NEXT = re.compile(r"\b(?:not|(?:reject|discard|ignor|exclud)(?:e|ing)?|(?:can'?t|cannot) be)$")
_SUPPOSES = frozenset(
    "if suppose assume assuming let let's try trying test testing case when whenever for at guess otherwise "
    "check checking verify verifying set setting want need where unless until given".split()
)
_DERIVES = frozenset(
    "so then therefore thus hence now next and we i get got gives giving which this that means it is to the of from "
    "by both sides side each on add adding added subtract subtracting subtracted take away minus divide dividing "
    "divided multiply multiplying multiplied times simplify simplifying simplifies expand expanding expanded brackets "
    "factorise factorising factor factoring collect combine combining like terms rearrange rearranging solve solving "
    "finally answer ans final have obtain becomes note either or".split()
)
_ANSWER = frozenset({"answer", "answers", "ans"})
_COPULAS = frozenset({"is", "are", "was", "be", "must", "would", "will", ":", "equals", "therefore"})
_ENDS_CLAUSE = frozenset({".", "so", "therefore", "thus", "hence", "but", "\n"})
_OTHER_ARITHMETIC = re.compile(
    r"\bbase[- ]+(?:\W{0,4}\d|two|eight)|\b"
    r"(?:bases|binary|octal|hexadecimal|p?mod|modulo|congruen\w+|clock|operation)\b",
    re.IGNORECASE,
)
_OTHER_STEMS = ("base", "binary", "octal", "hexadecimal", "mod", "congruen", "clock", "operation")
"""One of these is in each match, and they are far quicker to look for."""


@dataclass(frozen=True, slots=True)
class Cues:
    alone: bool = True
    """The line has no words, or only those of a derivation: "so", "divide both sides by"."""
    denied: bool = False
    """It, or something near it, is said to be false."""
    rejected: bool = False
    """It is itself what is ruled out: "x = -1 doesn't work"."""
    supposed: bool = False
    """It is a case, a trial or a check."""
    declared: bool = False
    """It is called the answer."""
    aside: bool = False
    """It is a note beside the line."""


PLAIN = Cues()


def cues_of(reading: Reading, before: str, after: str) -> list[Cues]:
    """The cues for each piece of a line. `before` and `after` are the prose that touches the line."""
    pieces = reading.pieces
    if not reading.tail and len(pieces) == 1 and not pieces[0].lead and not before and not after:
        return [PLAIN]
    alone = _DERIVES.issuperset(word for word in reading.words if word[0].isalpha())
    denied = _denies((*reading.words, after[:80].lower()))
    supposed = _supposes(re.findall(r"[a-z']+", before.lower()))
    result = []
    for position, piece in enumerate(pieces):
        lead = _last_clause(piece.lead)
        follows = _first_clause(pieces[position + 1].lead if position + 1 < len(pieces) else reading.tail)
        supposed = (supposed and len(lead) == len(piece.lead)) or _supposes(lead)
        named = [word for word in lead if word not in _COPULAS][-1:] + (follows[:2] if "note" in follows else [])
        # In "x = 4 (reject x = -2)" the words stand between two values, and rule out the negative one.
        onward = position + 1 < len(pieces) and _rules_out_next(piece, pieces[position + 1])
        ruled_out = _rules_out_next(pieces[position - 1], piece) if position else _denies(lead)
        cues = Cues(
            alone=alone,
            denied=denied,
            rejected=ruled_out or (not onward and _rules_out(follows, piece.tree)),
            supposed=supposed or follows[:1] == [":"],
            declared=not _ANSWER.isdisjoint(named),
            aside="note" in piece.lead and position > 0,
        )
        result.append(cues)
    return result


def _denies(words: Sequence[str]) -> bool:
    return bool(words) and bool(_DENIES.search(_GOES_NO_FURTHER.sub("", " ".join(words))))


def _rules_out(follows: list[str], tree: Node) -> bool:
    """In "x = 4, as it can't be negative", the words rule out some other value."""
    if not _denies(follows):
        return False
    verdict = list(takewhile(lambda word: word not in ("because", "since", "as"), follows))
    return (_denies(verdict) and "negative" not in verdict) or _has_negative(tree)


def _rules_out_next(piece: Piece, following: Piece) -> bool:
    is_object = bool(_RULES_OUT_NEXT.search(" ".join(following.lead)))
    return is_object and _has_negative(following.tree) and not _has_negative(piece.tree)


def _has_negative(tree: Node) -> bool:
    return any(part.op == "neg" for part in walk(tree))


def _supposes(words: Sequence[str]) -> bool:
    return not _SUPPOSES.isdisjoint(words) and "solve" not in words and "solving" not in words


def _last_clause(words: Sequence[str]) -> Sequence[str]:
    return words[max((i + 1 for i, word in enumerate(words) if word in _ENDS_CLAUSE), default=0) :]


def _first_clause(words: Sequence[str]) -> list[str]:
    return list(words[: next((i for i, word in enumerate(words) if word in _ENDS_CLAUSE), len(words))])


def uses_other_arithmetic(text: str) -> bool:
    """Whether the text may be working in another base or to a modulus, where 7 + 8 = 3 can be true."""
    lowered = text.lower()
    return any(stem in lowered for stem in _OTHER_STEMS) and bool(_OTHER_ARITHMETIC.search(text))
