"""What follows an answer and is not one: a check, a reason, an example."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from whywrong.maths.comparing import stated_values
from whywrong.maths.reading import Piece, Reading
from whywrong.maths.statements import gives_values, is_equality, is_region, is_statement, subject
from whywrong.maths.tree import Node, is_single, walk
from whywrong.maths.units import without_units
from whywrong.steps.cues import Cues
from whywrong.steps.equations import is_equation
from whywrong.steps.notebook import Notebook

_EXAMPLES = re.compile(r"\b(?:(?:can|could) be|e \. g|eg|examples?|such as|like)\b")
_GIVES_REASON = re.compile(r"because$|^(?:because|since|as) (?:it|its|it's|there|they)\b")


class Claim(NamedTuple):
    piece: Piece
    tree: Node
    cues: Cues


def before_reasons(claims: list[Claim]) -> list[Claim]:
    """In "42 because 6 × 5 = 30 and ...", what comes first is the answer."""
    for position, claim in enumerate(claims):
        if position and claim.piece.lead[-1:] in (("since",), ("as",), ("because",)) and not claim.tree.symbols:
            if (
                is_statement(claims[position - 1].tree)
                and claims[position - 1].tree.symbols
                and is_statement(claim.tree)
            ):
                return claims[:position]  # x = ±7, since (-7)² = 49
        if position and _GIVES_REASON.search(" ".join(claim.piece.lead)):
            stated = claims[position - 1].tree
            confirmed = any(c.tree.op == "rel" and c.tree.args[-1] == stated for c in claims[position:])
            return claims[:position] if not confirmed and position == 1 and not claims[0].piece.lead else claims
    return claims


def before_checks(book: Notebook, claims: list[Claim]) -> list[Claim]:
    """Without a check that follows the answer on its own line: `x = 5, 3 × 5 = 15 + 4 = 19`."""
    for position in range(1, len(claims)):
        if says_check(claims[position]):
            return claims[:position]
    sums = len(list(takewhile(lambda claim: is_equality(claim.tree) and not claim.tree.symbols, reversed(claims))))
    if not 0 < sums < len(claims):
        return claims
    stated = claims[-sums - 1]
    if stated.cues.supposed or not is_equality(stated.tree) or (stated.tree.args[0].text,) != book.task.unknowns:
        return claims
    value = stated.tree.args[-1]
    # In `x = 15, 15 ÷ 3 = 5` the sum goes on from the value. A check comes back to a number in the question.
    comes_back = claims[-1].tree.args[-1] in book.task.numbers and value in walk(claims[-sums].tree)
    is_right = book.task.answer is not None and value in stated_values(book.task.answer)
    return claims[:-sums] if comes_back or is_right else claims


def says_check(claim: Claim) -> bool:
    return bool(claim.piece.lead) and any(word.startswith(("check", "verif")) for word in claim.piece.lead)


def is_check(book: Notebook, claims: list[Claim]) -> bool:
    """Whether a line checks an answer already given, or is rough work beside it."""
    for claim in claims:
        if says_check(claim) or ((claim.piece.lead or claim.tree.args[2:]) and _is_remark(book, claim)):
            return True
    if not claims[-1].tree.symbols and _puts_the_answer_back(book, claims[-1].tree):
        return True
    if book.task.unknowns and book.cases:
        points = claims[-1].tree.args if claims[-1].tree.op in ("list", "and", "or") else (claims[-1].tree,)
        if all(point.op == "tuple" and len(point.args) == len(book.task.unknowns) > 1 for point in points):
            return False
        for _, tree, cues in claims:
            about_it = is_region(tree) or (is_statement(tree) and not tree.symbols.isdisjoint(book.task.unknowns))
            if about_it and not cues.supposed:
                return False
        solved = all(subject(case) or (case.op == "and" and gives_values(case)) for case in book.cases)
        return solved or all(claim.tree.symbols for claim in claims)
    # 225 + 278 = 503, after 503 - 278 = 225
    tree = claims[-1].tree
    undone = tree.op == "rel" and tree.args[-1] in book.task.numbers and book.main in tree.args[0].args
    return undone and book.detour is not None


def _puts_the_answer_back(book: Notebook, tree: Node) -> bool:
    """`4 × 5 + 3 = 23`, just after the right answer of 5, where the 23 is in the question."""
    if book.final is None or book.task.answer is None or not is_equality(tree):
        return False
    if tree.args[-1] not in book.task.numbers or not is_equality(book.final):
        return False
    value = book.final.args[-1]
    return [value] == stated_values(book.task.answer) and value in walk(tree.args[0])


def _is_remark(book: Notebook, claim: Claim) -> bool:
    """Examples after an inequality, or the sign test after a value: "so x can be 4, 5, 6", `f''(4) = 2 > 0`."""
    tree, right = claim.tree, book.task.answer
    if right is None:
        return False
    if is_statement(right) and not is_equation(right):
        return bool(_EXAMPLES.search(" ".join(claim.piece.lead)))
    return tree.op == "rel" and tree.text in ("= >", "= <") and tree.args[-1].text == "0"


def looks_back(line: Node, calculation: Node) -> bool:
    """Whether a line only undoes a calculation or weighs it up: `24 × 4 = 96` or `24 < 30`, after `96 ÷ 4 = 24`."""
    if line.op != "rel" or not is_equality(calculation) or line.symbols:
        return False
    if not is_equality(line):
        return calculation.args[-1] in line.args
    numbers = [sorted(part.text for part in walk(tree) if part.op == "num") for tree in (line, calculation)]
    return numbers[0] == numbers[1] and line.args[-1] in calculation.args[0].args


def before_a_remark(book: Notebook, line: Reading, wanted: int) -> Iterator[Node]:
    """The 25 of "A = 25 when x = 5", and an answer that a last line only tries out or adds up again."""
    right, last_piece = book.task.answer, line.pieces[-1] if line.pieces else None
    if right and last_piece and last_piece.lead and not last_piece.opens_with and not book.declared:
        is_number = not last_piece.tree.symbols and (last_piece.tree.op == "rel" or is_single(last_piece.tree))
        if is_number and (right.op == "list" or right.symbols) and not subject(right):
            yield from book.results[-1 - len(line.pieces) : -1]
    if len(line.pieces) == 2 and line.pieces[1].lead[-1:] in (("when",), ("at",)) and subject(line.pieces[1].tree):
        yield line.pieces[0].tree
    if 1 < wanted < len(book.results) and is_equality(last := book.results[-1]) and last.args[0].op == "add":
        if without_units(last.args[-1]) in map(without_units, book.task.numbers):
            yield Node("list", book.results[-wanted - 1 : -1])
