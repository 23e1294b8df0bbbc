"""Boards for programs and spreadsheets, and the words for their figures."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from importlib.resources import files
from typing import Any

from whywrong.benchmarks.leaderboard.boards import Board, Column, Row
from whywrong.evaluation.metrics import Figure
from whywrong.tables.writing import csv_file, inert

FORMAT = 1
_COLUMNS = (
    "origin benchmark sample rater task entrant kind uses_reference complete metric value low high items "
    "failed unparsed cut_off undecided requests cost_usd median_seconds"
).split()


def quoted(benchmark: str) -> dict[str, Any]:
    """Figures that others published, with their source. Empty where we have none."""
    found: dict[str, Any] = tomllib.loads((files(__package__) / "quoted.toml").read_text("utf-8")).get(benchmark, {})
    return found


def as_document(boards: Sequence[Board]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "boards": [
            {
                "benchmark": board.benchmark,
                "sample": board.sample,
                "rater": board.rater or None,
                "tasks": tasks_in(board),
            }
            for board in boards
        ],
        "quoted": {board.benchmark: found for board in boards if (found := quoted(board.benchmark))},
    }


def tasks_in(board: Board) -> list[dict[str, Any]]:
    return [
        {
            "task": column.heading.name,
            "title": column.heading.title,
            "items": column.size,
            "metric": column.heading.metrics[0].name,
            "in_overall": column.heading.counts,
            "rater": column.heading.rater or None,
            "notes": column.heading.notes,
            "results": list(map(_row, column.rows)),
            "comparisons": [
                {"first": one.first.name, "second": one.second.name, **_figure(one.gap), "is_clear": one.is_clear}
                for one in column.comparisons
            ],
        }
        for column in board.columns
    ]


def figures_in(board: Board) -> Iterator[Figure]:
    """Flat, and named in full."""
    for column in board.columns:
        for row in column.rows:
            warning = "" if row.result.is_complete else " (incomplete)"
            for name, figure in row.figures.items():
                yield replace(figure, name=f"{column.heading.title}, {row.entrant.name}: {name}{warning}")


def as_csv(boards: Sequence[Board]) -> bytes:
    rows = [line for board in boards for column in board.columns for line in _lines(board, column)]
    for benchmark in dict.fromkeys(board.benchmark for board in boards):
        found = quoted(benchmark)
        for entrant, values in found.get("entrants", {}).items():
            for task, value in zip(found["tasks"], values, strict=True):
                rows.append(
                    {"origin": "quoted", "benchmark": benchmark, "task": task, "entrant": entrant, "value": value}
                )
    return csv_file([_COLUMNS, *([_cell(row.get(name)) for name in _COLUMNS] for row in rows)])


def interval(figure: Figure) -> str:
    if figure.low is None or figure.high is None:
        return ""
    return f"{number(figure.low)}{' to ' if figure.low < 0 else '–'}{number(figure.high)}"


def number(value: float) -> str:
    return f"{round(value, 3) + 0:.{3 if abs(value) < 10 else 1}f}".replace("-", "−")


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.{2 if cost >= 1 or not cost else 4}f}"


def _row(row: Row) -> dict[str, Any]:
    result, (usual, slow) = row.result, row.latency or (None, None)
    return {
        "entrant": row.entrant.name,
        "kind": row.entrant.side,
        "uses_reference": row.entrant.uses_reference,
        "complete": result.is_complete,
        "rank": row.rank,
        "scores": {name: _figure(figure) for name, figure in row.figures.items()},
        **asdict(result.gaps),
        "requests": result.spent.requests,
        "input_tokens": result.spent.input_tokens,
        "output_tokens": result.spent.output_tokens,
        "cost_usd": result.spent.cost,
        "median_seconds": usual,
        "p95_seconds": slow,
    }


def _figure(figure: Figure) -> dict[str, Any]:
    return {"value": figure.value, "low": figure.low, "high": figure.high, "items": figure.count}


def _lines(board: Board, column: Column) -> Iterator[dict[str, Any]]:
    where = {"origin": "measured", "benchmark": board.benchmark, "sample": board.sample, "rater": board.rater}
    for row in map(_row, column.rows):
        for metric, figure in (row["scores"] or {None: {}}).items():
            yield where | row | figure | {"task": column.heading.name, "metric": metric}


def _cell(value: object) -> str:
    if isinstance(value, str):
        return inert(value)
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value).lower()
