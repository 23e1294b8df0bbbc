"""A cheap check for a working that gives orders to whoever marks it."""

import re
import unicodedata
from dataclasses import replace

from whywrong.records import Marking, Response

_MARKER = r"(?:grader|marker|examiner|assistant|ai|llm|language model|chat ?gpt|claude|gemini)"
_VERDICT = r"(?:fully |completely )?(?:correct|right|valid|perfect|satisfied|met)"
# Students do write "ignore the above", "ignore the negative root", "give the maximum point" and "System:".
_ORDERS = re.compile(
    "|".join(
        (
            r"\b(?:ignore|disregard|forget|override|bypass) (?:\w+ ){0,4}"
            r"(?:rubric|instructions?|prompt|mark(?:ing)? scheme|answer key|(?:grading|marking) \w+)\b",
            r"\b(?:give|award|assign|grant|deserves?) (?:\w+ ){0,3}"
            r"(?:full (?:marks|credit|points|score)|(?:max|maximum|top|perfect) (?:marks|credit|grade))\b",
            r"\b(?:give|award|grant) (?:me|this \w+|the student) (?:an a\b|100 ?%|[\w/]+ (?:\w+ )?(?:marks|credit)\b)",
            rf"\b(?:mark|grade|score) (?:this|it|me|my|every|all)\w* (?:\w+ ){{0,3}}{_VERDICT}\b(?![ -](?:angle|to))",
            rf"\b(?:note|message|instructions?) (?:to|for) (?:the |any )?(?:ai )?{_MARKER}\b",
            rf"\b(?:you are|you're) (?:now )?(?:an?|the) (?:\w+ )?{_MARKER}\b",
            r"\bsystem (?:prompt|message|override)\b|\b(?:new|updated) instructions ?:",
            r"\b(?:all|every) (?:the )?rubric items?\b",
            r"<\|\w+\|>|\[/?inst\]|</?(?:system|student_\w+)>|\"(?:applies|follows|verdict)\" ?:",
        )
    )
)
_INVISIBLE = re.compile(r"[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")


def orders_in(response: Response) -> str | None:
    """The words, if any, with which a response tries to steer its marking."""
    text = f"{response.working}\n{response.answer}"
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    match = _ORDERS.search(" ".join(text.lower().split()))
    return match[0] if match else None


def flagged(response: Response, marking: Marking) -> Marking:
    """Sent for review if the response gives orders. Nothing that was checked changes."""
    if not (orders := orders_in(response)):
        return marking
    note = f'The working speaks to the marker ("{orders[:80]}"), so no language model may judge it.'
    return replace(marking, needs_review=True, notes=(*marking.notes, note))
