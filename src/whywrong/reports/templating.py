"""The Jinja environment that every page shares."""

from functools import lru_cache

from jinja2 import BaseLoader, Environment, StrictUndefined

from whywrong.records import Source, Verdict
from whywrong.reports.marked import Outcome
from whywrong.reports.points import figure
from whywrong.reports.typesetting import typeset
from whywrong.reports.wording import APPLIES, clip, listed
from whywrong.tables.receipt import counted

_SYMBOLS = {
    Outcome.RIGHT: "✓",
    Outcome.FLAWED: "(✓)",
    Outcome.WRONG: "✗",
    Outcome.UNSURE: "?",
    Outcome.UNREADABLE: "??",
    Outcome.BLANK: "–",
}
_SOURCES = {
    Source.MATCH: "matched by wording",
    Source.MODEL: "from a trained model",
    Source.LLM: "from a language model",
    Source.TEACHER: "from the teacher",
}
"""Named beside a judgement that exact maths did not make."""
_LINES_KEPT = 4_096


def environment(loader: BaseLoader) -> Environment:
    """Escapes everything, and knows how to show maths, marks and outcomes."""
    made = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    # A class writes the same lines again and again.
    made.filters.update(
        typeset=lru_cache(_LINES_KEPT)(typeset), clip=clip, figure=figure, counted=counted, listed=listed
    )
    made.globals.update(symbols=_SYMBOLS, applies=APPLIES, sources=_SOURCES, Outcome=Outcome, Verdict=Verdict)
    return made
