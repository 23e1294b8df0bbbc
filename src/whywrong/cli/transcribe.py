"""``whywrong transcribe``: photos and PDFs -> a transcript to correct, and then to mark."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.cli.llm_options import with_llm_options
from whywrong.cli.out_folder import prepare_folder, write_files
from whywrong.cli.scan_options import (
    NameArea,
    PagesEach,
    ReaderName,
    SendNames,
    StudentsFile,
    scan_settings,
    transcribed,
)
from whywrong.records import InputError
from whywrong.scans import is_saved, scripts_to_yaml

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel


@with_llm_options
def transcribe(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT", help="Photos, PDFs, folders or zips of them.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the transcript here, as a new file.")] = None,
    pages_each: PagesEach = None,
    students: StudentsFile = None,
    reader: ReaderName = None,
    name_area: NameArea = None,
    send_names: SendNames = False,
    llm: "LanguageModel | None" = None,
) -> None:
    """Read handwritten work into a file that you can correct, and then give to whywrong mark."""
    if out and not is_saved(out):
        raise InputError(f"{out}: a transcript is a YAML file. End its name in .yaml")
    if out and out.exists():
        raise InputError(f"{out}: it exists, and may hold your edits. Choose another --out, or delete it.")
    intake = transcribed(inputs, pages_each, students, scan_settings(reader, name_area, send_names), llm)
    if llm and llm.settings.dry_run:
        return
    if llm and llm.stopped:
        raise InputError(f"there is no transcript, since {llm.stopped}. The pages read so far are kept for a rerun.")
    # UTF-8 whatever the console's code page, or it would not read back.
    text = scripts_to_yaml(intake.scripts, intake.roster).encode(errors="replace")
    if out is None:
        typer.echo(text, nl=False)
        return
    prepare_folder(out.parent, (), ())
    write_files(out.parent, {out.name: text})
    lines = [line for script in intake.scripts for line in script.transcript.lines]
    doubtful = sum(line.is_doubtful for line in lines)
    print(f"Wrote {out}. Lines: {len(lines):,}, of which doubtful: {doubtful:,}.", file=sys.stderr)
