from random import Random

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM

from whywrong.models.llm import packing
from whywrong.models.llm.chat import Example

SIZES = {"vocab_size": 8, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "initializer_range": 0.3}
HEADS = {"num_attention_heads": 2, "num_key_value_heads": 2, "pad_token_id": 0, "bos_token_id": 0, "eos_token_id": 0}


def examples():
    """Few different tokens, so that examples branch at every depth, repeat, and lie inside one another."""
    random = Random(0)
    sequences = [(1, 2, *random.choices((3, 4), k=random.randint(1, 6))) for _ in range(12)] + [(5, 6, 7)] * 2
    return [Example(tokens, random.randint(1, len(tokens) - 1)) for tokens in sequences]


def by_the_library(model, example):
    tokens = torch.tensor([example.tokens])
    labels = tokens.masked_fill(torch.arange(len(example.tokens)) < example.reply_from, -100)
    return -model(tokens, labels=labels).loss * (len(example.tokens) - example.reply_from)


@pytest.mark.parametrize(
    ("family", "attention", "window", "packable"),
    [
        *((family, "eager", None, True) for family in sorted(packing.PACKABLE)),
        ("llama", "sdpa", None, True),
        ("mistral", "eager", 2, False),
        ("gpt2", "eager", None, False),
    ],
)
def test_values_and_gradients_are_those_of_each_example_alone(family, attention, window, packable, monkeypatch):
    monkeypatch.setattr(packing, "_USUAL_TOKENS", 12)
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, **SIZES, **HEADS, sliding_window=window)
    model = AutoModelForCausalLM.from_config(config, attn_implementation=attention).eval()
    assert packing.is_packable(config) is packable
    found = packing.log_likelihoods(model, examples(), packable)
    expected = torch.stack([by_the_library(model, example) for example in examples()])
    gradients = [torch.autograd.grad(values.sum(), list(model.parameters())) for values in (found, expected)]
    torch.testing.assert_close((found, gradients[0]), (expected, gradients[1]), atol=1e-3, rtol=1e-3)


def test_a_long_prompt_is_run_once_for_all_of_its_options():
    (tree,) = packing._trees([Example((*[1] * 900, option, 0), 900) for option in range(2, 7)], True)
    assert len(tree.tokens) == 905
