"""A Hugging Face model, or an adapter on one, run in this process."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import Any
from zlib import crc32

import torch

from whywrong.models.llm.attempts import FREE, Attempt, reply_of, shown
from whywrong.models.llm.chat import LONGEST_EXAMPLE, Chat
from whywrong.models.llm.packing import is_packable, log_likelihoods
from whywrong.models.llm.prompts import Cause, Prompt, Undecided, Weights
from whywrong.models.llm.settings import Endpoint, Settings
from whywrong.models.llm.spending import Tokens
from whywrong.models.llm.tuned import ADAPTER_SETTINGS
from whywrong.records import InputError


def quieten() -> None:
    """Call it before loading a model."""
    from transformers.utils import logging

    # Its bar for reading the weights would break into ours. The Hub's bars for downloads stay.
    logging.set_tqdm_hook(lambda bar, arguments, options: bar(*arguments, **options | {"disable": True}))


def load_model(name: str, device: torch.device, revision: str | None = None) -> tuple[Any, Chat]:
    """From a folder or the Hub. No pickle is opened, and none of the model's own code is run."""
    quieten()
    from transformers import AutoModelForCausalLM, AutoTokenizer

    safely: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
    try:
        if Path(name, ADAPTER_SETTINGS).is_file():
            from peft import PeftConfig, PeftModel

            adapter = PeftConfig.from_pretrained(name)
            base, chat = load_model(str(adapter.base_model_name_or_path), device, adapter.revision)
            return PeftModel.from_pretrained(base, name, torch_device=str(device)).eval(), chat
        tokenizer = AutoTokenizer.from_pretrained(name, **safely)
        model: Any = AutoModelForCausalLM.from_pretrained(
            name,
            use_safetensors=True,
            dtype=torch.bfloat16 if has_bfloat16(device) else torch.float32,
            # On a CPU the fused kernel is a fifth slower.
            attn_implementation="eager" if device.type == "cpu" else None,
            **safely,
        )
    except InputError:
        raise
    except Exception as error:  # The libraries have no narrower class that covers a wrong name and a damaged file.
        raise InputError(
            f"{name}: it can't be loaded ({shown(error)}). Name a causal language model with safetensors weights, "
            "on the Hugging Face Hub or in a folder"
        ) from None
    context = getattr(model.config.get_text_config(), "max_position_embeddings", LONGEST_EXAMPLE)
    return model.to(device), Chat(tokenizer, context)


def has_bfloat16(device: torch.device) -> bool:
    """Where it must be emulated, it is far slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


class InProcess:
    """One request at a time, on a thread of its own, since each uses every core."""

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self._name, self._settings = endpoint.model, settings
        self._worker, self._abandoned = ThreadPoolExecutor(1, "whywrong-torch"), Event()

    async def close(self) -> None:
        self._abandoned.set()
        self._worker.shutdown(cancel_futures=True)
        vars(self).pop("_loaded", None)

    async def attempt(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        return await asyncio.wrap_future(self._worker.submit(self._attempt, prompt, schema, sample))

    @cached_property
    def _loaded(self) -> tuple[Any, Chat] | Undecided:
        try:
            return load_model(self._name, torch.accelerator.current_accelerator(True) or torch.device("cpu"))
        except InputError as error:
            return Undecided(Cause.UNUSABLE, str(error))

    @cached_property
    def _vocabulary(self) -> Any:
        from llguidance.hf import from_tokenizer

        assert not isinstance(self._loaded, Undecided)
        return from_tokenizer(self._loaded[1].tokenizer, eos_token=self._loaded[1].end)

    def _attempt(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        if isinstance(self._loaded, Undecided):
            return Attempt(self._loaded, FREE)
        (model, chat), began = self._loaded, time.monotonic()
        try:
            with torch.inference_mode():
                attempt = (
                    _weighed(model, chat, prompt)
                    if prompt.options
                    else self._written(model, chat, prompt, schema, sample)
                )
        except Exception as error:  # Such as memory running out on one long prompt.
            return Attempt(Undecided(Cause.BUSY, shown(error)), FREE)
        return replace(attempt, seconds=time.monotonic() - began)

    def _written(self, model: Any, chat: Chat, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        """Only tokens that keep to a schema are chosen among, so even a tiny model gives a reply that can be read."""
        start = chat.asking(prompt, schema, self._settings)
        if isinstance(start, Undecided):
            return Attempt(start, FREE)
        matcher, deadline = self._matcher(schema) if schema else None, time.monotonic() + self._settings.timeout
        # A generator of its own leaves the caller's random numbers alone, and gives each sample again on a rerun.
        chance = torch.Generator().manual_seed(crc32(repr((start, sample)).encode()))
        temperature, stops = self._settings.temperature_of(sample), prompt.stop if self._settings.completion else ()
        reply: list[int] = []
        memory = None

        def is_finished() -> bool:
            if matcher is not None:
                return bool(matcher.is_stopped())
            return reply[-1:] in ([chat.end], [chat.tokenizer.eos_token_id]) or any(
                stop in chat.text(reply) for stop in stops
            )

        while not is_finished() and len(reply) < min(self._settings.max_tokens, chat.context - len(start)):
            if time.monotonic() > deadline or self._abandoned.is_set():
                late = Undecided(Cause.TIMED_OUT, f"after {self._settings.timeout:g} s")
                return Attempt(late, Tokens(len(start), len(reply)))
            tokens_1S = torch.tensor([reply[-1:] or start], device=model.device)
            output = model(input_ids=tokens_1S, cache=memory, use_cache=True, logits_to_keep=1)
            memory, logits_V = output.cache, output.logits[0, -1].float().cpu()
            if matcher is not None:
                allowed_V = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)[
                    : len(logits_V)
                ]
                logits_V = logits_V[: len(allowed_V)].masked_fill(allowed_V == 0, -torch.inf)
            drawn = (logits_V / temperature).softmax(0).multinomial(1, generator=chance) if temperature else None
            reply.append(int(logits_V.argmax() if drawn is None else drawn))
            if matcher is not None:
                matcher.consume_token(reply[-1])
        return Attempt(reply_of(chat.text(reply), not is_finished(), schema), Tokens(len(start), len(reply)))

    def _matcher(self, schema: dict[str, Any]) -> Any:
        from llguidance import LLMatcher

        grammar = LLMatcher.grammar_from_json_schema(_closed(schema), {"whitespace_pattern": " ?"})
        return LLMatcher(self._vocabulary, grammar, log_level=0)


def _closed(schema: Any) -> Any:
    """With no field allowed but those that it names, or a model could add others without end."""
    if not isinstance(schema, dict):
        return schema
    closed = {name: _closed(part) for name, part in schema.items()}
    return {"additionalProperties": False, **closed} if schema.get("type") == "object" else closed


def _weighed(model: Any, chat: Chat, prompt: Prompt) -> Attempt:
    examples = chat.examples(prompt, prompt.options)
    if isinstance(examples, Undecided):
        return Attempt(examples, FREE)
    found = log_likelihoods(model, examples, is_packable(model.config)).tolist()
    return Attempt(Weights(tuple(found)).as_json(), Tokens(examples[0].reply_from))
