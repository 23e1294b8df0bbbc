"""What each feature is timed on. Each function writes its files in the folder that it is given."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import TypeVar

from whywrong.benchmarks.speed.exports import Rows, long_layout, written
from whywrong.benchmarks.speed.work import Terms, Work
from whywrong.evaluation import eedi, map_explanations, marked_scripts, tutor_replies, word_problems
from whywrong.evaluation.synthetic import invented_responses
from whywrong.evaluation.varied import Invented, varied
from whywrong.evaluation.varied.notation import MATHS, Notation, spelled
from whywrong.marking import mark_responses
from whywrong.misconceptions import load_catalogue
from whywrong.records import InputError, Marking, Question, Response
from whywrong.scans.settings import LOCAL, require_extra
from whywrong.tables import read_responses
from whywrong.training import QUICK, train_classifier
from whywrong.tutoring.rater import Reply, Role, Said

Make = Callable[[Terms, int, Path], Work]
"""Takes the number of items. A real data set may have fewer."""
WRONG = 0.35
NO_DATA = "its data set is not in --data."
_TRAINED_ON = 1_500
_BEYOND_PEERS = re.compile("[%±,]")
_Item = TypeVar("_Item")


def _table(responses: Iterable[Response], folder: Path) -> Work:
    items = list(responses)
    return Work(items, written(folder / "work.csv", long_layout(items)))


def _sample(items: Sequence[_Item], size: int) -> list[_Item]:
    if not items:
        raise InputError(NO_DATA)
    return Random(0).sample(items, min(size, len(items)))


def _maths(lines: Sequence[str]) -> list[str]:
    """The lines that hold no words, and no notation that SymPy lacks."""
    whole = filter(None, map(MATHS.fullmatch, lines))
    return [f"${found[1].removeprefix('= ')}$" for found in whole if not _BEYOND_PEERS.search(found[1])]


def _for_peers(work: Work, chains: Sequence[Sequence[str]]) -> Work:
    latex, plain = (
        [[spelled(line, way) for line in one] for one in chains] for way in (Notation.LATEX, Notation.PLAIN)
    )
    return replace(work, latex=latex, plain=plain)


def pairs(_: Terms, size: int, folder: Path) -> Work:
    """The last line of a sound working, and any line of a student's."""
    chance, drawn = Random(0), ((_maths(one.sound), _maths(one.lines)) for one in varied(10 * size, 0.5))
    chains = list(islice(((sound[-1], chance.choice(lines)) for sound, lines in drawn if sound and lines), size))
    typed = ([spelled(line, chance.choice(list(Notation))) for line in pair] for pair in chains)
    return _for_peers(_table((Response(Question(key=key), answer=answer) for key, answer in typed), folder), chains)


def graders_pairs(terms: Terms, size: int, folder: Path) -> Work:
    rows = _sample(terms.data.records("answers/peers.jsonl"), size)
    work = _table((Response(Question(key=row["key"]), answer=row["answer"]) for row in rows), folder)
    return replace(work, latex=[(row["key"], row["answer"]) for row in rows])


def workings(wrong: float) -> Make:
    def make(_: Terms, size: int, folder: Path) -> Work:
        drawn = list(varied(size, wrong))
        return _for_peers(_table((one.response for one in drawn), folder), [_maths(one.lines) for one in drawn])

    return make


def four_lines(wrong: float) -> Make:
    return lambda _, size, folder: _table(invented_responses(1, size, wrong), folder)


def gsm8k(terms: Terms, size: int, folder: Path) -> Work:
    rows = _sample(word_problems.gsm8k(terms.data), size)
    return _table((Response(Question(text=row.problem), row.solution) for row in rows), folder)


def processbench(terms: Terms, size: int, folder: Path) -> Work:
    rows = _sample(word_problems.processbench(terms.data), size)
    return _table((Response(Question(text=row.problem), "\n".join(row.parts)) for row in rows), folder)


def stepverify(terms: Terms, size: int, folder: Path) -> Work:
    rows = _sample(word_problems.stepverify(terms.data), size)
    return _table((Response(Question(text=r.problem, solution=r.solution), "\n".join(r.parts)) for r in rows), folder)


def eedi_options(terms: Terms, size: int, folder: Path) -> Work:
    options = _sample(eedi.distractors(terms.data), size)
    return _table((Response(option.question, answer=option.answer) for option in options), folder)


def with_own_names(terms: Terms, size: int, folder: Path) -> Work:
    """The built-in names stand for a user's list."""
    names = [("id", "name"), *((f"T{at}", entry.name) for at, entry in enumerate(load_catalogue().values()))]
    return replace(workings(1)(terms, size, folder), catalogue=written(folder / "names.csv", names))


def with_eedi_names(terms: Terms, size: int, folder: Path) -> Work:
    work, names = eedi_options(terms, size, folder), eedi.misconception_names(terms.data)
    return replace(work, catalogue=written(folder / "names.csv", [("id", "name"), *names.items()]))


def scripts(_: Terms, size: int, folder: Path) -> Work:
    """On 20 questions, whose mark schemes give a mark a line."""

    def graded(one: Invented) -> Response:
        scheme = "\n".join(f"{spelled(line, Notation.PLAIN)} [1]" for line in one.sound if "$" in line)
        return replace(one.response, question=replace(one.response.question, solution=scheme))

    return _table(map(graded, varied(size, WRONG, students=100, questions=20)), folder)


def realmath(terms: Terms, size: int, folder: Path) -> Work:
    return _table((response for response, _ in _sample(marked_scripts.realmath(terms.data), size)), folder)


def explanations(terms: Terms, size: int, folder: Path) -> Work:
    """Held-out rows, since a model is surer of its own, and so sends fewer of them to its encoder."""
    training, test = map_explanations.for_training(terms.data)
    work, quick = _table((row.response for row in _sample(test, size)), folder), folder.parent / "quick"
    if not terms.model and not quick.exists():
        train_classifier(map_explanations.sampled(training, _TRAINED_ON), quick, QUICK)
    return replace(work, model=terms.model or str(quick))


def photos(terms: Terms, size: int, folder: Path) -> Work:
    """Three lines to a page."""
    require_extra()
    from whywrong.evaluation.paper import photographed
    from whywrong.evaluation.rendering import handwritten

    chance, scans = Random(0), folder / "scans"
    lines = [spelled(line, Notation.PLAIN) for one in varied(10 * size, 0) for line in _maths(one.lines)][:size]
    scans.mkdir()
    for at in range(0, size, 3):
        photo, _ = photographed([handwritten(line, chance) for line in lines[at : at + 3]], chance)
        (scans / f"Student {at // 3 + 1:02}.jpg").write_bytes(photo)
    return Work(lines, scans, model=terms.reader or LOCAL)


def _replies(replies: Sequence[Reply], terms: Terms, folder: Path) -> Work:
    if not terms.rater:
        raise InputError("it needs a trained rater. Name one with --rater.")
    rows = [(json.dumps(list(map(asdict, one.dialogue))), one.text, one.question, one.solution) for one in replies]
    file = written(folder / "replies.csv", [("dialogue", "reply", "question", "solution"), *rows])
    return Work(replies, file, model=terms.rater)


def replies(terms: Terms, size: int, folder: Path) -> Work:
    def reply(response: Response) -> Reply:
        said, line = Said(Role.STUDENT, response.working), response.working.split("\n")[1]
        return Reply(f"Good start. Can you tell me how you got {line}?", (said,), response.question.text)

    return _replies([reply(one.response) for one in varied(size, 1)], terms, folder)


def mrbench(terms: Terms, size: int, folder: Path) -> Work:
    judged = tutor_replies.mrbench(terms.data, tutor_replies.V3)
    return _replies(_sample([reply for one in judged for reply, _ in one.replies], size), terms, folder)


@lru_cache(maxsize=4)
def _class(size: int, questions: int) -> list[Response]:
    return [one.response for one in varied(size, WRONG, size, min(questions, size))]


def exported(name: str, layout: Callable[[Iterable[Response]], Rows], questions: int = 10) -> Make:
    def make(_: Terms, size: int, folder: Path) -> Work:
        responses = _class(size - size % min(questions, size), questions)
        return Work(responses, written(folder / name, layout(responses)))

    return make


@lru_cache(maxsize=4)
def _markings(responses: tuple[Response, ...]) -> list[Marking]:
    return list(mark_responses(responses))


def marked(gradebook: Callable[[Iterable[Response]], Rows] | None = None, is_varied: bool = True) -> Make:
    """One class on ten questions. Each item is a student, their response and its marking."""

    def make(_: Terms, size: int, folder: Path) -> Work:
        work = _table(_class(size, 10) if is_varied else invented_responses(size // 10 + 1, 10, WRONG)[:size], folder)
        reading = read_responses(work.file)
        rows = zip(reading.responses, _markings(tuple(reading.responses)), strict=True)
        book = written(folder / "gradebook.csv", gradebook(work.items)) if gradebook else None
        return replace(work, items=[(reading.student(row[0]), *row) for row in rows], gradebook=book)

    return make
