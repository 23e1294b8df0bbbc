"""Speed: a matrix of every feature by every interface, and a few studies that give figures of their own."""

from collections.abc import Iterable, Iterator
from importlib import import_module

from whywrong.benchmarks.speed.features import FEATURES
from whywrong.benchmarks.speed.inputs import NO_DATA
from whywrong.benchmarks.speed.matrix import INTERFACES, Cell, State, cells_of, untimed
from whywrong.benchmarks.speed.timing import Failed
from whywrong.benchmarks.speed.work import Terms
from whywrong.evaluation.metrics import Figure
from whywrong.records import InputError

__all__ = ["FEATURES", "Cell", "State", "Terms", "chosen", "figures_of", "timings"]

_STUDIES = ("long", "api")
_ON_REQUEST = ("scale", "app", "pdf")
"""Each takes minutes."""


def chosen(only: str | None) -> list[str]:
    """The features and studies that `--only` names. `import` and `export` each stand for all of their kind."""
    known = [*FEATURES, *_STUDIES, *_ON_REQUEST]
    if not only:
        return [*FEATURES, *_STUDIES]
    wanted = [name.strip() for name in only.split(",")]
    if unknown := [name for name in wanted if name not in (*known, "import", "export")]:
        raise InputError(f'"{unknown[0]}" is not a part of speed. Choose from import, export, {", ".join(known)}.')
    return [name for name in known if name in wanted or name.partition("_")[0] in wanted]


def timings(names: Iterable[str], terms: Terms) -> Iterator[Cell | Figure]:
    """Whatever can't be run gives a cell that says why, and the rest go on."""
    for name in names:
        if name in FEATURES:
            yield from cells_of(name, terms)
            continue
        try:
            yield from import_module(f"{__name__}.studies.{name}").measure(terms)
        except (InputError, Failed) as error:
            yield untimed(Cell(name, "", "", State.NOT_RUN), error)


def figures_of(names: Iterable[str], terms: Terms) -> Iterator[Figure]:
    """For a part of another benchmark. It passes over a missing data set or peer, and stops at anything else."""
    for one in timings(names, terms):
        if isinstance(one, Figure):
            yield one
        elif one.why in ("", NO_DATA) or one.interface not in ("", *INTERFACES):
            yield from one.figures
        else:
            raise InputError(one.why)
