"""Fine-tuning at Tinker: the same examples, batches, loss and rates as on this computer."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from math import isfinite
from pathlib import Path
from time import monotonic

import tinker

from whywrong.models.llm import Settings
from whywrong.models.llm.at_tinker import chat_of, connect, disconnect, explained
from whywrong.models.llm.chat import Example
from whywrong.models.llm.settings import endpoint_of
from whywrong.records import InputError
from whywrong.training.llm.lessons import Lessons, encoded
from whywrong.training.llm.recipe import Recipe, Trained
from whywrong.training.output import Workshop
from whywrong.training.progress import Progress

SAVE_EVERY = 300.0
"""Seconds between checkpoints."""
_KEPT_SECONDS = 7 * 24 * 3_600
"""Tinker then deletes a checkpoint, whose storage it charges for. The finished model stays."""
_LONGEST_GRADIENT = 1.0


@dataclass(slots=True)
class _State:
    """What a killed run needs in order to go on."""

    losses: list[float] = field(default_factory=list)
    """Of each step that is done."""
    checkpoint: str | None = None
    """The weights and the optimiser, as they were after those steps."""
    finished: str | None = None
    rows: int = 0


def train(lessons: Lessons, recipe: Recipe, shop: Workshop, progress: Progress) -> Trained:
    file = shop.kept / "tinker.json"
    state = _State(**json.loads(file.read_bytes())) if file.exists() else _State()
    if not state.finished:
        endpoint = endpoint_of(Settings(f"tinker:{recipe.base}"))
        service = connect(endpoint)
        try:
            with explained(endpoint):
                _run(_client(service, recipe, state, file), lessons, recipe, state, file, progress)
        finally:
            disconnect(service, succeeded=state.finished is not None)
    return Trained(state.finished, state.rows, tuple(state.losses))


def _client(service: tinker.ServiceClient, recipe: Recipe, state: _State, file: Path) -> tinker.TrainingClient:
    if not state.checkpoint:
        return service.create_lora_training_client(recipe.base, recipe.rank, recipe.seed).result()
    try:
        return service.create_training_client_from_state_with_optimizer(state.checkpoint).result()
    except (tinker.NotFoundError, tinker.BadRequestError, tinker.RequestFailedError):
        # Starting again costs money, so that is the user's choice.
        raise InputError(
            f"Tinker can't resume from {state.checkpoint}, which it keeps for a week. To start again, delete {file}"
        ) from None


def _run(
    client: tinker.TrainingClient, lessons: Lessons, recipe: Recipe, state: _State, file: Path, progress: Progress
) -> None:
    data, schedule = encoded(lessons, chat_of(client, recipe.base)), recipe.schedule
    batches, saved = schedule.batches(data.questions), monotonic()
    for step in range(len(state.losses), len(batches)):
        progress("Training", step, len(batches))
        # Both are sent before either is waited for, so that Tinker runs them in one cycle.
        passed = client.forward_backward(_datums([data.examples[row] for row in batches[step]]), "cross_entropy")
        rate = schedule.rate_at(step, len(batches))
        stepped = client.optim_step(tinker.AdamParams(learning_rate=rate, grad_clip_norm=_LONGEST_GRADIENT))
        state.losses.append(passed.result().metrics["loss:sum"])
        stepped.result()
        if not isfinite(state.losses[-1]):
            raise InputError(f"training diverged at step {step + 1} of {len(batches)}. Lower the learning rate.")
        if monotonic() - saved > SAVE_EVERY:
            state.checkpoint = client.save_state(f"step-{step + 1}", _KEPT_SECONDS).result().path
            _keep(state, file)
            saved = monotonic()
    progress("Training", len(batches), len(batches))
    state.finished, state.rows = client.save_weights_for_sampler("whywrong").result().path, len(data.examples)
    _keep(state, file)


def _datums(examples: Sequence[Example]) -> list[tinker.Datum]:
    """Tinker adds up its weighted losses, so these weights make that the mean over the rows, of the replies alone."""
    datums = []
    for example in examples:
        tokens = list(example.tokens)
        weights = [(at >= example.reply_from) / len(examples) for at in range(1, len(tokens))]
        inputs = {
            "target_tokens": tinker.TensorData(tokens[1:], "int64", [len(weights)]),
            "weights": tinker.TensorData(weights, "float32", [len(weights)]),
        }
        datums.append(tinker.Datum(tinker.ModelInput.from_ints(tokens[:-1]), inputs))
    return datums


def _keep(state: _State, file: Path) -> None:
    draft = file.with_suffix(".draft")
    draft.write_text(json.dumps(asdict(state)), "utf-8")
    draft.replace(file)
