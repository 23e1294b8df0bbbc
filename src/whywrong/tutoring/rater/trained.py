"""A rater that `whywrong train rater` wrote, on ONNX Runtime."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from whywrong.classifier.questions import softmax
from whywrong.classifier.vectors import Space
from whywrong.models.encoder import TOKENIZER, WEIGHTS, Encoder
from whywrong.models.folder import damaged, open_folder
from whywrong.tutoring.rater.inputs import as_pair
from whywrong.tutoring.rater.replies import CRITERIA, Rating, Reply
from whywrong.tutoring.rater.wording import VIEWS

KIND, WORDING = "rater", "wording.npz"
_ENCODERS_SHARE = 0.45


class TrainedRater:
    """An encoder and a linear model of the wording, averaged. Each gives a reward, and three scores a criterion."""

    def __init__(self, path: Path) -> None:
        folder = open_folder(path, KIND)
        try:
            self._rarities = {name: np.array(rarity, float) for name, rarity in folder.settings["rarities"].items()}
            self._seen = frozenset(folder.settings["seen"])
            self.saw_bridge = bool(folder.settings["bridge"])
        except (KeyError, TypeError, ValueError, AttributeError):
            raise damaged(path, "its settings can't be read") from None
        self._encoder = Encoder(folder.file(WEIGHTS), folder.file(TOKENIZER))
        with np.load(folder.file(WORDING), allow_pickle=False) as stored:
            self._wording = dict(stored)

    def rate(self, replies: Sequence[Reply]) -> list[Rating]:
        if not replies:
            return []
        encoded = self._encoder.scores([as_pair(reply) for reply in replies])
        linear = Space(VIEWS, self._wording).vectors(replies) @ self._wording["weights"].astype(np.float32)
        rows = _ENCODERS_SHARE * encoded + (1 - _ENCODERS_SHARE) * linear
        return [Rating(float(row[0]), self._weights(row[1:])) for row in rows]

    def _weights(self, row: NDArray[np.float32]) -> dict[str, dict[str, float]]:
        """The encoder learnt how common each label is, which is taken out so that the rare ones get their due."""
        return {
            name: dict(zip(labels, softmax(own + _ENCODERS_SHARE * self._rarities[name]).tolist(), strict=True))
            for (name, labels), own in zip(CRITERIA.items(), row.reshape(len(CRITERIA), -1), strict=True)
            if name in self._rarities
        }

    def has_seen(self, group: str) -> bool:
        """Whether a problem or a lesson was among those that it was trained on."""
        return fingerprint(group) in self._seen


def fingerprint(group: str) -> str:
    return sha256("".join(filter(str.isalnum, group.lower())).encode()).hexdigest()[:12]
