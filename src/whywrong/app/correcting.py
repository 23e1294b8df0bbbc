"""The review form -> a correction, kept for a group or for one student."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from whywrong.app.forms import Form
from whywrong.app.store.database import Conflict, Db
from whywrong.app.store.edits import Act, add_edit, carried
from whywrong.app.store.markings import layers_of, settle
from whywrong.app.store.naming import name_misconception
from whywrong.app.store.responses import Stored
from whywrong.marking.corrections import KINDS, label_of
from whywrong.misconceptions import Catalogue
from whywrong.records import Correction, InputError, ItemCorrection, Kind, Marking, Source, Verdict
from whywrong.reports.points import figure, points_of

_DECIDED = (Verdict.CORRECT, Verdict.INCORRECT, Verdict.BLANK)
_LONGEST_TEXT = 2_000


def label_names(catalogue: Catalogue) -> dict[str, str]:
    """By label."""
    return {str(kind): name for kind, name in KINDS.items()} | {id: entry.name for id, entry in catalogue.items()}


def label_shown(marking: Marking, names: Mapping[str, str]) -> str:
    """Its diagnosis, as the form names it."""
    return names.get(label_of(marking) or "") or (marking.diagnosis.name if marking.diagnosis else "")


def read_label(db: Db, form: Form, shown: Marking, catalogue: Catalogue) -> str | None:
    """What the teacher chose. A new misconception is added to the store."""
    names = label_names(catalogue)
    offered = {found.name: found.id for found in shown.candidates if found.kind is Kind.MISCONCEPTION}
    labels = {_folded(name): label for label, name in names.items()}
    labels |= {_folded(name): id for name, id in offered.items()}
    labels[_folded(label_shown(shown, names))] = label_of(shown) or ""
    if new := form.text("new-name"):
        return labels.get(_folded(new)) or name_misconception(db, new, _short(form, "new-reteach"), catalogue)
    typed = form.text("label", label_shown(shown, names))
    if typed and _folded(typed) not in labels and typed not in names:
        raise InputError(f'No misconception is called "{typed[:80]}". Choose one from the list, or name a new one.')
    return labels.get(_folded(typed), typed) if typed else None


def correct(
    db: Db,
    assignment_id: int,
    shown: Stored,
    group: Sequence[Stored],
    form: Form,
    label: str | None,
    catalogue: Catalogue,
) -> int:
    """Keep what the form says of the response that it showed, and of its group unless it says not to. Give the edit."""
    whole_group = form.text("scope", "group") == "group"
    rows = group if whole_group else [shown]
    if any(row.changed > form.whole("seen") for row in rows):
        raise Conflict("This was changed in another tab, or marked again, so your correction was not saved.")
    layers = layers_of(db, rows)[shown.id]
    marking, before = shown.marking, layers.correction or Correction()
    correction = _read(form, marking, before, label)
    as_shown = _read(Form({}, []), marking, before, label_of(marking))
    points = points_of(marking)
    if correction == as_shown and correction.verdict is None and points.exact is None:
        raise InputError("Say whether it is right or wrong, or give it a score. To leave it for now, choose Next.")
    act = Act.CONFIRMED if correction == as_shown else Act.CORRECTED
    corrections = {row.id: carried(correction, marking, row.marking) for row in rows}
    # One who was set apart from a group stays a special case, which the next class does not inherit.
    id = add_edit(db, assignment_id, act, corrections, whole_group and not layers.is_personal)
    settle(db, assignment_id, rows, catalogue)
    return id


def _read(form: Form, shown: Marking, before: Correction, label: str | None) -> Correction:
    """All that the teacher now says. What the form leaves out stays as it was shown."""
    if (said := form.text("verdict", shown.verdict)) not in tuple(Verdict):
        raise InputError("Choose right, wrong, blank or can't tell.")
    verdict = Verdict(said)
    line = form.whole("line", shown.first_wrong_step or 0)
    if line > len(shown.steps):
        raise InputError(f"The working has no line {line}.")
    is_decided = verdict in _DECIDED or verdict is not shown.verdict
    hint = _short(form, "hint", shown.hint or "")
    correction = Correction(
        verdict if is_decided else before.verdict,
        line if is_decided or line or shown.first_wrong_step else None,
        label or (str(Kind.SOUND) if verdict is Verdict.CORRECT and not line else None),
        _items(form, shown),
        hint=before.hint if hint.split() == (shown.hint or "").split() else hint,
    )
    out_of = points_of(shown).out_of
    score = _score(form.text("score", "" if before.score is None else figure(before.score)), out_of)
    return correction if score is None else replace(correction, score=score, out_of=out_of)


def _items(form: Form, shown: Marking) -> tuple[ItemCorrection, ...]:
    """Those that the teacher changed, now or before. The rest are left to the rubric's checks."""
    items = []
    for place, item in enumerate(shown.grade.items if shown.grade else ()):
        applies = {"yes": True, "no": False}.get(form.text(f"item-{place}"), item.applies)
        if applies is not None and (applies != item.applies or item.source is Source.TEACHER):
            items.append(ItemCorrection(item.id, applies, item.text))
    return tuple(items)


def _score(text: str, out_of: float) -> float | None:
    if not text:
        return None
    plain = text.replace(",", ".").replace("½", ".5").replace(" .", ".")
    if not (len(plain) < 12 and plain.replace(".", "", 1).isdecimal() and float(plain) <= out_of):
        raise InputError(f'The score must be a number from 0 to {figure(out_of)}, such as 0.5, not "{text[:20]}".')
    return float(plain)


def _short(form: Form, name: str, default: str = "") -> str:
    if len(text := form.text(name, default)) > _LONGEST_TEXT:
        raise InputError(f"A hint or a note may have {_LONGEST_TEXT:,} characters. Shorten it.")
    return text


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
