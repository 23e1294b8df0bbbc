"""Text -> vectors whose dot product is closeness of meaning, by a small model on ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

from whywrong.models.cache import content_key, recall, remember
from whywrong.models.encoder import encodable, load
from whywrong.records import InputError

Vectors = NDArray[np.float32]

_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 128
_BATCH = 32
_SECTION = "taxonomies"


class Embedder:
    """A sentence embedder that averages its tokens, from a folder or the Hugging Face Hub."""

    def __init__(self, name: str) -> None:
        tokenizer, weights = _file(name, ("tokenizer.json",)), _file(name, _WEIGHTS)
        self._tokenizer, self._session = load(weights, tokenizer)
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding()
        self.files = tokenizer, weights

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of length 1 for each text. Each distinct text is run once, beside others of its length."""
        distinct = sorted(dict.fromkeys(texts), key=len)
        vectors = np.concatenate([self._run(distinct[at : at + _BATCH]) for at in range(0, len(distinct), _BATCH)])
        rows = {text: row for row, text in enumerate(distinct)}
        return vectors[[rows[text] for text in texts]]

    def embed_and_keep(self, texts: Sequence[str]) -> Vectors:
        """The same, through the cache folder. Never for what a student wrote."""
        key = content_key(*(file.read_bytes() for file in self.files), *texts)
        kept, width = recall(_SECTION, key), self.embed([""]).shape[1]
        if kept is None or len(kept) != 4 * width * len(texts):
            kept = self.embed(texts).tobytes()
            remember(_SECTION, key, kept)
        return np.frombuffer(kept, np.float32).reshape(len(texts), width)

    def _run(self, texts: list[str]) -> Vectors:
        encodings = self._tokenizer.encode_batch(list(map(encodable, texts)))
        ids = np.array([encoding.ids for encoding in encodings], np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        offered = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {wanted.name: offered[wanted.name] for wanted in self._session.get_inputs()})
        return unit((tokens[0] * mask[:, :, None]).sum(axis=1))


def unit(vectors: NDArray[np.floating]) -> Vectors:
    lengths = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return np.asarray(vectors / lengths, np.float32)


def _file(model: str, names: Sequence[str]) -> Path:
    """A model's file, under the first of its usual names. The Hub is asked only for one that is not here yet."""
    if Path(model).is_dir():
        if found := next((path for name in names if (path := Path(model, name)).is_file()), None):
            return found
        raise InputError(f"{model}: it has no {' or '.join(names)}. Name the folder of an embedder in ONNX form.")
    for local_only in (True, False):
        for name in names:
            try:
                return Path(hf_hub_download(model, name, local_files_only=local_only))
            # A proxy's refusal and a broken download come as the HTTP library's own errors.
            except Exception:
                continue
    raise InputError(
        f"{model}: it is not a folder, and its {names[0]} can't be downloaded. "
        "Check the name and the connection, or name a folder that holds the model."
    )
