"""A language model is asked only once the teacher has agreed to what goes, to whom, and at what cost."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from whywrong.app.desk import Desk
from whywrong.app.forms import Form
from whywrong.app.store.database import Conflict
from whywrong.models.llm import Cause, Image, LanguageModel, Prompt
from whywrong.records import InputError, Response
from whywrong.scans import ScanSettings, parse_name_area
from whywrong.scans.settings import runs_here
from whywrong.tables.receipt import counted
from whywrong.transcripts import Box


@dataclass(frozen=True, slots=True)
class _AnyReply:
    text: str


def is_remote(llm: LanguageModel) -> bool:
    return bool(llm.endpoint.url) and not runs_here(llm)


def recipient(llm: LanguageModel) -> str:
    """Names the model and where it is. A job keeps this as its consent."""
    return f"{llm.settings.name} at {urlsplit(llm.endpoint.url).netloc or 'this computer'}"


def offered_model(desk: Desk) -> LanguageModel:
    if desk.llm is None:
        raise InputError("No language model is set up. Start whywrong with one: whywrong serve --llm provider:model")
    return desk.llm


def rehearsal(desk: Desk) -> LanguageModel:
    """One that counts what it would send, and sends nothing."""
    return LanguageModel(replace(offered_model(desk).settings, dry_run=True))


def cost_of_a_page(desk: Desk) -> float | None:
    """In dollars, with the reply at its longest. None where the price is unknown."""
    with rehearsal(desk) as llm:
        llm.ask(Prompt("", "", images=(Image(b"", "image/jpeg"),)), _AnyReply).result()
    return llm.usage.cost


def agreed_to(desk: Desk, form: Form) -> str:
    """The consent that a form gives."""
    if (consent := form.text("consent")) != recipient(offered_model(desk)):
        raise Conflict("The language model is not the one that this page named, so nothing was sent.")
    return consent


def scan_terms(form: Form, llm: LanguageModel | None) -> ScanSettings:
    """What of each page a form lets a model see. For a remote one, it must say."""
    choice = form.text("names")
    if llm and is_remote(llm) and choice not in ("blank", "send"):
        raise InputError("Names are written on pages. Say how much to blank out, or agree to send them as they are.")
    name_area = parse_name_area(f"top:{form.text('top')}") if choice == "blank" else None
    return ScanSettings(None, name_area, choice == "send")


def may_hold_a_name(response: Response, name_area: Box | None) -> bool:
    """Whether a line of its transcript was read from the strip that is to be blanked, or from we don't know where."""
    if name_area is None or response.transcript is None:
        return False
    return any(line.box.top < name_area.bottom if line.box else line.is_as_read for line in response.transcript.written)


@contextmanager
def agreed_model(desk: Desk, consent: str | None) -> Iterator[LanguageModel | None]:
    """A model of its own for one job, so that the cap and any failure are that job's."""
    if consent is None:
        yield None
        return
    if desk.llm is None or recipient(desk.llm) != consent:
        raise InputError(f"You agreed to {consent}, but whywrong was started again without it. Nothing more was sent.")
    with LanguageModel(desk.llm.settings) as llm:
        yield llm
        if llm.stopped and llm.stopped.cause is Cause.UNUSABLE:
            raise InputError(f"{llm.stopped.detail}.")


def usage_in_words(llm: LanguageModel) -> str:
    usage = llm.usage
    cost = "" if usage.cost is None else f", for ${usage.cost:,.2f}"
    causes = "; ".join(f"{cause} ({number:,})" for cause, number in usage.undecided.most_common())
    left = f" Left undecided: {causes}." if causes else ""
    return f"{llm.settings.name} was sent {counted(usage.requests, 'request')}{cost}.{left}"
