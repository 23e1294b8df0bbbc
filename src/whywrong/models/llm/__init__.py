"""The one way to ask a language model: typed, cached, capped and anonymous. Its libraries are imported on need."""

from whywrong.models.cache import forget_student
from whywrong.models.llm.client import LanguageModel
from whywrong.models.llm.privacy import anonymiser
from whywrong.models.llm.prompts import Cause, Image, Prompt, Undecided, Weights, Written
from whywrong.models.llm.settings import Price, Settings
from whywrong.models.llm.spending import Usage

__all__ = [
    "Cause",
    "Image",
    "LanguageModel",
    "Price",
    "Prompt",
    "Settings",
    "Undecided",
    "Usage",
    "Weights",
    "Written",
    "anonymiser",
    "forget_student",
]
