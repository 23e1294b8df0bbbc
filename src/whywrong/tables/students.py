"""Who each row belongs to."""

from collections import defaultdict

from whywrong.tables.grid import Row
from whywrong.tables.table import Table

_SUMMARIES = frozenset({"total", "totals", "average", "mean", "class average"})


def students_in(table: Table) -> list[str]:
    """Name the student of each row. Two who share a name are told apart by their id or email, never merged."""
    people = [(table.text(row, "class_id"), _name(table, row), _account(table, row)) for row in table.rows]
    accounts = defaultdict(set)
    for class_id, name, account in people:
        if account:
            accounts[class_id, name].add(account.casefold())
    return [
        f"{name} ({account})" if name and account and len(accounts[class_id, name]) > 1 else name or account
        for class_id, name, account in people
    ]


def is_summary(table: Table, row: Row) -> bool:
    """Whether a row is the teacher's totals under the table."""
    if table.grid.keyed or row is not table.rows[-1] or table.text(row, "question"):
        return False
    return any(
        table.text(row, column).casefold() in _SUMMARIES for column in ("id", "student", "class_id", "timestamp")
    )


def _name(table: Table, row: Row) -> str:
    given = table.text(row, "first_name")
    name, family = table.text(row, "student"), table.text(row, "last_name")
    # "Name" is the whole name beside "First name", and the first name beside "Surname" alone.
    return name if name and (given or not family or family in name) else f"{name or given} {family}".strip()


def _account(table: Table, row: Row) -> str:
    account = table.text(row, "student_id") or table.text(row, "email")
    return "" if account == "anonymous" else account
