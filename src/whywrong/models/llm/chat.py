"""A prompt and a reply as one model's tokens. Training and asking both go through here, on this computer or Tinker."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import TemplateError

from whywrong.models.llm.attempts import shown
from whywrong.models.llm.prompts import Cause, Prompt, Undecided
from whywrong.models.llm.settings import Reasoning, Settings
from whywrong.records import InputError

LONGEST_EXAMPLE = 2_048
"""Tokens. Attention's memory grows with their square, and a working that is longer is not one working."""
_REPLY = "\ue000"
"""Stands for the reply while a template is filled. It is a private-use character."""


@dataclass(frozen=True, slots=True)
class Example:
    """A prompt with a reply, to learn or to weigh."""

    tokens: tuple[int, ...]
    reply_from: int
    """The index of the reply's first token. The reply runs to the end, and includes the token that ends the turn."""


class Chat:
    def __init__(self, tokenizer: Any, context: int) -> None:
        self.tokenizer, self.context = tokenizer, context
        controls = [token for token in tokenizer.get_added_vocab() if len(token.strip()) > 2]
        self._controls = re.compile("|".join([_REPLY, *map(re.escape, controls)]))
        try:
            ending = self._encoded(self._filled("", "").rpartition(_REPLY)[2].strip())
        except TemplateError as error:
            name = tokenizer.name_or_path
            raise InputError(f"{name}: its chat template can't be used ({shown(error)}). Choose another") from None
        self.end: int = ending[0] if ending else tokenizer.eos_token_id

    def examples(self, prompt: Prompt, replies: Sequence[str]) -> list[Example] | Undecided:
        """Nothing is ever cut to fit, so that no example can lose its label or the line that shows it."""
        start = self._start(prompt.instructions, prompt.text)
        found = [Example((*start, *self._encoded(self._inert(reply)), self.end), len(start)) for reply in replies]
        return _too_long(max(len(one.tokens) for one in found), min(self.context, LONGEST_EXAMPLE)) or found

    def asking(self, prompt: Prompt, schema: dict[str, Any], settings: Settings) -> list[int] | Undecided:
        """The tokens after which the model writes its reply: in JSON, if there is a schema."""
        if prompt.images:
            return Undecided(Cause.REJECTED, "this model is given text only, and no images")
        if settings.completion:
            opening = self.tokenizer.encode("")[:1]  # The token that begins a text, for a model that has one.
            start = [*opening, *self._encoded(self._inert(prompt.as_document(schema)))]
        elif schema or settings.reasoning in (None, Reasoning.NONE):
            start = self._start(prompt.instructions_for(schema), prompt.text)
        elif re.search("enable_thinking|reasoning_effort|<think>", str(self.tokenizer.chat_template)):
            thinking = {"add_generation_prompt": True, "enable_thinking": True, "reasoning_effort": settings.reasoning}
            start = self._encoded(
                self._templated({"system": prompt.instructions, "user": self._inert(prompt.text)}, thinking)
            )
        else:
            return Undecided(Cause.UNUSABLE, f"{settings.name} has no way to reason. Leave out --reasoning")
        return _too_long(len(start) + 1, self.context) or start

    def text(self, tokens: Sequence[int]) -> str:
        return str(self.tokenizer.decode(tokens, skip_special_tokens=True))

    def _start(self, instructions: str, text: str) -> list[int]:
        # Cut from a finished turn, it has whatever a reasoning model writes between its thoughts and its answer.
        return self._encoded(self._filled(instructions, self._inert(text)).rpartition(_REPLY)[0])

    def _filled(self, instructions: str, text: str) -> str:
        if not self.tokenizer.chat_template:
            return f"{self.tokenizer.bos_token or ''}{instructions}\n\n{text}\n{_REPLY}"
        return self._templated({"system": instructions, "user": text, "assistant": _REPLY}, {"enable_thinking": False})

    def _templated(self, turns: dict[str, str], options: dict[str, Any]) -> str:
        messages = [{"role": role, "content": content} for role, content in turns.items()]
        # Some templates write in today's date, which would change every prompt overnight.
        fixed = {**options, "strftime_now": lambda _: "unknown"}
        return str(self.tokenizer.apply_chat_template(messages, tokenize=False, **fixed))

    def _inert(self, text: str) -> str:
        """With the model's control tokens broken by a space, so that a student's text can't end its own turn."""
        return self._controls.sub(lambda token: f"{token[0][:-1]} {token[0][-1:].strip(_REPLY)}", text)

    def _encoded(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text.encode(errors="replace").decode(), add_special_tokens=False))


def _too_long(tokens: int, limit: int) -> Undecided | None:
    return Undecided(Cause.TOO_LONG, f"{tokens:,} tokens, and the most is {limit:,}") if tokens > limit else None
