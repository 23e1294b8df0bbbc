"""`whywrong rate`"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from whywrong.cli.formats import Format
from whywrong.tutoring.rater import CRITERIA, Rating, Reply


def rate(
    replies: Annotated[Path, typer.Argument(metavar="REPLIES", help="A table with `dialogue` and `reply` columns.")],
    model: Annotated[
        str, typer.Option(metavar="DIR", help="A trained rater; or a published reward model, by folder or name.")
    ],
    instruction: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The system message that a published model was trained with.")
    ] = None,
    output_format: Annotated[Format, typer.Option("--format", help="A table, or a line of JSON each.")] = Format.TABLE,
) -> None:
    """Score tutors' replies, in all and on each criterion."""
    from whywrong.tutoring.rater.loading import load_rater
    from whywrong.tutoring.reply_files import read_replies

    rows = read_replies(replies)
    ratings = load_rater(model, instruction=instruction).rate([reply for _, reply in rows])
    if output_format is Format.TABLE:
        return _tabulate(rows, ratings)
    for (id, _), rating in zip(rows, ratings, strict=True):
        criteria = {name: rating.label(name) for name in rating.criteria}
        print(json.dumps({"id": id, "score": round(rating.score, 4), "criteria": criteria}))
    return None


def _tabulate(rows: Sequence[tuple[str | None, Reply]], ratings: Sequence[Rating]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table("id", Column("score", justify="right"), "reply", "falls short on", box=None, pad_edge=False)
    for number, ((id, reply), rating) in enumerate(zip(rows, ratings, strict=True), 1):
        labels = {name: rating.label(name) for name in rating.criteria}
        short = (name for name, label in labels.items() if label not in (CRITERIA[name][0], "neutral"))
        cells = id or str(number), f"{rating.score:.2f}", reply.text[:120], ", ".join(short).replace("_", " ")
        table.add_row(*(Text("".join(filter(str.isprintable, " ".join(cell.split())))) for cell in cells))
    Console().print(table)
