"""The class report: one HTML file that needs no network and runs no script."""

from jinja2 import PackageLoader

from whywrong.reports.overview import Overview
from whywrong.reports.templating import environment


def render_report(overview: Overview, title: str) -> str:
    """Write the page: what to reteach, the heat map, what to review, and every working."""
    cards = {item.number: group[0].number for q in overview.questions for group in q.alike for item in group}
    template = environment(PackageLoader("whywrong.reports")).get_template("report.html")
    return template.render(
        overview=overview,
        title=title,
        cards=cards,
        letters={lesson.diagnosis.id: lesson.letter for lesson in overview.lessons},
    )
