"""A chain of operations, in words or between arrows, written as the one formula that a function machine applies."""

import re

_FENCE = r"(?:\\[()]|\$|\s)*"
_NUMBER = rf"{_FENCE}(\d+(?:\.\d+)?)(?![\d.,:]?\d|\w|\s?[%^/]|\s?\\[%f])"
_IT = r"(?: it| this| that| (?:the|my|her|his) (?:number|result|answer))?"
_ARROW = r"(?:[→⇒⟶]|->|\\(?:[Ll]ong)?[Rr]ightarrow)(?:\\quad|\\[()]|\$|\s)*"
_IS_MACHINE = re.compile(rf"machine|\binput\b|\bthink\w* of a number|expression for|{_ARROW}", re.IGNORECASE)
_OPERATIONS = {
    "+": rf"\badds?|{_ARROW}\+",
    "-": rf"\bsubtracts?|\btakes? away|{_ARROW}[-−]",
    "×": rf"\bmultipl(?:y|ies){_IT} by|{_ARROW}(?:×|\\times)",
    "÷": rf"\bdivides?{_IT} by|{_ARROW}(?:÷|\\div)",
}
_BY_TWO = {"×": rf"\bdoubles?{_IT}", "÷": rf"\bhalves?{_IT}"}
_STEPS = [
    *((sign, re.compile(f"(?:{words}){_NUMBER}", re.IGNORECASE)) for sign, words in _OPERATIONS.items()),
    *((sign, re.compile(rf"{words}\b(?!{_NUMBER})", re.IGNORECASE)) for sign, words in _BY_TWO.items()),
]
_BETWEEN_STEPS = re.compile(r"(?:[\s,.$]|\\[()]|\\quad|\b(?:and|then|next|i|he|she|it)\b)*", re.IGNORECASE)
_NUMBER_BEFORE_ITS_ROLE = re.compile(r"\d\s+(?:(?:is|was|as|for|be)\s+)?(?:(?:the|an|its)\s+)?(?:in|out)put")
_LOOSE_ENDS = re.compile(rf"{_ARROW}|\\[()]|\$")


def with_machine(text: str) -> str:
    """The text with its chain as `machine ((x × 3) - 5)`. It is unchanged unless it has just one unbroken chain."""
    if not _IS_MACHINE.search(text):
        return text
    found = sorted(
        ((match, sign) for sign, step in _STEPS for match in step.finditer(text)), key=lambda s: s[0].start()
    )
    if len(found) < 2:
        return text
    formula, end = "x", found[0][0].start()
    for match, sign in found:
        if not _BETWEEN_STEPS.fullmatch(text[end : match.start()]):
            return text
        formula, end = f"({formula} {sign} {match[1] if match.lastindex else 2})", match.end()
    before, after = (_LOOSE_ENDS.sub(" ", part) for part in (text[: found[0][0].start()], text[end:]))
    # Without its filler, "the output if 19 is the input" reads as "output 19". A word that no phrase knows stops that.
    caution = " ambiguously" if _NUMBER_BEFORE_ITS_ROLE.search(f"{before} {after}") else ""
    return f"{before} machine {formula}. {after}{caution}"
