"""The ``--llm`` options that several commands share, and the account of what the model was asked."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whywrong.records import InputError

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel, Price

_Chosen = dict[str, Any]


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


@dataclass(frozen=True, slots=True)
class _Options:
    """Named as in `Settings`, which holds the defaults, and which a run without a model need not import."""

    name: Annotated[str | None, _option("--llm", "PROVIDER:MODEL", "A language model, for what is left open.")] = None
    url: Annotated[str | None, _option("--llm-url", "URL", "An OpenAI-compatible server that runs it.")] = None
    samples: Annotated[int | None, _option("--samples", "N", "Replies that vote on each judgement.")] = None
    cap: Annotated[float | None, _option("--max-cost", "DOLLARS", "The most to spend on the model.")] = None
    price: Annotated[str | None, _option("--llm-price", "IN,OUT", "Dollars for a million tokens.")] = None
    concurrency: Annotated[int | None, _option("--llm-concurrency", "N", "Requests in flight at once.")] = None
    timeout: Annotated[float | None, _option("--llm-timeout", "SECONDS", "How long to wait for a reply.")] = None
    max_tokens: Annotated[int | None, _option("--llm-max-tokens", "N", "The longest reply.")] = None
    temperature: Annotated[float | None, _option("--temperature", "T", "How freely the model samples.")] = None
    reasoning: Annotated[str | None, _option("--reasoning", "EFFORT", "none, minimal, low, medium or high.")] = None
    completion: Annotated[bool | None, typer.Option("--completion", help="Prompt with no chat template.")] = None
    dry_run: Annotated[bool | None, typer.Option("--dry-run", help="Estimate the model's cost; send nothing.")] = None


def with_llm_options(
    command: Callable[..., None], defaults: Callable[[_Chosen, _Chosen], _Chosen] = lambda *_: {}
) -> Callable[..., None]:
    """Give a command the options. Its parameter `llm` receives the open model, or None.

    `defaults` takes the command's other arguments and the settings that were given, and gives those that suit them.
    """

    @wraps(command)
    def run(**arguments: Any) -> None:
        options = {field.name: arguments.pop(f"llm_{field.name}") for field in fields(_Options)}
        given = {name: value for name, value in options.items() if value is not None}
        if not given:
            return command(**arguments, llm=None)
        with _opened(defaults(arguments, given) | given) as model:
            try:
                command(**arguments, llm=model)
            finally:
                _account_for(model)
        return _fail_if_unusable(model)

    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "llm"]
    added = [
        inspect.Parameter(f"llm_{field.name}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=field.type)
        for field in fields(_Options)
    ]
    run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return run


def _opened(given: dict[str, Any]) -> "LanguageModel":
    from whywrong.models.llm import LanguageModel, Settings
    from whywrong.models.llm.settings import Reasoning

    if "name" not in given:
        raise InputError("no language model is named for those options. Add --llm provider:model")
    if "price" in given:
        given["price"] = _price(given["price"])
    if "reasoning" in given:
        if given["reasoning"] not in list(Reasoning):
            raise InputError(f"--reasoning takes one of {', '.join(Reasoning)}.")
        given["reasoning"] = Reasoning(given["reasoning"])
    return LanguageModel(Settings(**given))


def _price(text: str) -> "Price":
    from whywrong.models.llm import Price

    try:
        input_price, output_price = map(float, text.split(","))
    except ValueError:
        raise InputError("--llm-price takes dollars for a million tokens in and out, such as 0.25,2") from None
    return Price(input_price, output_price)


def _account_for(model: "LanguageModel") -> None:
    usage = model.usage
    at_most = "at most " if usage.cost and (usage.unmeasured or model.settings.dry_run) else ""
    unknown = usage.cost is None and usage.requests > 0
    cost = "an unknown cost (give --llm-price)" if unknown else f"{at_most}${usage.cost or 0:,.4f}"
    requests = f"{usage.requests:,} request{'s' * (usage.requests != 1)}"
    if model.settings.dry_run:
        print(
            f"Dry run of {model.settings.name}: {requests} to send, and {usage.cached:,} from the cache. About"
            f" {usage.input_tokens:,} tokens in and at most {usage.output_tokens:,} out, for {cost}."
        )
    elif usage.requests or usage.cached:
        print(
            f"{model.settings.name}: {requests}, and {usage.cached:,} from the cache; {usage.input_tokens:,} tokens in"
            f" and {usage.output_tokens:,} out, for {cost}.",
            file=sys.stderr,
        )
    if usage.undecided and not model.settings.dry_run:
        causes = "; ".join(f"{cause} ({count:,})" for cause, count in usage.undecided.most_common())
        print(f"Left undecided: {causes}. A rerun asks only for these.", file=sys.stderr)


def _fail_if_unusable(model: "LanguageModel") -> None:
    """After the results are out, so that a wrong address or key costs no row."""
    from whywrong.models.llm import Cause

    if model.stopped and model.stopped.cause is Cause.UNUSABLE:
        raise InputError(f"{model.stopped.detail}. What exact checks left open is still undecided.")
