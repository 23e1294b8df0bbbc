"""A worker process: `python -m whywrong.batches.working`. It answers on standard output until its input ends."""

import gc
import os
import pickle
import sys
from contextlib import suppress
from typing import IO

from whywrong.batches.editions import edition_of
from whywrong.batches.stages import performed
from whywrong.marking.pipeline import fewer_collections
from whywrong.records import InputError


def serve(orders: IO[bytes], answers: IO[bytes]) -> None:
    """The first order is the setup, and each later one is a batch. An InputError is an answer too, and the last."""

    def answer(result: object) -> None:
        pickle.dump(result, answers)
        answers.flush()

    try:
        setup = pickle.load(orders)
        means = setup.opened()
        answer(edition_of(setup))
        gc.freeze()
        with fewer_collections():
            while True:
                stage, rows = pickle.load(orders)
                answer(performed(stage, rows, means))
    except InputError as error:
        answer(error)


if __name__ == "__main__":
    # Whatever a library prints must not get among the answers.
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError, KeyboardInterrupt):  # The run was stopped.
        serve(sys.stdin.buffer, pipe)
    os._exit(0)
