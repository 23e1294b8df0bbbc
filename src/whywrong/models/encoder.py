"""A text model on ONNX Runtime, with its tokenizer. It needs no torch."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from whywrong.models.threads import thread_limit
from whywrong.records import InputError

Text = str | tuple[str, str]
"""One text, or a pair that the model reads together."""

_SHARE = 16
_MOST_CHARACTERS = 20_000
"""Far more than any model reads. A tokenizer cuts a text only once it has split the whole of it."""


def files_of(name: str) -> tuple[str, str]:
    """The names that a trained encoder's weights and tokenizer have in a model folder."""
    return f"{name}.onnx", f"{name}-tokenizer.json"


WEIGHTS, TOKENIZER = files_of("encoder")


class Encoder:
    """A trained model, which gives each text a row of scores."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        self._tokenizer, self._session = load(weights, tokenizer, threads=1)
        self._pool = ThreadPoolExecutor(thread_limit() or cpu_count())

    def scores(self, texts: Sequence[Text]) -> NDArray[np.float32]:
        return self.start(texts)()

    def start(self, texts: Sequence[Text]) -> Callable[[], NDArray[np.float32]]:
        """Begin on the spare cores, and give what waits for the scores.

        Each text runs alone, since int8 arithmetic takes its scale from the whole batch.
        """
        distinct = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        rows = tokens(self._tokenizer, list(distinct))
        shares = [self._pool.submit(self._run, rows[at : at + _SHARE]) for at in range(0, len(rows), _SHARE)]
        return lambda: np.concatenate([share.result() for share in shares])[[distinct[text] for text in texts]]

    def _run(self, rows: Sequence[NDArray[np.int64]]) -> NDArray[np.float32]:
        feeds = ({"input_ids": row[:1], "token_type_ids": row[1:]} for row in rows)
        wanted = [one.name for one in self._session.get_inputs()]
        return np.concatenate([self._session.run(None, {name: feed[name] for name in wanted})[0] for feed in feeds])


def tokens(tokenizer: Tokenizer, texts: Sequence[Text]) -> list[NDArray[np.int64]]:
    """For each text, its tokens' ids above their type ids."""
    whole = [encodable(text) if isinstance(text, str) else tuple(map(encodable, text)) for text in texts]
    return [np.array([one.ids or [0], one.type_ids or [0]], np.int64) for one in tokenizer.encode_batch(whole)]


def load(weights: Path, tokenizer: Path, threads: int = 0) -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or thread_limit() or 0
    # Between batches the marking needs the cores, which idle threads would otherwise spin on.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    onnxruntime.disable_telemetry_events()  # Some Windows builds ignore the variable.
    try:
        reader = Tokenizer.from_file(str(tokenizer))
        session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    # Neither library has a narrower class that covers a damaged file.
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{weights.parent}: the model can't be loaded ({cause}). Download or copy it again.") from None
    reader.encode_special_tokens = True  # A student's "[SEP]" is only text.
    return reader, session


def encodable(text: str) -> str:
    return text[:_MOST_CHARACTERS].encode(errors="replace").decode()
