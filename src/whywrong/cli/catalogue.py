"""``whywrong catalogue``: list the misconceptions, search them, or show one in full."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from whywrong.misconceptions import Catalogue, Misconception, load_catalogue
from whywrong.records import InputError

CatalogueFile = Annotated[
    Path | None, typer.Option("--catalogue", metavar="FILE", help="Your own misconceptions: a table or a TOML file.")
]
EmbedderName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        envvar="WHYWRONG_EMBEDDER",
        help="What ranks your own misconceptions: a model on the Hugging Face Hub, a folder, or none.",
    ),
]


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    MARKDOWN = "markdown"


def catalogue(
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORDS]", help="Words to look for, or an id.")] = None,
    topic: Annotated[str, typer.Option(metavar="TEXT", help="Keep to topics that hold this text.")] = "",
    file: CatalogueFile = None,
    own: Annotated[bool, typer.Option("--own", help="Leave out the built-in entries.")] = False,
    output_format: Annotated[Format, typer.Option("--format", help="How to print the entries.")] = Format.TABLE,
) -> None:
    """List the misconceptions by topic, search them, or show one in full."""
    from whywrong.reports.catalogue_page import render_entry, render_list, render_page

    if own and not file:
        raise InputError("--own lists the entries of your file. Name it with --catalogue FILE.")
    known = load_catalogue(file)
    entries = [entry for entry in (known.own if own else known.values()) if topic.casefold() in entry.topic.casefold()]
    entries = _found(" ".join(words), entries, known) if words else entries
    if not entries:
        raise InputError("no misconception fits. Try fewer words, or list them all with: whywrong catalogue")
    if output_format is Format.JSONL:
        sys.stdout.writelines(json.dumps(asdict(entry)) + "\n" for entry in entries)
    elif output_format is Format.MARKDOWN:
        sys.stdout.write(render_page(entries))
    else:
        sys.stdout.write(render_entry(entries[0]) if len(entries) == 1 else render_list(entries))


def _found(query: str, entries: Sequence[Misconception], known: Catalogue) -> list[Misconception]:
    """The entry with this id, or else those that hold some form of every word."""
    from whywrong.misconceptions.taxonomy.lexical import stems

    if query in known:
        return [known[query]]
    wanted = stems(query)
    texts = (
        (entry, " ".join((entry.id, entry.name, entry.topic, entry.description, *entry.says))) for entry in entries
    )
    return [entry for entry, text in texts if wanted and set(wanted) <= set(stems(text))]
