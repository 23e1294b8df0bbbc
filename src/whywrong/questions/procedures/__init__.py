"""What the grammar's definitions and the catalogue's rules can call. Each module registers its own, by topic."""

from importlib import import_module
from pkgutil import iter_modules

from whywrong.questions.procedures.common import PROCEDURES, entries, exact, is_unit, like, procedure, rule, value

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["PROCEDURES", "entries", "exact", "is_unit", "like", "procedure", "rule", "value"]
