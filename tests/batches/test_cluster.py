"""A real Ray cluster, on loopback."""

import subprocess
import sys
from contextlib import suppress
from ipaddress import ip_address

import psutil
import pytest

from whywrong import InputError, Question, Response, Verdict
from whywrong.batches import Run, Setup, running
from whywrong.reports import json_line

# A page with one typed line, which needs no model to read.
PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 46>> stream
BT /F 12 Tf 50 700 Td (3x + 4 = 27) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""


def test_on_ray_the_markings_are_those_of_one_process(
    responses, expected, table, tmp_path, monkeypatch, workers_started
):
    monkeypatch.setattr(running, "_BATCH_ROWS", 50)
    deadly = Response(working="deadly", id="lost", class_id="apart")
    (tmp_path / "page.pdf").write_bytes(PDF)
    scanned = Response(Question(text="Solve 3(x + 4) = 27"), scan=str(tmp_path / "page.pdf"), class_id="apart")

    def kill(done):
        """One of Ray's own processes, while later batches are running."""
        if done == 50:
            psutil.Process(workers_started()[-1][1]).kill()

    with Run(Setup(), jobs=2, ray="local") as run:
        import ray

        cluster = psutil.Process().children(recursive=True)
        sockets = [socket for process in cluster for socket in sockets_of(process)]
        assert sockets and all(map(is_loopback, (socket.laddr.ip for socket in sockets)))
        assert not any("dashboard.py" in part for process in cluster for part in command_of(process))

        with pytest.raises(InputError, match="already"):
            Run(Setup(), ray="local")

        # Another run joins by the address, with the token that it inherits.
        address = ray.get_runtime_context().gcs_address
        command = [sys.executable, "-m", "whywrong", "mark", table(responses), "--format", "jsonl", "--ray", address]
        joined = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
        assert joined.stdout.splitlines(keepends=True) == [*map(json_line, expected)]
        earlier = workers_started()
        assert len(earlier) == len({parent for _, parent in earlier})  # Once for each of Ray's processes.

        monkeypatch.setattr(run._workers, "batches_at_once", 3)
        *markings, lost, read = run.mark([*responses, deadly, scanned], Setup().opened(), on_rows=kill)

    assert markings == expected
    assert (lost.id, lost.verdict) == ("lost", Verdict.UNSURE)
    assert (read.transcript, read.first_wrong_step) == ("3x + 4 = 27", 1)
    assert not psutil.wait_procs(cluster, timeout=30)[1]


@pytest.mark.parametrize(("address", "cause"), [("ray://127.0.0.1:10001", "Ray Client"), ("", "not a Ray address")])
def test_an_address_that_cannot_serve_is_refused_unopened(address, cause, monkeypatch):
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    with pytest.raises(InputError, match=cause):
        Run(Setup(), ray=address)


def sockets_of(process):
    with suppress(psutil.Error):
        return process.net_connections()
    return []


def command_of(process):
    with suppress(psutil.Error):
        return process.cmdline()
    return []


def is_loopback(address):
    return ip_address(address.removeprefix("::ffff:")).is_loopback
