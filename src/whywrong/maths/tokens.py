"""Tokens, and the tape on which they are written as a text is read."""

from typing import NamedTuple

from whywrong.maths.choices import Chooser


class Token(NamedTuple):
    kind: str
    """`num`, `sym`, `const`, `fn`, `unit`, `rel`, `word`, `break`, `unknown`, or an operator's own sign."""
    text: str
    start: int
    end: int
    gap: int
    """What comes before it: 0 for nothing, 1 for a space, 2 for a wide gap, 3 for the edge of a maths span."""


OPERAND_ENDS = frozenset({"num", "sym", "const", "unit", ")", "]", "}", "set}", "%", "!", "'", "end", "⌋", "⌉", "dots"})
OPENS = frozenset({"(", "[", "{", "set{", "begin"})
CLOSES = frozenset({")", "]", "}", "set}", "end"})
OPERATORS = frozenset({"+", "-", "±", "∓", "×", "÷", "/", "^", "rel"})


class Tape:
    """The tokens so far, and what is open at the place reached."""

    def __init__(self, text: str, chooser: Chooser) -> None:
        self.text = text
        self.chooser = chooser
        self.tokens: list[Token] = []
        self.gap = 0
        self.in_maths = False
        self.brackets = 0
        self.braces: list[str] = []
        """What opened each brace that is still open: a command's name, or nothing."""
        self.texts_open = 0
        """How many of those hold text, as `\\text{` does."""
        self.environments: list[str] = []

    def emit(self, kind: str, text: str, start: int, end: int) -> None:
        self.tokens.append(tuple.__new__(Token, (kind, text, start, end, self.gap)))  # Twice as fast as Token(...).
        self.gap = 0

    def emit_all(self, signs: list[str], start: int, end: int) -> None:
        for sign in signs:
            self.emit(
                "num" if sign.isdigit() else "sym" if len(sign) == 1 and sign.isalpha() else sign, sign, start, end
            )

    def previous(self, back: int = 1) -> str:
        return self.tokens[-back].kind if len(self.tokens) >= back else "break"
