"""Libraries that are installed only with an extra."""

from collections.abc import Iterator
from contextlib import contextmanager

from whywrong.records import InputError


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Turn a library that is missing into a message that says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'in whywrong\'s folder, run pip install ".[{extra}]"'
        raise InputError(f"{purpose} needs the {extra} extra ({error.name} is missing): {remedy}.") from None
