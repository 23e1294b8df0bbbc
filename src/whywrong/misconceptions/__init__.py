"""The catalogue of misconceptions, and the search that explains a wrong line by reproducing it."""

from whywrong.misconceptions.catalogue import Catalogue, Misconception
from whywrong.misconceptions.explaining import Explanation, explain
from whywrong.misconceptions.loading import load_catalogue

__all__ = ["Catalogue", "Explanation", "Misconception", "explain", "load_catalogue"]
