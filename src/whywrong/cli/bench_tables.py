"""A board in the terminal: a table for each task, with the entrants side by side."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Column as Heading
from rich.table import Table
from rich.text import Text

from whywrong.benchmarks.leaderboard.boards import Board, Column, Row
from whywrong.benchmarks.leaderboard.documents import dollars, interval, number

_WIDE = 200
_GAPS = {"unparsed": "unparsed", "cut_off": "cut off", "undecided": "can't tell", "failed": "FAILED"}


def wide_console() -> Console:
    """It takes no text for markup, and folds no table that goes to a file."""
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else _WIDE
    return console


def print_board(board: Board) -> None:
    console = wide_console()
    console.print(f"{board.benchmark}, on {board.sample}. Beside each score is its 95% interval, clustered by problem.")
    for column in (*board.tasks, *filter(None, [board.overall])):
        console.print(Text(f"\n{_safe(column.heading.title)}: {column.size:,} items", "bold"))
        console.print(_table(column))
        for line in _remarks(column):
            console.print(_safe(line), style="dim", soft_wrap=True)


def _table(column: Column) -> Table:
    names = (_safe(row.entrant.name) + ("" if row.result.is_complete else " INCOMPLETE") for row in column.rows)
    table = Table(
        "",
        *(Heading(name, max_width=22, overflow="fold") for name in names),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for metric in column.metrics:
        figures = (row.figures.get(metric.name) for row in column.rows)
        table.add_row(
            metric.name,
            *(Text.assemble(number(one.value), (f" {interval(one)}", "dim")) if one else "" for one in figures),
        )
    for name, title in _GAPS.items():
        if any(counts := [getattr(row.result.gaps, name) for row in column.rows]):
            table.add_row(title, *(f"{count:,}" if count else "" for count in counts))
    if any(row.result.spent.requests for row in column.rows):
        table.add_row("cost, median latency", *map(_spending, column.rows))
    return table


def _spending(row: Row) -> str:
    latency = f", {row.latency[0]:.2f} s" if row.latency else ""
    return dollars(row.result.spent.cost) + latency if row.result.spent.requests else ""


def _remarks(column: Column) -> Iterator[str]:
    yield from column.heading.notes
    for row in column.rows:
        yield from (
            f"{row.entrant.name}: {count:,} failed, as {cause}." for cause, count in row.result.gaps.causes.items()
        )
    for one in column.comparisons:
        if one.first.model or one.second.model:
            gap = f"{number(one.gap.value)} ({interval(one.gap) or 'no interval'})"
            yield f"{one.first.name} less {one.second.name}, paired: {gap}"


def _safe(text: str) -> str:
    return "".join(filter(str.isprintable, text))
