"""Each entrant through a task, and its answers scored."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests import CONTESTS
from whywrong.benchmarks.contests.prompting import wording_of
from whywrong.benchmarks.contests.results import Gaps, Result, Setting, Spent, problem_key, tallied
from whywrong.benchmarks.contests.tasks import Credit, Entrant, Item, Options, Shown, Side, Task, Way
from whywrong.evaluation.splits import Split
from whywrong.models.cache import content_key
from whywrong.models.llm import Cause, LanguageModel, Settings, Undecided, Written
from whywrong.models.llm.receipts import Meter
from whywrong.models.llm.settings import Reasoning
from whywrong.records import InputError

USUAL_TOKENS = 2_048
_TRIAL = 8
"""A model that answers none of this many requests is sent no more."""
_Each = TypeVar("_Each")


@dataclass(frozen=True, slots=True)
class Entry:
    """What one entrant made of one item."""

    answer: Any
    reply: Written | Undecided | None = None
    """A bare model's own words, or why there are none."""


@dataclass(frozen=True, slots=True)
class Played:
    result: Result
    entries: Sequence[Entry]


def setting_of(benchmark: str, task: Task[Any, Any], run: Run, options: Options) -> Setting:
    size = "every item" if options.limit is None else f"up to {options.limit:,} items a task, seed {run.seed}"
    split = "" if run.data.split is Split.ALL else f", of the {run.data.split} split"
    texts = (
        f"{item.id} {item.problem} {item.shown.response.answer} {item.shown.response.working} {target_of(item)}"
        for item in task.items
    )
    return Setting(benchmark, size + split, content_key(*texts)[:12], len(task.items))


def target_of(item: Item[Any]) -> str:
    """The right answer, for people to read."""
    gold = item.gold
    if applying := getattr(gold, "applying", None):
        return " ".join(sorted(applying))
    return "none" if applying is not None else str(getattr(gold, "label", None) or getattr(gold, "text", gold))


def play(
    task: Task[Any, Any], setting: Setting, sides: Collection[Side], run: Run, models: Mapping[str, LanguageModel]
) -> Iterator[Played]:
    """The models go first, so that a wrong address or key is found at once. A dry run scores nothing."""
    is_dry = any(llm.settings.dry_run for llm in models.values())
    for name, llm in models.items():
        ways = list(task.with_model(llm, name))
        plain = [] if any(way.entrant.side is Side.MODEL for way in ways) else [Entrant(name, Side.MODEL, model=name)]
        field: list[Entrant | Way[Any]] = [*plain, *ways]
        for way in field:
            entrant = way if isinstance(way, Entrant) else way.entrant
            if entrant.side in sides:
                with llm.metered() as meter:
                    entries = (
                        _asked(task, entrant, llm, meter, run)
                        if isinstance(way, Entrant)
                        else _answered(task, way, run)
                    )
                if llm.stopped and not (llm.usage.cached or llm.usage.output_tokens or meter.receipts):
                    raise InputError(f"there are no figures, since {llm.stopped}.")
                if not is_dry:
                    yield _scored(task, setting, entrant, entries, meter, run)
    for way in () if is_dry else task.without_model:
        if way.entrant.side in (*sides, Side.BASELINE):
            yield _scored(task, setting, way.entrant, _answered(task, way, run), None, run)


def usual_settings(benchmark: str, samples: int, reasoning: str | None) -> dict[str, Any]:
    """MathTutorBench's, with many requests at once, and time for a server that queues them. Grading keeps `mark`'s."""
    if benchmark not in CONTESTS or benchmark == "rubric":
        return {}
    temperature = 0 if samples == 1 and reasoning in (None, Reasoning.NONE) else None
    return {"concurrency": 32, "timeout": 600, "max_tokens": USUAL_TOKENS, "temperature": temperature}


def name_of(benchmark: str, llm: LanguageModel, options: Options, is_base: bool = False) -> str:
    """With every setting that can move a score, so that two runs that differ are two entrants."""
    settings, tuned = llm.settings, llm.endpoint.tuned
    usual = Settings(settings.name, **usual_settings(benchmark, settings.samples, settings.reasoning))
    about = (
        *([f"{'before' if is_base else 'after'} tuning {content_key(repr(tuned))[:6]}"] if tuned else []),
        *([f"weights {llm.endpoint.weights[:6]}"] if llm.endpoint.weights else []),
        *(choice for choice in settings.manner if choice not in usual.manner),
        *([f"{settings.samples} samples"] if settings.samples > 1 else []),
        *([f"{settings.max_tokens:,} tokens"] if settings.max_tokens != usual.max_tokens else []),
        *wording_of(options.prompts),
    )
    return f"{settings.name} ({', '.join(about)})" if about else settings.name


def _asked(task: Task[Any, Any], entrant: Entrant, llm: LanguageModel, meter: Meter, run: Run) -> list[Entry]:
    """With several samples, the commonest answer stands."""
    asked, entries = [llm.ask(task.prompt(item.shown), Written) for item in task.items], []
    for item, future in _shown_in(run, task, entrant, zip(task.items, asked, strict=True)):
        samples = [
            Entry(task.parse(item.shown, one) if isinstance(one, Written) else None, one) for one in future.result()
        ]
        votes = Counter(sample.answer for sample in samples if sample.answer is not None)
        entries.append(max(samples, key=lambda sample: (has_failed(sample), votes[sample.answer])))
        if len(entries) == min(_TRIAL, len(asked)) and all(map(_is_rejected, entries)) and not meter.receipts:
            raise InputError(f"there are no figures, since {entries[0].reply}.")
    return entries


def _answered(task: Task[Any, Any], way: Way[Any], run: Run) -> list[Entry]:
    shown = [_with_reference(item) if way.entrant.uses_reference else item.shown for item in task.items]
    return list(map(Entry, _shown_in(run, task, way.entrant, way.answers(shown))))


def _with_reference(item: Item[Any]) -> Shown:
    response = item.shown.response
    question = replace(response.question, solution=item.reference or response.question.solution)
    return replace(item.shown, response=replace(response, question=question))


def _shown_in(run: Run, task: Task[Any, Any], entrant: Entrant, rows: Iterable[_Each]) -> Iterator[_Each]:
    for done, row in enumerate(rows, 1):
        yield row
        if entrant.side is not Side.BASELINE:
            run.progress(f"{task.heading.title}: {entrant.name}", done, len(task.items))


def has_failed(entry: Entry) -> bool:
    """A refusal is the model's reply, and no failure."""
    return isinstance(entry.reply, Undecided) and entry.reply.cause is not Cause.REFUSED


def _is_rejected(entry: Entry) -> bool:
    return isinstance(entry.reply, Undecided) and entry.reply.cause in (Cause.REJECTED, Cause.MALFORMED)


def _scored(
    task: Task[Any, Any], setting: Setting, entrant: Entrant, entries: Sequence[Entry], meter: Meter | None, run: Run
) -> Played:
    judged: list[tuple[str, Iterable[Credit]]] = []
    for item, entry in zip(task.items, entries, strict=True):
        if not has_failed(entry):
            judged.append((problem_key(item), credits := list(task.judge(item, entry.answer))))
            is_missed = any(one.metric == task.heading.metrics[0].name and one.top < one.bottom for one in credits)
            if is_missed and entrant.side is not Side.BASELINE and not task.heading.metrics[0].unit:
                said = entry.answer if entry.answer is not None or entry.reply is None else f"unparsed: {entry.reply}"
                run.miss(f"{task.heading.name} {item.id}, {entrant.name}: {said} | right: {target_of(item)}")
    spent = _spent(meter) if meter else Spent()
    return Played(Result(setting, task.heading, entrant, *tallied(judged), _gaps(entries, meter), spent), entries)


def _gaps(entries: Sequence[Entry], meter: Meter | None) -> Gaps:
    silent = sum(entry.answer is None and not has_failed(entry) for entry in entries)
    if any(entry.reply for entry in entries):
        causes = Counter(str(entry.reply) for entry in entries if has_failed(entry))
        cut_off = sum(isinstance(entry.reply, Written) and entry.reply.is_cut_off for entry in entries)
        return Gaps(causes.total(), silent, cut_off, 0, dict(causes))
    # The pipeline carries on without a reply, so its failures are counted by request.
    causes = Counter(map(str, meter.failures.values() if meter else ()))
    faults = [receipt.fault.cause for receipt in (meter.receipts.values() if meter else ()) if receipt.fault]
    return Gaps(causes.total(), len(faults), faults.count(Cause.CUT_OFF), silent, dict(causes))


def _spent(meter: Meter) -> Spent:
    used = [receipt.used for receipt in meter.receipts.values() if receipt.used]
    seconds = tuple(round(receipt.seconds, 3) for receipt in meter.receipts.values() if receipt.seconds)
    return Spent(
        len(meter.receipts), sum(one.input for one in used), sum(one.output for one in used), meter.cost, seconds
    )
