"""A language model, asked only what exact checks left open, and believed only as far as it can be verified."""

from whywrong.marking.consulting.rounds import consulted, graded_by_model_alone

__all__ = ["consulted", "graded_by_model_alone"]
