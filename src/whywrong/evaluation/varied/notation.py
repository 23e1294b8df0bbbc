"""Maths that stands between dollar signs, as people type it."""

import re
from enum import StrEnum

MATHS = re.compile(r"\$([^$]*)\$")
_FRACTION = re.compile(r"(?:\(([^()]*)\)|(\d+))/(?:\(([^()]*)\)|(\d+))")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_UNICODE = {"*": "×", "-": "−", "<=": "≤", ">=": "≥", "sqrt": "√"}
_LATEX = {"*": r"\times", "<=": r"\le", ">=": r"\ge", "%": r"\%", "±": r"\pm ", "log": r"\log"}
_SIGN = re.compile(r"[*%±-]|[<>]=|sqrt|log")


class Notation(StrEnum):
    PLAIN = "plain"
    TIGHT = "tight"
    """Plain, with no spaces round its signs."""
    UNICODE = "unicode"
    LATEX = "latex"


def spelled(line: str, notation: Notation) -> str:
    return MATHS.sub(lambda found: _spelled(found[1], notation), line)


def _spelled(maths: str, notation: Notation) -> str:
    match notation:
        case Notation.PLAIN:
            return maths
        case Notation.TIGHT:
            return re.sub(r" ?([-+*=<>]+) ?", r"\1", maths)
        case Notation.UNICODE:
            maths = re.sub(r"\^(\d+)", lambda power: power[1].translate(_RAISED), maths)
            return _SIGN.sub(lambda sign: _UNICODE.get(sign[0], sign[0]), maths)
        case Notation.LATEX:
            maths = re.sub(r"sqrt\(([^()]*)\)", r"\\sqrt{\1}", _FRACTION.sub(r"\\frac{\1\2}{\3\4}", maths))
            maths = re.sub(r"\^(?:\(([^()]*)\)|(\d+))", r"^{\1\2}", maths)
            return rf"\({_SIGN.sub(lambda sign: _LATEX.get(sign[0], sign[0]), maths)}\)"
