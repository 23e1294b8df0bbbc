"""A YAML file as text, lists and mappings that each know their line. `0.50` and `no` stay text."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NoReturn

import yaml

from whywrong.grading.checks import did_you_mean
from whywrong.records import InputError
from whywrong.tables.files import decoded

MAX_BYTES = 2_000_000
MAX_ENTRIES = 200_000
"""Counted with every alias written out."""
MAX_DEPTH = 12
_FENCE = re.compile(r"^```(?:ya?ml)? *(?=\r?$)", re.MULTILINE)
"""What is left round a rubric that was copied from a chat or from Markdown."""
_QUOTE = "Check the indentation, and put quotes round maths that holds a colon or a comma, or starts with a bracket"


@dataclass(frozen=True, slots=True)
class Entry:
    value: "str | list[Entry] | dict[str, Entry]"
    place: str
    """The file and the line."""

    def refuse(self, problem: str) -> NoReturn:
        line = " ".join(problem.split())
        raise InputError(f"{self.place}: {line}{'' if line.endswith(('.', '?')) else '.'}")

    def text(self, what: str) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            self.refuse(
                f"{what} must be a piece of text. Write it after the colon, in quotes if it starts with a bracket"
            )
        return self.value.strip()

    def several(self) -> list["Entry"]:
        """The members of a list, or the entry by itself."""
        return self.value if isinstance(self.value, list) else [self]

    def fields(self, what: str, known: Collection[str] | None = None) -> dict[str, "Entry"]:
        if not isinstance(self.value, dict) or not self.value:
            self.refuse(f'{what} must be lines of the form "name: value". Check the indentation')
        for key, entry in self.value.items():
            if known is not None and key not in known:
                split = entry.value == "" and not key.isidentifier()
                remedy = "Put quotes round text that holds a comma" if split else did_you_mean(key, list(known))
                entry.refuse(f'{what} has no key "{key[:80]}". {remedy}')
        return self.value


def read_entries(path: Path, text: str | None = None) -> Entry:
    text = _FENCE.sub("", read_text(path) if text is None else text).replace("\N{NO-BREAK SPACE}", " ")
    try:
        # Composing builds no objects, so no tag can run code and no scalar is given a type.
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        escape = "escap" in (error.problem or "")
        remedy = "Put LaTeX in single quotes, not double" if escape else _QUOTE
        remedy = "Indent with spaces, not tabs" if "'\\t'" in (error.problem or "") else remedy
        Entry("", f"{path}, line {line}").refuse(f"this is not YAML: {error.problem}. {remedy}")
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        Entry("", f"{path}, line {line}").refuse("it holds a control character. Save the rubric as plain text")
    except RecursionError:
        Entry("", f"{path}, line 1").refuse("it is nested too deeply. A rubric is a list of items")
    if root is None:
        Entry("", f"{path}, line 1").refuse('the file is empty. It needs "version: 1" and a list of items')
    return _entry(root, root, path, count(), 0)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: it is larger than {MAX_BYTES:,} bytes. Is it the rubric?")
    if (text := decoded(data)) is None:
        raise InputError(f"{path}: this is not text. Save it as plain text, in UTF-8.")
    return text


def _entry(node: yaml.Node, at: yaml.Node, path: Path, counter: Iterator[int], depth: int) -> Entry:
    """`at` is the node whose line a message should give: for a value, its key."""
    entry = Entry("", f"{path}, line {at.start_mark.line + 1}")
    if next(counter) > MAX_ENTRIES or depth > MAX_DEPTH:
        entry.refuse("it is too large or too deep once its aliases are written out. Write the items out plainly")
    if node.tag.startswith("!") or "python" in node.tag:
        entry.refuse(f'"{node.tag[:40]}" would be a YAML tag. Put quotes round text that starts with "!"')
    if isinstance(node, yaml.SequenceNode):
        return Entry([_entry(member, member, path, counter, depth + 1) for member in node.value], entry.place)
    if not isinstance(node, yaml.MappingNode):
        return Entry(node.value, entry.place)
    fields: dict[str, Entry] = {}
    for key, value in node.value:
        name = _entry(key, key, path, counter, depth + 1)
        if name.text("a key") in fields:
            name.refuse(f'"{name.text("a key")[:80]}" is given twice. Remove one, or start a new item with a dash')
        fields[name.text("a key")] = _entry(value, key, path, counter, depth + 1)
    return Entry(fields, entry.place)
