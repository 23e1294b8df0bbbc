"""Who reads the pages, and on what terms a page may leave this machine."""

import re
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from whywrong.extras import needing
from whywrong.records import InputError
from whywrong.transcripts import Box

if TYPE_CHECKING:
    from whywrong.models.llm import LanguageModel

LOCAL = "local"
DEFAULT_MODEL = "ibm-granite/granite-docling-258M"


@dataclass(frozen=True, slots=True)
class ScanSettings:
    reader: str | None = None
    """`local`, or a Hugging Face model or folder to run here. Left out, it is the language model if there is one."""
    name_area: Box | None = None
    """Where names are written. It is blanked on every page before any reader sees it."""
    send_names: bool = False
    """Whether the user has agreed that a remote model may see pages as they are."""


def parse_name_area(text: str) -> Box:
    """From `top:12`, or from the left, top, right and bottom edges: all in percent of the page."""
    spelled = text.lower().replace("%", "").strip()
    strip = re.fullmatch(r"top[:= ]*(.+)", spelled)
    try:
        edges = ("0", "0", "100", strip[1]) if strip else re.split(r"[,; ]+", spelled)
        left, top, right, bottom = (float(edge) / 100 for edge in edges)
    except ValueError:
        left = top = right = bottom = 0
    # An area under a hundredth of the page was given in fractions, and would hide nothing.
    if not (0 <= left < right - 0.01 and 0 <= top < bottom - 0.01 and max(right, bottom) <= 1):
        raise InputError(
            f'the name area "{text[:40]}" is not a part of the page. '
            "Give it in percent: top:12, or left,top,right,bottom as in 50,0,100,12"
        )
    return Box(left, top, right, bottom)


def needs_consent(settings: ScanSettings, llm: "LanguageModel | None") -> bool:
    """Whether reading would send pages, names and all, to another machine without the user's say."""
    return llm is not None and is_reader(settings, llm) and not may_see_pages(settings, llm)


def is_reader(settings: ScanSettings, llm: "LanguageModel") -> bool:
    """The models that run in this process or at Tinker take no pictures."""
    return settings.reader is None and llm.endpoint.protocol not in ("hf", "tinker")


def may_see_pages(settings: ScanSettings, llm: "LanguageModel") -> bool:
    return settings.name_area is not None or settings.send_names or runs_here(llm)


def runs_here(llm: "LanguageModel") -> bool:
    # Ollama passes a model named so on to its own service.
    is_passed_on = llm.endpoint.hosted or llm.endpoint.model.endswith(("-cloud", ":cloud"))
    return llm.endpoint.is_on_this_computer and not is_passed_on


def require_extra(extra: str = "scans") -> None:
    """Name `handwriting`, which includes `scans`, where that would be asked for next."""
    with needing(extra, "Reading photos and PDFs"):
        for module in ("images", "cleaning"):
            import_module(f"{__package__}.{module}")
