"""Labelled responses as items to diagnose, each with the labels that an entrant chooses among."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from heapq import nlargest
from typing import TYPE_CHECKING

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests.tasks import Item, Options, Shown
from whywrong.evaluation.eedi import distractors, misconception_names
from whywrong.evaluation.mae import examples
from whywrong.evaluation.map_explanations import for_training
from whywrong.misconceptions import Catalogue, Misconception, load_catalogue
from whywrong.misconceptions.catalogue import built_in
from whywrong.misconceptions.taxonomy.lexical import WordIndex
from whywrong.misconceptions.taxonomy.notation import notation, prose
from whywrong.records import InputError, Kind, Labelled, Question, Response
from whywrong.scans.attached import is_unread
from whywrong.tables import read_key, read_labelled, read_rows
from whywrong.training.checking import with_catalogue_ids

if TYPE_CHECKING:
    from whywrong.classifier.model import Model

SHORTLIST = 60
_SOUND = Misconception(Kind.SOUND.value, "The work is sound")
_SLIP = Misconception(Kind.SLIP.value, "A slip, and no misconception")
_UNCLEAR = Misconception(Kind.UNCLEAR.value, "The work shows neither sound reasoning nor a misconception")
_CONTROLS = "Each question's right answer is added as sound work. It counts only in false alarms and answer checking."
_SIXTH = "The items are every sixth row of MAP, as in bench classifier. A model that was trained on them is flattered."
_TRUTHS = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)


@dataclass(frozen=True, slots=True)
class Truth:
    label: str
    is_correct: bool | None
    """Of the final answer, where the set says."""
    is_control: bool = False
    """Whether it is a right answer that we added to a set that has only wrong ones."""


@dataclass(frozen=True, slots=True)
class LabelledSet:
    title: str
    items: Sequence[Item[Truth]]
    catalogue: Callable[[Question], Catalogue]
    """What whywrong is given."""
    notes: tuple[str, ...] = ()
    lookup: Mapping[object, Counter[str]] = field(default_factory=dict)
    """The labels of other rows, by question and answer, and by question."""


def map_set(run: Run, options: Options, model: "Model | None") -> LabelledSet:
    """Only the measured sixth are items. The lists of labels come from the other rows."""
    training, test = for_training(run.data)
    lookup = defaultdict[object, Counter[str]](Counter)
    for row in training:
        for key in (row.response.question, (row.response.question, row.response.answer)):
            lookup[key][row.labelled.label] += 1

    @cache
    def own(question: Question) -> tuple[Misconception, ...]:
        return tuple(_named(label) for label in sorted(lookup[question]) if label not in list(Kind))

    rows = [(row.response, Truth(row.labelled.label, row.category.startswith("True"))) for row in test]
    items = _items(rows, lambda question: (_SOUND, _UNCLEAR, *own(question)))
    return LabelledSet("MAP", items, cache(lambda question: _catalogue(own(question), options)), (_SIXTH,), lookup)


def eedi_set(run: Run, options: Options, model: "Model | None") -> LabelledSet:
    entries = [Misconception(id, name) for id, name in misconception_names(run.data).items()]
    rows = [Labelled(Response(one.question, answer=one.answer), one.label) for one in distractors(run.data)]
    return _of_wrong_answers("Eedi", rows if entries else [], _catalogue(entries, options))


def mae_set(run: Run, options: Options, model: "Model | None") -> LabelledSet:
    entries, numbered = examples(run.data)
    rows = [row for its in numbered.values() for row in its if run.data.split.holds(row.response.question.text)]
    return _of_wrong_answers("MaE", rows, _catalogue(entries, options))


def users_set(run: Run, options: Options, model: "Model | None") -> LabelledSet:
    path = options.labelled
    known = (
        model.catalogue
        if model and not options.catalogue
        else load_catalogue(options.catalogue, embedder=options.embedder)
    )
    if path is None:
        return LabelledSet("", [], lambda _: known)
    rows = with_catalogue_ids(read_labelled(path, read_key(options.key) if options.key else None)[0], known)
    if any(is_unread(row.response) for row in rows):
        raise InputError(f"{path}: a row has only a scan. Every entrant needs the same text: fill in its working.")
    if not rows:
        raise InputError(f"{path}: no row has a label. Fill in the label column.")
    labels = sorted({row.label for row in rows if row.kind is Kind.MISCONCEPTION})
    new = [_named(label) for label in labels if label not in known]
    catalogue = _catalogue([*known.own, *new], options) if new else known
    entries = list({entry.id: entry for entry in (*catalogue.own, *(catalogue[label] for label in labels))}.values())
    correct = _correct_by_id(options)
    truths = [
        (row.response, Truth(row.label, correct.get(row.response.id or "")))
        for row in rows
        if run.data.split.holds(_problem(row.response))
    ]
    return _shortlisted(LabelledSet(path.name, [], lambda _: catalogue), truths, entries, (_SOUND, _SLIP, _UNCLEAR))


def _correct_by_id(options: Options) -> dict[str, bool]:
    assert options.labelled is not None
    columns = {
        "id": [],
        "correct": ["is correct"],
        "label": ["labels", "misconception id", "diagnosis", "misconception"],
    }
    rows = [row for row in read_rows(options.labelled, columns, ["label"]) if row.fields["correct"]]
    ids = Counter(row.fields["id"] for row in rows)
    for row in rows:
        if row.fields["correct"].casefold() not in _TRUTHS or not row.fields["id"] or ids[row.fields["id"]] > 1:
            raise InputError(f"{row.place}: the column correct takes yes or no, in a row with an id of its own.")
    return {row.fields["id"]: _TRUTHS[row.fields["correct"].casefold()] for row in rows}


def _of_wrong_answers(title: str, rows: Sequence[Labelled], catalogue: Catalogue) -> LabelledSet:
    questions = dict.fromkeys(row.response.question for row in rows)
    truths = [(row.response, Truth(row.label, False)) for row in rows]
    truths += [(Response(one, answer=one.key), Truth(_SOUND.id, True, is_control=True)) for one in questions if one.key]
    return _shortlisted(
        LabelledSet(title, [], lambda _: catalogue, (_CONTROLS,)), truths, catalogue.own, (_SOUND, _UNCLEAR)
    )


def _shortlisted(
    empty: LabelledSet,
    rows: Sequence[tuple[Response, Truth]],
    entries: Sequence[Misconception],
    kinds: Sequence[Misconception],
) -> LabelledSet:
    """A list too long for a prompt is cut by likeness to the question's words. The right label is never put back."""
    index = WordIndex([f"{entry.name} {entry.description}" for entry in entries])

    @cache
    def listed(question: Question) -> tuple[Misconception, ...]:
        scores = index.scores([(question.topic, 2), (" ".join((prose(question.text), *notation(question.text))), 1)])
        nearest = (entries[at] for at in nlargest(SHORTLIST, range(len(entries)), key=scores.__getitem__))
        return (*kinds, *sorted(nearest, key=lambda entry: entry.name))

    items, notes = _items(rows, listed), empty.notes
    if len(entries) > SHORTLIST and (own := [item for item in items if not item.gold.is_control]):
        held = sum(any(one.id == item.gold.label for one in item.shown.options) for item in own) / len(own)
        notes += (
            f"A bare model chooses among the {SHORTLIST} of {len(entries):,} names that are nearest to the "
            f"question's words. These hold the label for {held:.0%} of items.",
        )
    return replace(empty, items=items, notes=notes)


def _items(
    rows: Iterable[tuple[Response, Truth]], listed: Callable[[Question], tuple[Misconception, ...]]
) -> list[Item[Truth]]:
    return [
        Item(str(number), _problem(response) or str(number), Shown(response, options=listed(response.question)), truth)
        for number, (response, truth) in enumerate(rows, 1)
    ]


def _problem(response: Response) -> str:
    return response.question.text or response.question.id or ""


def _named(label: str) -> Misconception:
    return Misconception(label, label.replace("_", " "))


def _catalogue(entries: Iterable[Misconception], options: Options) -> Catalogue:
    return Catalogue(built_in().values(), entries, options.embedder)
