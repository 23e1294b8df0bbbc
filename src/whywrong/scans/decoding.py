"""Several views of one line decoded as one: they vote on each symbol, and where they differ is remembered."""

import math

import torch
from transformers import LogitsProcessor

from whywrong.scans.guesses import Decoded

_RIVAL = math.log(0.25)
"""A symbol with this chance, in any one view, is a second reading."""
_LONGEST_LOOP, _LOOPS, _SHORTEST_RUNAWAY = 24, 4, 40


class Vote(LogitsProcessor):
    """For a batch in which each line has a row for each view, side by side. A line's rows are given the same symbol."""

    def __init__(self, budgets: list[int], banned: torch.Tensor, ends: set[int], end: int) -> None:
        self.lines = [Decoded() for _ in budgets]
        self._budgets, self._banned, self._ends, self._end = budgets, banned, ends, end

    def __call__(self, input_ids: torch.LongTensor, scores: torch.FloatTensor) -> torch.FloatTensor:
        allowed = scores.index_fill(1, self._banned, -math.inf)
        by_view = allowed.log_softmax(-1).view(len(self.lines), -1, scores.shape[1])
        chosen = [self._choose(*line) for line in zip(self.lines, self._budgets, by_view, strict=True)]
        tokens = torch.tensor(chosen, device=scores.device).repeat_interleave(by_view.shape[1])
        return torch.full_like(scores, -math.inf).scatter(1, tokens[:, None], 0)  # type: ignore[return-value]

    def _choose(self, line: Decoded, budget: int, by_view: torch.Tensor) -> int:
        line.stopped = line.stopped or len(line.tokens) >= budget or _is_looping(line.tokens)
        if line.stopped:
            return self._end
        token = int(by_view.mean(0).argmax())
        best = by_view.max(0).values
        close = [other for other in (best > _RIVAL).nonzero().flatten().tolist() if other != token]
        line.rivals += ((float(best[other]), len(line.tokens), other) for other in close)
        if token in self._ends:
            line.ended = line.stopped = True
            return self._end
        line.tokens.append(token)
        line.chances.append(float(by_view[:, token].exp().mean()))
        return token


def _is_looping(tokens: list[int]) -> bool:
    for period in range(1, _LONGEST_LOOP + 1):
        run = max(period * _LOOPS, _SHORTEST_RUNAWAY)
        if len(tokens) >= run and tokens[-run:-period] == tokens[-run + period :]:
            return True
    return False
