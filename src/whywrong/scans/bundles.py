"""Whose work a file is, going by the names that Canvas, Moodle and Gradescope give their downloads."""

import re
from collections.abc import Mapping, Sequence

from whywrong.records import InputError
from whywrong.scans.plain_yaml import read_yaml
from whywrong.tables import Student

GRADESCOPE = "submission_metadata.yml"
_MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_[a-z]+")
# A camera's scan_20270102_0915_1.jpg has the same shape.
_CANVAS = re.compile(
    r"(?!(?:img|scan|photo|page)_)([^\WA-Z\d_][^\sA-Z_]*)_(?:LATE_)?(?!20\d\d[01]\d[0-3]\d_)(\d+)_\d+_"
)


def submitters(parts: Sequence[str], metadata: Mapping[str, list[Student]]) -> list[Student]:
    """Of the file at this place in a bundle. None, where it is not named as a platform would name it."""
    if moodle := next(filter(None, map(_MOODLE.match, parts)), None):
        return [Student(moodle[1], moodle_id=moodle[2])]
    if canvas := _CANVAS.match(parts[-1]):
        return [Student(canvas[1], canvas_id=canvas[2])]
    return metadata.get(parts[-1], [])


def gradescope_metadata(place: str, data: bytes) -> dict[str, list[Student]]:
    """The students who handed in each file. There are several for work done in a group."""
    try:
        return {
            name: [
                Student(_text(one, ":name"), student_id=_text(one, ":sid"), email=_text(one, ":email"))
                for one in entry.get(":submitters") or ()
            ]
            for name, entry in read_yaml(place, data).items()
        }
    except (AttributeError, TypeError):
        raise InputError(f"{place}: it is not as Gradescope writes it. Export the submissions again.") from None


def _text(submitter: Mapping[str, str], key: str) -> str:
    return submitter.get(key, "").strip()
