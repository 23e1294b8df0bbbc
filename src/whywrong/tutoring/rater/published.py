"""A reward model in Hugging Face form, such as MathTutorBench's: a one-output classifier over a chat."""

from collections.abc import Sequence
from importlib.resources import files

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from whywrong.records import InputError
from whywrong.tutoring.rater.replies import Rating, Reply, Role

_ROLES = {Role.TUTOR: "assistant", Role.STUDENT: "user"}
_MOST_TOKENS = 4_096


class PublishedRater:
    def __init__(self, name: str, instruction: str | None = None) -> None:
        """`instruction` is the system message that the model was trained with. Without it, ours stands in."""
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model, loading = AutoModelForSequenceClassification.from_pretrained(
                name, trust_remote_code=False, use_safetensors=True, output_loading_info=True
            )
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"{name}: this is neither a rater's folder nor a model that loads ({cause}).") from None
        # A model with no head of its own would be given a random one, and its scores would look like any others.
        if model.config.num_labels != 1 or loading["missing_keys"] or not self._tokenizer.chat_template:
            raise InputError(f"{name}: this is not a reward model. Name one with one output and a chat template.")
        self._model = model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()
        self._instruction = instruction or (files(__package__) / "instruction.md").read_text("utf-8").strip()

    def rate(self, replies: Sequence[Reply]) -> list[Rating]:
        return [Rating(self._score(reply)) for reply in replies]

    def _score(self, reply: Reply) -> float:
        chat = [
            {"role": "system", "content": self._instruction},
            {"role": "user", "content": f"Problem: {reply.question}\nReference Solution: {reply.solution}"},
            *({"role": _ROLES[turn.role], "content": turn.text} for turn in reply.dialogue),
            {"role": _ROLES[Role.TUTOR], "content": reply.text},
        ]
        ids = torch.tensor([self._tokenizer.apply_chat_template(chat, return_dict=False)])
        with torch.inference_mode():
            # Too long a chat loses its start, and never the reply.
            return float(self._model(input_ids=ids[:, -_MOST_TOKENS:].to(self._model.device)).logits[0, 0])
