"""Other tools, run beside ours where they are installed."""

import logging
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec


def math_verify() -> Callable[[str, str], bool] | None:
    """Math-Verify's verdict on a key and an answer, each read as LaTeX. It comes with the `bench` extra.

    None where it is missing or can't run. On Windows its time limit fails to start, and it then calls everything wrong.
    """
    if find_spec("math_verify") is None:
        return None
    peer = import_module("math_verify")
    logging.getLogger("math_verify").setLevel(logging.CRITICAL)

    def is_equal(key: str, answer: str) -> bool:
        return bool(peer.verify(peer.parse(f"${key}$"), peer.parse(f"${answer}$")))

    return is_equal if is_equal("1 + 1", "2") else None
