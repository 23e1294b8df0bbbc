"""The hook by which a language model, or anything else, may decide the items that exact checks left open."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from whywrong.grading.rubrics import Decision, Item
from whywrong.records import GradedItem, Marking, Response


@dataclass(frozen=True, slots=True)
class Referral:
    """What a judge is asked about one response."""

    response: Response
    marking: Marking
    """The judged steps and the verdict, with no grade yet."""
    open: tuple[Item, ...]
    """The items to decide, each on its own words. Groups and dependencies are applied afterwards, by code."""
    decided: tuple[GradedItem, ...]
    """What is already proved."""


Judge = Callable[[Referral], Mapping[str, Decision]]
"""Gives decisions by item id. One for an item that was not referred is ignored."""
