"""``whywrong cache``: where the cache folder is, and emptying it."""

from typing import Annotated

import typer


def cache(
    purge: Annotated[bool, typer.Option("--purge", help="Delete everything that we keep there.")] = False,
) -> None:
    """Show the cache folder, or empty it."""
    from whywrong.models import cache as store

    folder = store.cache_folder()
    typer.echo(f"Entries deleted from {folder}: {store.purge():,}." if purge else folder)
