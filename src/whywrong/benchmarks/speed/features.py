"""The matrix: each feature, the inputs that it is timed on, and its way through each interface."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from whywrong.benchmarks.speed import commands, exports, inputs, library, peers, routes
from whywrong.benchmarks.speed.inputs import WRONG, Make
from whywrong.benchmarks.speed.work import Way


@dataclass(frozen=True, slots=True)
class Input:
    noun: str
    """One of its items. A name with "invented" or "four-line" in it is synthetic."""
    size: int
    make: Make
    peers: Mapping[str, Way] = field(default_factory=dict)
    """By name."""


@dataclass(frozen=True, slots=True)
class Feature:
    inputs: tuple[Input, ...]
    library: Way
    command: Way | None
    """None where there is no such interface."""
    http: Way | None
    note: str = ""
    """What a time includes, where that is not plain."""


def _small_and_large(
    noun: str, small: int, large: int, make: Make, others: Mapping[str, Way] = {}
) -> tuple[Input, ...]:
    return Input(f"invented {noun}", small, make), Input(f"invented {noun}", large, make, others)


def _marked(*some: Input, note: str = "") -> Feature:
    return Feature(some, library.marking, commands.marking, routes.marking, note)


def _importer(make: Make, has_command: bool = True, has_peer: bool = True) -> Feature:
    note = "The command is `mark` as far as its receipt; HTTP is from the upload to the page that confirms it."
    some = _small_and_large("response", 100, 10_000, make, {"pandas": peers.pandas} if has_peer else {})
    return Feature(some, library.importing, commands.importing if has_command else None, routes.importing, note)


def _export(make: Make, call: Way, route: Way, has_command: bool = True) -> Feature:
    note = "The library and HTTP start from marked work. The command is all of `mark --out`, marking included."
    some = _small_and_large("response", 100, 1_500, make)
    return Feature(some, call, commands.reporting if has_command else None, route, note)


_CHECKERS = {"Math-Verify": peers.math_verify, "SymPy": peers.sympy}
_OFFLINE = "The bench downloads no model, so use this feature once before timing it."
_FOUR_LINES = "The four-line workings are the five kinds that the engine is tuned on."

FEATURES = {
    "compare": Feature(
        (
            *_small_and_large("pair", 1, 3_000, inputs.pairs, _CHECKERS),
            Input("other graders' pair", 311, inputs.graders_pairs, {"Math-Verify": peers.math_verify}),
        ),
        library.comparing,
        commands.marking,
        routes.marking,
        "Only the library has `compare` alone. The others mark a key and an answer, and so diagnose it too.",
    ),
    "steps": _marked(
        *_small_and_large("sound working", 1, 2_000, inputs.workings(0), _CHECKERS),
        Input("four-line sound working", 2_000, inputs.four_lines(0)),
        Input("GSM8K solution", 500, inputs.gsm8k),
        Input("ProcessBench solution", 100, inputs.processbench),
        note=_FOUR_LINES,
    ),
    "diagnosis": _marked(
        *_small_and_large("wrong working", 1, 800, inputs.workings(1)),
        Input("four-line wrong working", 1_000, inputs.four_lines(1)),
        Input("four-line mixed working", 2_000, inputs.four_lines(WRONG)),
        Input("Eedi wrong option", 800, inputs.eedi_options),
        Input("StepVerify working", 300, inputs.stepverify),
        note=f"Of mixed workings, {WRONG:.0%} are wrong.",
    ),
    "matching": _marked(
        *_small_and_large("wrong working", 1, 200, inputs.with_own_names, {"transformers": peers.embedder}),
        Input("Eedi wrong option", 100, inputs.with_eedi_names),
        note=f"Each time includes embedding the list: the built-in names, or Eedi's. {_OFFLINE}",
    ),
    "rubric": _marked(
        *_small_and_large("script", 1, 2_000, inputs.scripts), Input("RealMath script", 50, inputs.realmath)
    ),
    "classifier": _marked(
        Input("MAP explanation", 1, inputs.explanations),
        Input("MAP explanation", 5_000, inputs.explanations, {"transformers": peers.classifier}),
        note="With no --model, a --quick one is trained first.",
    ),
    "transcription": Feature(
        _small_and_large("line", 1, 3, inputs.photos),
        library.transcribing,
        commands.transcribing,
        routes.transcribing,
        f"Each time includes loading the reader. HTTP is from the upload to the class page. {_OFFLINE}",
    ),
    "hints": Feature(
        _small_and_large("dialogue", 1, 150, inputs.workings(1)),
        library.tutoring,
        commands.tutoring,
        routes.tutoring,
        "A dialogue is the opening hint and three more turns.",
    ),
    "rater": Feature(
        (
            *_small_and_large("tutor turn", 1, 1_000, inputs.replies, {"transformers": peers.rater}),
            Input("MRBench tutor turn", 1_000, inputs.mrbench),
        ),
        library.rating,
        commands.rating,
        None,
    ),
    **{
        f"import_{ending}": _importer(inputs.exported(f"work.{ending}", exports.long_layout))
        for ending in ("csv", "xlsx", "jsonl", "parquet", "zip")
    },
    "import_google_forms": _importer(inputs.exported("work.csv", exports.GOOGLE_FORMS)),
    "import_microsoft_forms": _importer(inputs.exported("work.xlsx", exports.MICROSOFT_FORMS)),
    "import_moodle_quiz": _importer(inputs.exported("work.csv", exports.MOODLE_QUIZ)),
    "import_moodle_worksheet": _importer(inputs.exported("work.csv", exports.MOODLE_WORKSHEET, 1)),
    "import_canvas_classic": _importer(inputs.exported("work.csv", exports.CANVAS_CLASSIC)),
    "import_canvas_new": _importer(inputs.exported("work.csv", exports.CANVAS_NEW)),
    "import_gradescope": _importer(inputs.exported("1_Equations.csv", exports.GRADESCOPE, 1)),
    "import_pasted": _importer(inputs.exported("work.txt", exports.pasted, 1), has_command=False, has_peer=False),
    "report": Feature(
        (
            *_small_and_large("response", 100, 1_500, inputs.marked()),
            Input("four-line response", 1_500, inputs.marked(is_varied=False)),
        ),
        library.report,
        commands.reporting,
        routes.reporting,
        "The library starts from marked work. The command and HTTP go from the file to the report or the class page.",
    ),
    "export_marksheet": _export(inputs.marked(), library.marksheet, routes.page("markbook")),
    "export_slips": _export(inputs.marked(), library.slips, routes.page("slips"), has_command=False),
    "export_canvas": _export(inputs.marked(exports.CANVAS_GRADEBOOK), library.to_canvas, routes.sent_back("canvas")),
    "export_moodle": _export(inputs.marked(exports.MOODLE_WORKSHEET), library.to_moodle, routes.sent_back("moodle")),
}
