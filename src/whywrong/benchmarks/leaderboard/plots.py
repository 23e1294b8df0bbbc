"""The plots of a board. Each is drawn only where there are results enough for it to say something."""

from collections.abc import Sequence
from statistics import correlation, fmean

from whywrong.benchmarks.contests.tasks import Entrant, Side
from whywrong.benchmarks.leaderboard.boards import Board, Column, Row
from whywrong.evaluation.clustered import clustered
from whywrong.reports.charts import Axis, Bar, Bars, Chart, Line, Radar, Shape

_FEWEST, _MOST_SHAPES = 3, 7
_HARSHNESS = "harshness"


def skills(board: Board) -> Radar | None:
    spokes = _scored(board)
    shapes = [
        Shape(one.name, values, mark) for mark, one in enumerate(board.entrants) if (values := _values(spokes, one))
    ]
    if len(spokes) < _FEWEST or not shapes:
        return None
    caption = "Each task's first score, from 0 at the centre to 1 at the rim, for the leading entrants."
    return Radar("Skills", caption, [column.heading.title for column in spokes], shapes[:_MOST_SHAPES])


def expertise_against_pedagogy(board: Board) -> Chart | None:
    across, up = (
        [one for one in board.tasks if one.heading.skill == skill and one.heading.counts]
        for skill in ("expertise", "pedagogy")
    )
    points = [
        Line(entrant.name, [(fmean(solving), fmean(teaching))], mark)
        for mark, entrant in enumerate(board.entrants)
        if (solving := _values(across, entrant)) and (teaching := _values(up, entrant))
    ]
    caption = "Solving a problem does not imply teaching it well."
    axes = Axis("problems solved", is_share=True), Axis("mean win rate", is_share=True)
    return Chart("Expertise against pedagogy", caption, *axes, points) if points else None


def accuracy_against_cost(board: Board) -> Chart | None:
    column = board.overall or next(iter(_scored(board)), None)
    points = [
        Line(entrant.name, [(1_000 * cost / row.result.setting.size, row.headline.value)], mark)
        for mark, entrant in enumerate(board.entrants)
        if column and (row := _ranked(column, entrant)) and row.headline and (cost := row.result.spent.cost) is not None
    ]
    if not column or not any(line.points[0][0] for line in points):
        return None
    caption = "A model whose price is unknown is left out. One that runs on this computer costs nothing."
    axes = Axis("US dollars for 1,000 items"), Axis(f"{column.heading.title}: {column.heading.metrics[0].name}")
    return Chart("Accuracy against cost", caption, *axes, points)


def harshness(board: Board) -> Bars | None:
    """Over the subjects that count, or over the rest if none does."""
    graded = [column for column in board.tasks if any(metric.name == _HARSHNESS for metric in column.metrics)]
    columns, bars = [column for column in graded if column.heading.counts] or graded, []
    for mark, entrant in enumerate(board.entrants):
        rows = [row for column in columns if (row := _ranked(column, entrant))]
        tallies = (
            [tally for row in rows for tally in row.result.tallies[_HARSHNESS]] if len(rows) == len(columns) else []
        )
        for one in clustered("", tallies, len(tallies), "marks"):
            low, high = (one.value if end is None else end for end in (one.low, one.high))
            bars.append(Bar(entrant.name, one.value, low, high, mark))
    caption = "The marker's score less the entrant's, with its 95% interval. To the right is harsher than the marker."
    return Bars("Harshness", caption, Axis("marks a script"), bars) if bars else None


def correlations(board: Board) -> tuple[list[str], list[list[float | None]], int] | None:
    """The tasks, Pearson's r between each two of them across entrants, and the number of entrants."""
    columns = _scored(board)
    scores = [values for one in board.entrants if one.side is not Side.BASELINE and (values := _values(columns, one))]
    if len(columns) < 2 or len(scores) < _FEWEST:
        return None
    by_task = list(zip(*scores, strict=True))
    return [column.heading.title for column in columns], [[_r(a, b) for b in by_task] for a in by_task], len(scores)


def _r(first: Sequence[float], second: Sequence[float]) -> float | None:
    """None where every entrant scored the same."""
    return correlation(first, second) if min(len(set(first)), len(set(second))) > 1 else None


def _scored(board: Board) -> list[Column]:
    """The tasks that rank entrants by a score from 0 to 1."""
    return [one for one in board.tasks if not one.heading.metrics[0].unit and any(row.rank for row in one.rows)]


def _ranked(column: Column, entrant: Entrant) -> Row | None:
    row = column.row(entrant)
    return row if row and row.rank else None


def _values(columns: Sequence[Column], entrant: Entrant) -> list[float]:
    """Empty unless it was ranked in all of them."""
    values = [row.headline.value for column in columns if (row := _ranked(column, entrant)) and row.headline]
    return values if len(values) == len(columns) else []
