"""What a model's free reply says. Each parser gives None where it can't tell, and none has a default."""

import re
from fractions import Fraction

from whywrong.models.llm import Written

RUNS_ON = ("\nProblem:", "\nStudent:")
"""Where a model that carries on a text has begun to write the next example, or the other speaker's turn."""
_TAG = "think|thinking|thought|reasoning"
_THOUGHTS_END = re.compile(rf"</(?:{_TAG})>|\[/think\]|<\|channel\|>final<\|message\|>", re.I)
_THOUGHTS_START = re.compile(rf"<(?:{_TAG})>|\[think\]|<\|channel\|>analysis", re.I)
_MARKUP = (
    (r"\\(?:text\w*|mathrm|mathbf)\{([^{}]*)\}", r"\1"),
    (r"\{,\}|,\\!|(?<=\d)(?:\\,|[\u2009\u202f])(?=\d{3})", ","),
    (r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"\\boxed\{([^{}]*)\}", r"\nAnswer: \1\n"),
    (r"(?m)^ *#### *(?=\S{1,20}$)", "Answer: "),
    (r"<answer>", "\nAnswer: "),
    (r"(?m)^ *(?:#+|>) *|\*\*|__|`+|\\[()\[\]]|\\?[$£€]|</answer>|\"|(?<!\w)[*_](?=\w)|(?<=[\w.])[*_](?!\w)", ""),
    (r"−", "-"),
)
_NUMBER = re.compile(
    r"(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)(?:\.\d{1,30})?|\d{1,30}/[1-9]\d{0,30}|\d{0,30}\.\d{1,30}|\d{1,30})"
)
_ANSWER = "answer|verdict"
_YES_OR_NO = re.compile(r"\W*(yes|no)\b(?! (?:one|matter|longer|more|other|need|way)\b)", re.I)
_FAULT = r"(?:mistakes?|errors?)"
_SOUND = re.compile(
    rf"\b(?:no|not an?|any) {_FAULT}|(?<!not )(?<!n't )\bcorrect\b(?! (?:answer|solution|way|one))", re.I
)
_FLAWED = re.compile(rf"(?<!not )\b(?:incorrect|wrong|an? {_FAULT})\b|(?:\bnot|n't) correct\b", re.I)
_ALL_SOUND = re.compile(rf"\bno {_FAULT}|\b(?:all (?:the )?steps are|the solution is) correct\b|^\W*none\b", re.I)
_BLAMES = (
    re.compile(rf"(?<!no )\b(?:{_FAULT}|(?:wrong|incorrect) step)\b[^.\n\d]{{0,40}}\bstep (\d{{1,4}})\b", re.I),
    re.compile(rf"\bstep (\d{{1,4}}) (?:is|has|contains) (?:wrong|incorrect|an? {_FAULT}|the first)", re.I),
)
_BARE_STEP = re.compile(r"\W*(?:step )?(\d{1,4})(?![\d/]|[.,]\d)", re.I)
_BULLET = re.compile(r"^\s*(?:[-*•]|\(?\d{1,2}[.)]|(?:Q|question|step) ?\d{1,2}[.:)])\s+", re.I)


def spoken(reply: Written) -> str:
    """The reply without its thoughts, and without anything that it ran on into."""
    text = _THOUGHTS_START.split(_THOUGHTS_END.split(reply.text)[-1])[0].strip()
    return re.split("|".join(RUNS_ON), text)[0].strip()


def final_number(reply: Written) -> str | None:
    """The number that it calls its answer, or else its last. The last number of half a reply is no answer."""
    text = _plain(reply)
    for said in _labelled(_ANSWER, text):
        if found := _NUMBER.search(re.split(r"\. |\(", said)[0].rpartition("=")[2]):
            return _exact(found[0])
    numbers = [] if reply.is_cut_off else _NUMBER.findall(text)
    return _exact(numbers[-1]) if numbers else None


def has_mistake(reply: Written) -> bool | None:
    """The reply to "is there a mistake?". One that says both, as "Yes, it is correct" does, says neither."""
    text = _plain(reply)
    for said in [*_labelled(_ANSWER, text), *_ends(text, reply)]:
        if found := _YES_OR_NO.match(said):
            is_yes = found[1].lower() == "yes"
            return None if _findings(re.split(r"[.!] ", said)[0]) == {not is_yes} else is_yes
    for said in [*_labelled(_ANSWER, text), *([] if reply.is_cut_off else [text])]:
        if len(findings := _findings(said)) == 1:
            return findings.pop()
    return None


def wrong_step(reply: Written) -> int | None:
    """The number of the first wrong step, or 0 for none."""
    text = _plain(reply)
    labelled = _labelled(f"{_ANSWER}|first (?:wrong|incorrect) step", text)
    for said in (*labelled, *(line for line in _ends(text, reply) if _BARE_STEP.fullmatch(line.rstrip(". ")))):
        if (found := _BARE_STEP.match(said)) or _ALL_SOUND.match(said):
            return int(found[1]) if found else 0
    blamed = {int(number) for pattern in _BLAMES for number in pattern.findall(text)}
    if not reply.is_cut_off and _ALL_SOUND.search(text) and not _FLAWED.search(text):
        blamed.add(0)
    return blamed.pop() if len(blamed) == 1 else None


def listed(reply: Written) -> tuple[str, ...] | None:
    """Its lines, without their bullets or numbers."""
    lines = (_BULLET.sub("", line.replace("**", "")).strip() for line in spoken(reply).splitlines())
    return tuple(filter(None, lines)) or None


def next_turn(reply: Written) -> str | None:
    """What the tutor says, without the name of the speaker."""
    return re.sub(r"(?i)^\W*(?:teacher|tutor)\W*:[* ]*", "", spoken(reply)).strip() or None


def choices(reply: Written, label: str, options: int) -> list[int]:
    """The numbers listed after a label, each once, that are among the options."""
    for said in _labelled(label, _plain(reply)):
        numbers = map(int, re.findall(r"(?:^\W*|[,;>] *(?:and )?|(?<=\d) +)(\d{1,5})\b", said))
        if found := list(dict.fromkeys(number for number in numbers if 1 <= number <= options)):
            return found
    return []


def yes_or_no(reply: Written, label: str) -> bool | None:
    found = (_YES_OR_NO.match(said) for said in _labelled(label, _plain(reply)))
    return next((one[1].lower() == "yes" for one in found if one), None)


def _plain(reply: Written) -> str:
    text = spoken(reply)
    for pattern, plain in _MARKUP:
        text = re.sub(pattern, plain, text)
    return text.strip()


def _labelled(label: str, text: str) -> list[str]:
    """The rest of each line that has the label, or the next line if there is no rest. The last comes first."""
    pattern = rf"(?<!student's )(?<!their )\b(?:{label})(?: is\b:?| ?[:=])(?=\s*(.+))"
    return re.findall(pattern, text, re.I)[::-1]


def _ends(text: str, reply: Written) -> list[str]:
    lines = text.splitlines()
    return lines[:1] if reply.is_cut_off else [*lines[-1:], *lines[:1]]


def _findings(text: str) -> set[bool]:
    return {is_flawed for is_flawed, words in ((True, _FLAWED), (False, _SOUND)) if words.search(text)}


def _exact(number: str) -> str:
    return str(Fraction(number.replace(",", "")))
