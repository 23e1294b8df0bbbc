"""A rater by its folder or its name."""

from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from whywrong.records import InputError
from whywrong.tutoring.rater.replies import Rater


def load_rater(name: str | Path, *, instruction: str | None = None) -> Rater:
    """A folder that `whywrong train rater` wrote; or a reward model in Hugging Face form, by folder or by name."""
    path = Path(name)
    is_on_the_hub = isinstance(name, str) and len(PurePosixPath(name).parts) == 2 and not path.parent.exists()
    if is_on_the_hub or (path / "config.json").is_file():
        _require("train", "torch", "transformers")
        from whywrong.tutoring.rater.published import PublishedRater

        return PublishedRater(str(name), instruction)
    if instruction:
        raise InputError(f"{name}: only a published reward model takes an instruction. Leave it out.")
    _require("match", "onnxruntime", "tokenizers")
    from whywrong.tutoring.rater.trained import TrainedRater

    return TrainedRater(path)


def _require(extra: str, *libraries: str) -> None:
    if not all(map(find_spec, libraries)):
        raise InputError(f'this rater needs an extra. In whywrong\'s folder, run: pip install ".[{extra}]"')
