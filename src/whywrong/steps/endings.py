"""Finding the final answer in a working."""

import re

from whywrong.maths.equality import equal
from whywrong.maths.reading import Piece
from whywrong.maths.statements import given_values, is_statement, subject
from whywrong.maths.tree import Node, bare, joined
from whywrong.questions import Goal
from whywrong.steps.cues import Cues
from whywrong.steps.links import is_single
from whywrong.steps.notebook import Notebook

_MARKED = re.compile(r"\\boxed|####")


def note_endings(book: Notebook, line: str, pieces: list[tuple[Piece, Node, Cues]]) -> None:
    """Remember what in this line would be the answer, if the working ended here."""
    usable = [(p, tree, c) for p, tree, c in pieces if not c.aside and not c.rejected and tree.op != "words"]
    declared = [
        entry for entry in usable if entry[2].declared or _MARKED.search(line, max(entry[0].start - 9, 0), entry[0].end)
    ]
    if not declared and book.final is not None:
        checking = any(word.startswith(("check", "verif")) for piece, _, _ in pieces for word in piece.lead)
        if (
            checking
            or book.declared
            or (book.task.goal is Goal.SOLVE and book.cases and not _mentions_letters(book, usable))
        ):
            return
    if not usable:
        return
    usable = declared[-1:] or usable
    results = [tree for _, tree, _ in usable if not is_single(tree) or tree not in book.task.numbers] or [usable[-1][1]]
    calculations = [tree for tree in results if is_statement(tree)]
    chosen = results[-1]
    if calculations and not usable[-1][2].alone and "so" not in usable[-1][0].lead:
        chosen = calculations[-1]
    book.final, book.final_step, book.declared = chosen, book.step, bool(declared)
    book.rivals = tuple(tree for tree in results if tree is not chosen and (is_single(tree) or is_single(chosen)))


def _mentions_letters(book: Notebook, usable: list[tuple[Piece, Node, Cues]]) -> bool:
    """Whether a line in solving is about the unknowns, or is a lone value; not a check or a side calculation."""
    for _, tree, cues in usable:
        if is_statement(tree) and not tree.symbols.isdisjoint(book.task.unknowns) and not cues.supposed:
            return True
    solved = all(map(subject, book.cases))
    return not solved and any(not tree.symbols and cues.alone for _, tree, cues in usable)


def final_answer(book: Notebook) -> Node | None:
    """What the working ends with, with the solutions of separate cases and letters gathered."""
    final = book.final
    if final is None or not is_statement(final) or not book.cases or book.declared:
        return final
    wanted = set(book.task.unknowns) or (
        book.task.keys[0].symbols if book.task.keys and is_statement(book.task.keys[0]) else set()
    )
    if len(wanted) > 1 and not (bare(final).op != "rel" and final.symbols >= wanted):
        values = {name: fact for fact in book.facts if (name := subject(fact)) in wanted and fact.symbols == {name}}
        return joined("and", list(values.values())) if len(values) > 1 else final
    if final.symbols and final.symbols != book.cases[-1].symbols:
        solved = [fact for fact in book.facts if subject(fact) in wanted]
        return solved[-1] if solved else final
    parts = [part for case in book.cases for part in (case.args if case.op == "or" and subject(case) else (case,))]
    kept = [part for part in parts if not any(_gives_same(part, gone) for gone in book.rejected)]
    return (
        joined("or", kept)
        if kept and (len(book.cases) > 1 or len(kept) < len(parts) or book.task.goal is Goal.SOLVE)
        else final
    )


def _gives_same(statement: Node, other: Node) -> bool:
    return (
        bool(subject(statement))
        and subject(statement) == subject(other)
        and equal(given_values(statement)[0], given_values(other)[0])
    )
