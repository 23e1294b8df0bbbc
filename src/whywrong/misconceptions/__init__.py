"""The catalogue of misconceptions, and the search that explains a wrong line by reproducing it."""

from whywrong.misconceptions.catalogue import Catalogue, Misconception, load_catalogue
from whywrong.misconceptions.explaining import Explanation, explain

__all__ = ["Catalogue", "Explanation", "Misconception", "explain", "load_catalogue"]
