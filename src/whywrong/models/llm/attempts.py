"""What the retry loop needs from a model, whether it is behind a server or in this process."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Protocol

from whywrong.models.llm.prompts import Cause, Prompt, Undecided, Written
from whywrong.models.llm.spending import Tokens

FREE = Tokens()


@dataclass(frozen=True, slots=True)
class Attempt:
    reply: str | Undecided
    used: Tokens | None
    """None where it may be billed, and we can't tell for how much."""
    retry: bool = False
    """Whether trying again may help."""
    retry_after: float | None = None
    """The seconds that the server asked us to wait."""
    seconds: float | None = None
    """How long the model took, where the connection knows better than its caller."""


class Connection(Protocol):
    async def attempt(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        """Never raises: whatever a model does, it costs one reply and not the run."""

    async def close(self) -> None: ...


def reply_of(text: str, is_cut_off: bool, schema: dict[str, Any]) -> str | Undecided:
    """What a model wrote, as its shape will read it. With no schema, even half of a reply is one."""
    if not schema:
        return json.dumps(asdict(Written(text.encode(errors="replace").decode(), is_cut_off)))
    return Undecided(Cause.CUT_OFF, "raise --llm-max-tokens") if is_cut_off else text


def shown(message: object, key: str = "") -> str:
    """Another program's message as one short line, without the key, which a server may repeat."""
    text = str(message).replace(key, "[key]") if key else str(message)
    return "".join(filter(str.isprintable, " ".join(text.split())))[:160]
