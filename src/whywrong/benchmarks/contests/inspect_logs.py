"""Inspect AI's logs: written for a run of `whywrong bench`, and read for the leaderboard."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.log import EvalLog, EvalSample, read_eval_log
from inspect_ai.model import GenerateConfig, ModelOutput
from inspect_ai.scorer import Score
from inspect_ai.solver import Generate, Solver, TaskState, solver
from pydantic import TypeAdapter

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests.inspecting import (
    ANSWER,
    KEY,
    OPENED,
    answers_of,
    as_inspects,
    is_cut_off,
    tallies_in,
    whole,
)
from whywrong.benchmarks.contests.results import Gaps, Result, Setting, Spent
from whywrong.benchmarks.contests.running import USUAL_TOKENS, Played, has_failed
from whywrong.benchmarks.contests.tasks import Entrant, Heading, Options, Side, Task
from whywrong.models.llm import Written
from whywrong.records import InputError


def write_log(task: Task[Any, Any], played: Played, run: Run, options: Options, folder: Path) -> None:
    """Run a task in Inspect on the replies that our client fetched, under its cap and from its cache."""
    result, name = played.result, task.heading.name
    is_subject = result.setting.benchmark == "rubric" and name != "realmath"
    given = {"benchmark": result.setting.benchmark, "task": "rubric" if is_subject else name, "data": run.data.folder}
    given |= {
        "split": str(run.data.split),
        "seed": run.seed,
        "folder": run.model,
        "subject": name if is_subject else None,
    }
    OPENED[repr(arguments := whole(given | asdict(options)))] = task, result.setting
    entries = {item.id: entry for item, entry in zip(task.items, played.entries, strict=True)}
    kind: Any = task.answer
    answers = answers_of(kind)

    @solver
    def fetched() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            entry = entries[str(state.sample_id)]
            if has_failed(entry):
                raise RuntimeError(str(entry.reply))
            if isinstance(reply := entry.reply, Written):
                state.output = ModelOutput.from_content(
                    result.entrant.name, reply.text, "max_tokens" if reply.is_cut_off else "stop"
                )
            else:
                state.metadata[ANSWER] = answers.dump_python(entry.answer, mode="json")
                state.output = ModelOutput.from_content(result.entrant.name, answers.dump_json(entry.answer).decode())
            state.messages.append(state.output.message)
            return state

        return solve

    about = TypeAdapter(tuple[Entrant, Gaps, Spent]).dump_python(
        (result.entrant, result.gaps, result.spent), mode="json"
    )
    assert run.llm is not None
    config = GenerateConfig(temperature=run.llm.settings.temperature, max_tokens=run.llm.settings.max_tokens)
    (log,) = inspect_ai.eval(
        inspect_ai.task_with(as_inspects(arguments), solver=fetched(), name=name, config=config),
        model=f"none/{result.entrant.name}",
        metadata={f"{KEY}_entrant": about},
        log_dir=str(folder.resolve()),
        log_realtime=False,
        log_buffer=len(entries),
        display="none",
        ctl_server=False,
    )
    if log.error:
        raise InputError(f"{folder}: Inspect could not finish the log ({log.error.message}).")


def result_in(path: Path) -> Result | None:
    """What a log of one of our tasks holds, as it was last scored. None for a log of any other."""
    try:
        log = read_eval_log(path)
    except Exception as error:  # A damaged archive fails in each layer in a way of its own.
        raise InputError(f"{path}: Inspect can't read this log ({type(error).__name__}). Move it away.") from None
    metadata, samples = log.eval.metadata or {}, log.samples or []
    if KEY not in metadata:
        return None
    setting, heading = TypeAdapter(tuple[Setting, Heading]).validate_python(metadata[KEY]["task"])
    # `inspect score` adds its scores after those that are there.
    scores = [list(sample.scores.values())[-1] for sample in samples if sample.scores and not sample.error]
    if about := metadata.get(f"{KEY}_entrant"):
        entrant, gaps, spent = TypeAdapter(tuple[Entrant, Gaps, Spent]).validate_python(about)
    else:
        entrant, gaps, spent = _run_by_inspect(log, samples, scores, setting.size * (log.eval.config.epochs or 1))
    return Result(setting, heading, entrant, *tallies_in(scores), gaps, spent)


def _run_by_inspect(
    log: EvalLog, samples: Sequence[EvalSample], scores: Sequence[Score], size: int
) -> tuple[Entrant, Gaps, Spent]:
    config, wording = log.plan.config, (log.eval.metadata or {})[KEY]["wording"]
    about = (
        *([f"temperature {config.temperature:g}"] if config.temperature else []),
        *([f"reasoning {config.reasoning_effort}"] if config.reasoning_effort else []),
        *([f"{config.reasoning_tokens} tokens of reasoning"] if config.reasoning_tokens else []),
        *(f"{name} {value:g}" for name in ("top_p", "top_k") if (value := getattr(config, name)) is not None),
        *([f"{config.max_tokens} tokens"] if config.max_tokens != USUAL_TOKENS else []),
        *wording,
    )
    name = f"{log.eval.model} ({', '.join(('by Inspect', *about))})"
    causes = Counter(" ".join(sample.error.message.split())[:160] for sample in samples if sample.error)
    causes += Counter({"it was not run or not scored": size - len(scores) - causes.total()})
    unparsed, cut_off = sum(score.answer is None for score in scores), sum(is_cut_off(one.output) for one in samples)
    used = [usage for sample in samples for usage in sample.model_usage.values()]
    costs, seconds = [usage.total_cost for usage in used], tuple(filter(None, (one.output.time for one in samples)))
    cost = None if None in costs else sum(filter(None, costs))
    # Inspect counts apart the tokens that a provider cached.
    read = (one.input_tokens + (one.input_tokens_cache_read or 0) + (one.input_tokens_cache_write or 0) for one in used)
    spent = Spent(len(scores), sum(read), sum(one.output_tokens for one in used), cost, seconds)
    return Entrant(name, Side.MODEL, model=name), Gaps(causes.total(), unparsed, cut_off, 0, dict(causes)), spent
