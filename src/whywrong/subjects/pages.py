"""A script read as chains of equal things, and the search for its answer among them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from whywrong.maths.choices import Choice
from whywrong.maths.limits import MAX_TEXT, Unreadable, budget, spend_once
from whywrong.maths.reading import Piece
from whywrong.maths.tree import CALCULUS, OPAQUE, Node, bare
from whywrong.subjects.grids import Laid, laid_out
from whywrong.subjects.notation import FUNCTIONS, conventional, reading_of, tidied
from whywrong.subjects.outcomes import Outcome

MAX_LINES = 200
MAX_LINE = 2_000

_CHECKING = re.compile(r"\W*(?:(?:quick|sanity|to|let.s|we|i) )?(?:check|verif)", re.I)
_CONCLUDING = re.compile(r"\b(?:answer|ans|so|therefore|hence|thus|get|gives?|result|final(?:ly)?)\b", re.I)
_NAMES_ITS_SUBJECT = re.compile(r"(?:inverse|derivative|integral|range)(?: of)?\W*$", re.I)
_GIVES_GROUNDS = re.compile(r"\b(?:since|because|as|using|where|when)\b(?!.*\b(?:so|therefore|hence)\b)", re.I)
_ANSWER = re.compile(r"\W*(?:final )?(?:answer|ans)\b", re.I)


@dataclass(frozen=True, slots=True)
class Setting:
    """What the question tells us about how to read its scripts."""

    grids: bool = False
    """Whether brackets with commas or spaces in them are vectors and matrices."""
    height: int = 0
    """The number of rows in its matrix."""
    functions: frozenset[str] = FUNCTIONS


@dataclass(frozen=True, slots=True)
class Chain:
    """Things said to be equal, perhaps over several lines; or one thing by itself."""

    sides: tuple[Node, ...]
    steps: tuple[int, ...]
    """The line of each side."""
    intro: str
    """The words that lead up to it, and its first side if it has several, as written."""
    in_prose: bool
    """Whether any words lead up to it."""
    checking: bool
    """Whether it belongs to a check of the answer."""
    exact: bool = True
    """Whether its sides are said to be equal as they stand: no ≈ joins them, and no words act on one."""

    @property
    def last(self) -> Node:
        return self.sides[-1]

    @property
    def step(self) -> int:
        return self.steps[-1]

    @property
    def label(self) -> str:
        """The name that it begins with: `y` for `y(x) = ...`."""
        return self.sides[0].text if len(self.sides) > 1 and self.sides[0].op in ("sym", "apply") else ""

    def ending_in(self, last: Node) -> "Chain":
        return replace(self, sides=(*self.sides[:-1], last))

    def following(self, first: Node) -> "Chain":
        return replace(self, sides=(first, *self.sides), steps=(self.steps[0], *self.steps))


@dataclass(frozen=True, slots=True)
class Page:
    lines: tuple[Laid, ...]
    chains: tuple[Chain, ...]
    open: frozenset[Choice]
    """The choices that could change the reading."""

    def last_line_with(self, pattern: re.Pattern[str]) -> int | None:
        return next((i for i in reversed(range(len(self.lines))) if pattern.search(self.lines[i].text)), None)


Test = Callable[[Page], Outcome]


def within_limits(lines: Sequence[str]) -> None:
    if len(lines) > MAX_LINES or any(len(line) > MAX_LINE for line in lines) or sum(map(len, lines)) > MAX_TEXT:
        raise Unreadable(
            f"it has more than {MAX_LINES} lines, {MAX_LINE:,} characters in a line or {MAX_TEXT:,} in all"
        )


def page_of(lines: tuple[str, ...], setting: Setting, also: frozenset[Choice] = frozenset()) -> Page:
    """The lines in the usual reading, or in the one that `also` departs to. A rubric's items share one reading."""
    within_limits(lines)
    spend_once((lines, setting, also), sum(map(len, lines)))
    with budget():  # So that the caller pays the same whether or not it is remembered.
        return _page_of(lines, setting, also)


@lru_cache(maxsize=16)
def _page_of(lines: tuple[str, ...], setting: Setting, also: frozenset[Choice]) -> Page:
    plain = [re.sub(r"\\(?:left|right)(?![a-z.])", "", " ".join(line.split())) for line in lines]
    laid = laid_out(plain, setting.height) if setting.grids else [Laid(line) for line in plain]
    laid = [Laid(conventional(text), rows) for text, rows in laid]
    chains: list[Chain] = []
    choices: set[Choice] = set()
    checking = False
    for step, (text, _) in enumerate(laid):
        checking = bool(_CHECKING.match(text)) or (checking and not _ANSWER.match(text))
        reading = reading_of(text, also)
        choices |= reading.open
        start = 0
        for piece in reading.pieces:
            found = list(_chains(piece, tidied(piece.tree, setting.functions), text, start, step, checking))
            if piece.opens_with in ("=", "≈") and (carried := _carried_on(chains, found[0])) is not None:
                chains.append(_continued(chains.pop(carried), found.pop(0), piece.opens_with == "="))
            chains += found
            start = start if bare(piece.tree).op == "sym" else piece.end
    return Page(tuple(laid), tuple(chains), frozenset(choices))


def _chains(piece: Piece, tree: Node, text: str, start: int, step: int, checking: bool) -> Iterator[Chain]:
    """One chain for each member of a list. In `λ = 1, 3` the second borrows its name from the first."""
    words = text[start : piece.start]
    in_prose = bool(re.search("[A-Za-z]{2}", re.sub(r"\\[a-z]+", "", words)))
    named: Chain | None = None
    for member in _members(tree):
        if piece.governed and not _NAMES_ITS_SUBJECT.search(words):
            member = Node("words")
        if member.op == "rel" and set(member.text.split()) <= {"=", "≈"}:
            sides = tuple(bare(side) for side in member.args)
            intro = words + text[member.start : member.args[1].start]
            named = Chain(
                sides, (step,) * len(sides), intro, in_prose, checking, "≈" not in member.text and not piece.governed
            )
            yield named
        elif named and named.label and member.op not in ("rel", "sym"):
            yield replace(named, sides=(named.sides[0], member), steps=(step, step))
        else:
            yield Chain((member,), (step,), words, in_prose, checking)


def _members(tree: Node) -> list[Node]:
    tree = bare(tree)
    return [part for member in tree.args for part in _members(member)] if tree.op in ("list", "and", "or") else [tree]


def _carried_on(chains: list[Chain], more: Chain) -> int | None:
    """Which chain a line that opens with `=` continues; None where it carries on from the question.

    It is the last, unless that is a remark such as "still 0/0", or a substitution such as u = x².
    """
    if not chains:
        return None
    last = chains[-1]
    defines = bool(last.label) and len(last.sides) == 2
    remark = last.in_prose and (len(last.sides) == 1 or defines)
    resumes = (remark or defines) and bool(more.sides[0].holds & CALCULUS) and not last.last.holds & CALCULUS
    if remark or resumes:
        plain = [index for index, chain in enumerate(chains) if len(chain.sides) > 1 and not chain.in_prose]
        unfinished = [index for index in plain if chains[index].last.holds & CALCULUS]
        if unfinished and (resumes or unfinished[-1] == plain[-1]):
            return unfinished[-1]
    is_a_mention = remark and len(last.sides) == 1 and last.last.op == "num"  # "limits 5 to 9"
    return None if resumes or is_a_mention else -1


def _continued(chain: Chain, more: Chain, exact: bool) -> Chain:
    exact = exact and chain.exact and more.exact
    return replace(chain, sides=chain.sides + more.sides, steps=chain.steps + more.steps, exact=exact)


def maths_in(text: str, setting: Setting) -> Node:
    """The one piece of maths in a specification. Raises Unreadable where there is none, or more."""
    page = page_of((text,), setting)
    if len(page.chains) != 1 or page.chains[0].last.holds & OPAQUE or page.chains[0].in_prose:
        raise Unreadable("it is not one complete piece of maths")
    return page.chains[0].last


def on_the_answer(
    page: Page, cue: re.Pattern[str], fits: Callable[[Node], bool], judge: Callable[[Chain], Outcome]
) -> Outcome:
    """The outcome for the last thing of the right kind that is named by `cue` or is offered as a conclusion."""
    chains = [chain for chain in page.chains if not chain.checking]
    fitting = [chain for chain in chains if not chain.last.holds & OPAQUE and fits(chain.last)]
    cued = [chain for chain in fitting if cue.search(chain.intro)]
    offered = [chain for chain in fitting if chain in cued or _concludes(chain)]
    while offered[1:] and offered[-1].step == offered[-2].step and _GIVES_GROUNDS.search(offered[-1].intro):
        offered.pop()
    if not offered:
        calculated = fitting and fitting[-1] is chains[-1] and len(fitting[-1].sides) > 1 and not fitting[-1].label
        if calculated and (outcome := judge(fitting[-1])).met:
            return outcome
        return Outcome(None, None, "No answer was found in it.")
    answer = offered[-1]
    outcome = judge(answer)
    if outcome.met is not False:
        return outcome
    if cued and answer is not cued[-1] and (named := judge(cued[-1])).met:
        contradicted = len(answer.sides) == 1 and (not answer.in_prose or _ANSWER.match(answer.intro))
        return Outcome(None, answer.step, "It gives two answers, and one is right.") if contradicted else named
    later = chains[chains.index(answer) + 1 :]
    if any(chain.last.holds & OPAQUE for chain in later):
        return Outcome(None, later[-1].step, "It ends with maths that we can't read.")
    if answer not in cued and any(chain.step > answer.step for chain in later):
        return Outcome(None, later[-1].step, "No final answer was found in it.")
    return outcome


def unless_cut_short(test: Test) -> Test:
    """The test, undecided where it fails on a line that has more maths after it that we can't read."""

    def cautious(page: Page) -> Outcome:
        outcome = test(page)
        later = [c for c in page.chains if outcome.step is not None and c.step > outcome.step and not c.checking]
        if outcome.met is False and any(chain.last.holds & OPAQUE for chain in later):
            return Outcome(None, later[-1].step, "It ends with maths that we can't read.")
        return outcome

    return cautious


def _concludes(chain: Chain) -> bool:
    return not chain.label and (not chain.in_prose or bool(_CONCLUDING.search(chain.intro)))
