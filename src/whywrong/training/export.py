"""A trained scorer -> ONNX, in int8 where that keeps its accuracy."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from whywrong.models.encoder import Encoder, files_of
from whywrong.records import InputError
from whywrong.training.backbone import Scorer, padded

_MOST_IN_ONE_FILE = 1_900_000_000
"""Bytes of weights. Protocol buffers stop at 2 GB."""
_CANNOT = "this model does not export to ONNX"


def export(scorer: Scorer, draft: Path, holds: Callable[[Encoder], bool], name: str = "encoder") -> str:
    """Write the encoder's files in a model folder's draft, and say which type its weights have.

    `holds` says whether an encoder is as good as the scorer. The scorer is left on the CPU, in float32.
    """
    weights, tokenizer = files_of(name)
    scorer.tokenizer.save(str(draft / tokenizer))
    with TemporaryDirectory(dir=draft.parent) as scratch:
        whole, small = Path(scratch, "whole", weights), Path(scratch, "small", weights)
        whole.parent.mkdir()
        small.parent.mkdir()
        is_large = 4 * sum(parameter.numel() for parameter in scorer.parameters()) > _MOST_IN_ONE_FILE
        try:
            _trace(scorer, whole)
        except torch.onnx.OnnxExporterError as error:
            raise InputError(f"{scorer.base.name_or_path}: {_CANNOT} ({error}). Choose another base.") from None
        _quantise(whole, small, is_large)
        if is_small := holds(Encoder(small, draft / tokenizer)):
            for file in small.parent.iterdir():
                file.replace(draft / file.name)
        elif not holds(Encoder(whole, draft / tokenizer)):
            raise InputError(f"{scorer.base.name_or_path}: {_CANNOT} (its scores change). Choose another base.")
        else:
            onnx.save(onnx.load(whole), draft / weights, save_as_external_data=is_large, location=f"{weights}.data")
    return "int8" if is_small else "float32"


def _trace(scorer: Scorer, path: Path) -> None:
    if hasattr(scorer.base, "merge_and_unload"):
        scorer.base = scorer.base.merge_and_unload()
    scorer.base.set_attn_implementation("eager")
    example = tuple(part.cpu() for part in padded(scorer.tokens(["one two three"]))[:2])
    names = ["input_ids", "token_type_ids"]
    # The newer exporter takes ten times as long, and needs another package.
    with warnings.catch_warnings(action="ignore"):
        axes = {name: {1: "tokens"} for name in names}
        torch.onnx.export(
            scorer.cpu().float().eval(), example, path, input_names=names, dynamic_axes=axes, dynamo=False
        )


def _quantise(whole: Path, small: Path, is_large: bool) -> None:
    logging.disable(logging.WARNING)  # It advises a step for vision models, through the root logger.
    try:
        # Seven bits, since processors without VNNI overflow on eight, and the model may be run on another machine.
        quantize_dynamic(
            whole,
            small,
            ["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            use_external_data_format=is_large,
        )
    finally:
        logging.disable(logging.NOTSET)
