"""What a keyboard without superscripts or subscripts makes of a line, where the page shows what is meant."""

import re

from whywrong.maths.choices import Choice
from whywrong.maths.statements import is_statement
from whywrong.maths.tree import Node
from whywrong.questions import Task
from whywrong.steps.notebook import Notebook

_SPELLINGS = (
    # Nobody writes a power of 1, so x^1/2 is a root.
    ("1/", re.compile(r"\^(1/[2-9]|(?<=[a-z)]\^)-1/[2-9])(?![\d.^])"), r"^(\1)"),
    ("unit", re.compile(r"\b(units?)(?:\^?[23]|[²³])(?!\d)"), r"\1"),
    (" re", re.compile(r"(?<![\d.])(\d{1,9}\.)(\d)\2{0,20} (?:recurring|repeating|rec)\b"), r"\1\\dot{\2}"),
    ("s-", re.compile(r"(?<=\d)( ?m ?s)-([12])(?![\w.])"), r"\1^-\2"),
    (" sq", re.compile(r"(?<=\d)( ?[ckm]?m) sq\.?$"), r"\1^2"),
    (
        "/",
        re.compile(r"^(([A-Za-z]) ?= ?[-−]?[\d./]{1,20}?) ?/ ?(?=\2 ?= ?[-−]?[\d./]{1,20}$)"),
        r"\1 or ",
    ),  # x = 2 / x = 3
    (
        ") (",
        re.compile(r"(\([-−]?\d{1,9}, ?[-−]?\d{1,9}\)) (?=\([-−]?\d{1,9}, ?[-−]?\d{1,9}\))"),
        r"\1, ",
    ),  # Two points.
    ("  ", re.compile(r"(?<=[\w)²³])  (?=d?[A-Za-z]'? ?=)"), "   "),  # u = x²  v = sin x
)
_NUMBERED = re.compile(r"(?<![^\s,])([A-Za-z])(\d{1,3}) ?=")
_GIVEN_A_VALUE = re.compile(r"(?<![^\s,])([A-Za-z]) ?=")
_MULTIPLIED = re.compile(r"[\d)]([A-Za-z])(?![A-Za-z/])")
_GIVES_AMOUNT = re.compile(r"(?<![^\s,])[A-Za-z] ?=(?:.{0,80}=)? ?-?[\d.]{1,40}[A-Za-z]\W*$")


def as_meant(line: str) -> str:
    for sign, pattern, meaning in _SPELLINGS:
        if sign in line:
            line = pattern.sub(meaning, line)
    return line


def note_names(book: Notebook, text: str) -> None:
    """Find the letters that the page uses as names. By themselves, `x2 = 9` and `c2 = 25` have lost a power."""
    if Choice.UNIT in book.conventions:
        book.sought = frozenset(_GIVEN_A_VALUE.findall(f"{book.task.text} {text}"))
    if names := set(_NUMBERED.findall(text)):
        of_terms = not book.task.words.isdisjoint(("term", "terms", "sequence", "series", "progression"))
        letters = [letter for letter, _ in names]
        book.numbered = frozenset(
            letter
            for letter, number in names
            if number not in ("2", "3") or (letter not in book.letters and (of_terms or letters.count(letter) > 1))
        )


def conventions_of(book: Notebook, line: str) -> frozenset[Choice]:
    """The page's, but that `u3` is a term where terms are numbered, and `19.6s` no time where s is being found."""
    if any(_is_numbered(book, letter, line) for letter, _ in _NUMBERED.findall(line)):
        return book.conventions | {Choice.SUBSCRIPT}
    if not book.sought.isdisjoint(_MULTIPLIED.findall(line)) and not _GIVES_AMOUNT.search(line):
        return book.conventions - {Choice.UNIT}
    return book.conventions


def _is_numbered(book: Notebook, letter: str, line: str) -> bool:
    """In `x2 = 9`, `x1 = 3`, `x2 = -3`, the first is a square."""
    has_a_root = f"{letter}1" in line or any(
        result.symbols == {letter} and is_statement(result) and result.args[0].op == "sym" for result in book.results
    )
    return letter in book.numbered and (letter not in book.task.unknowns or has_a_root)


def as_point(task: Task, tree: Node) -> Node:
    """`M(4, 3)` without its name, where a point is wanted."""
    is_named = tree.op == "apply" and tree.text.isupper() and len(tree.args) > 1 and tree.text not in task.names
    return Node("tuple", tree.args) if is_named and task.answer and task.answer.op == "tuple" else tree
