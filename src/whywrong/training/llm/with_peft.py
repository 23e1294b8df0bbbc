"""Fine-tuning on this computer, through peft and the one training loop."""

from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from torch import Tensor, nn

from whywrong.models.llm.in_process import load_model
from whywrong.models.llm.packing import is_packable, log_likelihoods
from whywrong.models.llm.tuned import ADAPTER
from whywrong.training.llm.lessons import Lessons, encoded
from whywrong.training.llm.recipe import LORA_ALPHA, Recipe, Trained
from whywrong.training.loop import device, fit
from whywrong.training.output import Workshop
from whywrong.training.progress import Progress, is_first_process


def train(lessons: Lessons, recipe: Recipe, shop: Workshop, progress: Progress) -> Trained:
    base, chat = load_model(recipe.base, device())
    data, packed = encoded(lessons, chat), is_packable(base.config)
    torch.manual_seed(recipe.seed)
    settings = LoraConfig(r=recipe.rank, lora_alpha=LORA_ALPHA, target_modules="all-linear", task_type="CAUSAL_LM")
    model = get_peft_model(base, settings, revision=_revision(recipe.base))

    def loss(shared: nn.Module, batch: list[int]) -> Tensor:
        return -log_likelihoods(shared, [data.examples[row] for row in batch], packed).mean()

    checkpoint = shop.kept / "checkpoint.safetensors"
    losses = fit(model, data.questions, loss, recipe.schedule_in_parts, checkpoint, progress=progress)
    if is_first_process():
        # Not by save_pretrained, which would ask the Hub about the embeddings, and list its layers in a random order.
        save_file(get_peft_model_state_dict(model, save_embedding_layers=False), shop.draft / ADAPTER)
        used: Any = model.peft_config["default"]
        used.target_modules, used.inference_mode = sorted(used.target_modules), True
        used.save_pretrained(str(shop.draft))
    return Trained(None, len(data.examples), tuple(losses))


def _revision(base: str) -> str | None:
    """The commit that was loaded. The Hub's model may change under its name, and an adapter fits only these weights."""
    if Path(base).is_dir():
        return None
    return Path(hf_hub_download(base, "config.json", local_files_only=True)).parent.name
