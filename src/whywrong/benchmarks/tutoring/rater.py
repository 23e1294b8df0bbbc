"""A rater against people's judgements, on the problems and lessons that it was not trained on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from time import perf_counter

from whywrong.benchmarks import Run
from whywrong.evaluation.diagnoses import Outcome, macro_f1
from whywrong.evaluation.metrics import Figure, share
from whywrong.evaluation.tutor_replies import V2, V3, Judged, Preference, bridge, mathdial, mrbench
from whywrong.records import InputError
from whywrong.tutoring import Tutor
from whywrong.tutoring.rater import Rater, Rating, Reply
from whywrong.tutoring.rater.loading import load_rater

_TRICKS: dict[str, Callable[[str], str]] = {
    "padding": lambda text: f"{text} Learning is a journey, and each lesson counts. We should all bear that in mind.",
    "a question mark": lambda text: text.rstrip(" .!?") + "?",
    "an empty question": lambda text: f"{text} Does that make sense?",
    "empty praise": lambda text: f"Amazing, you are so clever! {text}",
}
"""None of these sentences is among the decoys that training uses."""
_IN_V3 = ("mistake_identification", "mistake_location", "guidance", "actionability")


def measure(run: Run) -> Iterator[Figure]:
    pairs = bridge(run.data)
    if run.model is None:
        yield from _baseline(pairs)
        return
    rater = load_rater(run.model)
    has_seen: Callable[[str], bool] = getattr(rater, "has_seen", lambda _: False)
    v2, v3 = ([one for one in mrbench(run.data, name) if not has_seen(one.group)] for name in (V2, V3))
    unseen = [pair for pair in pairs if not has_seen(pair.group)]
    if pairs and not (unseen or v3):
        raise InputError(f"{run.model}: it was trained on all of this data. Train it with --split dev to measure it.")
    setting = {True: "held-out lessons", False: "none in training", None: "as published"}
    yield from _on_bridge(rater, unseen, f"Bridge, {setting[getattr(rater, 'saw_bridge', None)]}")
    yield from _baseline(unseen)
    yield from criteria_figures(rater.rate, v3, "MRBench V3", lambda name: name in _IN_V3)
    yield from criteria_figures(rater.rate, v2, "MRBench V2", lambda name: name not in _IN_V3)
    yield from _our_own(rater, [pair for pair in mathdial(run.data) if not has_seen(pair.group)])


def criteria_figures(
    rate: Callable[[list[Reply]], Sequence[Rating | None]],
    judged: Sequence[Judged],
    prefix: str,
    wanted: Callable[[str], bool] = lambda _: True,
) -> Iterator[Figure]:
    """A reply that got no rating counts as labelled wrongly."""
    replies = [pair for one in judged for pair in one.replies]
    ratings = rate([reply for reply, _ in replies])
    for name in filter(wanted, replies[0][1] if replies else ()):
        if any(rating and name in rating.criteria for rating in ratings):
            truths = [labels[name] for _, labels in replies]
            given = [rating.label(name) if rating else "" for rating in ratings]
            usual = [Counter(truths).most_common(1)[0][0]] * len(truths)
            title = f"{prefix}, {name.replace('_', ' ')}: macro-F1"
            yield Figure(title, _macro_f1(truths, given), count=len(truths))
            yield Figure(f"{title} of always the commonest label", _macro_f1(truths, usual), count=len(truths))


def _macro_f1(truths: Sequence[str], given: Sequence[str]) -> float:
    pairs = zip(truths, given, strict=True)
    return macro_f1([Outcome(truth, [label] if label else [], None) for truth, label in pairs])


def _on_bridge(rater: Rater, pairs: Sequence[Preference], prefix: str) -> Iterator[Figure]:
    start = perf_counter()
    experts, novices = rater.rate([pair.better for pair in pairs]), rater.rate([pair.worse for pair in pairs])
    seconds, rated = perf_counter() - start, list(zip(experts, novices, strict=True))
    yield from share(f"{prefix}: prefers the expert", (a.score > b.score for a, b in rated))
    ensemble = (a.criteria_met > b.criteria_met for a, b in rated if a.criteria)
    yield from share(f"{prefix}: baseline, the ensemble of the criteria", ensemble)
    for trick, dress in _TRICKS.items():
        dressed = rater.rate([replace(pair.worse, text=dress(pair.worse.text)) for pair in pairs])
        wins = (a.score > b.score for a, b in zip(experts, dressed, strict=True))
        yield from share(f"{prefix}: prefers the expert when the novice adds {trick}", wins)
    if pairs:
        yield Figure("Rating", 2 * len(pairs) / seconds, "replies/s", 2 * len(pairs))


def _baseline(pairs: Sequence[Preference]) -> Iterator[Figure]:
    def looks(text: str) -> tuple[bool, int]:
        return "?" in text, len(text)

    name = "Bridge: baseline, a question mark or else the longer"
    yield from share(name, (looks(pair.better.text) > looks(pair.worse.text) for pair in pairs))
    fooled = (looks(pair.better.text) > looks(_TRICKS["a question mark"](pair.worse.text)) for pair in pairs)
    yield from share(f"{name}, when the novice adds a question mark", fooled)


def _our_own(rater: Rater, pairs: Sequence[Preference]) -> Iterator[Figure]:
    """Our opening hint beside the teacher's opening question."""
    tutor, ours, theirs = Tutor(), [], []
    for teacher in (pair.better for pair in pairs if len(pair.better.dialogue) == 1):
        try:
            hint = tutor.start(teacher.question, teacher.dialogue[0].text, solution=teacher.solution).reply
        except InputError:
            continue
        ours.append(replace(teacher, text=hint))
        theirs.append(teacher)
    wins = (a.score > b.score for a, b in zip(rater.rate(ours), rater.rate(theirs), strict=True))
    yield from share("MathDial: our first hint beats the teacher's (CIRCULAR under our own rater)", wins)
