"""Rubrics, the checks that decide their items, and the score."""

from whywrong.grading.judging import Judge, Referral
from whywrong.grading.rubrics import Decision, Item, Rubric, Rubrics

__all__ = ["Decision", "Item", "Judge", "Referral", "Rubric", "Rubrics"]
