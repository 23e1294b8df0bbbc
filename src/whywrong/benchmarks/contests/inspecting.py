"""The tasks as Inspect AI's: for `inspect eval whywrong/NAME`, its viewer, `inspect eval-retry` and `inspect score`.

Inspect finds this module by the package's entry point.
"""

from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, GenerateConfig, ModelOutput
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState
from pydantic import TypeAdapter

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests import CONTESTS, tasks_of
from whywrong.benchmarks.contests.prompting import wording_of
from whywrong.benchmarks.contests.results import Setting, problem_key, tallied
from whywrong.benchmarks.contests.running import USUAL_TOKENS, setting_of, target_of
from whywrong.benchmarks.contests.tasks import Credit, Heading, Item, Options, Task
from whywrong.evaluation.clustered import clustered
from whywrong.evaluation.datasets import Data
from whywrong.evaluation.splits import Split
from whywrong.models.llm import Written
from whywrong.records import InputError
from whywrong.training import Recipe

KEY, ANSWER = "whywrong", "whywrong_answer"
OPENED: dict[str, tuple[Task[Any, Any], Setting]] = {}
"""By their arguments, so that a task's scorer does not load its data and its rater again."""


def _register(benchmark: str, name: str) -> None:
    def task(
        data: str = ".",
        split: str = "all",
        limit: int | None = None,
        seed: int = 0,
        folder: str | None = None,
        prompts: str | None = None,
        labelled: str | None = None,
        key: str | None = None,
        catalogue: str | None = None,
        subject: str | None = None,
    ) -> inspect_ai.Task:
        """The arguments are those of `whywrong bench`. `folder` is its `--model`, and `subject` is a rubric's."""
        paths = {"data": data, "prompts": prompts, "labelled": labelled, "key": key, "catalogue": catalogue}
        arguments = {"split": split, "limit": limit, "seed": seed, "folder": folder, "subject": subject}
        return as_inspects(whole({"benchmark": benchmark, "task": name, **paths, **arguments}))

    inspect_ai.task(name=name)(task)


for _benchmark, _names in CONTESTS.items():
    for _name in _names:
        _register(_benchmark, _name)


@metric(scores="unreduced")
def figures() -> Metric:
    """Each metric of the task, with the ends of its interval, which is clustered by problem."""

    def measure(scores: list[SampleScore]) -> Value:
        tallies, counts = tallies_in([one.score for one in scores])
        found: dict[str, float] = {}
        for name, unit in (scores[0].score.metadata or {})["units"].items() if scores else ():
            for figure in clustered(name, tallies.get(name, ()), counts.get(name, 0), unit):
                ends = {name: figure.value, f"{name}, low": figure.low, f"{name}, high": figure.high}
                found |= {end: value for end, value in ends.items() if value is not None}
        return found | {"unanswered": sum(one.score.answer is None for one in scores)}

    return measure


@scorer(metrics=[figures()])
def judged() -> Scorer:
    """Reads a reply and scores it, as `whywrong bench` does. Each sample names its task, so a log is all it needs."""

    async def score(state: TaskState, target: Target) -> Score:
        task, _ = _opened(state.metadata[KEY])
        kind: Any = task.answer
        item, answers = next(item for item in task.items if item.id == str(state.sample_id)), answers_of(kind)
        if ANSWER in state.metadata:
            answer = answers.validate_python(state.metadata[ANSWER])
        else:
            answer = task.parse(item.shown, Written(state.output.completion, is_cut_off(state.output)))
        credits, units = list(task.judge(item, answer)), {one.name: one.unit for one in task.heading.metrics}
        first = [one for one in credits if one.metric == task.heading.metrics[0].name]
        return Score(
            value=sum(one.top / one.bottom if one.bottom else 1 for one in first),
            answer=None if answer is None else answers.dump_json(answer).decode(),
            explanation="There is no answer that can be read." if answer is None else None,
            metadata={"problem": problem_key(item), "credits": credits, "units": units},
        )

    return score


def as_inspects(arguments: dict[str, Any]) -> inspect_ai.Task:
    task, setting = _opened(arguments)
    about = TypeAdapter(tuple[Setting, Heading]).dump_python((setting, task.heading), mode="json")
    return inspect_ai.Task(
        [_sample(task, item, arguments) for item in task.items],
        scorer=judged(),
        config=GenerateConfig(temperature=0, max_tokens=USUAL_TOKENS),
        fail_on_error=False,
        metadata={
            KEY: {"task": about, "wording": wording_of(Path(arguments["prompts"]) if "prompts" in arguments else None)}
        },
    )


def _sample(task: Task[Any, Any], item: Item[Any], arguments: dict[str, Any]) -> Sample:
    prompt = task.prompt(item.shown)
    messages = ChatMessageSystem(content=prompt.instructions), ChatMessageUser(content=prompt.text)
    return Sample(list(messages), target=target_of(item), id=item.id, metadata={KEY: arguments})


def whole(arguments: dict[str, Any]) -> dict[str, Any]:
    """With absolute paths, so that a log can be scored again from any folder."""
    paths = ["data", "prompts", "labelled", "key", "catalogue"]
    if arguments["folder"] and Path(arguments["folder"]).is_dir():  # It may be a name on the Hub.
        paths.append("folder")
    return {
        name: str(Path(value).resolve()) if name in paths else value
        for name, value in sorted(arguments.items())
        if value is not None
    }


def _opened(arguments: dict[str, Any]) -> tuple[Task[Any, Any], Setting]:
    if repr(arguments) not in OPENED:
        benchmark, name, subject = arguments["benchmark"], arguments["task"], arguments.get("subject")
        data = Data(Path(arguments["data"]), Split(arguments["split"]))
        run = Run(data, model=arguments.get("folder"), recipe=Recipe(seed=arguments["seed"]))
        given = {field.name: arguments[field.name] for field in fields(Options) if field.name in arguments}
        options = TypeAdapter(Options).validate_python(given)
        found = [task for task in tasks_of(benchmark, [name], run, options) if subject in (None, task.heading.name)]
        if len(found) != 1:
            choose = f"Choose -T subject= from {', '.join(task.heading.name for task in found)}"
            absent = f"the data for {name} is not there. Name its folder with -T data=DIR"
            raise InputError(f"{data.folder}: {choose if found else absent}.")
        OPENED[repr(arguments)] = found[0], setting_of(benchmark, found[0], run, options)
    return OPENED[repr(arguments)]


def tallies_in(scores: Sequence[Score]) -> tuple[dict[str, Any], dict[str, int]]:
    judged = (score.metadata for score in scores if score.metadata)
    return tallied((one["problem"], [Credit(*credit) for credit in one["credits"]]) for one in judged)


@cache
def answers_of(kind: Any) -> TypeAdapter[Any]:
    """A task's answers to and from JSON."""
    return TypeAdapter(kind | None)


def is_cut_off(output: ModelOutput) -> bool:
    return bool(output.choices) and output.stop_reason in ("max_tokens", "model_length")
