"""The class report: one HTML file that needs no network and runs no script."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from whywrong.records import Source, Verdict
from whywrong.reports.marked import Outcome
from whywrong.reports.overview import Overview
from whywrong.reports.points import figure
from whywrong.reports.typesetting import typeset
from whywrong.reports.wording import APPLIES, clip, count, listed

_SYMBOLS = {
    Outcome.RIGHT: "✓",
    Outcome.FLAWED: "(✓)",
    Outcome.WRONG: "✗",
    Outcome.UNSURE: "?",
    Outcome.UNREADABLE: "??",
    Outcome.BLANK: "–",
}
_SOURCES = {
    Source.MATCH: "matched by wording",
    Source.MODEL: "from a trained model",
    Source.LLM: "from a language model",
    Source.TEACHER: "from the teacher",
}
"""Named beside a judgement that exact maths did not make."""


def render_report(overview: Overview, title: str) -> str:
    """Write the page: what to reteach, the heat map, what to review, and every working."""
    environment = Environment(
        loader=PackageLoader("whywrong.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # A class writes the same lines again and again. The cache goes when the page is done, and their work with it.
    environment.filters.update(typeset=cache(typeset), clip=clip, figure=figure, counted=count, listed=listed)
    cards = {item.number: group[0].number for q in overview.questions for group in q.alike for item in group}
    return environment.get_template("report.html").render(
        overview=overview,
        title=title,
        cards=cards,
        letters={lesson.diagnosis.id: lesson.letter for lesson in overview.lessons},
        symbols=_SYMBOLS,
        applies=APPLIES,
        sources=_SOURCES,
        Outcome=Outcome,
        Verdict=Verdict,
    )
