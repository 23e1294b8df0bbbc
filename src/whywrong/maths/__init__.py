"""Text to a tree as it was written, and from there to values, equality, solution sets, units and forms."""

from whywrong.maths.comparing import Comparison, Equality, compare
from whywrong.maths.forms import Form, Shape
from whywrong.maths.writing import latex_spans

__all__ = ["Comparison", "Equality", "Form", "Shape", "compare", "latex_spans"]
