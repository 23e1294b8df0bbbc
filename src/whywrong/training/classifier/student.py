"""One encoder, learning a course from its labels and a teacher's chances."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from whywrong.classifier.cases import encoder_text
from whywrong.classifier.questions import Numbers, Scores
from whywrong.models.cache import content_key
from whywrong.training.backbone import load_scorer, padded
from whywrong.training.classifier.course import Course
from whywrong.training.classifier.recipe import Method, Recipe
from whywrong.training.classifier.selection import ADAPTIVE, FIRST_STAGE, LABELS_ALONE, TEACHER_ALONE, Subset, subsets
from whywrong.training.loop import device, fit
from whywrong.training.progress import Progress
from whywrong.training.schedule import Schedule

_KEPT_AT_THE_START = 6
"""Tokens that word dropout spares: they hold the answer and the checker's findings."""


def three_terms(scores: Tensor, labels: Tensor, teacher: Tensor, weights: Tensor) -> Tensor:
    """The mean of α·CE(label, p) + β·KL(q‖p) + γ·(1 − cos(q, p)), with each row's own α, β and γ."""
    log_chances = scores.log_softmax(dim=1)
    terms = (
        -log_chances.gather(1, labels[:, None])[:, 0],
        (torch.xlogy(teacher, teacher) - teacher * log_chances).sum(dim=1),
        1 - torch.cosine_similarity(teacher, log_chances.exp(), dim=1),
    )
    return (torch.stack(terms, dim=1) * weights).sum(dim=1).mean()


class Student:
    def __init__(self, name: str, course: Course, recipe: Recipe, kept: Path, progress: Progress) -> None:
        self.course, self.recipe, self._kept, self._progress = course, recipe, kept, progress
        outputs = int(course.layout.outputs.max()) + 1
        self.scorer = load_scorer(
            name, outputs, max_tokens=recipe.max_tokens, lora_rank=recipe.lora_rank, seed=recipe.seed
        )
        pairs = zip(course.rows, course.cases, strict=True)
        self.texts = [encoder_text(row.response, case, recipe.shows_question) for row, case in pairs]
        self._tokens = self.scorer.tokens(self.texts)
        self.losses: list[float] = []

    def first_stage(self, rows: Numbers, teacher: Scores | None, stage: str) -> None:
        """With a teacher, the unlabelled rows are learned too."""
        is_plain = teacher is None or self.recipe.method is Method.PLAIN
        weights = np.full((len(self.course.labels), 3), LABELS_ALONE if is_plain else FIRST_STAGE, np.float32)
        if teacher is not None:
            weights[self.course.unlabelled] = TEACHER_ALONE
            rows = np.concatenate([rows, self.course.unlabelled])
        self._learn(rows, teacher, weights, self.recipe.epochs_for(len(rows)), self.recipe.rate, stage)

    def second_stage(self, rows: Numbers, teacher: Scores, recipe: Recipe, stage: str) -> None:
        found = np.zeros(len(self.course.labels), np.intp)
        found[rows] = subsets(teacher[rows], self.course.labels[rows], recipe.delta)
        is_easy = found == Subset.EASY
        weights = np.where(is_easy[:, None] | (recipe.method is Method.UNWEIGHTED), FIRST_STAGE, ADAPTIVE[found])
        chosen = rows if recipe.method is Method.UNSELECTED else np.flatnonzero(~is_easy)
        if len(chosen):
            self._learn(chosen, teacher, weights.astype(np.float32), 1, recipe.second_rate, stage)

    def scores(self, rows: Numbers) -> Scores:
        outputs = self.scorer.scores([self._tokens[row] for row in rows])
        return self.course.layout.from_outputs(outputs, self.course.questions[rows])

    def _learn(
        self, rows: Numbers, teacher: Scores | None, weights: Scores, epochs: float, rate: float, stage: str
    ) -> None:
        layout, questions = self.course.layout, self.course.questions
        floor = layout.floor[questions]
        chances = np.zeros_like(floor) if teacher is None else teacher
        tables = layout.outputs[questions], layout.kinds[questions], floor, self.course.labels.clip(0), chances, weights
        tensors = [torch.from_numpy(table[rows]).to(device()) for table in tables]

        def loss(model: nn.Module, batch: list[int]) -> Tensor:
            at = torch.tensor(batch, device=device())
            own, kinds, its_floor, *targets = (tensor[at] for tensor in tensors)
            outputs = model(*self._masked(*padded([self._tokens[rows[row]] for row in batch])))
            return three_terms(outputs.gather(1, own) + outputs.gather(1, kinds) + its_floor, *targets)

        schedule = Schedule(epochs, rate, self.recipe.batch, self.recipe.accumulate, seed=self.recipe.seed)
        lengths = [self._tokens[row].shape[1] for row in rows]
        checkpoint = self._kept / f"{content_key(stage)[:16]}.safetensors"
        self.losses += fit(self.scorer, lengths, loss, schedule, checkpoint, stage=stage, progress=self._progress)

    def _masked(self, ids: Tensor, types: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        places = torch.arange(ids.shape[1], device=ids.device)
        is_inside = (places >= _KEPT_AT_THE_START) & (places < mask.sum(dim=1, keepdim=True) - 1)
        is_hidden = is_inside & (torch.rand(ids.shape, device=ids.device) < self.recipe.word_dropout)
        return ids.masked_fill(is_hidden, self.scorer.blank), types, mask
