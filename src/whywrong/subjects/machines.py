"""Finite automata as students type them: lists of transitions, δ(q0, a) = q1, and tables."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whywrong.maths.limits import TooLarge, Unreadable

MAX_STATES = 200

Move = tuple[str, str, str]
"""A state, a symbol (empty for ε) and the next state."""


@dataclass(frozen=True, slots=True)
class Machine:
    moves: frozenset[Move]
    start: str
    accepting: frozenset[str]


@dataclass(frozen=True, slots=True)
class Drawn:
    """A machine as it was found in a script."""

    machine: Machine
    step: int
    """The line of its first transition."""
    doubt: str | None
    """Why it may not be the machine that the student meant."""


_PLAIN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(?:var)?epsilon|\\lambda|\b(?:eps(?:ilon)?|lambda)\b|[ϵλΛ]", "ε"),
        (r"\\(?:emptyset|varnothing)|\\\{ ?\\\}|\{ ?\}|[Øø]", "∅"),
        (r"\\delta|\bdelta\b|\bd(?=\()", "δ"),
        (r"\\xrightarrow\{([^{}]*)\}", r"-\1->"),
        (r"\\(?:to|rightarrow|longrightarrow|mapsto)\b|[→⟶↦⇒]|=>", "->"),
        (r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr| ]*\})?|\\hline|\\[()\[\],; ]|\\q?quad|[$`]|\*\*(?=\w+\*\*)", " "),
        (r"\\(?:text|mathrm|texttt|mathtt)\{([^{}]*)\}|_\{(\w+)\}|_(?=\w)", r"\1\2"),
        (r"\\([{}])", r"\1"),
        (r"\\cup\b|∪|\\mid\b|(?<=[\w)*]) U (?=[\w(])", "|"),
        (r"\\Sigma", "Σ"),
        (r"\^?\{?(?:\\ast|∗)\}?|\^\{\*\}|\^\*", "*"),
    )
]
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_STATE = r"(?:[A-Za-z]\w{0,11}'?|\d{1,3}|\{\w+(?:, ?\w+){0,12}\})"
_TARGET = rf"(?:{_STATE}|∅)"
_SYMBOLS = r"(?:[a-z0-9εΣ](?: ?(?:[,/|]|or) ?[a-z0-9ε]){0,9})"
_ARROW = r" ?-{1,3}> ?"
_FROM = rf"(?<![\w{{])(?P<state>{_STATE})"
_TO = rf"(?P<to>{_TARGET})(?![\w(])"
_MOVES = [
    re.compile(pattern)
    for pattern in (
        rf"δ? ?\((?P<state>{_STATE}), ?(?P<on>{_SYMBOLS})\)(?: ?= ?|{_ARROW}){_TO}",
        rf"\((?P<state>{_STATE}), ?(?P<on>[a-z0-9ε]), ?{_TO}\)",
        rf"{_FROM} ?-{{1,3}} ?[(\[]?(?P<on>{_SYMBOLS})[)\]]? ?-{{0,3}}> ?(?={_TO})",
        rf"{_FROM}(?:, ?| on | with | reading | )(?P<on>{_SYMBOLS})(?:{_ARROW}|,? (?:go(?:es)? )?to | ?= ?){_TO}",
        rf"{_FROM}(?:{_ARROW}| to | goes to ){_TO}(?: on | with | ?: ?| \(| \[)(?P<on>{_SYMBOLS})(?![\w-]| ?->)",
        rf"^\W*{_FROM},? (?P<on>[a-z0-9ε]),? {_TO}\W*$",
    )
]
_SHARED_TARGET = re.compile(rf"(δ\([^()]*\)) ?= ?(?=(?:δ\([^()]*\) ?= ?){{1,20}}({_TARGET}))")
_OWNER = re.compile(rf"^\W*(?:(?i:from|in|state) )*(?P<state>{_STATE})(?: ?\([^()]*\))? ?[:,]")
_OWNED_MOVE = re.compile(rf"(?<!\w)(?P<on>{_SYMBOLS})(?:{_ARROW}|,? (?:go(?:es)? )?to ){_TO}")
_ROLES = {"start": r"start(?:ing)?|initial", "accept": r"accept(?:ing|s|ance)?|final"}
# Atomic, since "and" could also be a state, and trying both ways at each comma takes exponential time.
_LIST = rf"{_STATE}(?>(?:,? and\b|,| or\b) ?{_STATE}){{0,30}}"
_FILLER = r"(?:(?:the|an?|only|both|also|start|initial|state|and) ){0,6}"
_FIVE_TUPLE = re.compile(r", ?[δd], ?(?P<start>\w+), ?(?P<accept>\{[^{}]*\}|F)\)")
_LOOKS_LIKE_A_MOVE = re.compile(r"->|δ ?\(|\bgo(?:es)? to\b|\bloops?\b|\bstays?\b")
_MARKS = re.compile(r"(?P<start>->|>|\((?:start|initial)\))|(?P<accept>\*|\((?:accept\w*|final|F)\))")


def plain(text: str) -> str:
    """The text without LaTeX, and with one spelling for each of ε, δ, ∅, the arrow and union."""
    text = " ".join(text.split()).translate(_DIGITS)
    for pattern, replacement in _PLAIN:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


def _rows(lines: Sequence[str]) -> list[tuple[int, str]]:
    return [(step, plain(row)) for step, line in enumerate(lines) for row in line.split("\\\\")]


def _cells(row: str) -> list[str]:
    return re.findall(r"(?:->|[>*])* ?(?:\{[^{}]*\}|[^\s|&]+)(?: ?\((?:start|initial|accept\w*|final|F)\))*", row)


def _table(rows: list[tuple[int, str]]) -> Iterator[tuple[int, str, list[tuple[str, str]]]]:
    """Each row of a transition table: its position, its state with any marks, and its symbols and targets."""
    symbols: list[str] = []
    for position, (_, row) in enumerate(rows):
        if not re.search(r"\w", row):
            continue
        cells = [cell.strip() for cell in _cells(re.sub(r"(->|\*) *[|&]? *(?=[\w{*])", r"\1", row))]
        body = [re.sub(r"^-+$", "∅", cell) for cell in cells[1:]]
        fits = len(body) == len(symbols) > 0 and all(re.fullmatch(_TARGET, cell) for cell in body)
        if fits and re.fullmatch(_STATE, _MARKS.sub("", cells[0]).strip()):
            yield position, cells[0], list(zip(symbols, body, strict=True))
            continue
        titled = not re.fullmatch(r"[a-z0-9ε]", cells[0])
        header = cells[titled:]
        is_header = header and all(re.fullmatch(r"[a-z0-9ε]", cell) for cell in header)
        symbols = header if is_header and len(set(header)) == len(header) else []


def _moves_in(row: str) -> tuple[list[Move], str]:
    """The transitions in a row, and what is left of it."""
    row = _SHARED_TARGET.sub(r"\1 = \2; ", row)
    owner = _OWNER.match(row)
    if owner and not any(pattern.match(row[owner.end() :].lstrip()) or pattern.match(row) for pattern in _MOVES[:4]):
        found = [(owner["state"], m["on"], m["to"]) for m in _OWNED_MOVE.finditer(row, owner.end())]
        if found:
            return found, _OWNED_MOVE.sub("", row[owner.end() :])
    found = []
    for pattern in _MOVES:
        found += [(match["state"], match["on"], match["to"]) for match in pattern.finditer(row)]
        row = pattern.sub("; ", row)
    return found, row


def _having(role: str, row: str, states: set[str]) -> list[str]:
    """The states that a row says are the start, or are accepting."""
    word = rf"(?<!non-)(?<!not )\b(?i:{_ROLES[role]})\b"
    letter = r"\bF" if role == "accept" else r"\b(?:s|S|q0)"
    written = _LIST if role == "accept" else _STATE
    patterns = (
        rf"(?:{word}(?i: states?)?(?: F)?(?: (?:is|are|at|in))?(?: ?[:=] ?| )|{letter} ?= ?)(?P<list>{written})",
        rf"(?<!\w)(?P<list>{_LIST}) (?:is|are|=|-) {_FILLER}{word}",
        rf"(?<!\w)(?P<list>{_STATE}) ?\((?:[^()]*[ ,])?{word}",
    )
    found = []
    for match in (match for pattern in patterns for match in re.finditer(pattern, row)):
        names = [name.replace(" ", "") for name in re.findall(_STATE, match["list"])]
        members = [part for name in names for part in ([name] if name in states else re.findall(r"\w+", name))]
        found += [name for name in members if name in states]
    return found


def machine_in(lines: Sequence[str], alphabet: frozenset[str] = frozenset()) -> Drawn | None:
    """The machine in a script; None if it has no transitions."""
    rows = _rows(lines)
    written: list[tuple[int, Move]] = []
    marked: dict[str, list[str]] = {"start": [], "accept": []}
    tabled = set()
    for position, cell, targets in _table(rows):
        state = _MARKS.sub("", cell).strip()
        for mark in _MARKS.finditer(cell):
            marked[mark.lastgroup or ""].append(state.replace(" ", ""))
        written += [(position, (state, symbol, target)) for symbol, target in targets]
        tabled.add(position)
    doubt = None
    for position, (_, row) in enumerate(rows):
        if position not in tabled:
            moves, rest = _moves_in(row)
            written += [(position, move) for move in moves]
            if _LOOKS_LIKE_A_MOVE.search(rest) or (
                tabled and min(tabled) < position < max(tabled) and rest.strip("-|: ")
            ):
                doubt = f'we can\'t read all of "{row[:60]}"'
    if not written:
        return None
    moves_found = _expanded([move for _, move in written], alphabet)
    states = {state for move in moves_found for state in move[::2]} | {move[0].replace(" ", "") for _, move in written}
    if len(states) > MAX_STATES:
        raise TooLarge(f"it has more than {MAX_STATES} states")
    for role, found in marked.items():
        found += [state for _, row in rows for state in _having(role, row, states)]
    for match in filter(None, (_FIVE_TUPLE.search(row) for _, row in rows)):
        for role, found in marked.items():
            found += [state for state in re.findall(r"\w+", match[role]) if state in states]
    if not marked["accept"]:
        raise Unreadable("it does not say which states accept")
    first_position, (first_state, _, _) = min(written, key=lambda pair: pair[0])
    if not marked["start"] and "q0" not in states:
        doubt = doubt or "it does not say which state is the start"
    if len(set(marked["start"])) > 1:
        doubt = doubt or "it names more than one start state"
    start = marked["start"][0] if marked["start"] else "q0" if "q0" in states else first_state.replace(" ", "")
    return Drawn(Machine(moves_found, start, frozenset(marked["accept"])), rows[first_position][0], doubt)


def _expanded(written: list[Move], alphabet: frozenset[str]) -> frozenset[Move]:
    """One move for each symbol and target. A set is several targets, unless it is itself a state."""
    sources = {state.replace(" ", "") for state, _, _ in written}
    moves = set()
    for state, on, to in written:
        targets = [to.replace(" ", "")] if to.replace(" ", "") in sources else re.findall(r"[\w']+", to)
        symbols = alphabet if on == "Σ" else re.findall(r"\w", re.sub(r"(?<=\w) ?or ?(?=\w)", ",", on))
        moves |= {(state.replace(" ", ""), s.replace("ε", ""), target) for s in symbols for target in targets}
    return frozenset(moves)
