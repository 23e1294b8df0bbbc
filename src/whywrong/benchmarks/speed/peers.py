"""The usual tools for the same jobs. Their imports and their loading are not timed, and their verdicts not scored."""

import csv
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import pairwise
from typing import Any

from whywrong import load_model
from whywrong.benchmarks import peers
from whywrong.benchmarks.speed.timing import Timed, clocked
from whywrong.benchmarks.speed.work import Work
from whywrong.records import InputError

_MOST_LINES = 320
"""Peers are given only the first items of a large input, since they would take minutes."""
_MOST_TEXTS = 320
_BASE = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 32
_PANDAS: dict[str, tuple[str, dict[str, Any]]] = {
    ".csv": ("read_csv", {"dtype": str}),
    ".zip": ("read_csv", {"dtype": str}),
    ".xlsx": ("read_excel", {"dtype": str, "engine": "openpyxl"}),
    ".jsonl": ("read_json", {"dtype": False, "lines": True}),
    ".parquet": ("read_parquet", {}),
}


def _installed(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError:
        raise InputError(f"{name} is not installed.") from None


def _chained(chains: Sequence[Sequence[str]], same: Callable[[str, str], object]) -> Timed:
    """Each line against the one before it."""

    def check() -> int:
        done = 0
        for count, lines in enumerate(chains, 1):
            done += len([same(*pair) for pair in pairwise(lines)])
            if done >= _MOST_LINES:
                return count
        return len(chains)

    same("1", "2")
    return clocked(check)


def math_verify(work: Work) -> Timed:
    if (peer := peers.math_verify()) is None:
        raise InputError('Math-Verify needs the bench extra, and does not run on Windows: pip install ".[bench]"')
    return _chained([[_bare(line) for line in lines] for lines in work.latex], peer)


def _bare(line: str) -> str:
    return line.removeprefix(r"\(").removesuffix(r"\)")


def sympy(work: Work) -> Timed:
    _installed("sympy")
    return _chained(work.plain, same_in_sympy)


def same_in_sympy(first: str, second: str) -> bool:
    """`solve` for two statements about a letter, and otherwise `simplify`."""
    from sympy import Eq, simplify, solve
    from sympy.parsing.sympy_parser import parse_expr

    def read(line: str) -> Any:
        sides = [parse_expr(side, transformations="all") for side in line.split(" = ")]
        return Eq(sides[0], sides[-1]) if len(sides) > 1 and (sides[0] - sides[-1]).free_symbols else sides[-1]

    a, b = read(first), read(second)
    if a.is_Relational or b.is_Relational:
        return bool(a.is_Relational and b.is_Relational and solve(a) == solve(b))
    return bool(simplify(a - b) == 0)


def classifier(work: Work) -> Timed:
    if not (students := load_model(work.model or "").folder.settings["recipe"]["students"]):
        raise InputError("this classifier has no encoder. Name one that has with --model.")
    return _encoded("text-classification", students[0], [f"{one.answer} {one.working}" for one in work.items])


def rater(work: Work) -> Timed:
    texts = [f"{' '.join(turn.text for turn in reply.dialogue[-1:])} {reply.text}" for reply in work.items]
    return _encoded("text-classification", _BASE, texts)


def embedder(work: Work) -> Timed:
    """Only the vectors of the names and the responses, and no ranking."""
    assert work.catalogue is not None
    with work.catalogue.open(encoding="utf-8", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    texts = [f"{one.question.text} {one.working}{one.answer}" for one in work.items]
    return Timed(_encoded("feature-extraction", _BASE, [*names, *texts], None).seconds, len(texts))


def _encoded(task: str, base: str, texts: Sequence[str], most: int | None = _MOST_TEXTS) -> Timed:
    """The usual way to serve an encoder. Any head is untrained, which makes no difference to the time."""
    _installed("torch")
    try:
        encode = _installed("transformers").pipeline(task, base, device="cpu")
    except OSError:
        raise InputError(f"{base} has not been downloaded.") from None
    return clocked(lambda: len(encode(sorted(texts[:most], key=len), batch_size=_BATCH, truncation=True)))


def pandas(work: Work) -> Timed:
    """Only the cells: no layout, students or doubts."""
    name, options = _PANDAS[work.file.suffix]
    read = getattr(_installed("pandas"), name)
    _installed(options.get("engine", "pandas"))
    return clocked(lambda: 0 if read(work.file, **options).empty else len(work.items))
