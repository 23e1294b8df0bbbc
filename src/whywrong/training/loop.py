"""The one training loop, for a CPU, a GPU or several. A run that resumes ends with the same weights."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from math import ceil, isfinite
from pathlib import Path
from time import monotonic

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from whywrong.models.llm.in_process import has_bfloat16
from whywrong.records import InputError
from whywrong.training.progress import Progress, silently
from whywrong.training.schedule import Schedule

Loss = Callable[[nn.Module, list[int]], Tensor]
"""Takes the model and the numbers of a batch's rows, and gives their mean loss."""

SAVE_EVERY = 60.0
"""Seconds between checkpoints."""
_DECAY, _LONGEST_GRADIENT = 0.01, 1.0


@cache
def device() -> torch.device:
    """Where this process trains."""
    return torch.device(Accelerator().device)


def mixed_precision() -> AbstractContextManager[object]:
    """bfloat16, where the hardware has it. Where it must be emulated, it is far slower than float32."""
    return torch.autocast(device().type, torch.bfloat16) if has_bfloat16(device()) else nullcontext()


def fit(
    model: nn.Module,
    lengths: Sequence[int],
    loss: Loss,
    schedule: Schedule,
    checkpoint: Path,
    *,
    stage: str = "Training",
    progress: Progress = silently,
) -> list[float]:
    """Train the parameters that require a gradient, in place, and give the loss at each step.

    `lengths` has the size of each row. The model is left on `device()`, in evaluation mode.
    """
    accelerator = Accelerator(kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)])
    shared = accelerator.prepare(model)
    trained = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), weight_decay=_DECAY, fused=True)
    batches, width = schedule.batches(lengths), schedule.accumulate * accelerator.num_processes
    steps = ceil(len(batches) / width)
    accelerator.wait_for_everyone()
    losses = _restore(checkpoint, trained, optimizer) if checkpoint.exists() else []
    saved = monotonic()
    shared.train()
    for step in range(len(losses), steps):
        progress(stage, step, steps)
        torch.manual_seed(hash((schedule.seed, step, accelerator.process_index)) % 2**63)
        optimizer.param_groups[0]["lr"] = schedule.rate_at(step, steps)
        total = 0.0
        for turn in range(schedule.accumulate):
            at = step * width + turn * accelerator.num_processes + accelerator.process_index
            with nullcontext() if turn == schedule.accumulate - 1 else accelerator.no_sync(shared):
                with mixed_precision():
                    part = loss(shared, batches[at % len(batches)]) / schedule.accumulate
                accelerator.backward(part)
            total += part.item()
        if not isfinite(total):
            raise InputError(f"training diverged at step {step + 1} of {steps}. Lower the learning rate.")
        losses.append(total)
        nn.utils.clip_grad_norm_(trained.values(), _LONGEST_GRADIENT)
        optimizer.step()
        optimizer.zero_grad()
        if accelerator.is_main_process and (step == steps - 1 or monotonic() - saved > SAVE_EVERY):
            _save(checkpoint, trained, optimizer if step < steps - 1 else None, losses)
            saved = monotonic()
    progress(stage, steps, steps)
    model.eval()
    accelerator.free_memory()
    return losses


def _save(
    path: Path, trained: dict[str, nn.Parameter], optimizer: torch.optim.AdamW | None, losses: list[float]
) -> None:
    tensors = {f"weight/{name}": parameter.detach().contiguous() for name, parameter in trained.items()}
    for at, state in optimizer.state_dict()["state"].items() if optimizer else ():
        tensors |= {f"optimizer/{at}/{name}": value.contiguous() for name, value in state.items()}
    draft = path.with_suffix(".draft")
    save_file(tensors | {"losses": torch.tensor(losses, dtype=torch.float64)}, draft)
    draft.replace(path)


def _restore(path: Path, trained: dict[str, nn.Parameter], optimizer: torch.optim.AdamW) -> list[float]:
    state: dict[int, dict[str, Tensor]] = {}
    tensors = load_file(path)
    for key, value in tensors.items():
        match key.split("/"):
            case ["weight", name]:
                trained[name].data.copy_(value)
            case ["optimizer", at, name]:
                # A loaded tensor is mapped onto the file, which Windows would then refuse to replace.
                state.setdefault(int(at), {})[name] = value.clone()
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return tensors["losses"].tolist()
