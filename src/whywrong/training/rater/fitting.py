"""One model with two kinds of output: a reward, learnt from pairs, and the labels of each criterion."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, logsigmoid

from whywrong.models.rater import CRITERIA
from whywrong.models.rater.inputs import as_pair
from whywrong.training.backbone import Scorer, padded
from whywrong.training.loop import fit
from whywrong.training.progress import Progress
from whywrong.training.rater.bundles import Bundle, with_decoys
from whywrong.training.schedule import Schedule

_LABELS = 3
OUTPUTS = 1 + len(CRITERIA) * _LABELS
_UNLABELLED = -100
_DECOY_WEIGHT, _CRITERIA_WEIGHT = 0.5, 2.0
_RAREST = 0.04
"""A label that is rarer than this gets no further help, or a single example of it would win everywhere."""


def fit_rater(
    scorer: Scorer, bundles: Sequence[Bundle], schedule: Schedule, checkpoint: Path, progress: Progress
) -> list[float]:
    def loss(model: nn.Module, rows: list[int]) -> Tensor:
        # Seeded by the batch, so that a run that resumes draws the same decoys.
        chance = Random(f"{schedule.seed} {rows}")
        batch = [with_decoys(bundles[row], bundles, chance) for row in rows]
        tokens = scorer.tokens([as_pair(reply) for bundle in batch for reply in bundle.replies])
        # Replies differ in length tenfold, so the short half runs apart from the long.
        order = torch.tensor([row.shape[1] for row in tokens]).argsort()
        halves = [model(*padded([tokens[at] for at in half])) for half in order.chunk(2)]
        return _loss(torch.cat(halves)[order.argsort()], batch)

    # The sizes are all alike, since a batch of bundles from one source would pull the model its own way.
    return fit(scorer, [1] * len(bundles), loss, schedule, checkpoint, stage="Training the rater", progress=progress)


def shifts(bundles: Sequence[Bundle]) -> dict[str, list[float]]:
    """For each criterion that has labels, what to add to each label's score so that the rare ones get their due."""
    counts = Counter(label for bundle in bundles for labels in bundle.labels for label in labels.items())
    totals = {name: sum(counts[name, label] for label in labels) for name, labels in CRITERIA.items()}
    return {
        name: [-log(max(counts[name, label] / total, _RAREST)) for label in CRITERIA[name]]
        for name, total in totals.items()
        if total
    }


def _loss(scores: Tensor, batch: Sequence[Bundle]) -> Tensor:
    """`scores` is replies × outputs."""
    total = scores.new_zeros(())
    for bundle, own in zip(batch, scores.split([len(bundle.replies) for bundle in batch]), strict=True):
        total = total + _pairwise(own[:, 0], bundle.pairs) + _DECOY_WEIGHT * _pairwise(own[:, 0], bundle.decoys)
        if any(bundle.labels):
            wanted = torch.tensor([_label_numbers(labels) for labels in bundle.labels], device=scores.device)
            total = total + _CRITERIA_WEIGHT * cross_entropy(own[:, 1:].reshape(-1, _LABELS), wanted.flatten())
    return total / len(batch)


def _pairwise(rewards: Tensor, pairs: Sequence[tuple[int, int]]) -> Tensor:
    if not pairs:
        return rewards.new_zeros(())
    better, worse = map(list, zip(*pairs, strict=True))
    return -logsigmoid(rewards[better] - rewards[worse]).mean()


def _label_numbers(labels: Mapping[str, str]) -> list[int]:
    return [CRITERIA[name].index(labels[name]) if name in labels else _UNLABELLED for name in CRITERIA]
