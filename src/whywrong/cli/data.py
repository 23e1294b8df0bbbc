"""`whywrong data`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from whywrong.records import InputError

DATA_FOLDER = Path("data")


def data(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAMES]", help="Data sets, benchmarks or all. With none, it lists them."),
    ] = None,
    folder: Annotated[
        Path, typer.Option("--out", "--data", metavar="DIR", file_okay=False, help="Where they go.")
    ] = DATA_FOLDER,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="WHYWRONG_DATA_MIRROR", help="A server to ask in place of GitHub."),
    ] = None,
) -> None:
    """Download public data sets from their publishers, or say how to get them."""
    from whywrong.evaluation.downloading import fetch
    from whywrong.evaluation.sources import sources, sources_named

    failures = []
    for source in sources_named(names) if names else sources():
        is_there = all((folder / source.name / file.name).is_file() for file in source.files)
        print(f"{source.name}{' (present)' * is_there}: for {', '.join(source.benchmarks)}")
        print(f"  {source.credit}\n  Licence: {source.licence}\n  From: {source.origin}")
        if source.instructions and not is_there:
            wanted = " and ".join(file.name for file in source.files)
            print(f"  {source.instructions} Put {wanted} in {folder / source.name}")
        elif names and not source.instructions:
            try:
                for line in fetch(source, folder, mirror):
                    print(f"  {line}", flush=True)
            except InputError as error:
                print(f"  Failed: {error}", file=sys.stderr)
                failures.append(source.name)
    if not names:
        print(f"\nTo download some: whywrong data mathtutorbench --out {folder}", file=sys.stderr)
    if failures:
        raise InputError(f"{', '.join(failures)} could not be downloaded, for the reasons above. Any others are whole.")
