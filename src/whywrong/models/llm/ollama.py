"""Ollama answers even where it has dropped a prompt's pictures or its start. Its own API shows when it has."""

from contextlib import suppress

import httpx2

from whywrong.models.llm.prompts import Cause, Prompt, Undecided
from whywrong.models.llm.settings import Endpoint
from whywrong.models.llm.spending import Tokens

_SIGNATURE = b'"system_fingerprint":"fp_ollama"'
_UNANSWERED = (httpx2.HTTPError, ValueError, LookupError, TypeError, AttributeError)
"""A gateway in front of it may pass on nothing but OpenAI's protocol."""


class OllamaCheck:
    """It knows Ollama by its replies, whatever the user calls it, and asks no other server anything."""

    def __init__(self, http: httpx2.AsyncClient, endpoint: Endpoint) -> None:
        self._http, self._model, self._api = http, endpoint.model, f"{endpoint.url.removesuffix('/v1')}/api"
        self._is_ollama = self._is_blind = False
        http.event_hooks["response"].append(self._note)

    def blindness_to(self, prompt: Prompt) -> Undecided | None:
        return Undecided(Cause.REJECTED, f"{self._model} takes no images") if prompt.images and self._is_blind else None

    async def objection_to(self, prompt: Prompt, used: Tokens) -> Undecided | None:
        """Why the reply that has just come is not one to the whole prompt."""
        if not self._is_ollama:
            return None
        with suppress(*_UNANSWERED):
            if prompt.images and not self._is_blind:
                about = await self._http.post(f"{self._api}/show", json={"model": self._model})
                self._is_blind = "vision" not in about.json()["capabilities"]
            names = self._model.casefold(), f"{self._model}:latest".casefold()
            for loaded in (await self._http.get(f"{self._api}/ps")).json()["models"]:
                room = loaded["context_length"]
                if loaded["name"].casefold() in names and 0 < room < used.input + used.output:
                    return Undecided(Cause.TOO_LONG, f"Ollama kept {room:,} tokens: raise OLLAMA_CONTEXT_LENGTH")
        return self.blindness_to(prompt)

    async def _note(self, response: httpx2.Response) -> None:
        self._is_ollama = self._is_ollama or _SIGNATURE in await response.aread()
