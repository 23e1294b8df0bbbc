"""Results that may be compared, ranked. Those of other items or another rater go on a board of their own."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median, quantiles

from whywrong.benchmarks.contests import CONTESTS
from whywrong.benchmarks.contests.results import Gaps, Result, Spent
from whywrong.benchmarks.contests.tasks import Better, Entrant, Heading, Metric, Side
from whywrong.evaluation.clustered import difference
from whywrong.evaluation.metrics import Figure

BEST_BASELINE = Entrant("the best trivial baseline of each task", Side.BASELINE)
OVERALL = "overall"


@dataclass(frozen=True, slots=True)
class Row:
    result: Result
    figures: Mapping[str, Figure]
    """By metric, in the task's order."""
    rank: int | None = None
    """None for a result that is incomplete, or that used a reference. Equal scores share one."""

    @property
    def entrant(self) -> Entrant:
        return self.result.entrant

    @property
    def headline(self) -> Figure | None:
        return self.figures.get(self.result.heading.metrics[0].name)

    @property
    def latency(self) -> tuple[float, float] | None:
        """The median and the 95th percentile, in seconds."""
        seconds = self.result.spent.seconds
        return (median(seconds), quantiles(seconds * 2, n=20, method="inclusive")[-1]) if seconds else None


@dataclass(frozen=True, slots=True)
class Comparison:
    first: Entrant
    second: Entrant
    gap: Figure
    """The first's score less the second's, on the same items."""

    @property
    def is_clear(self) -> bool:
        """Whether its interval leaves out zero."""
        return self.gap.low is not None and self.gap.high is not None and not self.gap.low <= 0 <= self.gap.high


@dataclass(frozen=True, slots=True)
class Column:
    """One task's results, the best first."""

    heading: Heading
    size: int
    rows: Sequence[Row]
    comparisons: Sequence[Comparison]

    @property
    def metrics(self) -> list[Metric]:
        return [metric for metric in self.heading.metrics if any(metric.name in row.figures for row in self.rows)]

    def row(self, entrant: Entrant) -> Row | None:
        if entrant == BEST_BASELINE:
            trivial = (row for row in self.rows if row.entrant.side is Side.BASELINE and row.headline)
            return next((row for row in trivial if not row.entrant.uses_reference), None)
        return next((row for row in self.rows if row.entrant.name == entrant.name), None)


@dataclass(frozen=True, slots=True)
class Board:
    benchmark: str
    sample: str
    rater: str
    tasks: Sequence[Column]
    overall: Column | None

    @property
    def columns(self) -> list[Column]:
        return [*filter(None, [self.overall]), *self.tasks]

    @property
    def entrants(self) -> list[Entrant]:
        """With one standing for all the trivial baselines. Those that used a reference come last."""
        found = {row.entrant.name: row.entrant for column in self.columns for row in column.rows}
        real = (entrant for entrant in found.values() if entrant.side is not Side.BASELINE)
        return [BEST_BASELINE, *sorted(real, key=lambda entrant: entrant.uses_reference)]


def boards_of(results: Iterable[Result], apart: Collection[str] = ()) -> list[Board]:
    """Of two results for one entrant on the same items, the later stands, unless only the earlier is complete."""
    latest = {result.file_name: result for result in sorted(results, key=lambda result: result.is_complete)}
    groups, boards = defaultdict[tuple[str, str], list[Result]](list), []
    for result in latest.values():
        groups[result.setting.benchmark, result.setting.sample].append(result)
    for (benchmark, sample), its in sorted(groups.items()):
        rated = {result.heading.name for result in its if result.heading.rater}
        for rater in sorted({result.heading.rater for result in its if result.heading.name in rated} or {""}):
            kept = [result for result in its if result.heading.name not in rated or result.heading.rater == rater]
            tasks = list(_columns(benchmark, kept, apart))
            boards.append(Board(benchmark, sample, rater, tasks, _overall(tasks)))
    return boards


def _columns(benchmark: str, results: Sequence[Result], apart: Collection[str]) -> Iterator[Column]:
    order, groups = CONTESTS.get(benchmark, ()), defaultdict[tuple[int, str, str], list[Result]](list)
    for result in results:
        name = result.heading.name
        groups[order.index(name) if name in order else 0, name, result.setting.items].append(result)
    for (_, name, items), its in sorted(groups.items()):
        heading = replace(its[-1].heading, counts=its[-1].heading.counts and name not in apart)
        if sum(other == name for _, other, _ in groups) > 1:
            heading = replace(heading, title=f"{heading.title} (items {items[:6]})")
        yield _column(heading, its)


def _column(heading: Heading, results: Sequence[Result]) -> Column:
    first = heading.metrics[0]
    sign = 1 if first.better is Better.LOWER else -1
    rows = [Row(one, {m.name: figure for m in heading.metrics if (figure := one.figure(m))}) for one in results]
    places = [sign * row.headline.value if row.headline else float("inf") for row in rows]
    is_ranked = [
        bool(row.headline)
        and row.result.is_complete
        and not row.entrant.uses_reference
        and first.better is not Better.NEITHER
        for row in rows
    ]
    rivals = [place for place, counts in zip(places, is_ranked, strict=True) if counts]
    ranked = [
        replace(rows[at], rank=1 + sum(other < places[at] for other in rivals) if is_ranked[at] else None)
        for at in sorted(range(len(rows)), key=lambda at: (not is_ranked[at], places[at], rows[at].entrant.name))
    ]
    return Column(heading, results[0].setting.size, ranked, list(_comparisons(ranked, first)))


def _comparisons(rows: Sequence[Row], metric: Metric) -> Iterator[Comparison]:
    """Each entrant with the next and the best baseline; a model with and without whywrong, and with its base."""
    real = [row for row in rows if row.rank and row.entrant.side is not Side.BASELINE]
    trivial = [row for row in rows if row.rank and row.entrant.side is Side.BASELINE][:1]
    helped = [
        (both, bare)
        for both in real
        for bare in real
        if (both.entrant.side, bare.entrant.side, both.entrant.model) == (Side.BOTH, Side.MODEL, bare.entrant.model)
    ]
    tuned = [
        (after, before)
        for after in real
        for tuning in re.findall(r"\(after( tuning \w+)", after.entrant.model)
        for before in real
        if f"(before{tuning}" in before.entrant.model and before.entrant.side is after.entrant.side
    ]
    seen = set()
    for first, second in (*tuned, *helped, *pairwise(real), *((row, best) for row in real for best in trivial)):
        if (pair := frozenset((first.entrant, second.entrant))) not in seen:
            seen.add(pair)
            a, b = (row.result.tallies[metric.name] for row in (first, second))
            for gap in difference(metric.name, a, b, first.result.counts[metric.name], metric.unit):
                yield Comparison(first.entrant, second.entrant, gap)


def _overall(tasks: Sequence[Column]) -> Column | None:
    """The mean over tasks, for each entrant that was in all of them."""
    counted = [column for column in tasks if column.heading.counts]
    if len(counted) < 2:
        return None
    note = f"The mean over {', '.join(column.heading.title for column in counted)}."
    heading, results = Heading(OVERALL, "Overall", (Metric("mean"),), False, notes=(note,)), []
    for entrant in Board("", "", "", counted, None).entrants:
        rows = [row for column in counted if (row := column.row(entrant)) and row.headline]
        if len(rows) == len(counted):
            results.append(_pooled(heading, entrant, [row.result for row in rows]))
    return _column(heading, results) if results else None


def _pooled(heading: Heading, entrant: Entrant, results: Sequence[Result]) -> Result:
    firsts = [(result, result.heading.metrics[0].name) for result in results]
    tallies = [
        one._replace(stratum=str(at)) for at, (result, name) in enumerate(firsts) for one in result.tallies[name]
    ]
    gaps, spent = [one.gaps for one in results], [one.spent for one in results]
    costs = [one.cost for one in spent]
    return Result(
        replace(results[0].setting, size=sum(one.setting.size for one in results)),
        heading,
        entrant,
        {"mean": tallies},
        {"mean": sum(one.counts[name] for one, name in firsts)},
        Gaps(
            sum(one.failed for one in gaps),
            sum(one.unparsed for one in gaps),
            sum(one.cut_off for one in gaps),
            sum(one.undecided for one in gaps),
        ),
        Spent(
            sum(one.requests for one in spent),
            sum(one.input_tokens for one in spent),
            sum(one.output_tokens for one in spent),
            None if None in costs else sum(filter(None, costs)),
            tuple(seconds for one in spent for seconds in one.seconds),
        ),
    )
