"""``whywrong cache``: where the cache folder is, and emptying it."""

from typing import Annotated

import typer


def cache(
    purge: Annotated[bool, typer.Option("--purge", help="Delete everything that we keep there.")] = False,
    forget: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Delete a model's replies about a student, named as in the results."),
    ] = None,
) -> None:
    """Show the cache folder, empty it, or delete one student's entries."""
    from whywrong.models import cache as store
    from whywrong.models.llm import forget_student

    for student in forget or ():
        typer.echo(f"Replies about {student} deleted: {forget_student(student):,}.")
    if purge:
        typer.echo(f"Entries deleted from {store.cache_folder()}: {store.purge():,}.")
    elif not forget:
        typer.echo(store.cache_folder())
