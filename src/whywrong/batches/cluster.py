"""The same workers, placed on a Ray cluster by Ray Data.

Each of Ray's processes keeps one `Worker`, so models are loaded once. Ray does a batch again when its own process or
machine is lost, and without limit: that is safe only because a deadly row kills the `Worker`, and never Ray's process.
"""

import logging
import os
import pickle
import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from whywrong.batches.stages import Stage
from whywrong.batches.workers import Batch, Worker, cores
from whywrong.extras import needing
from whywrong.marking.setup import Setup
from whywrong.records import InputError

LOCAL = "local"
_LOOPBACK = ("127.", "localhost:", "[::1]:")
_BATCHES_A_CORE, _MOST_BATCHES = 8, 256
_STORE_BYTES, _STORE_BYTES_A_CORE = 150 * 2**20, 60 * 2**20


class Cluster:
    """Ray at an address, or one of our own on loopback."""

    width = 2
    """Data sets that run at once, so that the cluster has work while the last batches of one finish."""

    def __init__(self, setup: Setup, edition: bytes, jobs: int | None, address: str) -> None:
        files = {
            name: Path(file).absolute() for name in ("catalogue", "rubric", "model") if (file := getattr(setup, name))
        }
        self._setup, self._edition, self._jobs = replace(setup, **files), edition, jobs  # type: ignore[arg-type]
        with ExitStack() as opened:
            # Ray reads these as it is imported, and as it starts.
            opened.enter_context(patch.dict(os.environ, _environment(address)))
            with needing("ray", "--ray"):
                import ray
                import ray.data
            if ray.is_initialized() and address == LOCAL:
                raise InputError('this process has joined a Ray cluster already. To mark there, give "auto".')
            if not ray.is_initialized():
                opened.callback(ray.shutdown)
                _start(ray, jobs or cores()) if address == LOCAL else _connect(ray, address)
            context = ray.data.DataContext.get_current()
            context.enable_progress_bars = context.print_on_execution_start = False
            logging.getLogger("ray.data").setLevel(logging.ERROR)
            width = jobs or int(ray.cluster_resources().get("CPU", 1))
            self.batches_at_once = min(_BATCHES_A_CORE * width, _MOST_BATCHES)
            self._opened, self._interrupted = opened.pop_all(), False

    def do(self, stage: Stage, batches: Sequence[Batch]) -> list[Batch]:
        import ray.data

        if self._interrupted:
            raise InputError("the run was stopped.")
        items = [{"place": place, "rows": pickle.dumps(rows)} for place, rows in enumerate(batches)]
        given = ray.data.from_items(items, override_num_blocks=len(items))
        compute = ray.data.TaskPoolStrategy(size=self._jobs and min(self._jobs, len(items)))
        done = given.map(partial(_done, stage, self._setup, self._edition), compute=compute).take_all()
        results = [pickle.loads(item["rows"]) for item in sorted(done, key=lambda item: item["place"])]
        if error := next((result for result in results if isinstance(result, InputError)), None):
            raise InputError(f"on the cluster, {error}")
        return results

    def interrupt(self) -> None:
        self._interrupted = True

    def close(self) -> None:
        self._opened.close()


def _environment(address: str) -> dict[str, str]:
    environment = {"RAY_USAGE_STATS_ENABLED": "0"}
    if address == LOCAL or address.startswith(_LOOPBACK):
        # Despite its name. Otherwise Ray listens on every interface, and finds its address by a route to the internet.
        environment["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    if address == LOCAL:  # Otherwise it leaves a token in the home folder.
        environment |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
    return environment


def _start(ray: Any, jobs: int) -> None:
    # With the dashboard and usage statistics both off, Ray's API server still asks the cloud providers' metadata
    # addresses where it is running. No option leaves that server out, and Ray Data does not need it.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            LOCAL,
            num_cpus=jobs,
            num_gpus=0,
            resources={"TPU": 0},  # Ray would describe one by asking a metadata address too.
            object_store_memory=_STORE_BYTES + _STORE_BYTES_A_CORE * jobs,
            _system_config={"automatic_object_spilling_enabled": False},  # A kill would leave students' work on disk.
            include_dashboard=False,
            logging_level=logging.ERROR,
            log_to_driver=False,
        )


def _connect(ray: Any, address: str) -> None:
    if "://" in address:
        raise InputError(f"{address}: Ray Data can't work through Ray Client. Run on the cluster, and give HOST:PORT.")
    if ":" not in address and address != "auto":  # Given no address, Ray would start a cluster on its own terms.
        raise InputError(f"{address!r} is not a Ray address. Give HOST:PORT, auto or local.")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            f"{address}: can't join Ray there ({cause}). Check the address, or use --ray local."
        ) from error


_worker = lru_cache(maxsize=1)(Worker)


def _done(stage: Stage, setup: Setup, edition: bytes, item: dict[str, Any]) -> dict[str, Any]:
    try:
        results: Batch | InputError = _worker(setup, edition).do(stage, pickle.loads(item["rows"]))
    except InputError as error:
        results = error
    return {"place": item["place"], "rows": pickle.dumps(results)}
