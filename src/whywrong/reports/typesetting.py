"""Text with maths in it -> HTML with MathML."""

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from whywrong.maths import latex_spans
from whywrong.reports.wording import clip

_LONGEST = 1000
_CONVERTER = LatexToMathML(fancy_error=False)


def typeset(text: str) -> Markup:
    """Typeset the maths and escape the rest. What cannot be typeset is shown as it was typed."""
    if len(text) > _LONGEST:
        # Half of a formula would say something else, so a line that is cut stays as typed.
        return escape(clip(text, _LONGEST))
    text = clip(text, _LONGEST)
    pieces: list[str] = []
    done = 0
    for start, end, latex in latex_spans(text):
        try:
            pieces += escape(text[done:start]), _CONVERTER.convert_with_local_state(latex, displaystyle=False)
        except LatexError:
            continue
        done = end
    return Markup("".join([*pieces, escape(text[done:])]))
