"""A dataclass as the schema of a reply, and a reply as that dataclass."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

from whywrong.models.llm.prompts import Cause, Undecided, Written

Reply = TypeVar("Reply")

_ESCAPE = re.compile(
    r"\\(?:(?P<command>[bf][a-z]|t(?:imes|ext|heta|frac|herefore|riangle|an|o(?![a-z]))|r(?:ight|ho)|ne(?:q|(?![a-z])))"
    r'|["\\/bfnrt]|u[\da-fA-F]{4}|(?P<other>.))'
)
"""Models forget to double backslashes. JSON then refuses `\\sqrt`, and reads `\\frac` as a form feed and `rac`."""


class Shape(Generic[Reply]):
    def __init__(self, reply: type[Reply]) -> None:
        from pydantic import TypeAdapter

        self._adapter = TypeAdapter(reply)
        self.schema = {} if reply is Written else self._adapter.json_schema()

    def read(self, text: str) -> Reply | Undecided:
        # A model that is not held to the schema may put a code fence or a sentence around the object.
        body = text[text.find("{") : text.rfind("}") + 1]
        if self.schema:
            body = _ESCAPE.sub(lambda escape: "\\" * bool(escape.lastgroup) + escape[0], body)
        try:
            return self._adapter.validate_json(body, strict=True)
        except ValueError:
            return Undecided(Cause.MALFORMED, "it was not JSON of the shape asked for")

    def write(self, reply: Reply) -> bytes:
        return self._adapter.dump_json(reply)


shape_of: Callable[[type], Shape[Any]] = cache(Shape)
