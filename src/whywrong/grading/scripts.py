"""A response as the checks of a rubric see it."""

from dataclasses import dataclass

from whywrong.records import Marking, Response


@dataclass(frozen=True, slots=True)
class Script:
    response: Response
    marking: Marking
