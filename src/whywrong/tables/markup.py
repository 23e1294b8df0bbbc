"""A cell from a learning platform's rich-text box -> the text that was typed in it."""

import html
import re

PICTURE = "[picture]"
"""Stands where an image was."""

_IS_RICH_TEXT = re.compile(r"\A\s*<(?:p|div)[ >]|<br ?/?>|</su[bp]>|&(?:lt|gt|amp|nbsp);", re.IGNORECASE)
# Only known tags, and only with quoted attributes, so that a<b and b>c stays maths.
_ATTRIBUTES = r"""(?:\s+[\w:-]{1,40}=(?:"[^"]*"|'[^']*')){0,20}\s*/?"""
_IMAGE = re.compile(rf"<img{_ATTRIBUTES}>", re.IGNORECASE)
_EQUATION = re.compile(r'(?:data-equation-content="|alt="LaTeX: ?)([^"]*)"')
_BREAK = re.compile(rf"<[bh]r{_ATTRIBUTES}>|</(?:p|div|li|tr|h\d|pre|blockquote)>", re.IGNORECASE)
_CELL_END = re.compile(r"</t[dh]>", re.IGNORECASE)
_SCRIPT = re.compile(rf"<(su[bp]){_ATTRIBUTES}>([^<>]{{0,200}})</\1>", re.IGNORECASE)
_STRUCK = re.compile(rf"<(del|strike|s){_ATTRIBUTES}>[^<>]{{0,2000}}</\1>", re.IGNORECASE)
_STYLING = re.compile(
    rf"</?(?:p|div|span|strong|em|b|i|u|a|font|code|pre|blockquote|h\d|ol|ul|li|table|t(?:head|body|[rdh])|o:p)"
    rf"{_ATTRIBUTES}>|<!--[^<>]{{0,500}}-->",
    re.IGNORECASE,
)


def as_typed(cell: str) -> str:
    """For a column that may or may not be HTML. A cell with no sign of it is left exactly as it is."""
    return from_html(cell) if _IS_RICH_TEXT.search(cell) else cell


def from_html(cell: str) -> str:
    """Keep the lines, powers, subscripts and equations, and drop the styling and what was struck out."""
    text = _BREAK.sub("\n", _CELL_END.sub(" ", _IMAGE.sub(_image, cell)))
    text = _SCRIPT.sub(_script, _STRUCK.sub("", _STYLING.sub("", text)))
    return "\n".join(filter(None, map(str.strip, html.unescape(text).splitlines())))


def _image(tag: re.Match[str]) -> str:
    """Canvas shows an equation as an image, and keeps its LaTeX beside it."""
    equation = _EQUATION.search(tag[0])
    return equation[1] if equation else PICTURE


def _script(tag: re.Match[str]) -> str:
    # An editor leaves an empty tag where the button was pressed twice.
    if not html.unescape(tag[2]).strip():
        return tag[2]
    return f"{'^' if tag[1].lower() == 'sup' else '_'}{{{tag[2]}}}"
