"""The catalogue as text: a list by topic, one entry in full, or a Markdown page."""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from whywrong.misconceptions import Misconception

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def render_list(entries: Sequence[Misconception]) -> str:
    return _render("catalogue_list.txt", topics=_by_topic(entries), width=max(len(entry.id) for entry in entries))


def render_entry(entry: Misconception) -> str:
    return _render("catalogue_entry.txt", entry=entry)


def render_page(entries: Sequence[Misconception]) -> str:
    return _render("catalogue.md", topics=_by_topic(entries), count=len(entries))


def _by_topic(entries: Sequence[Misconception]) -> list[tuple[str, list[Misconception]]]:
    topics: dict[str, list[Misconception]] = {}
    for entry in entries:
        topics.setdefault(entry.topic or "Without a topic", []).append(entry)
    return sorted(topics.items())


def _cell(text: str) -> str:
    """Text for a Markdown table, in which nothing is taken for markup."""
    return re.sub(r"[\\`*_|<\[$]", r"\\\g<0>", text).replace("\n", "<br>")


def _render(template: str, **values: object) -> str:
    loader = PackageLoader("whywrong.reports")
    environment = Environment(loader=loader, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined)
    environment.filters["cell"] = _cell
    return _CONTROL.sub(" ", environment.get_template(template).render(values))
