"""Figures, as a table in the terminal."""

from collections.abc import Sequence

from whywrong.evaluation.metrics import Figure, shown


def print_figures(figures: Sequence[Figure], indent: str = "") -> None:
    width = max(len(figure.name) for figure in figures)
    for figure in figures:
        count = f"n = {figure.count:,}" if figure.count else ""
        interval = "" if figure.low is None else f"{shown(figure, figure.low)} to {shown(figure, figure.high)}"
        unit = "" if figure.unit == "%" else figure.unit
        print(f"{indent}{figure.name:<{width}}  {shown(figure):>7} {f'{unit} {interval}'.strip():<19} {count}".rstrip())
