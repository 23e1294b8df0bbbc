"""`whywrong bench speed`. Its table has a row for each input, and a column for each interface."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import groupby

from rich import box
from rich.table import Column, Table

from whywrong.benchmarks.speed import FEATURES, Cell, State, Terms, chosen, timings
from whywrong.benchmarks.speed.matrix import INTERFACES
from whywrong.cli.bench_tables import wide_console
from whywrong.cli.figures import print_figures
from whywrong.cli.progress import shown_progress
from whywrong.evaluation.metrics import Figure
from whywrong.records import InputError

_COLD = (
    "Each time is from a new process with an empty cache. The library's leaves out importing whywrong, and HTTP's "
    "starting the server. MB is the command's peak. Invented and four-line inputs are synthetic."
)


def time_features(only: str | None, terms: Terms, as_json: bool) -> None:
    """What there is comes out first, and then a run with failures fails."""
    with shown_progress() as progress:
        found = list(timings(chosen(only), replace(terms, progress=progress)))
    cells, figures = [one for one in found if isinstance(one, Cell)], [one for one in found if isinstance(one, Figure)]
    failed = [cell for cell in cells if cell.state is State.FAILED]
    if as_json:
        every = [*(figure for cell in cells for figure in cell.figures), *figures]
        about = {"benchmark": "speed", "split": terms.data.split, "figures": list(map(asdict, every))}
        state = {"complete": not failed, "failed": len(failed), "tasks_without_data": [], "tasks": []}
        print(json.dumps({**about, **state, "cells": list(map(asdict, cells))}, indent=2))
    else:
        if cells:
            print_matrix(cells)
        if figures:
            print(end="\n" * bool(cells))
            print_figures(figures)
    if failed:
        raise InputError(f"{len(failed):,} of the timings failed, the first in {failed[0].feature}: {failed[0].why}")


def print_matrix(cells: Sequence[Cell]) -> None:
    console, notes = wide_console(), list[str]()

    def noted(text: str, note: str) -> str:
        if note and note not in notes:
            notes.append(note)
        return f"{text} [{notes.index(note) + 1}]" if note else text

    numbers = (Column(name, justify="right") for name in (*INTERFACES, "MB"))
    table = Table("feature", "input", *numbers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, of_feature in groupby(cells, lambda cell: cell.feature):
        title = noted(name, FEATURES[name].note if name in FEATURES else "")
        for input, group in groupby(of_feature, lambda cell: cell.input):
            row = list(group)
            ours, peers = row[: len(INTERFACES)], row[len(INTERFACES) :]
            peak = next((f"{cell.megabytes:,.0f}" for cell in ours if cell.megabytes), "")
            table.add_row(title, input, *(noted(_time(cell), cell.why) for cell in ours), peak)
            for peer in peers:
                table.add_row("", f"  {peer.interface}", noted(_time(peer), peer.why), _against(peer), style="dim")
            title = ""
    console.print(table)
    for line in ("", _COLD, *(f"[{number}] {note}" for number, note in enumerate(notes, 1))):
        console.print(line, style="dim", soft_wrap=True)


def _time(cell: Cell) -> str:
    if cell.seconds is None or cell.per_second is None:
        return "FAILED" if cell.state is State.FAILED else str(cell.state)
    time = f"{1_000 * cell.seconds:.0f} ms" if cell.seconds < 1 else f"{cell.seconds:.1f} s"
    rate = f"{cell.per_second:,.{0 if cell.per_second >= 10 else 1}f}/s"
    return rate if cell.times_slower else f"{time} {'' if cell.count == 1 else rate:>9}"


def _against(peer: Cell) -> str:
    if not peer.times_slower:
        return ""
    times = max(peer.times_slower, 1 / peer.times_slower)
    return f"{times:,.{0 if times >= 10 else 1}f}× {'slower' if peer.times_slower > 1 else 'faster'}"
