"""``whywrong serve``: the teacher's app and the HTTP API."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whywrong.classifier import load_model
from whywrong.cli.catalogue import CatalogueFile, EmbedderName
from whywrong.cli.llm_options import with_llm_options
from whywrong.misconceptions import load_catalogue
from whywrong.records import InputError

if TYPE_CHECKING:
    from socket import socket

    from whywrong.models.llm import LanguageModel

_TOKEN = "WHYWRONG_TOKEN"
_SHORTEST_TOKEN = 16
_ALLOCATIONS = 50_000


@with_llm_options
def serve(
    host: Annotated[
        str, typer.Option(metavar="H", help="The address to listen on. Any but this machine's own needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, metavar="N", help="0 takes any free one.")] = 8642,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help="The store. By default, in your data folder.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser, when run from a terminal.")] = True,
    catalogue_file: CatalogueFile = None,
    embedder: EmbedderName = None,
    model_folder: Annotated[
        Path | None, typer.Option("--model", metavar="DIR", help="A model from whywrong train classifier.")
    ] = None,
    llm: "LanguageModel | None" = None,
) -> None:
    """Open the teacher's app: import a class's work, see what to reteach, review it, and export the grades."""
    import webbrowser
    from threading import Thread

    import uvicorn
    from platformdirs import user_data_path

    from whywrong.app.application import create_app
    from whywrong.app.desk import Desk
    from whywrong.app.store.database import claimed

    catalogue = load_catalogue(catalogue_file, embedder=embedder) if catalogue_file else None
    model = load_model(model_folder) if model_folder else None
    path = db or user_data_path("whywrong", appauthor=False) / "whywrong.db"
    with _listener(host, port) as listener, claimed(path):
        address, port = listener.getsockname()[:2]
        token = access_token(address)
        app = create_app(Desk(path, catalogue, llm, model), token)
        link = _link(address, port, token)
        print(f"whywrong is at {link}\nIt keeps its data in {path}. Press Ctrl+C to stop.", file=sys.stderr, flush=True)
        if browser and sys.stderr.isatty():
            Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        # At its usual pace, the collector walks every cached tree during one page in ten, and doubles its time.
        gc.set_threshold(_ALLOCATIONS)
        # No access log: the first address holds the token.
        config = uvicorn.Config(app, log_level="warning", access_log=False, server_header=False, ws="none", workers=1)
        uvicorn.Server(config).run([listener])


def access_token(address: str) -> str | None:
    """The user's own; or a new one wherever another machine could connect."""
    from secrets import token_urlsafe

    token = os.environ.get(_TOKEN, "")
    if token and not (len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable() and " " not in token):
        raise InputError(f"{_TOKEN} must be {_SHORTEST_TOKEN} or more ASCII characters, with no space. Set it again.")
    return token or (None if address in ("127.0.0.1", "::1") else token_urlsafe(32))


def _listener(host: str, port: int) -> "socket":
    import socket

    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port} ({str(error.strerror).partition(' (while')[0]}). "
            "If whywrong is already running, use that one; or choose another --port or --host."
        ) from error
    # Otherwise a reply's second packet waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _link(address: str, port: int, token: str | None) -> str:
    from socket import gethostname
    from urllib.parse import quote

    name = gethostname() if address in ("0.0.0.0", "::") else f"[{address}]" if ":" in address else address
    return f"http://{name}:{port}/" + (f"?token={quote(token, safe='')}" if token else "")
