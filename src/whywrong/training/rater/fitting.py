"""One model with two kinds of output: a reward, learnt from pairs, and the labels of each criterion."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, logsigmoid

from whywrong.training.backbone import Scorer, padded
from whywrong.training.loop import fit
from whywrong.training.progress import Progress
from whywrong.training.rater.bundles import DECOY_WEIGHT, Bundle, label_numbers, with_decoys
from whywrong.training.schedule import Schedule
from whywrong.tutoring.rater import CRITERIA
from whywrong.tutoring.rater.inputs import as_pair

_LABELS = 3
OUTPUTS = 1 + len(CRITERIA) * _LABELS
_CRITERIA_WEIGHT = 3.0
_COST_OF_DRESSING = 1.0, 2.5
"""The least and the most reward that an empty addition should lose."""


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


def _loss(scores: Tensor, batch: Sequence[Bundle]) -> Tensor:
    """`scores` is replies × outputs."""
    total = scores.new_zeros(())
    for bundle, own in zip(batch, torch.split(scores, [len(bundle.replies) for bundle in batch]), strict=True):
        judged, hollow, dressed = (_gaps(own[:, 0], pairs) for pairs in (bundle.pairs, bundle.hollow, bundle.dressed))
        total = total - logsigmoid(judged).sum() / max(len(judged), 1) - DECOY_WEIGHT * logsigmoid(hollow).mean()
        # Dressing should cost something, but not much: a good tutor's "Great try!" must not sink the hint after it.
        total = total + DECOY_WEIGHT * (dressed - dressed.detach().clamp(*_COST_OF_DRESSING)).abs().mean()
        if any(bundle.labels):
            wanted = torch.tensor([label_numbers(labels) for labels in bundle.labels], device=scores.device)
            total = total + _CRITERIA_WEIGHT * cross_entropy(own[:, 1:].reshape(-1, _LABELS), wanted.flatten())
    return total / len(batch)


def _gaps(rewards: Tensor, pairs: Sequence[tuple[int, int]]) -> Tensor:
    return rewards[[better for better, _ in pairs]] - rewards[[worse for _, worse in pairs]]
