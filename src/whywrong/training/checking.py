"""What is wrong with a set of labels, found before any time is spent on training."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whywrong.misconceptions import Catalogue
from whywrong.records import InputError, Kind, Labelled, Question, Response
from whywrong.reports.wording import clip, listed
from whywrong.tables.receipt import counted

FEWEST_ROWS = 10
RARE = 5
"""A label with fewer rows than this is missing from some folds."""
_SHOWN = 160
_OWN_WORDS = 20
"""Characters from which the same working twice is a copy, and not two students who agree."""


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    """`conflicts`, `rare labels`, `look-alike labels`, `unknown labels`, `copies` or `in both files`."""
    count: int
    """How many rows or labels it concerns."""
    text: str
    """What it is, with examples, and what to do."""


def sameness(response: Response) -> tuple[str, ...]:
    """Equal for the same work on the same question, whatever its spacing and capitals."""
    question = response.question
    texts = question.text or question.id or "", response.answer, response.working or response.scan
    return tuple("".join(text.casefold().split()).rstrip(".") for text in texts)


def is_copyable(response: Response) -> bool:
    return len(response.working) >= _OWN_WORDS


def with_catalogue_ids(labelled: Sequence[Labelled], catalogue: Catalogue) -> list[Labelled]:
    """A label may be an entry's name, or its id in other capitals or as a spreadsheet writes a number."""
    spellings = defaultdict(set)
    for entry in catalogue.own:
        for spelling in (entry.id, entry.name, f"{entry.id}.0"):
            spellings[spelling.casefold()].add(entry.id)
    ids = {
        label: min(found)
        for label in {row.label for row in labelled if row.kind is Kind.MISCONCEPTION}
        if label not in catalogue and len(found := spellings[label.casefold()]) == 1
    }
    # Capitals can tell two questions' labels apart, but on one question they are only how a label was typed.
    usual: dict[tuple[Question, str], str] = {}
    for (question, label), _ in Counter((row.response.question, row.label) for row in labelled).most_common():
        usual.setdefault((question, label.casefold()), label)
    labels = (usual[row.response.question, row.label.casefold()] for row in labelled)
    return [Labelled(row.response, ids.get(label, label)) for row, label in zip(labelled, labels, strict=True)]


def require_enough(labelled: Sequence[Labelled]) -> None:
    if len(labelled) < FEWEST_ROWS:
        raise InputError(f"too few labels: training needs {FEWEST_ROWS} labelled responses, and has {len(labelled)}.")
    if len({row.label for row in labelled}) == 1:
        raise InputError(
            f"every row has the one label {clip(labelled[0].label, 40)!r}, so there is nothing to tell apart. "
            "Add rows of another class, such as sound work."
        )


def findings(labelled: Sequence[Labelled], catalogue: Catalogue, test: Sequence[Labelled] = ()) -> list[Finding]:
    same: defaultdict[tuple[str, ...], list[Labelled]] = defaultdict(list)
    for row in labelled:
        same[sameness(row.response)].append(row)
    found = [*_of_rows(list(same.values())), *_of_labels(Counter(row.label for row in labelled), labelled, catalogue)]
    if both := [row for row in test if is_copyable(row.response) and sameness(row.response) in same]:
        text = f"The test figures leave out {counted(len(both), 'test row')} that the training rows repeat"
        found.append(Finding("in both files", len(both), f"{text}: {_named(both)}."))
    return found


def _of_rows(groups: Sequence[Sequence[Labelled]]) -> Iterator[Finding]:
    if split := [group for group in groups if len({row.label for row in group}) > 1]:
        examples = [" but ".join(map(_with_label, {row.label: row for row in group}.values())) for group in split]
        text = f"The same work has different labels in {counted(len(split), 'place')}: {listed(examples, _SHOWN)}."
        yield Finding("conflicts", len(split), text)
    if copies := [row for group in groups for row in group[1:] if is_copyable(row.response)]:
        text = f"An earlier row's working is repeated in {counted(len(copies), 'row')}. Copies are kept in one fold."
        yield Finding("copies", len(copies), text)


def _of_labels(counts: Counter[str], labelled: Sequence[Labelled], catalogue: Catalogue) -> Iterator[Finding]:
    if rare := [f"{clip(label, 40)} ({rows})" for label, rows in counts.most_common() if rows < RARE]:
        text = f"Fewer than {RARE} rows for {counted(len(rare), 'label')}: {listed(rare, _SHOWN)}."
        yield Finding("rare labels", len(rare), f"{text} They still train, but will seldom be asserted.")
    spellings = defaultdict(list)
    for label in counts:
        spellings["".join(filter(str.isalnum, label.casefold()))].append(clip(label, 40))
    if alike := [" and ".join(labels) for labels in spellings.values() if len(labels) > 1]:
        text = f"These count as different labels: {listed(alike, _SHOWN)}. If they are one, spell them alike."
        yield Finding("look-alike labels", len(alike), text)
    named = dict.fromkeys(row.label for row in labelled if row.kind is Kind.MISCONCEPTION)
    if catalogue.own and (unknown := [clip(label, 40) for label in named if label not in catalogue]):
        text = f"Not in the catalogue: {listed(unknown, _SHOWN)}. They are never offered on a new question."
        yield Finding("unknown labels", len(unknown), text)


def _name(row: Labelled) -> str:
    response = row.response
    return f"id {clip(response.id, 20)}" if response.id else repr(clip(response.working or response.answer, 30))


def _with_label(row: Labelled) -> str:
    return f"{_name(row)} is {clip(row.label, 30)}"


def _named(rows: Sequence[Labelled]) -> str:
    return listed(list(map(_name, rows)), _SHOWN)
