"""One run from start to end: train, measure before and after, and put the model in its folder."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from whywrong.models.cache import content_key
from whywrong.models.folder import MANIFEST
from whywrong.models.llm import Settings
from whywrong.models.llm.settings import endpoint_of
from whywrong.models.llm.tuned import ADAPTER_SETTINGS, KIND, Tuned
from whywrong.records import InputError
from whywrong.training.llm.lessons import Lessons
from whywrong.training.llm.measuring import by_lookup, by_rules, measured
from whywrong.training.llm.recipe import Recipe
from whywrong.training.llm.report import Report
from whywrong.training.output import workshop
from whywrong.training.progress import Progress, is_first_process, silently


def fine_tune(lessons: Lessons, recipe: Recipe, out: Path, progress: Progress = silently) -> Report | None:
    """Under `accelerate launch`, only the first process measures and has a report."""
    recipe = _with_base_checked(recipe, out)
    base = f"{'tinker' if recipe.tinker else 'hf'}:{recipe.base}"
    endpoint = endpoint_of(Settings(base))
    if recipe.tinker and not is_first_process():
        return None
    if recipe.tinker:
        from whywrong.training.llm.with_tinker import train
    else:
        from whywrong.training.llm.with_peft import train
    # The false-alarm rate moves only the thresholds, so changing it does not lose a run that was killed.
    settings = json.dumps(asdict(replace(recipe, false_alarms=0)))
    texts = (text for one in lessons.taught for text in (one.prompt.instructions, one.prompt.text, one.reply))
    with workshop(out, content_key(settings, endpoint.url, endpoint.weights, *texts)) as shop:
        trained = train(lessons, recipe, shop, progress)
        if not is_first_process():
            return None
        tuned = trained.tinker_path or f"hf:{shop.draft}"
        _, before = measured(base, lessons, recipe.false_alarms, "Measuring before", progress)
        thresholds, after = measured(tuned, lessons, recipe.false_alarms, "Measuring after", progress)
        report = Report(
            recipe,
            trained,
            thresholds,
            len(lessons.calibration),
            len(lessons.test),
            lessons.left_out + len(lessons.taught) - trained.rows,
            {"lookup": by_lookup(lessons), "rules": by_rules(lessons), "before": before, "after": after},
        )
        (shop.draft / "README.md").write_text(report.card(), "utf-8")
        shop.deliver(KIND, asdict(Tuned(recipe.base, trained.tinker_path, lessons.examples.syllabus, thresholds)))
    return report


def _with_base_checked(recipe: Recipe, out: Path) -> Recipe:
    """A folder is named in full, so that the result can be used from anywhere."""
    folder = Path(recipe.base).expanduser().resolve()
    if not recipe.base.strip():
        raise InputError("--base needs a model, such as HuggingFaceTB/SmolLM2-135M-Instruct.")
    if recipe.tinker or not folder.is_dir():
        return recipe
    if (folder / MANIFEST).exists() or (folder / ADAPTER_SETTINGS).exists():
        raise InputError(f"{recipe.base}: this is a fine-tuned model. Name its base model, and train on all the rows.")
    if folder == out.resolve():
        raise InputError(f"{out}: this folder holds the base model. Choose another --out.")
    return replace(recipe, base=str(folder))
