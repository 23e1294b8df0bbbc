"""The log-likelihood of replies, with the tokens that examples begin with in common run only once.

Examples are laid out as a tree in one sequence. Each token keeps the position that it would have alone, and attends
only to its ancestors, so values and gradients are those of running each example by itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from whywrong.models.llm.chat import Example

PACKABLE = frozenset({"granite", "llama", "mistral", "qwen2", "qwen3", "smollm3"})
"""Families in which tokens meet only through attention that obeys our mask. A recurrent layer would ignore it."""
_USUAL_TOKENS, _MOST_TOKENS = 512, 3_072
"""Attention's cost is square, so a tree grows past the usual size only by examples that it mostly holds already."""


@dataclass(slots=True)
class _Tree:
    tokens: list[int] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    paths: dict[int, list[int]] = field(default_factory=dict)
    """For each example's number, where its tokens lie."""


def is_packable(config: Any) -> bool:
    return config.model_type in PACKABLE and not getattr(config, "sliding_window", None)


def log_likelihoods(model: nn.Module, examples: Sequence[Example], packed: bool) -> Tensor:
    """For each example, the sum of the log-probabilities of its reply's tokens."""
    weight, found = next(model.parameters()), dict[int, Tensor]()
    for tree in _trees(examples, packed):
        asked_at = [at for n, path in tree.paths.items() for at in path[examples[n].reply_from - 1 :]]
        replies = [examples[n].tokens[examples[n].reply_from :] for n in tree.paths]
        logits_TV = _logits(model, tree, torch.tensor(asked_at, device=weight.device), packed)
        targets_T = torch.tensor([token for reply in replies for token in reply], device=weight.device)
        losses_T = nn.functional.cross_entropy(logits_TV.float(), targets_T, reduction="none")
        parts = torch.split(losses_T, list(map(len, replies)))
        found |= {n: -part.sum() for n, part in zip(tree.paths, parts, strict=True)}
    return torch.stack([found[n] for n in range(len(examples))])


def _trees(examples: Sequence[Example], packed: bool) -> Iterator[_Tree]:
    tree, path = _Tree(), list[int]()
    # Sorted, each example has the most in common with the one before it.
    for number in sorted(range(len(examples)), key=lambda n: examples[n].tokens):
        tokens = examples[number].tokens[:-1]
        common = min(len(path), len(tokens))
        shared = next((depth for depth in range(common) if tree.tokens[path[depth]] != tokens[depth]), common)
        new = len(tokens) - shared
        if path and (not packed or len(tree.tokens) + new > (_MOST_TOKENS if shared >= new else _USUAL_TOKENS)):
            yield tree
            tree, shared, new = _Tree(), 0, len(tokens)
        path = tree.paths[number] = [*path[:shared], *range(len(tree.tokens), len(tree.tokens) + new)]
        tree.tokens += tokens[shared:]
        tree.depths += range(shared, len(tokens))
    yield tree


def _logits(model: nn.Module, tree: _Tree, asked_at_T: Tensor, packed: bool) -> Tensor:
    weight = next(model.parameters())
    tokens_1S = torch.tensor([tree.tokens], device=weight.device)
    if not packed:
        return torch.index_select(model(input_ids=tokens_1S, use_cache=False).logits[0], 0, asked_at_T)
    seen_SS = torch.zeros(len(tree.tokens), len(tree.tokens), dtype=torch.bool)
    for path in map(torch.tensor, tree.paths.values()):
        seen_SS[path[:, None], path] = True
    mask_SS = torch.where(seen_SS.tril(), 0.0, -torch.inf).to(weight)
    logits_1TV: Tensor = model(
        input_ids=tokens_1S,
        position_ids=torch.tensor([tree.depths], device=weight.device),
        attention_mask=mask_SS[None, None],
        logits_to_keep=asked_at_T,
        use_cache=False,
    ).logits
    return logits_1TV[0]
