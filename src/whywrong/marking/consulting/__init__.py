"""A language model, asked only what exact checks left open, and believed only as far as it can be verified."""

from whywrong.marking.consulting.choosing import SHORTLIST
from whywrong.marking.consulting.items import bare_judge, rubric_judge
from whywrong.marking.consulting.rounds import consulted, graded_by_model_alone

__all__ = ["SHORTLIST", "bare_judge", "consulted", "graded_by_model_alone", "rubric_judge"]
