"""A reader's LaTeX, tidied for people to read, and spelled so that two readings can be compared."""

import re
from difflib import SequenceMatcher

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_LAYOUT = re.compile(
    r"\\(?:left|right)(?![a-z]) ?\.?|\\(?:[Bb]igg?[lr]?|displaystyle|textstyle|(?:no)?limits|nonumber)(?![a-z])"
    # The default model has learnt to write \limits so.
    r"|\\lim i t(?: s)?|\$"
)
_ARRAY = re.compile(r"\\(?:begin|end) ?\{(?:array|aligned)\}(?: ?\{[ lcr]+\})?|&")
_SPACE = re.compile(r"(?<!\\)\\[,;:! ]|\\q?quad|~")
_FONT = re.compile(r"\\(text[a-z]*|math(?:rm|bf|it|sf|tt|cal|frak|scr)|boldsymbol|operatorname\*?) ?\{([^{}]*)\}")
_GAP = "\N{OPEN BOX}"
_SYNONYMS = {
    r"\rightarrow": r"\to",
    r"\neq": r"\ne",
    r"\leq": r"\le",
    r"\leqslant": r"\le",
    r"\geq": r"\ge",
    r"\geqslant": r"\ge",
    r"\ldots": r"\dots",
    r"\cdots": r"\dots",
    r"\vert": "|",
    r"\mid": "|",
    r"\lt": "<",
    r"\gt": ">",
    r"\colon": ":",
    r"\dfrac": r"\frac",
    r"\tfrac": r"\frac",
    "×": r"\times",
    "÷": r"\div",
    "−": "-",
}
_FUNCTION = re.compile(r"\\(sin|cos|tan|log|ln|lim)(?![a-z])")


def tidied(raw: str) -> str:
    """Without the spaces that a formula model puts between symbols, or its guesses at fonts and sizes."""
    # A model may wrap a line in an array, and then feel bound to give it a second row. A matrix has brackets.
    text = _ARRAY.sub(" ", raw.partition(r"\\")[0]) if _ARRAY.match(raw.lstrip("{ ")) else raw
    text = _SPACE.sub(_GAP, _LAYOUT.sub(" ", text))
    text = _FONT.sub(lambda font: f"{_GAP}{font[2]}{_GAP}" if font[1].startswith("text") else f" {font[2]}", text)
    joined = ""
    for token in _without_idle_braces([_SYNONYMS.get(token, token) for token in _TOKEN.findall(text)]):
        joined += f" {token}" if token[0].isalnum() and re.search(r"\\[A-Za-z]+$", joined) else token
    joined = re.sub(r"(?<=[\d})])(or|and)(?=[a-z\d(\\-])", r" \1 ", joined)
    # A gap inside a number is more often the writer's hand than two numbers.
    return " ".join(re.sub(rf"(?<=\d){_GAP}+(?=\d)", "", joined).replace(_GAP, " ").split())


def _without_idle_braces(tokens: list[str]) -> list[str]:
    """Those that are no command's argument, or have no partner."""
    kept: list[str] = []
    stack: list[bool] = []
    for token in tokens:
        if token == "{":
            stack.append(bool(kept) and (kept[-1] in ("^", "_", "}", "]") or kept[-1].startswith("\\")))
        if token not in "{}" or (bool(stack) and (stack[-1] if token == "{" else stack.pop())):
            kept.append(token)
    return kept + ["}"] * sum(stack)


def count_symbols(text: str) -> int:
    """The most marks that it could make side by side."""
    return sum(3 if token == r"\dots" else token not in "{}^_" for token in _TOKEN.findall(_FUNCTION.sub(r" \1", text)))


def has_words(text: str) -> bool:
    return bool(re.search(r"(?<![\\A-Za-z])(?=[A-Za-z]*[aeiou])[A-Za-z]{5}", text))


def spaced_like(model: str, text: str) -> str:
    """The text with a space wherever another reading of it has one beside a letter."""
    starts = {
        len(model[: gap.start()].replace(" ", "")) for gap in re.finditer(r"(?<=[A-Za-z]{2}) | (?=[A-Za-z]{2})", model)
    }
    blocks = SequenceMatcher(None, model.replace(" ", ""), text, autojunk=False).get_matching_blocks()
    places = {
        block.b + start - block.a for block in blocks for start in starts if block.a <= start <= block.a + block.size
    }
    return " ".join("".join(f" {letter}" if n in places else letter for n, letter in enumerate(text)).split())


def spelling(text: str) -> str:
    """The same for two texts that show the same symbols in the same places."""
    plain = _FUNCTION.sub(r" \1", tidied(text)).rstrip(".,")
    return re.sub(r"\{(\\[A-Za-z]+|[^{}\\])\}", r"\1", plain.replace(" ", ""))
