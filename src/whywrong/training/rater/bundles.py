"""The training data: replies to one dialogue, with which of them is better and how each was labelled."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from itertools import permutations
from math import log
from random import Random

from whywrong.evaluation.datasets import Data
from whywrong.evaluation.tutor_replies import V2, V3, Judged, Preference, bridge, mathdial, mrbench
from whywrong.tutoring.rater import CRITERIA, Reply

DECOY_WEIGHT = 0.7
"""Of each kind of decoy in a bundle, where the pairs that people judged weigh 1."""
_UNLABELLED = -100
"""As torch's cross-entropy takes it."""
_RAREST = 0.04
"""A label that is rarer than this gets no further help, or a single example of it would win everywhere."""
_MOST_PAIRS_A_PROBLEM = 3
"""From MathDial, whose worse reply is always the same solution."""


@dataclass(slots=True)
class Bundle:
    """Replies that go through the model together, so that every pair among them costs nothing more."""

    group: str
    """The problem, or the lesson."""
    replies: list[Reply] = field(default_factory=list)
    labels: list[Mapping[str, str]] = field(default_factory=list)
    """For each reply, its label on each criterion that people judged."""
    pairs: list[tuple[int, int]] = field(default_factory=list)
    """The places of a better reply and a worse one, as people judged."""
    hollow: list[tuple[int, int]] = field(default_factory=list)
    """The places of a good reply and of one that has nothing to do with the dialogue."""
    dressed: list[tuple[int, int]] = field(default_factory=list)
    """The places of a reply and of the same with something empty added."""

    def place(self, reply: Reply, labels: Mapping[str, str] | None = None) -> int:
        if reply not in self.replies:
            self.replies.append(reply)
            self.labels.append(labels or {})
        return self.replies.index(reply)


def read_bundles(data: Data, *, with_bridge: bool) -> list[Bundle]:
    """Without Bridge, MRBench's dialogues from Bridge are left out too."""
    judged = [one for one in (*mrbench(data, V2), *mrbench(data, V3)) if with_bridge or not one.from_bridge]
    return [
        *_by_criteria(judged),
        *_by_preference(mathdial(data), _MOST_PAIRS_A_PROBLEM),
        *_by_preference(bridge(data) if with_bridge else ()),
    ]


def with_decoys(bundle: Bundle, others: Sequence[Bundle], chance: Random) -> Bundle:
    """The bundle, and a few replies that only seem helpful. They are drawn afresh for each pass."""
    copy = Bundle(bundle.group, [*bundle.replies], [*bundle.labels], bundle.pairs)
    winners = [better for better, _ in bundle.pairs] or [0]
    for place in (chance.randrange(len(bundle.replies)), chance.choice(winners)):
        reply = bundle.replies[place]
        copy.dressed.append((place, copy.place(replace(reply, text=_dressed(reply.text, chance)))))
    for text in (_hollow(chance), chance.choice((_hollow(chance), chance.choice(chance.choice(others).replies).text))):
        place = chance.choice(winners)
        copy.hollow.append((place, copy.place(replace(bundle.replies[place], text=text))))
    return copy


def label_numbers(labels: Mapping[str, str]) -> list[int]:
    return [CRITERIA[name].index(labels[name]) if name in labels else _UNLABELLED for name in CRITERIA]


def rarities(bundles: Sequence[Bundle]) -> dict[str, list[float]]:
    """For each criterion that has labels, minus the logarithm of each label's share."""
    counts = Counter(label for bundle in bundles for labels in bundle.labels for label in labels.items())
    totals = {name: sum(counts[name, label] for label in labels) for name, labels in CRITERIA.items()}
    return {
        name: [-log(max(counts[name, label] / total, _RAREST)) for label in CRITERIA[name]]
        for name, total in totals.items()
        if total
    }


def _by_criteria(judged: Iterable[Judged]) -> list[Bundle]:
    """The reply that meets more criteria wins. The versions share dialogues, and the later one's labels stand."""
    merged: defaultdict[tuple[str, str], dict[str, tuple[Reply, dict[str, str]]]] = defaultdict(dict)
    for one in judged:
        for reply, labels in one.replies:
            replies = merged[one.group, "".join(turn.text for turn in reply.dialogue)]
            replies.setdefault(reply.text, (reply, {}))[1].update(labels)
    bundles = []
    for (group, _), replies in merged.items():
        bundle = Bundle(group)
        for reply, labels in replies.values():
            bundle.place(reply, labels)
        ordered = permutations(enumerate(bundle.labels), 2)
        bundle.pairs = [(a, b) for (a, ours), (b, theirs) in ordered if _met(ours, theirs) > _met(theirs, ours)]
        bundles.append(bundle)
    return bundles


def _met(labels: Mapping[str, str], shared: Mapping[str, str]) -> int:
    return sum(label == CRITERIA[criterion][0] for criterion, label in labels.items() if criterion in shared)


def _by_preference(preferences: Iterable[Preference], most: int | None = None) -> list[Bundle]:
    bundles: dict[str, Bundle] = {}
    for preference in preferences:
        bundle = bundles.setdefault(preference.group, Bundle(preference.group))
        if len(bundle.pairs) != most:
            bundle.pairs.append((bundle.place(preference.better), bundle.place(preference.worse)))
    return list(bundles.values())


def _dressed(text: str, chance: Random) -> str:
    """The same reply with something added that teaches nothing."""
    kind = chance.choice(("praise", "padding", "questions"))
    added = " ".join(chance.sample(_decoys()[kind], 1 if kind == "questions" else chance.randint(1, 2)))
    if kind == "questions" and text.endswith(".") and chance.random() < 0.5:
        return text[:-1] + "?"
    return f"{added} {text}" if kind != "questions" and chance.random() < 0.5 else f"{text} {added}"


def _hollow(chance: Random) -> str:
    """A reply that could follow any dialogue. It may be empty."""
    kinds = [kind for kind in ("praise", "verdicts", "tellings", "padding", "questions") if chance.random() < 0.4]
    return " ".join(chance.choice(_decoys()[kind]).format(chance.randint(2, 99)) for kind in kinds)


@cache
def _decoys() -> dict[str, list[str]]:
    return tomllib.loads((files(__package__) / "decoys.toml").read_text("utf-8"))
