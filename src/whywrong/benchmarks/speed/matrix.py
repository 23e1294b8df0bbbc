"""Timing one feature on each of its inputs, through each interface."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from whywrong.benchmarks.speed.features import FEATURES, Feature, Input
from whywrong.benchmarks.speed.timing import Failed, NoInterface, afresh
from whywrong.benchmarks.speed.work import Terms, Way, Work
from whywrong.evaluation.metrics import Figure
from whywrong.records import InputError
from whywrong.tables.receipt import counted

LIBRARY, COMMAND, HTTP = INTERFACES = "library", "command line", "HTTP"
_BRIEF = 1.0
"""Seconds. A shorter command may peak between two samples of its memory, and a start-up is timed three times."""


class State(StrEnum):
    TIMED = "timed"
    NO_INTERFACE = "no such interface"
    NOT_RUN = "not run"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Cell:
    feature: str
    input: str
    """Such as "2,000 invented scripts"."""
    interface: str
    """One of `INTERFACES`, or a peer's name."""
    state: State
    why: str = ""
    """Why it was not run, or how it failed."""
    seconds: float | None = None
    count: int | None = None
    """The items that were done. A slow peer does only the first."""
    per_second: float | None = None
    megabytes: float | None = None
    """A command's peak, summed over its processes."""
    times_slower: float | None = None
    """For a peer, against the library."""

    @property
    def figures(self) -> Iterator[Figure]:
        name = f"{self.feature}, {self.input}: {self.interface}"
        values = (
            (name, self.seconds, "s"),
            (f"{name}, rate", self.per_second if self.count != 1 else None, "a second"),
            (f"{name}, peak memory", self.megabytes, "MB"),
            (f"{name}, slower than the library", self.times_slower, "times"),
        )
        return (Figure(title, value, unit, self.count) for title, value, unit in values if value is not None)


def untimed(cell: Cell, error: InputError | Failed) -> Cell:
    return replace(cell, state=State.FAILED if isinstance(error, Failed) else State.NOT_RUN, why=str(error))


def cells_of(name: str, terms: Terms) -> Iterator[Cell]:
    feature = FEATURES[name]
    # With --limit, a small input and a large one may be the same.
    distinct = {(one.noun, terms.capped(one.size)): one for one in feature.inputs}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for done, ((_, size), one) in enumerate(distinct.items()):
            terms.progress(f"Timing {name}", done, len(distinct))
            try:
                work = one.make(terms, size, Path(mkdtemp(dir=scratch)))
            except InputError as error:
                for interface, way in zip(INTERFACES, (feature.library, feature.command, feature.http), strict=True):
                    blank = Cell(name, f"{one.noun}s", interface, State.NO_INTERFACE)
                    yield untimed(blank, error) if way else blank
            else:
                yield from _row(name, feature, one, work)
        terms.progress(f"Timing {name}", len(distinct), len(distinct))


def _row(name: str, feature: Feature, one: Input, work: Work) -> Iterator[Cell]:
    def cell(interface: str, way: Way | None) -> Cell:
        blank = Cell(name, counted(len(work.items), one.noun), interface, State.NO_INTERFACE)
        return _timed(blank, way, work) if way else blank

    ours = cell(LIBRARY, feature.library)
    yield ours
    for interface, way in ((COMMAND, feature.command), (HTTP, feature.http)):
        # The app takes work that it can't read, and says so on a page, so it would seem to have been quick.
        is_futile = way and ours.state is State.NOT_RUN
        yield replace(ours, interface=interface) if is_futile else cell(interface, way)
    for peer in (cell(*pair) for pair in one.peers.items() if ours.per_second):
        yield replace(peer, times_slower=ours.per_second and peer.per_second and ours.per_second / peer.per_second)


def _timed(cell: Cell, way: Way, work: Work) -> Cell:
    try:
        timed = way(work) if cell.interface in (COMMAND, HTTP) else afresh(partial(way, work))
        if cell.interface == COMMAND and timed.count == 1 and timed.seconds < _BRIEF:
            timed = sorted((timed, way(work), way(work)), key=lambda one: one.seconds)[1]
        if cell.interface in INTERFACES and timed.count != len(work.items):
            raise Failed(f"it did {timed.count:,} of {len(work.items):,} items")
    except NoInterface as error:
        return replace(cell, why=str(error))
    except (InputError, Failed) as error:
        # These run only once the library has done the work, so nothing is missing that could excuse a refusal.
        return untimed(cell, Failed(error) if cell.interface in (COMMAND, HTTP) else error)
    megabytes = timed.megabytes if timed.seconds > _BRIEF else None
    pace = timed.count / timed.seconds
    return replace(
        cell, state=State.TIMED, seconds=timed.seconds, count=timed.count, per_second=pace, megabytes=megabytes
    )
