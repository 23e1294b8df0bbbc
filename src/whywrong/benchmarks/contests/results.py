"""One entrant's result on one task, and the file that keeps it. It holds no student's work, and no text of an item."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from whywrong.benchmarks.contests.tasks import Better, Credit, Entrant, Heading, Item, Metric
from whywrong.evaluation.clustered import Tally, clustered
from whywrong.evaluation.metrics import Figure
from whywrong.models.cache import content_key
from whywrong.records import InputError

FORMAT, FOLDER = 1, "results"


@dataclass(frozen=True, slots=True)
class Setting:
    """What a task was run on. Results are compared only where all of this is the same."""

    benchmark: str
    sample: str
    """In words, such as "50 items a task, seed 0"."""
    items: str
    """A digest of them."""
    size: int


@dataclass(frozen=True, slots=True)
class Spent:
    """On the distinct requests that were answered, whether in this run or an earlier one."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In US dollars; None where the price is unknown."""
    seconds: tuple[float, ...] = ()
    """For each reply."""


@dataclass(frozen=True, slots=True)
class Gaps:
    """The items or requests that gave no answer."""

    failed: int = 0
    """The model never replied. A bare model's failed items are in no score."""
    unparsed: int = 0
    """It replied, and the reply could not be read. These count as wrong."""
    cut_off: int = 0
    """Replies that reached the limit on their length, whether they could be read or not."""
    undecided: int = 0
    """whywrong said that it could not tell. These count as wrong."""
    causes: Mapping[str, int] = field(default_factory=dict)
    """Of the failures."""


@dataclass(frozen=True, slots=True)
class Result:
    setting: Setting
    heading: Heading
    entrant: Entrant
    tallies: Mapping[str, Sequence[Tally]]
    """By metric."""
    counts: Mapping[str, int]
    """How many items each metric was measured on."""
    gaps: Gaps = Gaps()
    spent: Spent = Spent()

    @property
    def is_complete(self) -> bool:
        return not self.gaps.failed

    @property
    def file_name(self) -> str:
        key = content_key(repr(self.setting), self.heading.name, self.heading.rater, self.entrant.name)
        return f"{self.setting.benchmark}-{key[:16]}.json"

    def figure(self, metric: Metric) -> Figure | None:
        tallies, count = self.tallies.get(metric.name, ()), self.counts.get(metric.name, 0)
        found = next(iter(clustered(metric.name, tallies, count, metric.unit)), None)
        is_an_error = metric.better is Better.LOWER  # It can't be below zero, whatever its interval says.
        return replace(found, low=max(found.low, 0)) if is_an_error and found and found.low else found

    def as_json(self) -> bytes:
        return json.dumps({"format": FORMAT, **_ADAPTER.dump_python(self, mode="json")}, separators=(",", ":")).encode()


_ADAPTER = TypeAdapter(Result)


def problem_key(item: Item[Any]) -> str:
    """The same for one problem in every data set."""
    return content_key("".join(item.problem.casefold().split()))[:10]


def tallied(judged: Iterable[tuple[str, Iterable[Credit]]]) -> tuple[dict[str, list[Tally]], dict[str, int]]:
    """From each item's problem and credits, the tallies of each metric and the items that it counts."""
    tallies, counts = dict[str, list[Tally]](), dict[str, int]()
    for problem, credits in judged:
        its = list(credits)
        for metric, top, bottom, stratum in its:
            tallies.setdefault(metric, []).append(Tally(problem, float(top), float(bottom), stratum))
        for metric in {credit.metric for credit in its}:
            counts[metric] = counts.get(metric, 0) + 1
    return tallies, counts


def read_results(folder: Path) -> list[Result]:
    return list(map(read_result, sorted((folder / FOLDER).glob("*.json"))))


def read_result(path: Path) -> Result:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") > FORMAT:
            raise InputError(f"{path}: a newer whywrong wrote this result. Upgrade.")
        return _ADAPTER.validate_python(fields)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path}: this is not a benchmark's result, or it is damaged. Move it away, and run again."
        ) from None
