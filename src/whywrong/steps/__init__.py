"""A working as judged steps, and the verdict on its final answer."""

from whywrong.steps.checking import Checked, Fault, check
from whywrong.steps.rulings import Ruling

__all__ = ["Checked", "Fault", "Ruling", "check"]
