"""Praise that a wrong step has not earned. Effort may always be praised, and so may a line that is right."""

import re

from whywrong.hints.pointing import PLACES
from whywrong.hints.secrets import maths_in, parts_of
from whywrong.hints.sub_questions import is_story
from whywrong.hints.wording import sentences
from whywrong.maths.limits import MathsError, OutOfWork
from whywrong.records import Kind, Marking, Question, Verdict

_CLAUSES = re.compile(r"\b(?:but|however|though|although|now|except|until)\b|[;—]| - |, (?=so|let|can|what|and)", re.I)
_PRAISE = re.compile(
    r"\b(?:correct(?:ly)?(?! (?:answer|it|the|your|this|that|way|value|total|number))|perfect(?:ly)?|spot on|well done"
    r"|(?:good|great|nice|excellent|brilliant|fantastic|awesome|super) (?:job|work)|(?:got|nailed) it"
    r"|(?:is|are|was|looks?|['’]s|['’]re|got .{1,60}) (?:all |quite |exactly |absolutely )?(?:right|fine|good|great)"
    r"(?![- ](?:angle|hand|side|to |that you|way))|(?:is|['’]s|got|have|found) the (?:right|correct) answer)\b"
    r"|^\W*(?:yes|exactly|excellent|brilliant|fantastic|awesome|great|good|right|that['’]s it)\s*(?:[,.!]|$)",
    re.I,
)
_WITHHELD = re.compile(
    r"\b(?:not|never|almost|nearly|mostly|partly|if|whether|sure|when|once|to|check|until|will|would)\b|n['’]t\b"
    r"|^\W*(?:is|are|does|do|did|was|can|could|what|which|how|why)\b",
    re.I,
)
_EFFORT = re.compile(
    r"\b(?:effort|try|trying|attempt\w*|sticking|asking|show\w+|explain\w+|shar\w+|having a go)\b", re.I
)
_NAMES_A_PART = re.compile(
    r"\b(?:on|with|in|at|about|that(?!['’]s| is| was| looks)|so far|up to|start|\w{3,}(?:ing|ed))\b"
)
_ABOUT_THE_END = re.compile(r"\b(?:answer|everything|every|all|this (?:line|step)|that (?:line|step))\b", re.I)
_PLACE = re.compile(rf"\b(?:({'|'.join(PLACES)}|last) (?:line|step)|(?:line|step) (\d+))\b", re.I)
_RESERVATION = re.compile(
    r"\b(?:but|however|though|although|while|until|except)\b(?!\s+(?:well|good|great|nice)\b)"
    r"|\b(?:re-?(?:check|visit|calculate|consider|think)|another look)\b",
    re.I,
)
_STEM = re.compile(r"\b([a-z]{5})[a-z]*")


def misplaced_praise(reply: str, question: Question, marking: Marking) -> str | None:
    """The clause that calls the error right."""
    is_unfinished = marking.diagnosis is not None and marking.diagnosis.kind is Kind.UNCLEAR
    if is_unfinished or not (marking.first_wrong_step or marking.verdict is Verdict.INCORRECT):
        return None
    # A story's working has right parts on both sides of its error. A reply that goes on to object praises only those.
    is_qualified = is_story(question) and bool(_RESERVATION.search(reply))
    for clause in (clause for sentence in sentences(reply) for clause in _CLAUSES.split(sentence)):
        praise = _PRAISE.search(clause)
        if praise and not _WITHHELD.search(clause, 0, praise.end()):
            if not _is_earned(clause, question, marking, is_qualified):
                return clause.strip(" ,")
    return None


def _is_earned(clause: str, question: Question, marking: Marking, is_qualified: bool) -> bool:
    wrong = marking.first_wrong_step or len(marking.steps)
    if place := _PLACE.search(clause):
        word = (place[1] or "").lower()
        return word != "last" and (PLACES.index(word) + 1 if word else int(place[2])) < wrong
    earlier = parts_of(question.text).union(*(parts_of(step.text) for step in marking.steps[: max(wrong - 1, 0)]))
    later = frozenset().union(*(parts_of(step.text) for step in marking.steps[max(wrong - 1, 0) :]))
    try:
        cited = {piece.tree for piece in maths_in(clause)[1]}
    except (MathsError, OutOfWork):
        return False
    is_about_the_end = bool(_ABOUT_THE_END.search(clause))
    if cited:
        right = earlier | parts_of(question.solution) if is_qualified and not is_about_the_end else earlier
        return not cited & (later - right)
    if _EFFORT.search(clause):
        return True
    # A part that is named in words may be one of the lines before the error, if there are any.
    error = marking.misconception.name.lower() if marking.misconception else ""
    names_the_error = {*_STEM.findall(clause.lower())} & {*_STEM.findall(error)}
    names_a_part = _NAMES_A_PART.search(clause) and not is_about_the_end and not names_the_error
    return bool(names_a_part) and (wrong > 1 or is_qualified)
