import json
from dataclasses import asdict

from whywrong.reports import json_line


def test_a_line_holds_every_field_in_ascii(marked, grade):
    _, marking = marked("Zoë\u2028\x1b[2J", shows="brackets", working="x² = 4", grade=grade(True, None))
    line = json_line(marking)
    assert line == json.dumps(asdict(marking)) + "\n"
    assert line.isascii()
