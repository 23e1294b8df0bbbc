"""The one pipeline from a response to its marking, and running it over many."""

from whywrong.marking.pipeline import mark, mark_responses

__all__ = ["mark", "mark_responses"]
