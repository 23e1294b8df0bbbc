"""``whywrong rubric``: worked solutions with marks -> a rubric file to edit."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from whywrong.grading import Rubric, rubric_for
from whywrong.records import InputError, Question
from whywrong.tables import read_key, read_responses

_PLAIN_TEXT = (".txt", ".md", ".tex")


def rubric(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A table with a solution column, or one solution as a text file.")
    ],
    question: Annotated[
        str, typer.Option(help="For a text file: the question, so that copying it earns nothing.")
    ] = "",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the rubric here, as a new file.")] = None,
) -> None:
    """Draft an editable rubric from worked solutions whose lines end in marks, such as [2]."""
    from whywrong.grading.drafting import draft

    text = draft(_rubrics(source, _questions(source, question)))
    if out is None:
        # A rubric file is UTF-8 whatever the console's code page, or it would not read back.
        typer.echo(text.encode(errors="replace"), nl=False)
        return
    try:
        with out.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{out}: it exists, and may hold your edits. Choose another --out, or delete it.") from None
    print(f"Wrote {out}.", file=sys.stderr)


def _questions(source: Path, text: str) -> list[Question]:
    if source.suffix.lower() in _PLAIN_TEXT:
        from whywrong.grading.entries import read_text

        return [Question(text=text, solution=read_text(source))]
    try:
        questions = [response.question for response in read_responses(source).responses]
    except InputError:
        key = read_key(source)
        questions = [*key.by_id.values(), *key.by_text.values()]
    return list(dict.fromkeys(questions))


def _rubrics(source: Path, questions: list[Question]) -> dict[str | None, Rubric]:
    rubrics: dict[str | None, Rubric] = {}
    for question in questions:
        found = rubric_for(question)
        if found and rubrics.setdefault(question.id, found) != found:
            raise InputError(f"{source}: different solutions share one question_id, or have none. Give each its own.")
    if not rubrics:
        raise InputError(f"{source}: no solution has marks. End each line that earns some with them, as in x = 5 [2].")
    if None in rubrics and len(questions) > 1:
        raise InputError(f"{source}: a question with marks has no question_id. Give each question its own.")
    if skipped := [question.id for question in questions if question.id and question.id not in rubrics]:
        print(f"No marks in the solution to: {', '.join(skipped)}.", file=sys.stderr)
    return rubrics
