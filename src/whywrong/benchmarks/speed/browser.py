"""A new server on loopback, and a client that uses it as a teacher's browser or a platform would."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep
from typing import Any
from urllib.parse import urlencode

from whywrong.benchmarks.speed.timing import WHYWRONG, Failed, heard, started

_BOUNDARY = "invented-work"
_ASKS_EVERY = 0.1


class Browser:
    def __init__(self, port: int) -> None:
        self.port, self._connection = port, HTTPConnection("127.0.0.1", port)

    def close(self) -> None:
        self._connection.close()

    def get(self, address: str, body: bytes | None = None, kind: str = "") -> str:
        """The page at the end of any redirection."""
        self._connection.request("GET" if body is None else "POST", address, body, {"Content-Type": kind})
        response = self._connection.getresponse()
        text = response.read().decode(errors="replace")
        if response.status >= 400:
            raise Failed(f"the app answered {response.status} to {address}")
        return self.get(onward) if (onward := response.getheader("Location")) else text

    def send(self, address: str, fields: Mapping[str, object]) -> str:
        return self.get(address, urlencode(fields).encode(), "application/x-www-form-urlencoded")

    def call(self, address: str, body: object) -> Any:
        return json.loads(self.get(address, json.dumps(body).encode(), "application/json"))

    def upload(self, address: str, files: Iterable[Path]) -> str:
        head = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="files"; filename="{{}}"\r\n\r\n'
        parts = b"".join(head.format(file.name).encode() + file.read_bytes() + b"\r\n" for file in files)
        return self.get(address, parts + f"--{_BOUNDARY}--\r\n".encode(), f"multipart/form-data; boundary={_BOUNDARY}")

    def marked(self, files: Iterable[Path], number: int = 1, group: int = 1, step: str = "") -> str:
        """Upload the server's `number`th assignment, confirm it, wait as its page does, and give the class page."""
        self.upload("/imports", files)
        self.send(f"/imports/{number}{step}", {"title": f"Homework {number}", "class": f"Class {group}"})
        while self.get(f"/jobs/{number}"):
            sleep(_ASKS_EVERY)
        if 'id="reteach"' not in (page := self.get(f"/assignments/{number}")):
            raise Failed("the app did not mark the class")
        return page


@contextmanager
def serving(options: Sequence[object] = ()) -> Iterator[Browser]:
    """With an empty store, and its home page already seen."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        arguments = [*WHYWRONG, "serve", "--port", 0, "--db", Path(folder, "bench.db"), *options]
        with started(arguments) as server:
            port = re.findall(r":(\d+)/", heard(server, until="http://127.0.0.1:"))[0]
            with closing(Browser(int(port))) as browser:
                browser.get("/")
                yield browser
