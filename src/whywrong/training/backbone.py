"""Any Hugging Face encoder or causal model, with a head that gives each text a row of scores."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES
from transformers.utils import logging

from whywrong.models.encoder import Text, tokens
from whywrong.records import InputError
from whywrong.training.loop import device, mixed_precision

Tokens = NDArray[np.int64]
"""One text's token ids above their type ids."""

_HEAD_GAIN = 10.0
"""The head starts from nothing, so it must learn faster than the base. Under Adam, scaling its output does that."""
_SCORED_TOGETHER = 64


class Scorer(nn.Module):
    """An encoder's tokens are averaged. A causal model's last token stands for the text."""

    def __init__(self, base: Any, tokenizer: Tokenizer, outputs: int, blank: int = 0) -> None:
        super().__init__()
        self.base, self.tokenizer = base, tokenizer
        self.blank = blank
        """The token that stands for a hidden word."""
        self.is_causal = base.config.model_type not in MODEL_FOR_MASKED_LM_MAPPING_NAMES
        self.has_types = getattr(base.config, "type_vocab_size", 1) > 1
        self.head = nn.Linear(base.config.hidden_size, outputs)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def forward(self, input_ids: Tensor, token_type_ids: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        extra = {"token_type_ids": token_type_ids} if self.has_types else {}
        # With no mask, a causal model looks for packed sequences, in a way that ONNX can't follow.
        mask = torch.ones_like(input_ids) if attention_mask is None and self.is_causal else attention_mask
        states = self.base(input_ids=input_ids, attention_mask=mask, **extra).last_hidden_state.float()
        if attention_mask is None:
            pooled = states[:, -1] if self.is_causal else states.mean(dim=1)
        elif self.is_causal:
            pooled = states[torch.arange(len(states)), attention_mask.sum(dim=1) - 1]
        else:
            pooled = (states * attention_mask[..., None]).sum(dim=1) / attention_mask.sum(dim=1, keepdim=True)
        with torch.autocast(pooled.device.type, enabled=False):
            scores: Tensor = self.head(pooled)
        # A causal model's states are far longer than an encoder's, so its head needs no help.
        return scores if self.is_causal else scores * _HEAD_GAIN

    def tokens(self, texts: Sequence[Text]) -> list[Tokens]:
        return tokens(self.tokenizer, texts)

    @torch.no_grad()
    def scores(self, rows: Sequence[Tokens]) -> NDArray[np.float32]:
        found = np.zeros((len(rows), self.head.out_features), np.float32)
        order = sorted(range(len(rows)), key=lambda at: rows[at].shape[1])
        self.to(device()).eval()
        for start in range(0, len(order), _SCORED_TOGETHER):
            batch = order[start : start + _SCORED_TOGETHER]
            with mixed_precision():
                found[batch] = self(*padded([rows[at] for at in batch])).cpu().numpy()
        return found


def load_scorer(name: str, outputs: int, *, max_tokens: int = 128, lora_rank: int = 0, seed: int = 0) -> Scorer:
    """With a `lora_rank` only adapters and the head train; without, all but the word embeddings do."""
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    torch.manual_seed(seed)
    on_cpu = device().type == "cpu"
    config = configuration(name)
    with _loading(name):
        # On a CPU, dropout's masks take a quarter of the time, and the fused attention's backward pass a third.
        config.update({key: 0.0 for key, value in config.to_dict().items() if "drop" in key and type(value) is float})
        base = AutoModel.from_pretrained(
            name,
            config=config,
            attn_implementation="eager" if on_cpu else None,
            dtype=torch.bfloat16 if lora_rank and not on_cpu else torch.float32,
            trust_remote_code=False,
        )
        reader = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        tokenizer = reader.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    tokenizer.encode_special_tokens = True
    base.config.use_cache = False
    base.get_input_embeddings().requires_grad_(False)
    if lora_rank:
        from peft import LoraConfig, get_peft_model

        base = get_peft_model(base, LoraConfig(r=lora_rank, lora_alpha=2 * lora_rank, target_modules="all-linear"))
    return Scorer(base, tokenizer, outputs, reader.mask_token_id or reader.unk_token_id or reader.eos_token_id or 0)


def configuration(name: str) -> Any:
    """Quick, so it also serves to check a name."""
    with _loading(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.is_encoder_decoder:
        raise InputError(f"{name}: this model has a decoder too. Name an encoder or a causal model.")
    return config


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, AttributeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{name}: this can't be loaded as a Hugging Face model ({cause}). Check the name.") from None


def padded(rows: Sequence[Tokens]) -> tuple[Tensor, Tensor, Tensor]:
    """A batch as a scorer takes it."""
    batch = np.zeros((3, len(rows), max(row.shape[1] for row in rows)), np.int64)
    for at, row in enumerate(rows):
        batch[:2, at, : row.shape[1]], batch[2, at, : row.shape[1]] = row, 1
    ids, types, mask = torch.from_numpy(batch).to(device())
    return ids, types, mask
