"""Wrong procedures that work on digits, lists or whole expressions, and so can't be written as one rewrite.

Each module registers its own, by topic.
"""

from importlib import import_module
from pkgutil import iter_modules

from whywrong.questions.procedures import PROCEDURES, rule

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["PROCEDURES", "rule"]
