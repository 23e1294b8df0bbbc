"""What a class's work does to the odds of a cause."""

from math import exp, log

# A student holds a misconception or does not. When they err on a question where it could show, it is the cause:
_IF_HELD, _IF_NOT_HELD = 0.6, 0.04
_HELD = 0.1
_CAUSE = _HELD * _IF_HELD + (1 - _HELD) * _IF_NOT_HELD

# Slips scatter. Of the others who got a question wrong, this share give a student's answer, where it comes from:
_IF_AN_IDEA, _IF_A_SLIP = 0.35, 0.08
_MOST_AGAINST_A_SLIP = 20.0
"""Students copy, and a hard number fact trips many, so agreement never rules a slip out."""


def against_a_slip(agreeing: int, differing: int) -> float:
    """What the odds of a slip are divided by, from how many others who erred gave the same answer."""
    weight = agreeing * log(_IF_AN_IDEA / _IF_A_SLIP) + differing * log((1 - _IF_AN_IDEA) / (1 - _IF_A_SLIP))
    return exp(min(weight, log(_MOST_AGAINST_A_SLIP)))


def weight_of(confidence: float) -> float:
    """The log likelihood ratio that a student holds a misconception, from one error that it may have caused."""

    def likelihood(cause: float) -> float:
        return confidence * cause / _CAUSE + (1 - confidence) * (1 - cause) / (1 - _CAUSE)

    return log(likelihood(_IF_HELD) / likelihood(_IF_NOT_HELD))


def lift(weight: float) -> float:
    """What that evidence multiplies the odds by that the misconception caused one more error."""
    holding = odds_of(_HELD) * exp(min(weight, 50))
    held = holding / (1 + holding)
    return odds_of(held * _IF_HELD + (1 - held) * _IF_NOT_HELD) / odds_of(_CAUSE)


def odds_of(chance: float) -> float:
    return chance / (1 - chance)
