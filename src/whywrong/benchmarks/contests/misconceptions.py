"""Naming the misconception in a response, from a frozen text of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests.labelled_sets import LabelledSet, Truth, eedi_set, mae_set, map_set, users_set
from whywrong.benchmarks.contests.prompting import prompter
from whywrong.benchmarks.contests.tasks import (
    WHYWRONG,
    Better,
    Credit,
    Entrant,
    Heading,
    Item,
    Metric,
    Options,
    Shown,
    Side,
    Task,
    Way,
    baseline,
    beside,
)
from whywrong.classifier import load_model
from whywrong.evaluation.diagnoses import Outcome, by_lookup, outcome
from whywrong.evaluation.parsing import choices, yes_or_no
from whywrong.marking import mark_responses
from whywrong.misconceptions import Catalogue
from whywrong.misconceptions.taxonomy.ranking import DEFAULT_EMBEDDER, taxonomy_of
from whywrong.models.cache import content_key
from whywrong.models.llm import LanguageModel, Written
from whywrong.records import Kind, Verdict, kind_of

if TYPE_CHECKING:
    from whywrong.classifier.model import Model

_TOP = 10
_SETS = {
    "map": (map_set, "map/train.csv"),
    "eedi": (eedi_set, "eedi/train.csv"),
    "mae": (mae_set, "mae/data.json"),
    "labelled": (users_set, ""),
}
_METRICS = (
    Metric("MAP@3"),
    Metric("named"),
    Metric("false alarms", Better.LOWER),
    Metric("false alarms on sound work", Better.LOWER),
    *map(Metric, ("MAP@10", "F1@3", "macro-F1", "accuracy", "answer checking")),
)
_KEYED = "Every entrant is given the question's key, where there is one."
_UNTRAINED = "Untrained, whywrong ranks a set's own labels, and asserts one only where a rule's name says the same."
_VERDICTS = {Verdict.CORRECT: True, Verdict.INCORRECT: False}


@dataclass(frozen=True, slots=True)
class Diagnosed:
    ranked: tuple[str, ...]
    asserted: str | None
    is_correct: bool | None
    """What it says of the final answer."""


def tasks(names: Sequence[str], run: Run, options: Options) -> Iterator[Task[Truth, Diagnosed]]:
    """With a file of the user's own, no public set is read."""
    model = load_model(run.model) if run.model else None
    for name in ["labelled"] if options.labelled else names:
        load, file = _SETS[name]
        with run.data.reading(file):
            labelled = load(run, options, model)
        yield _task(name, labelled, model, options)


def _task(name: str, labelled: LabelledSet, model: "Model | None", options: Options) -> Task[Truth, Diagnosed]:
    ours, prompt = _our_name(labelled), prompter("misconceptions", options.prompts)
    ways = [
        baseline('always "sound"', lambda _: Diagnosed((Kind.SOUND.value,), Kind.SOUND.value, True)),
        *([baseline("commonest labels for the answer", partial(_looked_up, labelled))] if labelled.lookup else []),
        Way(Entrant(ours, Side.WHYWRONG), partial(_marked, labelled, None, None)),
    ]
    if model:
        digest = content_key(repr(model.folder.settings))[:6]
        ours = f"{ours} + classifier {Path(model.folder.path).resolve().name} ({digest})"
        ways.append(Way(Entrant(ours, Side.WHYWRONG), partial(_marked, labelled, model, None)))
    return Task(
        Heading(name, labelled.title, _METRICS, notes=(_KEYED, _UNTRAINED, *labelled.notes)),
        labelled.items,
        Diagnosed,
        prompt,
        _parsed,
        _credits,
        ways,
        lambda llm, name: [Way(beside(name, ours), partial(_marked, labelled, model, llm))],
    )


def _our_name(labelled: LabelledSet) -> str:
    """It says where labels are not ranked by the usual embedder, so that a lower figure is never a quiet one."""
    catalogue = labelled.catalogue(labelled.items[0].shown.response.question) if labelled.items else None
    if catalogue is None or not catalogue.is_taxonomy:
        return WHYWRONG.name
    embedder = catalogue.embedder or DEFAULT_EMBEDDER
    if taxonomy_of(catalogue).meanings is None:
        return f"{WHYWRONG.name} (no embedder)"
    return WHYWRONG.name if embedder == DEFAULT_EMBEDDER else f"{WHYWRONG.name} (embedder {embedder})"


def _marked(
    labelled: LabelledSet, model: "Model | None", llm: LanguageModel | None, shown: Sequence[Shown]
) -> list[Diagnosed]:
    groups, found = defaultdict[Catalogue, list[int]](list), {}
    for at, one in enumerate(shown):
        # A classifier that was trained on these labels has names for them, and may have precedents.
        is_taught = model is not None and bool(labelled.lookup)
        groups[model.catalogue if model and is_taught else labelled.catalogue(one.response.question)].append(at)
    for catalogue, places in groups.items():
        responses = (shown[at].response for at in places)
        for at, marking in zip(
            places, mark_responses(responses, top=_TOP, catalogue=catalogue, model=model, llm=llm), strict=True
        ):
            said = outcome("", marking)
            found[at] = Diagnosed(tuple(said.ranked), said.asserted, _VERDICTS.get(marking.verdict))
    return [found[at] for at in range(len(shown))]


def _looked_up(labelled: LabelledSet, shown: Shown) -> Diagnosed:
    question, answer = shown.response.question, shown.response.answer
    said = by_lookup("", (labelled.lookup.get(key, Counter()) for key in ((question, answer), question)))
    return Diagnosed(tuple(said.ranked), said.asserted, answer == question.key)


def _parsed(shown: Shown, reply: Written) -> Diagnosed | None:
    ranked = tuple(shown.options[number - 1].id for number in choices(reply, "labels?", len(shown.options)))[:_TOP]
    return Diagnosed(ranked, ranked[0], yes_or_no(reply, "right")) if ranked else None


def _credits(item: Item[Truth], answer: Diagnosed | None) -> Iterator[Credit]:
    truth, answer = item.gold, answer or Diagnosed((), None, None)
    said = Outcome(truth.label, answer.ranked, answer.asserted)
    if kind_of(truth.label) is Kind.MISCONCEPTION:
        yield Credit("named", said.asserted == truth.label)
    else:
        yield Credit("false alarms", said.raises_alarm)
    if truth.label == Kind.SOUND:
        yield Credit("false alarms on sound work", said.raises_alarm)
    if truth.is_correct is not None:
        yield Credit("answer checking", answer.is_correct == truth.is_correct)
    if not truth.is_control:
        yield from (Credit(f"MAP@{top}", said.precision(top)) for top in (3, _TOP))
        yield from (*_f1("F1@3", said, 3), *_f1("macro-F1", said, 1), Credit("accuracy", said.is_right))


def _f1(metric: str, said: Outcome, top: int) -> list[Credit]:
    """Macro-F1, where the prediction is the label if that is among the first few, and otherwise the first."""
    if said.precision(top):
        return [Credit(metric, 2, 2, said.label)]
    return [Credit(metric, 0, 1, label) for label in (said.label, *said.ranked[:1])]
