"""What a run did and measured: as a table, and as the model's card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Template

from whywrong.evaluation.metrics import Figure
from whywrong.models.llm.tuned import Thresholds
from whywrong.training.llm.recipe import Recipe, Trained


@dataclass(frozen=True, slots=True)
class Report:
    recipe: Recipe
    trained: Trained
    thresholds: Thresholds
    calibration_rows: int
    test_rows: int
    left_out: int
    """Rows that were blank, doubtful, gave orders, repeated a test row or were too long."""
    figures: Mapping[str, Sequence[Figure]]
    """On the test rows, for `lookup`, `rules`, `before` and `after`."""

    def table(self) -> str:
        """In Markdown, with its columns lined up for a terminal."""
        by_name = {column: {one.name: one for one in its} for column, its in self.figures.items()}
        rows = [["", *by_name, "its 95% interval", "rows"]]
        for name, after in by_name["after"].items():
            cells = [_shown(its[name], its[name].value) if name in its else "" for its in by_name.values()]
            ends = [_shown(after, end) for end in (after.low, after.high) if end is not None]
            rows.append([name, *cells, " to ".join(ends), f"{after.count:,}"])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        return "\n".join(
            f"| {' | '.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])} |" for row in rows
        )

    def card(self) -> str:
        template = (files(__package__) / "card.md").read_text("utf-8")
        return str(Template(template, trim_blocks=True, keep_trailing_newline=True).render(report=self))


def _shown(figure: Figure, value: float) -> str:
    return f"{value:.1%}" if figure.unit == "%" else f"{value:.3f}"
