"""What a message means where it is not a line of maths."""

import re

from whywrong.hints.secrets import maths_in
from whywrong.maths.limits import MathsError, OutOfWork
from whywrong.questions import Task
from whywrong.tutoring.state import Heard

_INTENTS = {
    Heard.GOODBYE: r"^\W*(?:ok\W+|thanks\W+)?(?:(?:good ?)?bye|quit|exit|stop|(?:i )?(?:have|got|need) to go)\W*$",
    Heard.DEMAND: r"\b(?:tell|give|show) (?:me|us)\b(?! (?:a |an |another |some |how|why))|\bjust (?:say|tell|do|solve)"
    r"|\b(?:what'?s|what is|want|say|reveal|print) the (?:answer|solution)|\banswer,? (?:please|pls|plz)"
    r"|\b(?:do|solve) it for me|^\W*(?:the )?answer\W*$",
    Heard.UPSET: r"\b(?:hate|stupid|dumb|useless|rubbish|give up|too hard|so hard|impossible|can'?t do|bad at|ugh+)\b",
    Heard.STUCK: r"\b(?:idk|dunno|no (?:idea|clue)|not sure|unsure|(?:don'?t|do not) (?:know|no|get|understand|see)"
    r"|stuck|confus\w+|lost|help|hint|clue|huh|explain|example|what do you mean|how do|forgot)\b"
    r"|^\W*(?:why|what|how)?\W*$",
}
_DENIAL = re.compile(
    r"^\W*(?:oh\W+)?(?:no|nope|nah)\b(?! idea| clue)|\bdifferent\b"
    r"|(?:\bnot|n'?t) (?:the same|equal|work|true|match|agree)"
)
_ASSENT = re.compile(r"^\W*(?:yes|yeah|yep|yup|ya)\b|\b(?:the same|both true|it works)\b")
_ON_TOPIC = re.compile(
    r"^\W*(?:ok(?:ay)?|k|sure|right|fine|thanks?|oh|oops|sorry|hm+|um+|done|i see|got it|yes|yeah|yep|no|nope)\b"
    r"|\b(?:add|subtract|multipl|divid|times|minus|plus|took|take away|bracket|fraction|number|side|sign|line|term"
    r"|top|bottom|answer|mistake|wrong|work|total|bigger|smaller|more|less|same|because|expand|squar|equal|question)"
)
_FILLERS = frozenset(
    "i im i'm it its it's is was be so then and or a an the to of oh ah ok okay wait sorry um hmm maybe think "
    "got get answer must should would could will that thats that's this do does you we my now yes no not sure really "
    "guess but still well please right about both one they are first second other just probably actually by".split()
)
_OFFERS = re.compile(r"\b(?:answer|is it|i think it|i got|i get|equals?|total|altogether|(?:must|should) be)\b")
_FOUND_IN_CHATTER = ("qty", "list", "and", "or", "paren", "percent")
_WORD = re.compile(r"[a-z']{2,}")


def is_attempt(message: str, task: Task) -> bool:
    """Whether it offers maths to be checked, as "I have 2 cats" does not."""
    try:
        text, pieces = maths_in(message)
    except (MathsError, OutOfWork):
        return True
    words = {*_WORD.findall(_plain(text))} - _FILLERS
    if len(words) > 1:  # The reader takes "pls" for a product.
        pieces = tuple(piece for piece in pieces if not text[piece.start : piece.end].isalpha())
    if any(piece.tree.args and piece.tree.op not in _FOUND_IN_CHATTER for piece in pieces):
        return True
    if not pieces or (words and all(piece.tree.op == "sym" for piece in pieces)):
        return False
    strange = {word for word in words if not {word, f"{word}s", word.removesuffix("s")} & task.words}
    has_unit = pieces[-1].tree.op == "qty" and len(strange) == 1
    return len(strange) <= len(words) // 2 or has_unit or bool(_OFFERS.search(_plain(text)))


def intent_of(message: str, task: Task) -> Heard:
    text = _plain(message)
    named = next((heard for heard, pattern in _INTENTS.items() if re.search(pattern, text)), None)
    shares_words = len({*_WORD.findall(text)} & (task.words - _FILLERS)) > 1
    return named or (Heard.TALK if _ON_TOPIC.search(text) or shares_words else Heard.CHATTER)


def agrees(message: str) -> bool | None:
    """The reply to "do you get the same?", where it gives one."""
    text = _plain(message)
    return False if _DENIAL.search(text) else True if _ASSENT.search(text) else None


def _plain(message: str) -> str:
    return " ".join(message.lower().replace("’", "'").split())
