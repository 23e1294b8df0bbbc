"""A draft's tables -> what they hold."""

import re

from whywrong.app.store.drafts import Draft
from whywrong.records import InputError
from whywrong.tables import Key, Preview, Reading, UnknownLayout, merged, read_pasted, read_upload
from whywrong.tables.files import grids_in
from whywrong.tables.key import key_from

MOST_RESPONSES = 20_000
"""In one import."""
_KEY_NAME = re.compile(r"(?<![a-z])(?:key|scheme|solutions?|questions)(?![a-z])|answerkey|markscheme", re.IGNORECASE)


class Unmapped(InputError):
    """A file whose columns the teacher must map."""

    def __init__(self, place: int, preview: Preview) -> None:
        super().__init__(f"{preview.place}: we don't know this layout. Say what each column holds.")
        self.place = place


def read_tables(draft: Draft) -> tuple[Reading, Key | None]:
    """The responses in every file that is not a scan; and the key, where a file beside them is named as one."""
    tables = {place: file for place, file in enumerate(draft.files) if place not in draft.options.scans}
    named = [place for place, (name, _) in tables.items() if _KEY_NAME.search(name)]
    key = key_from(grids_in(*tables.pop(named[0]))) if len(named) == 1 < len(draft.files) else None
    readings = []
    for place, (name, data) in tables.items():
        columns = draft.options.columns.get(place)
        try:
            if draft.options.pasted:
                readings.append(read_pasted(data.decode(), key, columns))
            else:
                readings.append(read_upload(name, data, key, columns))
        except UnknownLayout as error:
            raise Unmapped(place, error.preview) from error
    reading = merged(readings)
    if len(reading.responses) > MOST_RESPONSES:
        raise InputError(
            f"That holds {len(reading.responses):,} responses, and the app takes {MOST_RESPONSES:,} at a time. "
            "Send one class at a time, or use the command: whywrong mark"
        )
    if draft.options.scans and reading.responses:
        raise InputError("Those are typed responses and scans together. Send each kind on its own.")
    if not (reading.responses or reading.evaluations or draft.options.scans):
        raise InputError(f"{draft.files[0][0]}: nobody in it has finished any work. Export it again once they have.")
    return reading, key
