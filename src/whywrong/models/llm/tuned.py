"""A fine-tuned model's folder: where its weights are, and what it was taught."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from whywrong.models.folder import damaged, open_folder
from whywrong.records import InputError

KIND = "language model"
ADAPTER, ADAPTER_SETTINGS = "adapter_model.safetensors", "adapter_config.json"


@dataclass(frozen=True, slots=True)
class Taught:
    """One question among the training rows."""

    words: str
    """Its topic and text, made anonymous, by which questions like it are found."""
    rows: int
    """How many responses to it were trained on."""
    misconceptions: tuple[str, ...]
    """The ids that they were labelled with, commonest first."""
    wording: tuple[str, str, str] | None = None
    """Its id, a digest of its text, and its key. The first folders have none, and name a question by its digest."""


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The confidence above which a misconception is asserted. None where it could not be chosen: nothing is asked."""

    known: float | None = None
    """On questions that it was taught."""
    new: float | None = None
    """On any other."""


@dataclass(frozen=True, slots=True)
class Syllabus:
    """All that its prompts are built from, beside the response."""

    instructions: str
    """Kept with the weights, which were fitted to these very words."""
    names: Mapping[str, str]
    """What it replies for each label."""
    questions: Mapping[str, Taught]
    """Each by a name of its own, which is empty for those that nothing tells apart."""


@dataclass(frozen=True, slots=True)
class Tuned:
    base: str
    """The model that it was tuned from."""
    tinker_path: str | None
    """Its checkpoint at Tinker. None where the folder holds the adapter."""
    syllabus: Syllabus
    thresholds: Thresholds


def open_tuned(path: Path) -> Tuned:
    from pydantic import TypeAdapter

    folder = open_folder(path, KIND)
    try:
        tuned = TypeAdapter(Tuned).validate_python(folder.settings)
    except ValueError:
        raise damaged(path, "its settings can't be read") from None
    if not (tuned.tinker_path or {ADAPTER, ADAPTER_SETTINGS} <= folder.names):
        raise damaged(path, f"{ADAPTER} is missing")
    if any(folder.file(name).parent != path for name in (ADAPTER, ADAPTER_SETTINGS)):
        raise InputError(f"{path}: training was stopped as its files moved into place. Run the same command again.")
    return tuned
