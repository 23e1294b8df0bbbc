"""A model at Tinker, reached through its SDK with the telemetry off."""

import asyncio
import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any

import tinker

from whywrong.models.llm.attempts import FREE, Attempt, reply_of, shown
from whywrong.models.llm.chat import Chat, Example
from whywrong.models.llm.prompts import Cause, Prompt, Undecided, Weights
from whywrong.models.llm.settings import TINKER_CHECKPOINT, Endpoint, Settings
from whywrong.models.llm.spending import Tokens
from whywrong.records import InputError

CONNECT_SECONDS = 30.0
"""Left alone, the SDK tries a dead address for five minutes, in silence."""
CONTEXT = 32_768
_CLOSE_SECONDS = 10
_AMBIENT = {
    "CLOUDFLARE_ACCESS_CLIENT_ID": "CF-Access-Client-Id",
    "CLOUDFLARE_ACCESS_CLIENT_SECRET": "CF-Access-Client-Secret",
}
"""Another service's credentials, which the SDK would take from the environment and send with every request."""


def connect(endpoint: Endpoint) -> tinker.ServiceClient:
    # The SDK's own default is to report each call, and each exception with its message.
    os.environ.setdefault("TINKER_TELEMETRY", "0")
    blanked = {header: "" for variable, header in _AMBIENT.items() if variable in os.environ}
    service = tinker.ServiceClient(base_url=endpoint.url, api_key=endpoint.key, default_headers_overrides=blanked)
    session: Future[object] = Future()

    def start() -> None:
        try:
            session.set_result(service.holder)
        except Exception as error:
            session.set_exception(error)

    Thread(target=start, name="whywrong-tinker", daemon=True).start()
    with explained(endpoint):
        session.result(CONNECT_SECONDS)
    return service


def disconnect(service: tinker.ServiceClient, succeeded: bool = True) -> None:
    """A session that can't be closed lapses by itself."""
    with suppress(tinker.TinkerError, TimeoutError):
        service.close("success" if succeeded else "errored").result(_CLOSE_SECONDS)


@contextmanager
def explained(endpoint: Endpoint) -> Iterator[None]:
    """The SDK's failures, each as one line. It raises `ValueError` for some of them."""
    try:
        yield
    except (TimeoutError, tinker.APIConnectionError):
        raise InputError(f"{endpoint.url} can't be reached. Check the connection, and run again") from None
    except (tinker.AuthenticationError, tinker.PermissionDeniedError):
        raise InputError(f"{endpoint.url} refused the key for {endpoint.model}. Check TINKER_API_KEY") from None
    except (tinker.TinkerError, ValueError) as error:
        raise InputError(f"Tinker could not use {endpoint.model} ({shown(error, endpoint.key)})") from None


def chat_of(client: tinker.SamplingClient | tinker.TrainingClient, name: str) -> Chat:
    try:
        return Chat(client.get_tokenizer(), CONTEXT)
    except (OSError, ImportError, RuntimeError) as error:
        raise InputError(f"{name}: its tokenizer can't be had from the Hugging Face Hub ({shown(error)})") from None


class AtTinker:
    """The SDK does its own retrying, so no attempt asks for another."""

    def __init__(self, endpoint: Endpoint, settings: Settings) -> None:
        self._endpoint, self._settings = endpoint, settings
        self._service: tinker.ServiceClient | None = None
        self._opening: asyncio.Task[tuple[tinker.SamplingClient, Chat]] | None = None

    async def close(self) -> None:
        if self._service:
            await asyncio.to_thread(disconnect, self._service)

    async def attempt(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        self._opening = self._opening or asyncio.create_task(asyncio.to_thread(self._opened))
        try:
            client, chat = await asyncio.shield(self._opening)
        except InputError as error:
            return Attempt(Undecided(Cause.UNUSABLE, str(error)), FREE)
        try:
            async with asyncio.timeout(self._settings.timeout):
                if prompt.options:
                    return await _weighed(client, chat, prompt)
                return await self._written(client, chat, prompt, schema, sample)
        except TimeoutError:
            return Attempt(Undecided(Cause.TIMED_OUT, f"after {self._settings.timeout:g} s"), None)
        except Exception as error:  # The SDK's failures have no one class.
            return Attempt(Undecided(Cause.BUSY, shown(error, self._endpoint.key)), None)

    def _opened(self) -> tuple[tinker.SamplingClient, Chat]:
        self._service, model = connect(self._endpoint), self._endpoint.model
        path, base = (model, None) if model.startswith(TINKER_CHECKPOINT) else (None, model)
        with explained(self._endpoint):
            client = self._service.create_sampling_client(path, base).result(self._settings.timeout)
            return client, chat_of(client, model)

    async def _written(
        self, client: tinker.SamplingClient, chat: Chat, prompt: Prompt, schema: dict[str, Any], sample: int
    ) -> Attempt:
        start = chat.asking(prompt, schema, self._settings)
        if isinstance(start, Undecided):
            return Attempt(start, FREE)
        temperature = self._settings.temperature_of(sample)
        stop: list[str] | list[int] = list(prompt.stop) if self._settings.completion and prompt.stop else [chat.end]
        how = tinker.SamplingParams(
            max_tokens=self._settings.max_tokens, temperature=temperature, seed=sample, stop=stop
        )
        (reply,) = (await client.sample(tinker.ModelInput.from_ints(start), 1, how)).sequences
        text = reply_of(chat.text(reply.tokens), reply.stop_reason == "length", schema)
        return Attempt(text, Tokens(len(start), len(reply.tokens)))


async def _weighed(client: tinker.SamplingClient, chat: Chat, prompt: Prompt) -> Attempt:
    examples = chat.examples(prompt, prompt.options)
    if isinstance(examples, Undecided):
        return Attempt(examples, FREE)

    async def log_likelihood(example: Example) -> float:
        # Told that only the reply matters, the server can take the prompt from its cache.
        reply = len(example.tokens) - example.reply_from
        found: list[Any] = await client.compute_logprobs(tinker.ModelInput.from_ints(list(example.tokens)), reply)
        return float(sum(found[-reply:]))

    weights = Weights(tuple(await asyncio.gather(*map(log_likelihood, examples))))
    return Attempt(weights.as_json(), Tokens(sum(len(example.tokens) for example in examples), len(examples)))
