"""`whywrong tutor`"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.cli.catalogue import CatalogueFile
from whywrong.cli.formats import Format
from whywrong.cli.llm_options import with_llm_options
from whywrong.misconceptions import load_catalogue
from whywrong.records import InputError
from whywrong.tables.files import decoded
from whywrong.tutoring import Dialogue, Tutor

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

Style = Annotated[str, typer.Option(metavar="TEXT", help="How the language model should speak.")]
RaterFolder = Annotated[
    str | None, typer.Option("--rater", metavar="DIR", help="A rater that picks the best of --samples drafts.")
]


@with_llm_options
def tutor(
    question: Annotated[str, typer.Option(metavar="TEXT", help="The problem. Without it, you are asked for one.")] = "",
    working: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help="A line of the student's work so far. Give it once a line.")
    ] = None,
    key: Annotated[str, typer.Option(metavar="TEXT", help="The right answer, unless it is a calculation.")] = "",
    solution: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help="A line of a worked solution. Give it once a line.")
    ] = None,
    catalogue_file: CatalogueFile = None,
    style: Style = "",
    rater: RaterFolder = None,
    output_format: Annotated[Format, typer.Option("--format", help="Text, or a line of JSON a turn.")] = Format.TABLE,
    llm: "LanguageModel | None" = None,
) -> None:
    """Talk a student through a question, a line at a time, without giving the answer away."""
    teacher = tutor_with(catalogue_file, llm, style, rater)
    question = question or next(filter(str.strip, _typed("Question: ")), "")
    dialogue = teacher.start(question, "\n".join(working or ()), key=key, solution="\n".join(solution or ()))
    _show(dialogue, output_format)
    for message in () if dialogue.finished else filter(str.strip, _typed("> ")):
        try:
            dialogue = teacher.reply(dialogue, message)
        except InputError as error:
            print(f"whywrong: {error}", file=sys.stderr)
            continue
        _show(dialogue, output_format)
        if dialogue.finished:
            break


def tutor_with(catalogue_file: Path | None, llm: "LanguageModel | None", style: str, rater: str | None) -> Tutor:
    """The tutor that a command's options describe."""
    if (style or rater) and llm is None:
        raise InputError("--style and --rater are for a language model's drafts. Add --llm provider:model")
    if rater and llm and llm.settings.samples < 2:
        raise InputError("--rater chooses among drafts, and there would be only one. Add --samples 3")
    if rater is None:
        return Tutor(load_catalogue(catalogue_file), llm, style)
    from whywrong.tutoring.rater.loading import load_rater

    return Tutor(load_catalogue(catalogue_file), llm, style, load_rater(rater))


def _typed(prompt: str) -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            print(prompt, end="", file=sys.stderr, flush=True)
        # As bytes, since Windows would take what a program pipes in for its own code page.
        if not (line := sys.stdin.buffer.readline()):
            return
        yield (decoded(line) or "").rstrip("\r\n")


def _show(dialogue: Dialogue, output_format: Format) -> None:
    turn = dialogue.turns[-1]
    if output_format is Format.JSONL:
        print(json.dumps(dialogue.summary()), flush=True)
    else:
        print(turn.text, *(f"    {line}" for line in turn.hint.shown), sep="\n", flush=True)
