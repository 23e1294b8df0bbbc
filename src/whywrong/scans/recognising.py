"""A Hugging Face image-to-text model that reads cuttings, and says where it was unsure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import torch

from whywrong.models.llm.in_process import has_bfloat16, quieten
from whywrong.records import InputError
from whywrong.scans.decoding import Vote
from whywrong.scans.guesses import Decoded, Guess, guess_from
from whywrong.scans.latex import has_words, spaced_like
from whywrong.scans.layout import Cutting
from whywrong.scans.views import line_views, square_views

_BATCH = 4
_ASK = "Write this line of maths in LaTeX, exactly as it is written, and nothing else."
# A Docling model starts its reply with what it has found, and where. Told both, it can't take a line for program code,
# and inside a brace it seldom wraps the line in an array.
_PLACE = "<loc_0><loc_0><loc_500><loc_500>"
_FORMULA = "Convert formula to LaTeX.", f"<formula>{_PLACE}{{"
_WORDS = "Convert this page to docling.", f"<text>{_PLACE}"
_ENDINGS = "</formula>", "</text>"


class Recogniser:
    def __init__(self, name: str) -> None:
        self._processor, self._model = _load(name)
        self._tokenizer = tokenizer = self._processor.tokenizer
        tags = tokenizer.get_added_vocab()
        self._is_docling = _ENDINGS[0] in tags
        ends = self._model.generation_config.eos_token_id
        self._end, *others = ends if isinstance(ends, list) else [tokenizer.eos_token_id if ends is None else ends]
        self._ends = {self._end, *others, *(tags[tag] for tag in _ENDINGS if tag in tags)}
        self._texts = tokenizer.batch_decode([[n] for n in range(self._model.config.get_text_config().vocab_size)])
        banned = {token for token, text in enumerate(self._texts) if text in tags or not text.isprintable()}
        self._banned = torch.tensor(sorted(banned - self._ends), device=self._model.device)

    def read(self, cuttings: Sequence[Cutting]) -> list[Guess]:
        # A batch takes as long as its longest line.
        order = sorted(range(len(cuttings)), key=lambda index: _extent(cuttings[index]))
        guesses: dict[int, Guess] = {}
        for batch in (order[start : start + _BATCH] for start in range(0, len(order), _BATCH)):
            decoded = self._decode(
                [cuttings[index] for index in batch], *(_FORMULA if self._is_docling else (_ASK, ""))
            )
            guesses |= {index: guess_from(line, self._texts) for index, line in zip(batch, decoded, strict=True)}
        return [self._with_spaces(guesses[index], cutting) for index, cutting in enumerate(cuttings)]

    def _with_spaces(self, guess: Guess, cutting: Cutting) -> Guess:
        """As a formula, words run together. As text they don't, but fractions and powers are lost."""
        if not (self._is_docling and has_words(guess.readings[0])):
            return guess
        (line,) = self._decode([cutting], *_WORDS)
        words = "".join(self._texts[token] for token in line.tokens)
        return replace(guess, readings=tuple(spaced_like(words, reading) for reading in guess.readings))

    def _decode(self, cuttings: Sequence[Cutting], request: str, opening: str) -> list[Decoded]:
        processor = self._processor
        if getattr(processor, "chat_template", None):
            chat = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": request}]}]
            prompt = processor.apply_chat_template(chat, add_generation_prompt=True) + opening
            images = [[view] for cutting in cuttings for view in square_views(cutting)]
            whole = {"do_image_splitting": False} if hasattr(processor.image_processor, "do_image_splitting") else {}
            inputs = processor(images=images, text=[prompt] * len(images), return_tensors="pt", **whole)
        else:
            inputs = processor(images=[view for c in cuttings for view in line_views(c)], return_tensors="pt")
        budgets = [min(round(25 + 5 * _extent(cutting)), 250) for cutting in cuttings]
        vote = Vote(budgets, self._banned, self._ends, self._end)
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


recogniser = lru_cache(maxsize=1)(Recogniser)


def _extent(cutting: Cutting) -> float:
    """Roughly how many symbols it has room for."""
    return cutting.image.width * cutting.image.height / cutting.size**2


def _load(name: str) -> tuple[Any, Any]:
    """No pickle is opened, and none of the model's own code is run. The Hub is asked only for what is not here yet."""
    quieten()
    from transformers import AutoModelForImageTextToText, AutoProcessor

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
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
