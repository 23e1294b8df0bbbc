"""``whywrong cache``: where the cache folder is, and emptying it."""

from typing import Annotated

import typer


def cache(
    purge: Annotated[bool, typer.Option("--purge", help="Delete everything that we keep there.")] = False,
    forget: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Delete the entries about a student, named as in the results."),
    ] = None,
) -> None:
    """Show the cache folder, empty it, or delete one student's entries."""
    from whywrong.models import cache as store

    for student in forget or ():
        typer.echo(f"Entries about {student} deleted: {store.forget_student(student):,}.")
    if purge:
        typer.echo(f"Entries deleted from {store.cache_folder()}: {store.purge():,}.")
    elif not forget:
        typer.echo(store.cache_folder())
