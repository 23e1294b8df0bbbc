"""Text to a tree as it was written, and from there to values, equality, solution sets, units and forms."""

from .comparing import Comparison, Equality, compare
from .forms import Form, Shape
from .writing import latex_spans

__all__ = ["Comparison", "Equality", "Form", "Shape", "compare", "latex_spans"]
