"""The tutor's phrases, and how two of them make one short turn."""

import re
import tomllib
from functools import cache
from importlib.resources import files

# A stop inside a quotation or a number, or after an abbreviation, ends nothing.
_SENTENCE = re.compile(r'(?:"[^"\n]{0,200}"|\b(?:Mrs?|Ms|Dr|e\.g|i\.e)\.|[^.?!\n]|[.!](?=[^\s"*]))+[.?!]*')
_KEEPS_ITS_CAPITAL = re.compile(r"I\b|Pythagoras|[A-Z]{2}")


def phrases(name: str, **fields: object) -> list[str]:
    """The ways to say one thing, in the order that they are used."""
    return [phrase.format(**fields) for phrase in _phrasebook()[name]]


def phrase(name: str, **fields: object) -> str:
    return str(_phrasebook()[name][0].format(**fields))


def sentences(text: str) -> list[str]:
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]


def led_by(lead: str, text: str) -> str:
    """A few words and then a text, in no more than two sentences."""
    if not lead:
        return text
    if len(sentences(text)) < 2:
        return f"{lead}. {text}"
    return f"{lead} – {text if _KEEPS_ITS_CAPITAL.match(text) else text[0].lower() + text[1:]}"


def closed_by(text: str, question: str) -> str:
    """A text, and then a question if there is room for one."""
    return text if "?" in text or len(sentences(text)) > 1 else f"{text.rstrip('.!')}. {question}"


@cache
def _phrasebook() -> dict[str, list[str]]:
    return tomllib.loads((files(__package__) / "phrases.toml").read_text("utf-8"))
