"""Finding the final answer in a working."""

import re
from collections.abc import Iterator
from contextlib import suppress

from whywrong.maths.equality import equal
from whywrong.maths.limits import MathsError
from whywrong.maths.prose import CONNECTIVES
from whywrong.maths.rounding import is_rounding, places
from whywrong.maths.statements import given_values, is_equality, is_statement, subject
from whywrong.maths.tree import LETTERS, OPAQUE, STRUCTURE, Node, bare, is_single, joined, relation, unsigned, walk
from whywrong.maths.units import without_units
from whywrong.maths.values import evaluate, rational
from whywrong.questions import Goal
from whywrong.steps.cues import PLAIN
from whywrong.steps.notebook import Notebook
from whywrong.steps.remarks import Claim, before_checks, before_reasons, is_check, says_check

_MARKED = re.compile(r"\\boxed|####")


def note_endings(book: Notebook, line: str, claims: list[Claim]) -> None:
    """Remember what in this line would be the answer, if the working ended here."""
    if len(claims) == 1 and claims[0].cues is PLAIN and "\\" not in line and "#" not in line:
        if _could_be_answer(claims[0]) and (book.final is None or not (book.declared or is_check(book, claims))):
            book.final, book.final_step, book.declared, book.rivals = claims[0].tree, book.step, False, ()
            book.results = (*book.results[-6:], book.final)
        return
    usable = [claim for claim in claims if _could_be_answer(claim)]
    if not usable:
        return
    if len(book.task.unknowns) > 1 and not any(map(says_check, usable)):
        _note_point(book, usable)
    if len(claims) == 1 and claims[0].cues.alone and "\\" not in line and "#" not in line:
        declared = usable if usable[0].cues.declared else []
    else:
        usable = before_checks(book, before_reasons(usable))
        declared = [
            c for c in usable if c.cues.declared or _MARKED.search(line, max(c.piece.start - 9, 0), c.piece.end)
        ]
    if not declared and book.final is not None and (book.declared or is_check(book, usable)):
        return
    usable = declared[-1:] or usable
    # "She pays £6 for the 3 pens" ends with a number from the question.
    results = [c.tree for c in usable if len(usable) == 1 or c.tree not in book.task.numbers] or [usable[-1].tree]
    calculations = [tree for tree in results if is_statement(tree)]
    concludes = usable[-1].cues.alone or "so" in usable[-1].piece.lead
    chosen = calculations[-1] if calculations and not concludes else results[-1]
    if not calculations and not usable[-1].cues.alone and all(map(is_single, results)):
        chosen = _restated(book, results) or chosen
    if len(usable) > 1 and (named := _asked_by_name(book, usable)):
        chosen, results = named, [named]
    book.final, book.final_step, book.declared = chosen, book.step, bool(declared)
    book.rivals = tuple(tree for tree in results if tree is not chosen and (is_single(tree) or is_single(chosen)))
    book.results = (*book.results[-6:], *results)


def _asked_by_name(book: Notebook, claims: list[Claim]) -> Node | None:
    """The 36 of "Ben is 36 and Amy is 12", where the question ends by asking about Ben alone."""
    leads = [claim.piece.lead[-2:] for claim in claims]
    if not all(len(lead) == 2 and lead[1] in ("is", "gets", "has") and lead[0] not in CONNECTIVES for lead in leads):
        return None
    if book.task.answer is None or book.task.answer.holds & STRUCTURE:
        return None
    request = re.findall(r"\w+", re.split(r"[.?!] ", book.task.text.strip().lower())[-1])
    asked = [claim.tree for claim, lead in zip(claims, leads, strict=True) if lead[0] in request]
    return asked[0] if len(asked) == 1 and is_single(asked[0]) else None


def _note_point(book: Notebook, claims: list[Claim]) -> None:
    parts = [part for _, tree, _ in claims for part in (tree.args if tree.op in ("list", "and") else (tree,))]
    values = [relation(p.args[0], "=", p.args[-1]) for p in parts if is_equality(p) and not p.args[-1].symbols]
    is_trial = claims[0].cues.denied or not {"try", "guess", "test"}.isdisjoint(claims[0].piece.lead)
    if not is_trial and sorted(subject(value) or "" for value in values) == sorted(book.task.unknowns):
        book.points = (*book.points[-8:], joined("and", values))
        book.final_step = book.point_step = book.step


def _restated(book: Notebook, numbers: list[Node]) -> Node | None:
    """The number in a closing sentence that was just worked out, where its others went into that calculation."""
    if len(numbers) < 2 or book.final is None or not is_equality(book.final):
        return None
    used, result = set(walk(book.final.args[0])), without_units(book.final.args[-1])
    new = [number for number in numbers if without_units(number) not in used]
    return new[0] if len(new) == 1 and without_units(new[0]) == result else None


def _could_be_answer(claim: Claim) -> bool:
    fragment = claim.piece.governed and not is_statement(claim.tree)
    return not (claim.cues.aside or claim.cues.rejected or fragment or claim.tree.op == "words")


def before_its_decimal(book: Notebook) -> Iterator[Node]:
    """The exact value, where the working ends by giving it as a decimal too: `2/3 = 0.667`."""
    sides = [side for result in book.results[-2:] for side in (result.args if is_equality(result) else (result,))]
    if len(sides) > 1 and places(unsigned(sides[-1])) and not sides[-2].holds & (LETTERS | OPAQUE | STRUCTURE):
        with suppress(MathsError):
            if is_rounding(sides[-1], evaluate(sides[-2])):
                yield sides[-2]


def unused_results(results: tuple[Node, ...]) -> Iterator[Node]:
    """Calculations just before the last that nothing builds on, as when both shares are found and one was asked for."""
    for position in range(max(len(results) - 3, 0), len(results) - 1):
        result, later = results[position], results[position + 1 :]
        if is_equality(result) and not result.symbols and all(is_equality(tree) or _is_stray(tree) for tree in later):
            value = rational(without_units(result.args[-1]))
            if not any(rational(part) == value for tree in later for part in walk(tree)):
                yield result


def _is_stray(tree: Node) -> bool:
    """Whether it is a lone digit, which may be a carry or the number of the next question."""
    return bare(tree).op == "num" and len(bare(tree).text) == 1


def final_answer(book: Notebook) -> Node | None:
    """What the working ends with, with the solutions of separate cases and letters gathered."""
    final, task = book.final, book.task
    if final is not None and (letters := task.letters_of_form) and final.symbols & letters and is_statement(final):
        if task.form and all(letter in book.names for letter in letters):  # p = 3, q = -7 for (x + p)² + q
            return book.names.without(task.letters - letters).meaning(task.form)
    if book.point_step == book.final_step and not book.declared and final and final.symbols < {*task.unknowns}:
        return joined("or", book.points)
    if final is None or not is_statement(final) or not final.symbols or not book.cases or book.declared:
        return final
    if final.holds & OPAQUE or book.cases[-1] is book.given or (task.goal is Goal.SOLVE and not task.unknowns):
        return final
    wanted = set(task.unknowns) or (task.keys[0].symbols if task.keys and is_statement(task.keys[0]) else set())
    if len(wanted) > 1 and final.symbols < wanted:
        values = _latest_values(book, wanted)
        return joined("and", values) if len(values) > 1 else final
    if final.symbols != book.cases[-1].symbols:
        return next((fact for fact in reversed(book.facts) if subject(fact) in wanted), final)
    parts = [part for case in book.cases for part in (case.args if case.op == "or" and subject(case) else (case,))]
    kept = [part for part in parts if not any(_gives_same(part, gone) for gone in book.rejected)]
    if not book.formal and subject(book.cases[-1]):  # In a story, a² = 67 is no other case beside a = 8.19.
        kept = [part for part in kept if subject(part)]
    gathered = len(book.cases) > 1 or len(kept) < len(parts) or task.goal is Goal.SOLVE
    return joined("or", kept) if kept and gathered else final


def _latest_values(book: Notebook, wanted: set[str] | frozenset[str]) -> list[Node]:
    return list(
        {name: fact for fact in book.facts if (name := subject(fact)) in wanted and len(fact.symbols) == 1}.values()
    )


def _gives_same(statement: Node, other: Node) -> bool:
    name = subject(statement)
    return name is not None and name == subject(other) and equal(given_values(statement)[0], given_values(other)[0])
