"""A rater that `whywrong train rater` wrote, on ONNX Runtime."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from whywrong.models.encoder import TOKENIZER, WEIGHTS, Encoder
from whywrong.models.folder import damaged, open_folder
from whywrong.tutoring.rater.inputs import as_pair
from whywrong.tutoring.rater.replies import CRITERIA, Rating, Reply

KIND = "rater"


class TrainedRater:
    def __init__(self, path: Path) -> None:
        folder = open_folder(path, KIND)
        try:
            self._shifts = {name: np.array(shift, float) for name, shift in folder.settings["shifts"].items()}
            self._seen = frozenset(folder.settings["seen"])
            self.saw_bridge = bool(folder.settings["bridge"])
        except (KeyError, TypeError, ValueError, AttributeError):
            raise damaged(path, "its settings can't be read") from None
        self._encoder = Encoder(folder.file(WEIGHTS), folder.file(TOKENIZER))

    def rate(self, replies: Sequence[Reply]) -> list[Rating]:
        rows = self._encoder.scores([as_pair(reply) for reply in replies]) if replies else ()
        return [_rating(row, self._shifts) for row in rows]

    def has_seen(self, group: str) -> bool:
        """Whether a problem or a lesson was among those that it was trained on."""
        return fingerprint(group) in self._seen


def fingerprint(group: str) -> str:
    return sha256("".join(filter(str.isalnum, group.lower())).encode()).hexdigest()[:12]


def _rating(row: NDArray[np.float32], shifts: Mapping[str, NDArray[np.float64]]) -> Rating:
    """A row is the reward, and then three scores for each criterion."""
    criteria = {}
    for (name, labels), scores in zip(CRITERIA.items(), row[1:].reshape(len(CRITERIA), -1), strict=True):
        if name in shifts:
            weights = np.exp(scores - scores.max() + shifts[name])
            criteria[name] = dict(zip(labels, (weights / weights.sum()).tolist(), strict=True))
    return Rating(float(row[0]), criteria)
