"""The classifier with as many labels as a published study of large models had."""

from collections.abc import Iterator

from whywrong.benchmarks import Run
from whywrong.benchmarks.classifier.map_classifier import trained
from whywrong.evaluation.map_explanations import for_training, sampled
from whywrong.evaluation.metrics import Figure

ROWS = 3_400


def measure(run: Run) -> Iterator[Figure]:
    training, test = for_training(run.data)
    if test:
        yield from trained(run, f"MAP, {ROWS:,} rows", sampled(training, ROWS, run.seed), test)
