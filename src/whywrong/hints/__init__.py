"""The ladder of hints for an error, in the student's own numbers, and the check that none gives the answer away."""

from whywrong.hints.ladder import Trouble, hint_after, hint_for, ladder
from whywrong.hints.rungs import Hint, Move

__all__ = ["Hint", "Move", "Trouble", "hint_after", "hint_for", "ladder"]
