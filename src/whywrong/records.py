"""The nouns that every package shares: what a student handed in, and what we made of it."""

from dataclasses import dataclass
from enum import StrEnum

from whywrong.transcripts import Transcript

LIKELY = 0.5
"""A trained model asserts nothing unless it is more likely than not."""

Marks = int | float
"""Whole marks are written as 2 and not as 2.0, also once they have been stored or sent."""


class InputError(Exception):
    """A file or option that cannot be used. The message is one line: the file, the cause and the remedy."""


class Verdict(StrEnum):
    """What we know of the final answer."""

    CORRECT = "correct"
    INCORRECT = "incorrect"
    UNSURE = "unsure"
    UNREADABLE = "unreadable"
    BLANK = "blank"


class Status(StrEnum):
    """What we know of one step."""

    VALID = "valid"
    WRONG = "wrong"
    UNCHECKED = "unchecked"


class Kind(StrEnum):
    """The sort of explanation that a diagnosis gives."""

    MISCONCEPTION = "misconception"
    SLIP = "slip"
    SOUND = "sound"
    UNCLEAR = "unclear"


class Source(StrEnum):
    """Where a judgement came from."""

    RULE = "rule"
    MATCH = "match"
    MODEL = "model"
    LLM = "llm"
    TEACHER = "teacher"


@dataclass(frozen=True, slots=True)
class Question:
    """A problem as it was set. Every field is optional."""

    id: str | None = None
    """The teacher's name for it, kept as text."""
    text: str = ""
    """The problem."""
    key: str = ""
    """The right answer. Where it is empty and the problem is a calculation, we work it out."""
    solution: str = ""
    """A worked solution."""
    topic: str = ""
    """The topic, which helps to match a catalogue."""


@dataclass(frozen=True, slots=True)
class Response:
    """One student's work on one question."""

    question: Question = Question()
    """What was asked."""
    working: str = ""
    """The student's lines or explanation."""
    answer: str = ""
    """The final answer, where it was given apart from the working."""
    id: str | None = None
    """The row's name, kept as text."""
    student: str | None = None
    """The student's name or id, kept as text."""
    class_id: str | None = None
    """Evidence is pooled among responses that share this."""
    doubt: str = ""
    """Why the file may not hold what the student wrote, such as a fraction that a spreadsheet made a date."""
    scan: str = ""
    """The path of an image or PDF that holds the work."""
    transcript: Transcript | None = None
    """The lines that were read from paper, which `working` then holds as text. With one, nothing is read again."""
    flattened: bool = False
    """Whether it came by a platform that drops superscripts, so that `32` may have been 3²."""


@dataclass(frozen=True, slots=True)
class Labelled:
    """A response, with what a person says explains it."""

    response: Response
    """The work."""
    label: str
    """A misconception's id, or `sound`, `slip` or `unclear`."""

    @property
    def kind(self) -> Kind:
        return kind_of(self.label)


def is_sure_enough(kind: Kind, chance: float, threshold: float) -> bool:
    """Whether a trained model may assert its best label. The threshold is there to limit false alarms."""
    return chance > (threshold if kind is Kind.MISCONCEPTION else LIKELY)


def kind_of(label: str) -> Kind:
    """The sort of explanation that a label gives."""
    return Kind(label) if label in (Kind.SOUND, Kind.SLIP, Kind.UNCLEAR) else Kind.MISCONCEPTION


@dataclass(frozen=True, slots=True)
class Step:
    """One line of a working, judged from the lines before it."""

    text: str
    """The line, which is ``working[start:end]``."""
    start: int
    """Offset of its first character in the working."""
    end: int
    """Offset just past its last character."""
    status: Status
    """Whether it follows."""
    reason: str | None = None
    """Why it is wrong or unchecked."""
    source: Source = Source.RULE
    """What judged it."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """One explanation of a response."""

    id: str
    """A catalogue entry's id, or the name of a kind of slip."""
    name: str
    """The explanation in plain words."""
    kind: Kind
    """A misconception, a slip, sound work, or an error that nothing explains."""
    confidence: float
    """From 0 to 1."""
    source: Source
    """What proposed it."""
    evidence: str
    """What a teacher can check at a glance."""

    @property
    def label(self) -> str:
        """What a person would label it: every sort of slip is `slip`."""
        return self.id if self.kind is Kind.MISCONCEPTION else str(self.kind)


@dataclass(frozen=True, slots=True)
class GradedItem:
    """One item of a rubric, as it stands for one response."""

    id: str
    """Its name in the rubric."""
    text: str
    """What it says."""
    points: Marks
    """What it adds where it applies. A deduction is negative."""
    applies: bool | None
    """None while it is open: nothing could decide it, so a person must."""
    step: int | None
    """1-based index of the step that decided it, where one did."""
    reason: str
    """Why it applies, does not, or is open."""
    source: Source | None
    """What decided it; None while it is open."""
    estimate: Marks | None = None
    """While it is open, the share of its points that the provisional score counts."""


@dataclass(frozen=True, slots=True)
class Grade:
    """What a response is worth by its rubric."""

    score: Marks
    """Exact where `low` equals `high`. Otherwise it is provisional: an estimate between them."""
    out_of: Marks
    """Full marks."""
    items: tuple[GradedItem, ...]
    """In the rubric's order."""
    low: Marks
    """The score if every open item goes against the student."""
    high: Marks
    """The score if every open item goes their way."""

    @property
    def settled(self) -> bool:
        """Whether every item is decided."""
        return all(item.applies is not None for item in self.items)


@dataclass(frozen=True, slots=True)
class ItemCorrection:
    """A teacher's decision on one item of a rubric."""

    id: str
    """The item's name in the rubric."""
    applies: bool
    """What they decided."""
    text: str = ""
    """What the item said then, by which it is found again after the rubric is edited."""


@dataclass(frozen=True, slots=True)
class Correction:
    """What a teacher says of one response. It outranks everything else. A field that is None is left to us."""

    verdict: Verdict | None = None
    """Of the final answer."""
    first_wrong_step: int | None = None
    """1-based index into the steps, or 0 where no line is wrong."""
    label: str | None = None
    """A misconception's id, or `sound`, `slip` or `unclear`."""
    items: tuple[ItemCorrection, ...] = ()
    """The rubric items that they decided."""
    score: float | None = None
    """In place of the sum of the items."""
    out_of: float | None = None
    """Full marks when they gave that score."""
    hint: str | None = None
    """For the student. Empty for none."""


@dataclass(frozen=True, slots=True)
class Marking:
    """Everything that we say about one response."""

    id: str | None
    """As given."""
    student: str | None
    """As given."""
    question_id: str | None
    """As given."""
    verdict: Verdict
    """Of the final answer."""
    reason: str | None = None
    """Why, where the verdict is not correct."""
    steps: tuple[Step, ...] = ()
    """The lines of the working, in order."""
    first_wrong_step: int | None = None
    """1-based index into ``steps``. A right answer can have one."""
    candidates: tuple[Diagnosis, ...] = ()
    """Explanations, best first."""
    diagnosis: Diagnosis | None = None
    """The candidate that we assert, where one is sure enough."""
    hint: str | None = None
    """Text for the student that does not give the answer away."""
    grade: Grade | None = None
    """The score by rubric; null without one."""
    needs_review: bool = False
    """True where a person should look."""
    transcript: str | None = None
    """For a scan, the text that was read."""
    key: str | None = None
    """The right answer that was marked against: the teacher's, or the one that we worked out."""
    answer: str | None = None
    """The student's final answer, as we found it."""
    key_doubt: str | None = None
    """Why the question's key may be wrong. The same sentence for each response to it."""
    source: Source = Source.RULE
    """What the verdict rests on: `llm` where a language model worked out the key."""
    notes: tuple[str, ...] = ()
    """For the teacher: why a model left something undecided, or why the row was flagged."""

    @property
    def misconception(self) -> Diagnosis | None:
        """The diagnosis, where it is one."""
        return self.diagnosis if self.diagnosis and self.diagnosis.kind is Kind.MISCONCEPTION else None
