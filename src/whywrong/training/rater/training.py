"""A folder of data sets -> a rater's folder."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import numpy as np

from whywrong.evaluation.datasets import Data
from whywrong.evaluation.tutor_replies import V2, V3
from whywrong.models.cache import content_key
from whywrong.models.encoder import Encoder
from whywrong.records import InputError
from whywrong.training.backbone import Scorer, load_scorer
from whywrong.training.export import export
from whywrong.training.output import workshop
from whywrong.training.progress import Progress, is_first_process, silently
from whywrong.training.rater.bundles import Bundle, rarities, read_bundles
from whywrong.training.rater.fitting import OUTPUTS, fit_rater
from whywrong.training.rater.linear import fit_linear
from whywrong.training.rater.recipe import Recipe
from whywrong.training.schedule import Schedule
from whywrong.tutoring.rater.inputs import MOST_TOKENS, as_pair
from whywrong.tutoring.rater.trained import KIND, WORDING, fingerprint

_BUNDLES_A_STEP = 3
_COMPARED = 300
_AS_GOOD = 0.98
"""The correlation with the trained rewards at which int8 weights are kept."""


def train_rater(data: Data, out: Path, recipe: Recipe, progress: Progress = silently) -> int:
    """Gives the number of pairs that it learnt from. A run that was stopped carries on from its checkpoint."""
    bundles = read_bundles(data, with_bridge=recipe.bridge)
    pairs = sum(len(bundle.pairs) for bundle in bundles)
    if not pairs:
        raise InputError(
            f"{data.folder}: there is nothing to train on. It needs {V2}, {V3}, mathdial/*.jsonl or bridge/pairs.json."
        )
    with workshop(out, content_key(repr(recipe), ascii(bundles))) as shop:
        scorer = load_scorer(recipe.base, OUTPUTS, max_tokens=MOST_TOKENS, lora_rank=recipe.lora_rank, seed=recipe.seed)
        schedule = Schedule(recipe.epochs, recipe.rate, _BUNDLES_A_STEP, seed=recipe.seed)
        fit_rater(scorer, bundles, schedule, shop.kept / "rater.safetensors", progress)
        if is_first_process():
            weights = _exported(scorer, bundles, shop.draft)
            card = (files(__package__) / "card.md").read_text("utf-8")
            bridge = "was" if recipe.bridge else "was not"
            text = card.format(base=recipe.base, pairs=pairs, split=data.split, bridge=bridge, weights=weights)
            (shop.draft / "card.md").write_text(text, "utf-8")
            np.savez(shop.draft / WORDING, allow_pickle=False, **fit_linear(bundles, recipe.seed))
            seen = sorted({fingerprint(bundle.group) for bundle in bundles})
            shop.deliver(KIND, {**asdict(recipe), "rarities": rarities(bundles), "seen": seen})
    return pairs


def _exported(scorer: Scorer, bundles: Sequence[Bundle], draft: Path) -> str:
    texts = [as_pair(reply) for bundle in bundles for reply in bundle.replies]
    texts = texts[:: max(len(texts) // _COMPARED, 1)]
    rewards = scorer.scores(scorer.tokens(texts))[:, 0]

    def holds(encoder: Encoder) -> bool:
        return bool(np.corrcoef(encoder.scores(texts)[:, 0], rewards)[0, 1] >= _AS_GOOD)

    return export(scorer, draft, holds)
