"""A dialogue that teaches from the diagnosis, and the guard that every reply passes."""

from whywrong.hints import Hint, Move
from whywrong.tutoring.guard import Breach, Objection, guard
from whywrong.tutoring.state import Dialogue, Heard, Turn
from whywrong.tutoring.tutor import Tutor, ladder_for

__all__ = ["Breach", "Dialogue", "Heard", "Hint", "Move", "Objection", "Turn", "Tutor", "guard", "ladder_for"]
