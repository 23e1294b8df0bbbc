"""What each part of two-stage distillation adds on MAP, as paired differences from plain fine-tuning."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from whywrong.benchmarks import Run
from whywrong.classifier.calibration import Calibration
from whywrong.classifier.questions import Scores, softmax
from whywrong.evaluation.map_explanations import for_training
from whywrong.evaluation.metrics import Figure, mean
from whywrong.marking.first_pass import first_look
from whywrong.misconceptions import load_catalogue
from whywrong.models.cache import content_key
from whywrong.records import Labelled
from whywrong.training import PRESETS, Method, Recipe
from whywrong.training.classifier.calibrating import outcomes_of
from whywrong.training.classifier.course import Row, course_of
from whywrong.training.classifier.distilling import School
from whywrong.training.classifier.linear import Linear
from whywrong.training.classifier.selection import Subset, subsets


def measure(run: Run) -> Iterator[Figure]:
    training, test = for_training(run.data)
    if test:
        yield from ablation(run, [row.labelled for row in training], [row.labelled for row in test])


def ablation(run: Run, training: Sequence[Labelled], test: Sequence[Labelled]) -> Iterator[Figure]:
    """Each student is scored alone, and with the linear model at equal weights, so nothing is fitted to these rows."""
    catalogue, measured = load_catalogue(), {row.response.id for row in test}
    course = course_of([Row(*first_look(one.response, catalogue), one.label) for one in (*training, *test)], ())
    is_measured = np.array([row.response.id in measured for row in course.rows])
    rows, held = np.flatnonzero(~is_measured), np.flatnonzero(is_measured)
    linear = Linear(course)
    of_linear = linear.scores(linear.fit(rows))[held]

    def precisions(scores: Scores) -> Scores:
        return np.array([one.precision(3) for one in outcomes_of(course, held, softmax(scores), Calibration())])

    yield from mean("MAP@3: the linear model", precisions(of_linear).tolist())
    usual = run.recipe if run.recipe.students else replace(PRESETS["default"], seed=run.seed)
    kept = run.folder / f"distillation-{content_key(repr((usual, training)))[:8]}"
    kept.mkdir(exist_ok=True)
    plain, teachers = None, dict[str, Scores]()
    for name, recipe in _variants(usual).items():
        school = School(linear, recipe, kept, run.progress)
        # Runs that share a first stage share its name, and so its checkpoint.
        stage = f"{recipe.folds} folds"
        student = school.student(recipe.students[0])
        if recipe.method is Method.PLAIN:
            student.first_stage(rows, None, name)
        else:
            teachers[stage] = teacher = teachers[stage] if stage in teachers else school.chances(rows, stage)
            student.first_stage(rows, teacher, stage)
            if recipe.method is not Method.ONE_STAGE:
                student.second_stage(rows, teacher, recipe, name)
            if recipe.method is Method.TWO_STAGE:
                chosen = subsets(teacher[rows], course.labels[rows], recipe.delta) != Subset.EASY
                yield Figure(f"{name}: rows selected", float(chosen.mean()), "%", len(rows))
        scores = student.scores(held)
        found = {"alone": precisions(scores), "blended": precisions(scores + of_linear)}
        plain = plain or found
        for how, values in found.items():
            yield from mean(f"MAP@3: {name}, {how}", values.tolist())
            if found is not plain:
                yield from mean(f"gain: {name}, {how}", (values - plain[how]).tolist())


def _variants(usual: Recipe) -> dict[str, Recipe]:
    full = replace(usual, method=Method.TWO_STAGE)
    return {
        **{str(method): replace(usual, method=method) for method in Method},
        **{f"two-stage, δ = {delta}": replace(full, delta=delta) for delta in (0.0, 0.2, 0.5)},
        **{f"two-stage, {folds} folds": replace(full, folds=folds) for folds in (3, 10)},
    }
