"""What the retry loop needs from a model, whether it is behind a server or in this process."""

from dataclasses import dataclass
from typing import Any, Protocol

from whywrong.models.llm.prompts import Prompt, Undecided
from whywrong.models.llm.spending import Tokens

VOTING_TEMPERATURE = 0.8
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


class Connection(Protocol):
    async def attempt(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        """Never raises: whatever a model does, it costs one reply and not the run."""

    async def close(self) -> None: ...


def shown(message: object, key: str = "") -> str:
    """Another program's message as one short line, without the key, which a server may repeat."""
    text = str(message).replace(key, "[key]") if key else str(message)
    return "".join(filter(str.isprintable, " ".join(text.split())))[:160]
