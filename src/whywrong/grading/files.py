"""A rubric file -> rubrics. Whatever is wrong with it is refused here, before any grading."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from whywrong.grading.checks import build_check, build_follow_through, did_you_mean
from whywrong.grading.deciding import in_order
from whywrong.grading.entries import Entry, read_entries
from whywrong.grading.parts import ordinal
from whywrong.grading.rubrics import Check, Item, Rubric, Rubrics, Specification, full_marks
from whywrong.misconceptions import Catalogue

VERSION = 1
MAX_ITEMS = 200
_RUBRIC_KEYS = ("items", "out_of", "start", "floor", "ceiling")
_ITEM_KEYS = (
    "id",
    "text",
    "points",
    "when",
    "unless",
    "part",
    "group",
    "needs",
    "implied_by",
    "follow_through",
    "working",
)
_POINTS = re.compile(r"[-+]?(?:\d{1,6}(?:\.\d{1,6}|/[1-9]\d{0,5})?|\.\d{1,6})", re.ASCII)
_YES_OR_NO = {"yes": "yes", "true": "yes", "no": "", "false": ""}


def read_file(path: Path, catalogue: Catalogue | None, text: str | None = None) -> Rubrics:
    """With `text`, the path only names it in messages."""
    root = read_entries(path, text)
    _check_version(root)
    top = root.fields("a rubric file")
    questions: dict[str | None, Entry]
    if "questions" in top:
        root.fields('a file with "questions"', ("version", "questions"))
        questions = dict(top["questions"].fields('"questions"').items())
        rubrics = {id: _rubric(e, e.fields("a rubric", _RUBRIC_KEYS), catalogue) for id, e in questions.items()}
    else:
        root.fields("a rubric file", ("version", "questions", "question_id", *_RUBRIC_KEYS))
        id = top["question_id"].text("question_id") if "question_id" in top else None
        questions = {id: top.get("question_id", root)}
        rubrics = {id: _rubric(root, top, catalogue)}
    return Rubrics(rubrics, {id: entry.place for id, entry in questions.items()})


def _check_version(root: Entry) -> None:
    entry = root.value.get("version") if isinstance(root.value, dict) else None
    if entry is None:
        root.refuse(f'it does not say which format it is in. Start the file with "version: {VERSION}"')
    if (version := entry.text("version")) != str(VERSION):
        newer = re.fullmatch(r"[1-9]\d*", version)
        remedy = "Upgrade whywrong to read it" if newer else f'Write "version: {VERSION}"'
        entry.refuse(f'this whywrong reads version {VERSION} of the format, not "{version[:20]}". {remedy}')


def _rubric(entry: Entry, fields: Mapping[str, Entry], catalogue: Catalogue | None) -> Rubric:
    listed = fields.get("items", entry)
    if not isinstance(listed.value, list) or not 0 < len(listed.value) <= MAX_ITEMS:
        listed.refuse(f'a rubric needs "items", a list of 1 to {MAX_ITEMS}. Start each item with a dash')
    items: dict[str, Item] = {}
    entries: dict[str, Entry] = {}
    for number, member in enumerate(listed.value, 1):
        item = _item(member, str(number), catalogue)
        if item.id in items:
            member.fields("an item").get("id", member).refuse(f'two items have the id "{item.id}". Rename one')
        items[item.id], entries[item.id] = item, member
    _check_references(items, entries)

    def number_or(key: str, default: Fraction) -> Fraction:
        return _points(fields[key], key) if key in fields else default

    credits = full_marks(items.values())
    if not credits and "out_of" not in fields:
        entry.refuse('a rubric of deductions must say what they are taken from. Add a line such as "out_of: 10"')
    start = number_or("start", Fraction() if credits else number_or("out_of", credits))
    out_of = number_or("out_of", start + credits)
    floor, ceiling = number_or("floor", Fraction()), number_or("ceiling", out_of)
    if out_of <= 0:
        fields.get("out_of", entry).refuse("out_of must be more than 0. Give the full marks")
    if floor >= ceiling:
        (fields.get("floor") or fields["ceiling"]).refuse("the floor must be below the ceiling. Lower it")
    if start + credits < min(out_of, ceiling):
        fields["out_of"].refuse(
            f"the items reach only {float(start + credits):g} of {float(out_of):g}. "
            'Correct the points, or add "start" with the score before any item'
        )
    return Rubric(tuple(items.values()), out_of, start, floor, ceiling)


def _points(entry: Entry, what: str) -> Fraction:
    text = entry.text(what).replace("−", "-")
    if not _POINTS.fullmatch(text):
        entry.refuse(f'{what} is "{text[:40]}", which is not a number. Write it like 2, -0.5 or 1/3')
    return Fraction(text)


def _item(entry: Entry, number: str, catalogue: Catalogue | None) -> Item:
    fields = entry.fields("an item", _ITEM_KEYS)
    for key, example in (("text", "what it is given for"), ("points", "2, or -1 for a deduction")):
        if key not in fields:
            entry.refuse(f'the item has no "{key}". Add "{key}:" and {example}')

    def text(key: str, default: str = "") -> str:
        return fields[key].text(key) if key in fields else default

    def texts(key: str) -> list[Entry]:
        return fields[key].several() if key in fields else []

    if text("part") and not ordinal(text("part")):
        fields["part"].refuse(f'"{text("part")[:40]}" is not the label of a part. Write it like 2, b or ii')
    when, unless = (_checks(fields[key], key, catalogue) if key in fields else () for key in ("when", "unless"))
    return Item(
        text("id", number),
        text("text"),
        _points(fields["points"], "points"),
        when,
        unless,
        text("part"),
        text("group"),
        tuple(member.text("needs") for member in texts("needs")),
        tuple(member.text("implied_by") for member in texts("implied_by")),
        _follow_through(fields["follow_through"], (*when, *unless)) if "follow_through" in fields else None,
        tuple(_check(member, "states", catalogue) for member in texts("working")),
    )


@contextmanager
def _refusing(entry: Entry) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        entry.refuse(str(error))


def _checks(entry: Entry, what: str, catalogue: Catalogue | None) -> tuple[Check, ...]:
    """A mapping of checks, or a list of them where one kind is needed twice."""
    members = entry.several() or [entry]
    if bare := next((member for member in members if isinstance(member.value, str)), None):
        bare.refuse(f'"{what}" needs the name of a check. Write it like "{what}: {{states: x = 5}}"')
    named = [pair for member in members for pair in member.fields(f'"{what}"').items()]
    for kind, value in named:
        if value.value == "" and not kind.isidentifier():
            value.refuse(f'"{kind[:80]}" is not a check. Put quotes round maths that holds a comma')
    return tuple(_check(value, kind, catalogue) for kind, value in named)


def _check(entry: Entry, kind: str, catalogue: Catalogue | None) -> Check:
    with _refusing(entry):
        return build_check(kind, _specification(entry, kind), catalogue)


def _specification(entry: Entry, kind: str) -> Specification:
    def flat(part: Entry) -> str | list[str]:
        return [member.text(kind) for member in part.value] if isinstance(part.value, list) else part.text(kind)

    return {key: flat(part) for key, part in entry.value.items()} if isinstance(entry.value, dict) else flat(entry)


def _follow_through(entry: Entry, checks: tuple[Check, ...]) -> Check | None:
    written = entry.text("follow_through")
    specification = _YES_OR_NO.get(written.lower(), written)
    with _refusing(entry):
        return build_follow_through(specification, checks) if specification else None


def _check_references(items: Mapping[str, Item], entries: Mapping[str, Entry]) -> None:
    for id, item in items.items():
        for key, others in (("needs", item.needs), ("implied_by", item.implied_by)):
            if missing := next((other for other in others if other not in items), None):
                remedy = did_you_mean(missing, list(items))
                entries[id].fields("an item")[key].refuse(f'no item has the id "{missing[:80]}". {remedy}')
        if item.implied_by and item.points < 0:
            entries[id].fields("an item")["implied_by"].refuse('a deduction can\'t be implied. Use "unless" or "needs"')
    implications = TopologicalSorter({id: item.implied_by for id, item in items.items()})
    orderings: tuple[Callable[[], object], ...] = (implications.prepare, lambda: in_order(list(items.values())))
    for ordering in orderings:
        try:
            ordering()
        except CycleError as error:
            cycle = error.args[1]
            entries[cycle[0]].refuse(f"these items depend on each other: {' -> '.join(cycle)}. Remove one of the links")
