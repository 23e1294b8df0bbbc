"""`whywrong train rater`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from whywrong.evaluation.splits import Split
from whywrong.extras import needing
from whywrong.training.rater.recipe import Recipe

_USUAL = Recipe()


def rater(
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="Holds mrbench/, mathdial/ and bridge/.", exists=True, file_okay=False)
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the model.")],
    base: Annotated[str, typer.Option(metavar="NAME", help="A Hugging Face model, by name or folder.")] = _USUAL.base,
    bridge: Annotated[bool, typer.Option(help="Whether to train on Bridge's lessons too.")] = _USUAL.bridge,
    split: Annotated[Split, typer.Option(help="dev keeps a third back, for whywrong bench rater.")] = Split.DEV,
    epochs: Annotated[float, typer.Option(min=0.01, help="Passes over the dialogues.")] = _USUAL.epochs,
    rate: Annotated[float, typer.Option(min=0, help="The learning rate.")] = _USUAL.rate,
    lora_rank: Annotated[int, typer.Option(min=0, help="Train adapters of this rank, for a large base.")] = 0,
    seed: Annotated[int, typer.Option(help="Fixes the order of the dialogues.")] = _USUAL.seed,
) -> None:
    """Train a model that scores tutors' replies, from people's judgements of them."""
    from whywrong.cli.progress import shown_progress
    from whywrong.evaluation.datasets import Data

    with needing("train", "training a rater"):
        from whywrong.training.rater.training import train_rater

    with shown_progress() as progress:
        pairs = train_rater(Data(data, split), out, Recipe(base, bridge, epochs, rate, lora_rank, seed), progress)
    print(f"Wrote {out}, from {pairs:,} pairs of replies.", file=sys.stderr)
    if split is not Split.ALL:
        print(f'To measure it: whywrong bench rater --data "{data}" --model "{out}"', file=sys.stderr)
