"""The count of tokens and cost, and a cap that no number of requests in flight can pass."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from whywrong.models.llm.prompts import Cause
from whywrong.models.llm.settings import Endpoint, Price
from whywrong.records import InputError


@dataclass(frozen=True, slots=True)
class Tokens:
    input: int = 0
    output: int = 0
    cache_read: int = 0
    """Of the input, those that the provider had kept, which cost less."""
    cache_written: int = 0
    """Of the input, those that it now keeps, which cost more."""


Tariff = Callable[[Tokens], float]
"""What one request costs, in US dollars."""


@dataclass(slots=True)
class Usage:
    """What a model has been asked so far. In a dry run, what it would be asked, with every reply at its longest."""

    requests: int = 0
    """Sent, with retries."""
    cached: int = 0
    """Replies that needed no request."""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """In US dollars; None where the price is unknown."""
    unmeasured: int = 0
    """Requests that may be billed but reported no tokens, as when they time out. `cost` takes them at their dearest."""
    undecided: Counter[Cause] = field(default_factory=Counter)
    """How many samples gave no reply, by cause."""


def tariff_of(endpoint: Endpoint, price: Price | None) -> Tariff | None:
    """The user's price, or else the provider's, from the list that is installed. Nothing is downloaded."""
    if price:
        return lambda tokens: (tokens.input * price.input + tokens.output * price.output) / 1e6
    if endpoint.protocol == "hf":
        return lambda _: 0.0
    if not endpoint.hosted or endpoint.protocol == "tinker":
        return None
    import genai_prices

    def listed(tokens: Tokens) -> float:
        read = min(tokens.cache_read, tokens.input)  # The library refuses counts that don't add up.
        written = min(tokens.cache_written, tokens.input - read)
        usage = genai_prices.Usage(
            input_tokens=tokens.input, output_tokens=tokens.output, cache_read_tokens=read, cache_write_tokens=written
        )
        return float(genai_prices.calc_price(usage, endpoint.model, provider_id=endpoint.protocol).total_price)

    try:
        return listed if listed(Tokens(1_000, 1_000)) > 0 else None
    except LookupError:
        return None


class Ledger:
    """Sets aside the most that a request could cost before it is sent. For use on one event loop."""

    def __init__(self, tariff: Tariff | None, cap: float | None) -> None:
        if cap is not None and tariff is None:
            raise InputError("a spending cap needs a price, and this model's is unknown. Give it: --llm-price IN,OUT")
        self.usage = Usage(cost=0.0 if tariff else None)
        self.tariff = tariff
        self._tariff = tariff or (lambda _: 0.0)
        self._cap = float("inf") if cap is None else cap
        self._reserved: list[float] = []
        self._settled = asyncio.Event()

    async def reserve(self, most: Tokens) -> float | None:
        """The amount set aside, or None where the cap has no room even once the requests in flight are settled."""
        amount = self._tariff(most)
        while (self.usage.cost or 0) + sum(self._reserved) + amount > self._cap:
            if not self._reserved:
                return None
            self._settled.clear()
            await self._settled.wait()
        self._reserved.append(amount)
        return amount

    def release(self, reserved: float) -> None:
        self._reserved.remove(reserved)
        self._settled.set()

    def settle(self, reserved: float, used: Tokens | None) -> None:
        self.release(reserved)
        self.usage.unmeasured += used is None
        self.record(used or Tokens(), reserved if used is None else None)

    def record(self, used: Tokens, cost: float | None = None) -> None:
        self.usage.requests += 1
        self.usage.input_tokens += used.input
        self.usage.output_tokens += used.output
        if self.usage.cost is not None:
            self.usage.cost += self._tariff(used) if cost is None else cost
