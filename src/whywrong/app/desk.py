"""What every route and job works with: the store, the worker, and the options that the app was started with."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, Request

from whywrong.app.store.database import Database, Db
from whywrong.app.store.naming import named
from whywrong.app.store.trials import trial_in_use, unpack_model
from whywrong.app.worker import Worker
from whywrong.classifier import load_model
from whywrong.misconceptions import Catalogue, Misconception, load_catalogue

if TYPE_CHECKING:
    from whywrong.classifier.model import Model
    from whywrong.models.llm import LanguageModel


class Desk:
    def __init__(
        self,
        path: Path,
        catalogue: Catalogue | None = None,
        llm: "LanguageModel | None" = None,
        model: "Model | None" = None,
    ) -> None:
        self.database = Database(path)
        self.worker = Worker(self.database)
        self.llm = llm
        """Nothing is sent to it until the teacher has agreed."""
        self._catalogue = catalogue or (model.catalogue if model else load_catalogue())
        self._model = model
        self._learned: tuple[int, Model] | None = None
        self._learned_files, self._loading = ExitStack(), Lock()
        self._scratch = path.absolute().with_name(f"{path.name}-scratch")
        shutil.rmtree(self._scratch, ignore_errors=True)

    def catalogue(self, db: Db | None = None) -> Catalogue:
        """The one that the app was started with; given the store, with the teacher's misconceptions too."""
        return _extended(self._catalogue, named(db)) if db else self._catalogue

    def model(self, db: Db | None = None) -> "Model | None":
        """The one that the app was started with; given the store, any learned one that has done better."""
        if db is None:
            return self._model
        with self._loading:
            id = trial_in_use(db)
            if self._learned and self._learned[0] != id:
                self.unload()
            if id and not self._learned:
                unpack_model(db, id, folder := self._learned_files.enter_context(self.scratch()))
                self._learned = id, load_model(folder)
            return self._learned[1] if self._learned else self._model

    def unload(self) -> None:
        """Remove the learned model's files, which hold words from students' work."""
        self._learned = None
        self._learned_files.close()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A private folder. It is beside the store, so that what a kill leaves in it goes at the next start."""
        self._scratch.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def close(self) -> None:
        self.worker.close()
        self.database.close()
        self.unload()
        shutil.rmtree(self._scratch, ignore_errors=True)


@lru_cache(maxsize=2)
def _extended(catalogue: Catalogue, entries: tuple[Misconception, ...]) -> Catalogue:
    # Not as the user's own entries, which would have every response ranked against these few names.
    return Catalogue((*catalogue.values(), *entries), catalogue.own, catalogue.embedder) if entries else catalogue


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


AtDesk = Annotated[Desk, Depends(_desk)]
