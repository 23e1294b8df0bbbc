"""What every route and job works with: the store, the worker, and the options that the app was started with."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from whywrong.app.store.database import Database, Db
from whywrong.app.store.naming import named
from whywrong.app.worker import Worker
from whywrong.misconceptions import Catalogue, Misconception, load_catalogue

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel


class Desk:
    def __init__(self, path: Path, catalogue: Catalogue | None = None, llm: "LanguageModel | None" = None) -> None:
        self.database = Database(path)
        self.worker = Worker(self.database)
        self.llm = llm
        """Nothing is sent to it until the teacher has agreed."""
        self._catalogue = catalogue or load_catalogue()
        self._scratch = path.absolute().with_name(f"{path.name}-scratch")
        shutil.rmtree(self._scratch, ignore_errors=True)

    def catalogue(self, db: Db | None = None) -> Catalogue:
        """The one that the app was started with; given the store, with the teacher's misconceptions too."""
        return _extended(self._catalogue, named(db)) if db else self._catalogue

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A private folder. It is beside the store, so that what a kill leaves in it goes at the next start."""
        self._scratch.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def close(self) -> None:
        self.worker.close()
        self.database.close()


@lru_cache(maxsize=2)
def _extended(catalogue: Catalogue, entries: tuple[Misconception, ...]) -> Catalogue:
    # Not as the user's own entries, which would have every response ranked against these few names.
    return Catalogue((*catalogue.values(), *entries), catalogue.own, catalogue.embedder) if entries else catalogue


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


AtDesk = Annotated[Desk, Depends(_desk)]
