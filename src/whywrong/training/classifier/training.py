"""Labelled responses -> a model folder."""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from whywrong.classifier.model import CATALOGUE, EMBEDDER, KIND, PRECEDENTS, QUESTIONS, Model, is_readable, taxonomy_for
from whywrong.evaluation.diagnoses import Outcome, outcome
from whywrong.marking import mark_responses
from whywrong.marking.first_pass import first_look
from whywrong.misconceptions import Catalogue, load_catalogue
from whywrong.models.cache import content_key
from whywrong.models.folder import Folder
from whywrong.records import InputError, Kind, Labelled, Response, kind_of
from whywrong.training.checking import Finding, findings, is_copyable, require_enough, sameness, with_catalogue_ids
from whywrong.training.classifier.course import FEWEST_ON_A_QUESTION, Course, Row, course_of
from whywrong.training.classifier.ranking import precedents_of
from whywrong.training.classifier.recipe import Recipe
from whywrong.training.classifier.recurring import Recurring, questions_file, train_recurring
from whywrong.training.classifier.report import write_report
from whywrong.training.classifier.results import Results
from whywrong.training.output import workshop
from whywrong.training.progress import Progress, is_first_process

_STAGE, _EVERY = "Checking the work", 500


def train(
    labelled: Sequence[Labelled],
    out: Path,
    recipe: Recipe,
    catalogue: Catalogue | None,
    unlabelled: Sequence[Response],
    test: Sequence[Labelled],
    progress: Progress,
    on_finding: Callable[[Finding], object],
) -> Results:
    known = catalogue or load_catalogue()
    labelled, test = with_catalogue_ids(labelled, known), with_catalogue_ids(test, known)
    found = findings(labelled, known, test)
    for finding in found:
        on_finding(finding)
    require_enough(labelled)
    _require_models(recipe)
    given: list[tuple[Response, str | None]] = [(row.response, row.label) for row in labelled]
    if recipe.students:
        given += ((response, None) for response in unlabelled)
    files = [Path(name).read_bytes() for name in recipe.teachers if Path(name).is_file()]
    # The rate is applied after all the learning, so a run may resume with another.
    settings = repr((replace(recipe, false_alarms=0), known.own))
    with workshop(out, content_key(settings, repr(given), *files)) as shop:
        checked = list(_checked(given, known, progress))
        rows = [row for row in checked if row.label]
        require_enough([Labelled(row.response, str(row.label)) for row in rows])
        course = course_of(rows, [row for row in checked if not row.label])
        recurring = train_recurring(course, recipe, shop, progress) if course.rows else Recurring()
        results = Results(recipe, rows, course, found, recurring)
        if not is_first_process():
            return results
        labels = sorted({str(row.label) for row in rows if kind_of(str(row.label)) is Kind.MISCONCEPTION})
        elsewhere = _train_for_new_questions(rows, course, labels, known, recipe.seed, shop.draft, progress)
        (shop.draft / QUESTIONS).write_text(questions_file(course), "utf-8")
        (shop.draft / CATALOGUE).write_text(json.dumps(list(map(asdict, known.own))), "utf-8")
        manifest = {
            "recipe": asdict(recipe),
            "calibration": asdict(recurring.calibration),
            "encoders": recurring.encoders,
            "labels": labels,
        }
        model = Model(Folder(shop.draft, manifest, frozenset(file.name for file in shop.draft.iterdir())))
        results = replace(results, elsewhere=elsewhere, tested=_tested(model, test, labelled))
        write_report(results, shop.draft)
        shop.deliver(KIND, manifest)
    return results


def _require_models(recipe: Recipe) -> None:
    """Before anything slow, since a mistyped name would otherwise show only when its turn came."""
    if recipe.students:
        from whywrong.training.backbone import configuration
        from whywrong.training.classifier.recipe import LINEAR

        for name in (*recipe.students, *(one for one in recipe.teachers if one != LINEAR and not Path(one).is_file())):
            configuration(name)


def _checked(given: Sequence[tuple[Response, str | None]], catalogue: Catalogue, progress: Progress) -> Iterator[Row]:
    for done, (response, label) in enumerate(given):
        if done % _EVERY == 0:
            progress(_STAGE, done, len(given))
        if is_readable(*(marked := first_look(response, catalogue))):
            yield Row(*marked, label)
    progress(_STAGE, len(given), len(given))


def _train_for_new_questions(
    rows: Sequence[Row],
    course: Course,
    labels: Sequence[str],
    catalogue: Catalogue,
    seed: int,
    draft: Path,
    progress: Progress,
) -> list[Outcome]:
    """Labels that each belong to a recurring question, and have no text, say nothing about any other."""
    if not catalogue.is_taxonomy and len(course.labelled) == len(rows):
        return []
    taxonomy = taxonomy_for(catalogue, labels)
    if taxonomy.meanings:
        for source, name in zip(taxonomy.meanings.embedder.files, EMBEDDER, strict=True):
            shutil.copyfile(source, draft / name)
    if found := precedents_of(rows, taxonomy, catalogue, seed, progress):
        np.savez(draft / PRECEDENTS, allow_pickle=False, **found[0].to_arrays())
    elif not course.rows:
        raise InputError(
            f"too few labels: no question has {FEWEST_ON_A_QUESTION} labelled responses, and no label is "
            f"{'in the catalogue' if catalogue.is_taxonomy else 'a misconception'}. Label more responses."
        )
    return found[1] if found else []


def _tested(model: Model, test: Sequence[Labelled], trained: Sequence[Labelled]) -> list[Outcome]:
    """Through the pipeline, with the files as they will be shipped."""
    seen = {sameness(row.response) for row in trained if is_copyable(row.response)} if test else set()
    rows = [row for row in test if sameness(row.response) not in seen]
    markings = mark_responses((row.response for row in rows), model=model)
    return [outcome(row.label, marking) for row, marking in zip(rows, markings, strict=True)]
