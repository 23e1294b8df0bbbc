"""Supervised LoRA fine-tuning of an open language model, on this computer or at Tinker."""

from whywrong.training.llm.lessons import Lessons, prepare
from whywrong.training.llm.recipe import Recipe
from whywrong.training.llm.report import Report
from whywrong.training.llm.tuning import fine_tune

__all__ = ["Lessons", "Recipe", "Report", "fine_tune", "prepare"]
