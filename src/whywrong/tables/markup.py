"""A cell from a learning platform's rich-text box -> the text that was typed in it."""

import html
import re

_IS_RICH_TEXT = re.compile(r"\A\s*<(?:p|div)[ >]|<br ?/?>|</su[bp]>|&(?:lt|gt|amp|nbsp);", re.IGNORECASE)
_BREAK = re.compile(r"<br ?/?>|</(?:p|div|li)>", re.IGNORECASE)
_SCRIPT = re.compile(r"<(su[bp])>([^<>]{1,200})</\1>", re.IGNORECASE)
# Only these tags, and only with quoted attributes, so that a<b and b>c stays maths.
_STYLING = re.compile(
    r'</?(?:p|div|span|strong|em|b|i|u|ol|ul|li)(?: [\w-]{1,40}="[^"<>]{0,500}"){0,10}>', re.IGNORECASE
)


def as_typed(cell: str) -> str:
    """Any other cell is left exactly as it is."""
    if not _IS_RICH_TEXT.search(cell):
        return cell
    text = _SCRIPT.sub(lambda tag: f"{'^' if tag[1].lower() == 'sup' else '_'}{{{tag[2]}}}", cell)
    lines = html.unescape(_STYLING.sub("", _BREAK.sub("\n", text))).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))
