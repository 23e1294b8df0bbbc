"""Rubrics -> the text of a rubric file that reads back to the same rubrics."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import yaml

from whywrong.grading.files import VERSION
from whywrong.grading.rubrics import Check, Item, Rubric, full_marks

_HEADING = "# Drafted from a worked solution. Edit it, then: whywrong mark RESPONSES --rubric THIS_FILE\n"


class _Writer(yaml.SafeDumper):
    """Indents lists as people do, and leaves `2` and `yes` unquoted, since the reader takes every scalar as text."""

    yaml_implicit_resolvers = {}  # noqa: RUF012

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


def draft(rubrics: Mapping[str | None, Rubric]) -> str:
    """The file for these rubrics, by question id; or for one rubric that has no id."""
    body = _rubric(rubrics[None]) if None in rubrics else {"questions": {id: _rubric(r) for id, r in rubrics.items()}}
    document = {"version": str(VERSION), **body}
    return _HEADING + yaml.dump(document, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=10_000)


def _rubric(rubric: Rubric) -> dict[str, object]:
    credits = full_marks(rubric.items)
    # Only what departs from the defaults, so that editing an item's points needs no other change.
    departures = {
        "out_of": (rubric.out_of, rubric.start + credits if credits else None),
        "start": (rubric.start, 0 if credits else rubric.out_of),
        "floor": (rubric.floor, 0),
        "ceiling": (rubric.ceiling, rubric.out_of),
    }
    numbers = {key: _number(value) for key, (value, default) in departures.items() if value != default}
    return {**numbers, "items": [_item(item) for item in rubric.items]}


def _item(item: Item) -> dict[str, object]:
    fields = {
        "id": item.id,
        "part": item.part,
        "text": item.text,
        "points": _number(item.points),
        "when": _checks(item.when),
        "unless": _checks(item.unless),
        "group": item.group,
        "needs": _ids(item.needs),
        "implied_by": _ids(item.implied_by),
        "follow_through": item.follow_through and item.follow_through.specification,
        "working": [check.specification for check in item.working],
    }
    return {key: value for key, value in fields.items() if value}


def _checks(checks: Sequence[Check]) -> object:
    named = [{check.kind: check.specification} for check in checks]
    return named[0] if len(named) == 1 else named


def _ids(ids: Sequence[str]) -> object:
    return ids[0] if len(ids) == 1 else list(ids)


def _number(value: Fraction) -> str:
    decimal = f"{float(value):g}"
    return decimal if Fraction(decimal) == value else str(value)
