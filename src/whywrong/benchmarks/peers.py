"""Other tools, run beside ours where they are installed."""

import logging
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec


def math_verify() -> Callable[[str, str], bool] | None:
    """Math-Verify's verdict on a key and an answer, each read as LaTeX. It comes with the `bench` extra."""
    if find_spec("math_verify") is None:
        return None
    peer = import_module("math_verify")
    logging.getLogger("math_verify").setLevel(logging.CRITICAL)
    return lambda key, answer: bool(peer.verify(peer.parse(f"${key}$"), peer.parse(f"${answer}$")))
