"""Several samples as one judgement, and what is left on the marking where there is none."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from whywrong.models.llm import Cause, Undecided
from whywrong.records import Marking

Reply = TypeVar("Reply")
Vote = TypeVar("Vote")


def agreed(
    replies: Sequence[Reply | Undecided],
    vote_of: Callable[[Reply], Vote | Undecided],
    same: Callable[[Vote, Vote], bool],
) -> Vote | Undecided:
    """The first vote, if most samples gave one that counts and no two of those differ."""
    ballots = [reply if isinstance(reply, Undecided) else vote_of(reply) for reply in replies]
    votes = [ballot for ballot in ballots if not isinstance(ballot, Undecided)]
    if not all(same(votes[0], vote) for vote in votes[1:]):
        return Undecided(Cause.SPLIT)
    if 2 * len(votes) > len(ballots):
        return votes[0]
    return next(ballot for ballot in ballots if isinstance(ballot, Undecided))


def only(entries: Iterable[Vote]) -> Vote | Undecided:
    """A reply's one entry for something that it was asked."""
    found = list(entries)
    return found[0] if len(found) == 1 else Undecided(Cause.MALFORMED, "it left this out, or judged it twice")


def left_open(marking: Marking, what: str, why: Undecided) -> Marking:
    """With the cause noted. Samples that disagree show real doubt, so a person should look."""
    note = f"The language model did not {what}: {why}."
    return replace(marking, notes=(*marking.notes, note), needs_review=marking.needs_review or why.cause is Cause.SPLIT)
