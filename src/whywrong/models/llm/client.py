"""A language model that any thread may ask, with the requests running on an event loop of its own."""

import asyncio
import json
from concurrent.futures import Future
from threading import Thread
from typing import Any, Self

from whywrong.models.cache import content_key, note_student
from whywrong.models.llm.memory import recall_reply, remember_reply
from whywrong.models.llm.prompts import Prompt, Undecided
from whywrong.models.llm.sending import Sender
from whywrong.models.llm.settings import Settings, endpoint_of
from whywrong.models.llm.shapes import Reply, Shape, shape_of
from whywrong.models.llm.spending import Ledger, Usage, tariff_of


class LanguageModel:
    """One model, for one run. Close it, or use it in a `with` block."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.endpoint = endpoint_of(settings)
        self._ledger = Ledger(tariff_of(self.endpoint, settings.price), settings.cap)
        self._sender = Sender(self.endpoint, settings, self._ledger)
        self._in_flight: dict[str, asyncio.Task[Any]] = {}
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="whywrong-llm", daemon=True)
        self._thread.start()

    @property
    def usage(self) -> Usage:
        return self._ledger.usage

    @property
    def stopped(self) -> Undecided | None:
        """Why no more requests are being sent, such as a bad key. Replies in the cache are still given."""
        return self._sender.stopped

    def ask(self, prompt: Prompt, reply: type[Reply]) -> Future[list[Reply | Undecided]]:
        """Start asking, and return at once. Each sample comes back as a `reply`, which is a dataclass, or a cause.

        A prompt with options has one sample, and its `reply` is `Weights`.
        """
        return asyncio.run_coroutine_threadsafe(self._samples(prompt, shape_of(reply)), self._loop)

    def close(self) -> None:
        """Abandon the requests that are still running."""
        if self._loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _shut_down(self) -> None:
        running = asyncio.all_tasks() - {asyncio.current_task()}
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        await self._sender.close()
        await self._loop.shutdown_asyncgens()

    async def _samples(self, prompt: Prompt, shape: Shape[Reply]) -> list[Reply | Undecided]:
        samples = 1 if prompt.options else self.settings.samples
        replies = await asyncio.gather(*(self._sample(prompt, shape, n) for n in range(samples)))
        self.usage.undecided.update(reply.cause for reply in replies if isinstance(reply, Undecided))
        return replies

    async def _sample(self, prompt: Prompt, shape: Shape[Reply], sample: int) -> Reply | Undecided:
        where = self.endpoint.protocol, self.endpoint.url, self.endpoint.weights or self.endpoint.model
        what = prompt.instructions, prompt.text, json.dumps(shape.schema), *prompt.options
        key = content_key(*where, str(sample), *what, *(image.data for image in prompt.images))
        if prompt.student and not self.settings.dry_run:
            note_student(key, prompt.student)
        if key in self._in_flight:
            self.usage.cached += 1
        else:
            self._in_flight[key] = asyncio.create_task(self._fetch(key, prompt, shape, sample))
            if not self.settings.dry_run:  # A dry run keeps its tasks in place of the replies that it would cache.
                self._in_flight[key].add_done_callback(lambda _: self._in_flight.pop(key))
        reply: Reply | Undecided = await asyncio.shield(self._in_flight[key])
        return reply

    async def _fetch(self, key: str, prompt: Prompt, shape: Shape[Reply], sample: int) -> Reply | Undecided:
        kept = recall_reply(key)
        if kept and not isinstance(reply := shape.read(kept.decode(errors="replace")), Undecided):
            self.usage.cached += 1
            return reply
        text = await self._sender.send(prompt, shape.schema, sample)
        reply = text if isinstance(text, Undecided) else shape.read(text)
        if not isinstance(reply, Undecided):
            remember_reply(key, shape.write(reply))
        return reply
