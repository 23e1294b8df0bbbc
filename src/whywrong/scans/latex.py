"""A reader's LaTeX, tidied for people to read, and spelled so that two readings can be compared."""

import re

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
    # A model wraps a long line in an array of one row.
    text = raw if r"\\" in raw else _ARRAY.sub(" ", raw)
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


def spelling(text: str) -> str:
    """The same for two texts that show the same symbols in the same places."""
    plain = _FUNCTION.sub(r" \1", tidied(text)).rstrip(".,")
    return re.sub(r"\{(\\[A-Za-z]+|[^{}\\])\}", r"\1", plain.replace(" ", ""))
