"""The command line: a thin command in each file."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from whywrong import __version__
from whywrong.cli.bench import bench
from whywrong.cli.cache import cache
from whywrong.cli.catalogue import catalogue
from whywrong.cli.data import data
from whywrong.cli.labels import check, choose
from whywrong.cli.leaderboard import leaderboard
from whywrong.cli.mark import mark
from whywrong.cli.rate import rate
from whywrong.cli.rubric import rubric
from whywrong.cli.serve import serve
from whywrong.cli.train_classifier import classifier
from whywrong.cli.train_llm import train_llm
from whywrong.cli.train_rater import rater
from whywrong.cli.transcribe import transcribe
from whywrong.cli.tutor import tutor
from whywrong.records import InputError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (mark, serve, transcribe, tutor, rate, catalogue, rubric, bench, leaderboard, data, cache):
    app.command()(_command)
_train = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Train a model from labelled work.")
_train.command("classifier")(classifier)
_train.command("check")(check)
_train.command("next")(choose)
_train.command("llm")(train_llm)
_train.command("rater")(rater)
app.add_typer(_train, name="train")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"whywrong {__version__}")
        raise typer.Exit


@app.callback()
def _whywrong(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Say where each student's maths first went wrong, and why."""


def main() -> None:
    """Run a command. What the user can put right ends in one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows code page has no √ or −. An escape keeps their meaning, where a question mark would not.
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.freeze()  # What was imported lives to the end, and searching it for garbage takes a tenth of a short run.
    try:
        app()
    except InputError as error:
        sys.exit(f"whywrong: {error}")
    except OSError as error:
        # Python flushes standard output as it exits, which would fail a second time, and loudly.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(f"whywrong: {error.filename or 'standard output'}: {error.strerror}.")
