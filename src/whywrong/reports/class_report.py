"""The class report: one HTML file that needs no network and runs no script."""

from jinja2 import PackageLoader

from whywrong.reports.overview import Overview
from whywrong.reports.templating import environment


def render_report(overview: Overview, title: str) -> str:
    """Write the page: what to reteach, the heat map, what to review, and every working."""
    links = {item.number: f"#w{group[0].number}" for q in overview.questions for group in q.alike for item in group}
    template = environment(PackageLoader("whywrong.reports")).get_template("report.html")
    return template.render(
        overview=overview,
        title=title,
        letters=overview.letters,
        links=links,
        question_links=[f"#q{number}" for number, _ in enumerate(overview.questions, 1)],
        student_links={},
        workings_link="#workings",
    )
