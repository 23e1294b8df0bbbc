"""A Hugging Face image-to-text model that reads cuttings, and says where it was unsure."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch

from whywrong.records import InputError
from whywrong.scans.decoding import Decoded, Vote
from whywrong.scans.latex import spelling, tidied
from whywrong.scans.layout import Cutting
from whywrong.scans.local import Guess
from whywrong.scans.views import line_views, square_views

_BATCH = 6
_MOST_READINGS = 3
_UNSURE_BELOW = 0.5
_ASK = "Write this line of maths in LaTeX, exactly as it is written, and nothing else."
# Docling models know one request, and then start with the formula's place. Told that, they can't take it for code.
_FORMULA, _END_OF_FORMULA = "<formula>", "</formula>"
_ASK_DOCLING, _OPENING = "Convert formula to LaTeX.", f"{_FORMULA}<loc_0><loc_0><loc_500><loc_500"
_NEXT_SYMBOL = re.compile(r"\s*(\\?[A-Za-z]+|\S|$)")
_PLAIN_SYMBOL = re.compile(r"[A-Za-z\d+=<>.,|/!-]")
_SIZED = re.compile(r"[][()|{}]|\\?(?:left|right|q?quad|text|math[a-z]+|begin|end|[Bb]ig[lr]?)")


class Recogniser:
    def __init__(self, name: str) -> None:
        self._processor, self._model = _load(name)
        self._tokenizer = tokenizer = self._processor.tokenizer
        self._is_docling = _FORMULA in tokenizer.get_added_vocab()
        self._prompt = None
        if getattr(self._processor, "chat_template", None):
            content = [{"type": "image"}, {"type": "text", "text": _ASK_DOCLING if self._is_docling else _ASK}]
            chat = self._processor.apply_chat_template(
                [{"role": "user", "content": content}], add_generation_prompt=True
            )
            self._prompt = chat + (_OPENING if self._is_docling else "")
        ends = self._model.generation_config.eos_token_id
        self._end, *others = ends if isinstance(ends, list) else [tokenizer.eos_token_id if ends is None else ends]
        self._ends = {self._end, *others, *(tokenizer.encode(_END_OF_FORMULA)[-1:] if self._is_docling else ())}
        texts = tokenizer.batch_decode([[token] for token in range(self._model.config.get_text_config().vocab_size)])
        tags = tokenizer.get_added_vocab()
        banned = {token for token, text in enumerate(texts) if text in tags or not text.isprintable()} - self._ends
        self._banned = torch.tensor(sorted(banned), device=self._model.device)

    def read(self, cuttings: Sequence[Cutting]) -> list[Guess]:
        # A batch takes as long as its longest line.
        order = sorted(range(len(cuttings)), key=lambda index: _extent(cuttings[index]))
        batches = (order[start : start + _BATCH] for start in range(0, len(order), _BATCH))
        decoded = [line for batch in batches for line in self._decode([cuttings[index] for index in batch])]
        return [self._guess(line) for _, line in sorted(zip(order, decoded, strict=True))]

    def _decode(self, cuttings: Sequence[Cutting]) -> list[Decoded]:
        views = [view for cutting in cuttings for view in (square_views if self._prompt else line_views)(cutting)]
        if self._prompt:
            whole = (
                {"do_image_splitting": False} if hasattr(self._processor.image_processor, "do_image_splitting") else {}
            )
            images, texts = [[view] for view in views], [self._prompt] * len(views)
            inputs = self._processor(images=images, text=texts, return_tensors="pt", **whole)
        else:
            inputs = self._processor(images=views, return_tensors="pt")
        budgets = [min(round(25 + 5 * _extent(cutting)), 250) for cutting in cuttings]
        vote = Vote(budgets, len(views) // len(cuttings), self._banned, self._ends, self._end)
        with torch.inference_mode():
            self._model.generate(
                **inputs.to(self._model.device, self._model.dtype),
                logits_processor=[vote],
                max_new_tokens=max(budgets) + 1,
                eos_token_id=self._end,
                pad_token_id=self._end,
                do_sample=False,
                num_beams=1,
                use_cache=True,
            )
        return vote.lines

    def _guess(self, line: Decoded) -> Guess:
        raw = self._text(line.tokens)
        readings, doubt = {spelling(raw): tidied(raw)}, ""
        for _, position, token in sorted(line.rivals, reverse=True):
            before = self._text(line.tokens[:position])
            rival = self._text([*line.tokens[:position], token])[len(before) :]
            symbol = _NEXT_SYMBOL.match(raw, len(before))
            assert symbol is not None
            if _PLAIN_SYMBOL.fullmatch(rival.strip()) or (before.endswith("\\") and rival.isalpha()):
                other = before + rival + raw[symbol.end() :]
                if not _SIZED.fullmatch(symbol[1]) or not symbol[1].strip("\\").isalpha():
                    readings.setdefault(spelling(other), tidied(other))
            elif not (_SIZED.fullmatch(symbol[1]) or _SIZED.fullmatch(rival.strip())):
                doubt = "a symbol in it is unclear"
        if not line.ended or not tidied(raw):
            doubt = "the reader could not make it out"
        elif line.weakest < _UNSURE_BELOW and len(readings) == 1:
            doubt = "a symbol in it is unclear"
        return Guess(tuple(readings.values())[:_MOST_READINGS], doubt)

    def _text(self, tokens: list[int]) -> str:
        text: str = self._tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        # The opening stops short of its last bracket, which shares a token with whatever comes next.
        return text.removeprefix(">") if self._is_docling else text


recogniser = lru_cache(maxsize=1)(Recogniser)


def _extent(cutting: Cutting) -> float:
    """Roughly how many symbols it has room for."""
    return cutting.image.width * cutting.image.height / cutting.size**2


def _load(name: str) -> tuple[Any, Any]:
    """No pickle is opened, and none of the model's own code is run. The Hub is asked only for what is not here yet."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from transformers import AutoModelForImageTextToText, AutoProcessor

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    for local_only in (True, False):
        safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": local_only}
        try:
            processor = AutoProcessor.from_pretrained(name, **safely)  # type: ignore[no-untyped-call]
            model: Any = AutoModelForImageTextToText.from_pretrained(name, use_safetensors=True, dtype=dtype, **safely)
            return processor, model.to(device).eval()
        except Exception as error:  # The library has no narrower class that covers a wrong name and a damaged file.
            cause = str(error).strip().partition("\n")[0][:200]
    raise InputError(
        f"{name}: the reader can't be loaded ({cause}). Check the connection, and give --reader an image-to-text model "
        "with safetensors weights, on the Hugging Face Hub or in a folder."
    )
