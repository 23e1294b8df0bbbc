"""The leaderboard's three files."""

import json
from collections.abc import Sequence

from jinja2 import ChoiceLoader, PackageLoader

from whywrong.benchmarks.leaderboard import plots
from whywrong.benchmarks.leaderboard.boards import Board
from whywrong.benchmarks.leaderboard.documents import as_csv, as_document, dollars, interval, number, quoted
from whywrong.reports.templating import environment

PAGE = "leaderboard.html"
_TITLES = {
    "mathtutorbench": "MathTutorBench",
    "misconceptions": "Misconceptions",
    "steps": "First wrong step",
    "rubric": "Rubric grading",
}


def leaderboard_files(boards: Sequence[Board]) -> dict[str, bytes]:
    made = environment(ChoiceLoader([PackageLoader(__package__), PackageLoader("whywrong.reports")]))
    made.filters.update(number=number, interval=interval, dollars=dollars)
    published = {board.benchmark: found for board in boards if (found := quoted(board.benchmark))}
    page = made.get_template(PAGE).render(boards=boards, plots=plots, quoted=published, titles=_TITLES)
    return {
        PAGE: page.encode(errors="replace"),
        "leaderboard.json": json.dumps(as_document(boards), indent=1).encode(),
        "leaderboard.csv": as_csv(boards),
    }
