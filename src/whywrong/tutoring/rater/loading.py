"""A rater by its folder or its name."""

from pathlib import Path, PurePosixPath

from whywrong.extras import needing
from whywrong.records import InputError
from whywrong.tutoring.rater.replies import Rater


def load_rater(name: str | Path, *, instruction: str | None = None) -> Rater:
    """A folder that `whywrong train rater` wrote; or a reward model in Hugging Face form, by folder or by name."""
    path = Path(name)
    is_on_the_hub = isinstance(name, str) and len(PurePosixPath(name).parts) == 2 and not path.parent.exists()
    if is_on_the_hub or (path / "config.json").is_file():
        with needing("train", "a published reward model"):
            from whywrong.tutoring.rater.published import PublishedRater

        return PublishedRater(str(name), instruction)
    if instruction:
        raise InputError(f"{name}: only a published reward model takes an instruction. Leave it out.")
    with needing("learn", "a trained rater"):
        from whywrong.tutoring.rater.trained import TrainedRater

    return TrainedRater(path)
