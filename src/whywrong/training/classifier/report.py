"""The model card, and the page that shows how the model does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from jinja2 import ChoiceLoader, PackageLoader

from whywrong.evaluation.diagnoses import Outcome, reliability
from whywrong.evaluation.metrics import shown
from whywrong.reports.charts import Axis, Chart, Line
from whywrong.reports.templating import environment
from whywrong.training.classifier.course import Row
from whywrong.training.classifier.results import Results

CARD, REPORT = "README.md", "report.html"
_CONFUSIONS, _DOUBTFUL, _POINTS = 15, 100, 60
_SURE_OF_ANOTHER, _FEWEST_IN_A_BIN = 0.8, 10


def write_report(results: Results, folder: Path) -> None:
    made = environment(ChoiceLoader([PackageLoader(__package__), PackageLoader("whywrong.reports")]))
    made.filters["shown"] = shown
    outcomes = list(results.recurring.held_out.values())
    given, labels = Counter(one.label for one in outcomes), Counter(str(row.label) for row in results.rows)
    confused = Counter((one.label, one.ranked[0]) for one in outcomes if not one.is_right)
    context = {
        "results": results,
        "recipe": results.recipe,
        "recurring": results.recurring,
        "questions": results.course.layout.questions,
        "figures": results.figures,
        "baseline": {figure.name: figure for figure in results.baseline},
        "labels": labels,
        "given": given,
        "found": Counter(one.label for one in outcomes if one.asserted == one.label),
        "asserted": Counter(one.asserted for one in outcomes),
        "confusions": confused.most_common(_CONFUSIONS),
        "doubtful": _doubtful(results)[:_DOUBTFUL],
        "charts": list(_charts(results, outcomes)) if outcomes else [],
    }
    (folder / REPORT).write_text(made.get_template("training.html").render(context), "utf-8", "replace")
    (folder / CARD).write_text(made.get_template("card.md").render(context), "utf-8", "replace")


def _doubtful(results: Results) -> list[tuple[Row, Outcome]]:
    """Rows on which a model that had not seen them was sure of another label."""
    best = {**results.recurring.by_linear, **results.recurring.held_out}
    wrong = ((results.course.rows[row], outcome) for row, outcome in best.items() if not outcome.is_right)
    doubted = [pair for pair in wrong if (pair[1].confidence or 0) >= _SURE_OF_ANOTHER]
    return sorted(doubted, key=lambda pair: -(pair[1].confidence or 0))


def _charts(results: Results, outcomes: Sequence[Outcome]) -> Iterator[Chart]:
    curve = results.recurring.curve
    yield Chart(
        "Learning curve",
        "The linear model, on one held-out fold. While the lines still climb, more labels will help.",
        Axis("labelled rows", is_doubling=True),
        Axis("score", is_share=True),
        [
            Line("MAP@3", [(size, fmean(one.precision(3) for one in its)) for size, its in curve]),
            Line("accuracy", [(size, fmean(one.is_right for one in its)) for size, its in curve]),
        ],
    )
    bins = [(confidence, accuracy) for confidence, accuracy, rows in reliability(outcomes) if rows >= _FEWEST_IN_A_BIN]
    yield Chart(
        "Calibration",
        "Where the two lines meet, a confidence of 80% is right 80% of the time.",
        Axis("confidence", is_share=True),
        Axis("accuracy", is_share=True),
        [Line("this model", bins), Line("ideal", [(0, 0), (1, 1)])],
    )
    right = list(accumulate(one.is_right for one in sorted(outcomes, key=lambda one: -(one.confidence or 0))))
    sizes = sorted({max(len(right) * point // _POINTS, 1) for point in range(1, _POINTS + 1)})
    yield Chart(
        "Accuracy against coverage",
        "How often the best label is right, if only the surest rows are answered.",
        Axis("rows answered", is_share=True),
        Axis("accuracy", is_share=True),
        [Line("this model", [(size / len(right), right[size - 1] / size) for size in sizes])],
    )
    if results.recurring.losses:
        lines = [Line(f"student {at}", _smoothed(its)) for at, its in enumerate(results.recurring.losses, 1)]
        yield Chart(
            "Training loss", "Of the final run. It should fall and level off.", Axis("step"), Axis("loss"), lines
        )


def _smoothed(losses: Sequence[float]) -> list[tuple[float, float]]:
    span = 1 + len(losses) // _POINTS
    return [(min(at + span, len(losses)), fmean(losses[at : at + span])) for at in range(0, len(losses), span)]
