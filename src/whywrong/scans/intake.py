"""Files, folders and zips -> each student's pages. What does not fit is listed, and is never dropped or guessed at."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from whywrong.records import InputError
from whywrong.scans.bundles import GRADESCOPE, gradescope_metadata, submitters
from whywrong.scans.class_list import mismatches
from whywrong.scans.settings import require_extra
from whywrong.scans.sources import BadPage, holds_pages, members, opened, place
from whywrong.tables import Student, display_names
from whywrong.transcripts import Page, Script, Transcript

MOST_FILES = 5_000
_CLUTTER = re.compile(r"\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$")
_PAGE_MARK = re.compile(r"(.+?)[ _.-]+(?:p|pg|page)[ _.-]*(\d{1,3})", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Intake:
    scripts: list[Script]
    notes: list[str]
    """For the teacher to check: what was found, and whatever is missing, unmatched or passed over."""
    roster: Mapping[str, Student]
    """The ids that a platform gave each script's student."""


@dataclass(slots=True)
class _Pile:
    """The pages that go by one name."""

    student: Student
    origin: str
    """The folder or zip, which tells namesakes apart."""
    loose: bool = False
    """Whether it is one file that only its own name speaks for, and so may hold several students or part of one."""
    pages: list[Page] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    """The page numbers in its files' names."""
    doubt: str = ""


def gather_scripts(paths: Iterable[Path], pages_each: int | None = None, students: Sequence[str] = ()) -> Intake:
    """With `pages_each`, a stack from a copier is dealt out, to `students` in order if they are given."""
    require_extra()
    notes: list[str] = []
    found: dict[tuple[str, Student], _Pile] = {}
    for path in paths:
        _pile_up(path, found, notes)
    piles = list(found.values())
    if pages_each:
        piles = _dealt(piles, pages_each, students, notes)
    names = display_names([(None, pile.student) for pile in piles])
    repeated = {name for name, count in Counter(names).items() if count > 1}
    names = [f"{name} ({pile.origin})" if name in repeated else name for name, pile in zip(names, piles, strict=True)]
    scripts = []
    for name, pile in zip(names, piles, strict=True):
        if missing := _missing(pile, pages_each):
            notes.append(f"{name}: {missing}")
        scripts.append(Script(name, Transcript(tuple(pile.pages), doubt=pile.doubt or missing)))
    notes += (*unread_pages(scripts), *mismatches([pile.student.name for pile in piles], students))
    pages = sum(len(pile.pages) for pile in piles)
    count = f"{len(piles):,} script{'s' * (len(piles) != 1)} on {pages:,} page{'s' * (pages != 1)}."
    return Intake(scripts, [count, *notes], {name: pile.student for name, pile in zip(names, piles, strict=True)})


def unread_pages(scripts: Iterable[Script]) -> Iterator[str]:
    for script in scripts:
        bad = (page for page in script.transcript.pages if page.problem)
        yield from (f"{script.student}: {place(page)} can't be read. {page.problem}" for page in bad)


def pages_in(file: Page) -> list[Page]:
    """A file that can't be opened is one page, with the cause."""
    from whywrong.scans.images import count_pages

    try:
        return [replace(file, number=number) for number in range(1, count_pages(file) + 1)]
    except BadPage as problem:
        return [replace(file, problem=str(problem))]


def _pile_up(path: Path, piles: dict[tuple[str, Student], _Pile], notes: list[str]) -> None:
    # macOS may spell the ë of a file's name as two characters, which would match no name that was typed.
    named = ((tuple(unicodedata.normalize("NFC", part) for part in parts), page) for parts, page in _files(path))
    files = dict(sorted(named, key=lambda file: _natural("/".join(file[0]))))
    metadata: dict[str, list[Student]] = {}
    for parts in [parts for parts in files if parts[-1] == GRADESCOPE]:
        with opened(files.pop(parts)) as file:
            metadata |= gradescope_metadata(f"{path}, {GRADESCOPE}", file.read())
    owners = {parts: submitters(parts, metadata) for parts in files}
    scans = [parts for parts in files if owners[parts] or holds_pages(files[parts])]
    if not scans:
        raise InputError(f"{path}: there are no scans here. They should be JPEG, PNG, HEIC or PDF files.")
    if others := ["/".join(parts) for parts in files if parts not in scans]:
        notes.append(f"{path}: passed over, as they are not scans: {', '.join(others)}.")
    if absent := sorted(metadata.keys() - {parts[-1] for parts in files}):
        notes.append(f"{path}: listed in {GRADESCOPE}, but missing: {', '.join(absent)}.")
    origin = str(path if path.is_dir() or members(path) else path.parent)
    is_bundle = bool(metadata) or any(owners.values())
    for parts in scans:
        stem, pages = PurePath(parts[-1]).stem, pages_in(files[parts])
        mark = _PAGE_MARK.fullmatch(stem)
        name = parts[0] if len(parts) > 1 else mark[1] if mark else stem
        if is_bundle and not owners[parts]:
            notes.append(f"{path}: {'/'.join(parts)} matches no student, so it is marked under its own name.")
        for student in owners[parts] or [Student(name)]:
            loose = not (is_bundle or mark or len(parts) > 1)
            pile = piles.setdefault((origin, student), _Pile(student, origin, loose))
            pile.pages += (page for page in pages if page not in pile.pages)
            pile.numbers += [int(mark[2])] if mark and not is_bundle else []


def _files(path: Path) -> Iterator[tuple[tuple[str, ...], Page]]:
    """Each file's place within the input, and where it is kept."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder. Check the path.")
    whole = path.absolute()
    if path.is_dir():
        for count, file in enumerate(whole.rglob("*")):
            if count >= MOST_FILES:
                raise InputError(f"{path}: it holds more than {MOST_FILES:,} files. Name a folder inside it.")
            parts = file.relative_to(whole).parts
            if not any(map(_CLUTTER.match, parts)) and file.is_file():
                yield parts, Page(str(file))
    elif inside := [tuple(member.name.split("/")) for member in members(path)]:
        # Zipping a folder puts everything inside it, and it is no student's.
        wrapped = all(len(parts) > 1 and parts[0] == inside[0][0] for parts in inside)
        start = int(wrapped and not submitters(inside[0][:1], {}))
        yield from ((parts[start:], Page(str(whole), member="/".join(parts))) for parts in inside)
    else:
        yield (path.name,), Page(str(whole))


def _natural(name: str) -> list[str | int]:
    """So that page 10 comes after page 9."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]{1,18})", name.casefold()))]


def _dealt(piles: Sequence[_Pile], each: int, students: Sequence[str], notes: list[str]) -> list[_Pile]:
    stacks = [pile for pile in piles if pile.loose]
    if len(stacks) > 1 and all(len(pile.pages) == 1 for pile in stacks):
        pages = [pile.pages[0] for pile in stacks]
        stacks = stacks if each == 1 else [_Pile(Student(stacks[0].origin), stacks[0].origin, pages=pages)]
    hands = [hand for stack in stacks for hand in _hands(stack, each, notes)]
    were_split = len(hands) != sum(pile.loose for pile in piles)
    if students and were_split and len(hands) == len(students) and not any(hand.doubt for hand in hands):
        hands = [
            replace(hand, student=Student(name), origin=hand.student.name)
            for hand, name in zip(hands, students, strict=True)
        ]
    elif students and were_split:
        notes.append(
            f"The pages don't make {len(students):,} whole scripts, so no script is given a name from the list."
        )
    return [*(pile for pile in piles if not pile.loose), *hands]


def _hands(stack: _Pile, each: int, notes: list[str]) -> Iterator[_Pile]:
    if len(stack.pages) <= each:
        yield stack
        return
    doubt = ""
    if len(stack.pages) % each:
        # The odd page may be anywhere, and every script after it would hold another student's work.
        doubt = f"{len(stack.pages):,} pages don't divide into scripts of {each}, so these may be two students' pages."
        notes.append(f"{stack.student.name}: {doubt.partition(', so')[0]}. Nothing in it is called wrong.")
    for start in range(0, len(stack.pages), each):
        first, *_, last = 2 * (pages := stack.pages[start : start + each])
        name = PurePath(first.member or first.path).stem
        if (first.path, first.member) == (last.path, last.member):
            name += f", page {first.number}" if first is last else f", pages {first.number}-{last.number}"
        yield _Pile(Student(name), stack.origin, pages=pages, doubt=doubt)


def _missing(pile: _Pile, each: int | None) -> str:
    if gaps := sorted(set(range(1, max(pile.numbers, default=0))) - set(pile.numbers)):
        return f"Page {', '.join(map(str, gaps))} is missing."
    if each and len(pile.pages) < each and not any(page.problem for page in pile.pages):
        return f"It has {len(pile.pages)} of its {each} pages."
    return ""
