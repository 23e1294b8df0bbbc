"""A language model that any thread may ask, with the requests running on an event loop of its own."""

import asyncio
import json
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from threading import Thread
from typing import Any, Self

from whywrong.models.cache import content_key, note_student, recall, remember
from whywrong.models.llm.prompts import Cause, Prompt, Undecided
from whywrong.models.llm.receipts import Meter, Receipt, recall_receipt, remember_receipt
from whywrong.models.llm.sending import Sender
from whywrong.models.llm.settings import Settings, endpoint_of
from whywrong.models.llm.shapes import Reply, Shape, shape_of
from whywrong.models.llm.spending import Ledger, Usage, tariff_of

_REPLIES = "replies"
_ITS_OWN_DOING = (Cause.REFUSED, Cause.CUT_OFF)


class LanguageModel:
    """One model, for one run. Close it, or use it in a `with` block."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.endpoint = endpoint_of(settings)
        self._ledger = Ledger(tariff_of(self.endpoint, settings.price), settings.cap)
        self._sender = Sender(self.endpoint, settings, self._ledger)
        self._in_flight: dict[str, asyncio.Task[Any]] = {}
        self._meters: list[Meter] = []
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

        A prompt with options has one sample, and its `reply` is `Weights`. For free text, it is `Written`.
        """
        return asyncio.run_coroutine_threadsafe(self._samples(prompt, shape_of(reply)), self._loop)

    @contextmanager
    def metered(self) -> Iterator[Meter]:
        """Record what each reply took, even one from the cache. A bad reply is then kept, and not asked for again."""
        self._meters.append(meter := Meter(self._ledger.tariff))
        try:
            yield meter
        finally:
            self._meters.remove(meter)

    def untuned(self) -> "LanguageModel":
        """A fine-tuned model's base, to be asked as it is. They share a count and a cap, so ask one at a time."""
        tuned = self.endpoint.tuned
        assert tuned is not None
        base = LanguageModel(replace(self.settings, name=f"{self.endpoint.protocol}:{tuned.base}"))
        base.endpoint, base._ledger.usage = replace(base.endpoint, tuned=tuned), self.usage
        return base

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
        # Free text is kept even where it is cut off, so its limit is part of what was asked.
        what += self.settings.manner + (() if shape.schema else (str(self.settings.max_tokens), *prompt.stop))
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
        kept, receipt = recall(_REPLIES, key), recall_receipt(key) if self._meters else Receipt()
        reply = shape.read(kept.decode(errors="replace")) if kept else None
        if reply is None or isinstance(reply, Undecided):
            reply = receipt.fault if receipt.max_tokens == self.settings.max_tokens else None
        if reply is None:
            return await self._sent(key, prompt, shape, sample)
        self.usage.cached += 1
        for meter in self._meters:
            meter.receipts[key] = receipt if isinstance(reply, Undecided) else replace(receipt, fault=None)
        return reply

    async def _sent(self, key: str, prompt: Prompt, shape: Shape[Reply], sample: int) -> Reply | Undecided:
        attempt = await self._sender.send(prompt, shape.schema, sample)
        reply = attempt.reply if isinstance(attempt.reply, Undecided) else shape.read(attempt.reply)
        if isinstance(attempt.reply, Undecided) and attempt.reply.cause not in _ITS_OWN_DOING:
            for meter in self._meters:
                meter.failures[key] = attempt.reply
        elif self._meters:
            fault = reply if isinstance(reply, Undecided) else None
            remember_receipt(key, receipt := Receipt(attempt.used, attempt.seconds, fault, self.settings.max_tokens))
            for meter in self._meters:
                meter.receipts[key] = receipt
        if not isinstance(reply, Undecided):
            remember(_REPLIES, key, shape.write(reply))
        return reply
