"""The one retry loop: so many requests at once, within the cap, and none once the server is past hope."""

import asyncio
import json
import random
import time
from dataclasses import replace
from typing import Any

from whywrong.models.llm.attempts import FREE, Attempt, Connection
from whywrong.models.llm.prompts import Cause, Prompt, Undecided
from whywrong.models.llm.settings import Endpoint, Settings
from whywrong.models.llm.spending import Ledger, Tokens
from whywrong.records import InputError

ATTEMPTS = 5
FIRST_WAIT = 0.5
"""Seconds, doubled after each attempt."""
LONGEST_WAIT = 120
PATIENCE = 8
"""After this many requests in a row have failed for good, the rest are not sent."""

_FRAMING_TOKENS = 500
"""More than a provider wraps around a prompt and its schema."""
BYTES_A_TOKEN = 3.5
_USUAL_IMAGE_TOKENS, _MOST_IMAGE_TOKENS = 1_600, 50_000


class Sender:
    """For use on one event loop."""

    def __init__(self, endpoint: Endpoint, settings: Settings, ledger: Ledger) -> None:
        self.stopped: Undecided | None = None
        self._settings, self._ledger = settings, ledger
        self._connection: Connection | None = None
        self._endpoint = endpoint
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._resume_at = 0.0
        self._failures = 0

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    async def send(self, prompt: Prompt, schema: dict[str, Any], sample: int) -> Attempt:
        size = len(f"{prompt.instructions}{prompt.text}{json.dumps(schema)}".encode(errors="replace"))
        images, longest = len(prompt.images), self._settings.max_tokens
        passes = 1
        if prompt.options:
            # Tinker takes the prompt once for each option, and writes a token after each.
            passes = longest = len(prompt.options)
            size = passes * (size + max(len(option.encode(errors="replace")) for option in prompt.options))
        if self._settings.dry_run:
            self._ledger.record(Tokens(round(size / BYTES_A_TOKEN) + images * _USUAL_IMAGE_TOKENS, longest))
            return Attempt(Undecided(Cause.DRY_RUN), FREE)
        # No token is shorter than a byte.
        most_in = size + passes * _FRAMING_TOKENS + images * _MOST_IMAGE_TOKENS
        most = Tokens(most_in, longest, cache_written=most_in)
        async with self._slots:
            for count in range(1, ATTEMPTS + 1):
                outcome = await self._attempt(prompt, schema, sample, most)
                if isinstance(outcome, Undecided):
                    return Attempt(outcome, FREE)
                attempt = outcome
                if not attempt.retry:
                    break
                if attempt.retry_after is not None:
                    self._hold_all(attempt.retry_after)
                elif count < ATTEMPTS:
                    await asyncio.sleep(FIRST_WAIT * 2 ** (count - 1) * random.uniform(0.5, 1))
            self._note(attempt.reply)
            return attempt

    async def _attempt(self, prompt: Prompt, schema: dict[str, Any], sample: int, most: Tokens) -> Attempt | Undecided:
        if self.stopped:
            return self.stopped
        reserved = await self._ledger.reserve(most)
        if reserved is None:
            return Undecided(Cause.CAPPED)
        while not self.stopped and (wait := self._resume_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        if self.stopped:
            self._ledger.release(reserved)
            return self.stopped
        used = None
        try:
            connection, began = self._connected(), time.monotonic()
            attempt = await connection.attempt(prompt, schema, sample)
            used = attempt.used
            return replace(attempt, seconds=attempt.seconds or time.monotonic() - began)
        except InputError as error:
            used = FREE
            return Attempt(Undecided(Cause.UNUSABLE, str(error)), used)
        finally:
            self._ledger.settle(reserved, used)

    def _connected(self) -> Connection:
        # The libraries take seconds to import, which a run that is answered from the cache need not pay.
        self._connection = self._connection or _connection_to(self._endpoint, self._settings)
        return self._connection

    def _hold_all(self, seconds: float) -> None:
        """A rate limit is the account's, so every request waits, and not only the one that was told to."""
        if seconds > LONGEST_WAIT:
            self.stopped = Undecided(Cause.BUSY, f"it asked for a wait of {seconds:,.0f} s")
        else:
            self._resume_at = max(self._resume_at, time.monotonic() + seconds)

    def _note(self, reply: str | Undecided) -> None:
        if isinstance(reply, Undecided) and reply.cause in (Cause.BUSY, Cause.TIMED_OUT, Cause.UNUSABLE):
            self._failures += 1
            if reply.cause is Cause.UNUSABLE or self._failures >= PATIENCE:
                self.stopped = self.stopped or reply
        else:
            self._failures = 0


def _connection_to(endpoint: Endpoint, settings: Settings) -> Connection:
    if endpoint.protocol == "hf":
        from whywrong.models.llm.in_process import InProcess

        return InProcess(endpoint, settings)
    if endpoint.protocol == "tinker":
        from whywrong.models.llm.at_tinker import AtTinker

        return AtTinker(endpoint, settings)
    from whywrong.models.llm.connection import AtServer

    return AtServer(endpoint, settings)
