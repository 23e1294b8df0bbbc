"""A working as judged steps, and the verdict on its final answer."""

from whywrong.steps.checked import Checked, Fault
from whywrong.steps.checking import check
from whywrong.steps.rulings import Ruling

__all__ = ["Checked", "Fault", "Ruling", "check"]
