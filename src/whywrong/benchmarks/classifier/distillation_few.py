"""The same ablation on a few thousand labels, which is what most platforms have."""

from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.benchmarks.classifier.distillation import ablation
from whywrong.benchmarks.classifier.map_few import ROWS
from whywrong.evaluation.map_explanations import for_training, sampled
from whywrong.evaluation.metrics import Figure


def measure(run: Run) -> Iterator[Figure]:
    training, test = for_training(run.data)
    if test:
        yield from ablation(run, sampled(training, ROWS, run.seed), [row.labelled for row in test])
