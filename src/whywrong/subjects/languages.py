"""A regular expression or a machine against a target language, with the shortest string that tells them apart."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import StrEnum
from math import prod

from whywrong.maths.limits import TooLarge, Undecided, Unreadable, spend
from whywrong.subjects.machines import Drawn, Machine, machine_in, plain
from whywrong.subjects.outcomes import Check, Outcome

MAX_REGEX = 300
"""Characters in a regular expression, with its counted repeats written out."""


class Form(StrEnum):
    ANY = "any"
    REGEX = "regex"
    DFA = "dfa"
    NFA = "nfa"


_NOTHING = "#"
"""A symbol outside every alphabet, which stands for ∅."""
_COUNT = re.compile(r"\^\{?(\d)\}?|\{(\d{1,3})\}")
_PLUS_BEFORE_OPERAND = re.compile(r"(?<!\^)\+(?=[\w(\[∅])")
_LABEL = re.compile(r"^.*(?::|=|\b(?:is|be|get|gives|therefore|so|answer|regex|expression)\b)", re.I)
_EXPLANATION = re.compile(r"(?<=[*)+\]0-9ab]),? \(?(?:because|since|as|which|where|i\.e)\b.*")
_HEADING = re.compile(r"\b(?:DFA|subset construction|determini[sz]\w+|minimi[sz]\w+|answer)\b", re.I)
_LEGAL = re.compile(r"(?:[a-z0-9εΣ∅()|*+?]|\^\+|\[[a-z0-9]+\]|\^\{?\d\}?|\{\d{1,3}\})+")


def regexes(text: str, alphabet: frozenset[str]) -> list[Machine]:
    """The machine for each reading of a regular expression: a `+` between two things may be union or repetition."""
    text = re.sub(r"\\cdot|\\circ|[\s·∘]", "", plain(text)).replace("⁺", "^+").replace("^{+}", "^+").strip(".,")
    text = re.sub(r"\{(\w(?:,\w)+)\}", lambda match: f"({match[1].replace(',', '|')})", text)
    if not _LEGAL.fullmatch(text):
        raise Unreadable("it is not a regular expression")
    if len(text) * prod(max(int(a or b), 1) for a, b in _COUNT.findall(text)) > MAX_REGEX:
        raise TooLarge(f"its regular expression is longer than {MAX_REGEX} characters")
    as_union = _PLUS_BEFORE_OPERAND.sub("|", text)
    readings = [text, as_union] if "|" in text else [as_union, text]
    return [_compiled(reading, alphabet) for reading in dict.fromkeys(readings)]


def _compiled(text: str, alphabet: frozenset[str]) -> Machine:
    from automata.base.exceptions import AutomatonException, RegexException
    from automata.fa.nfa import NFA

    if "Σ" in text and not alphabet:
        raise Unreadable("it uses Σ, and no alphabet is given")
    symbols = {*re.findall("[a-z0-9]", _COUNT.sub("", text)), *alphabet, _NOTHING}
    text = _COUNT.sub(lambda match: "{{{0},{0}}}".format(match[1] or match[2]), text)
    for ours, theirs in (("^+", "+"), ("ε", "()"), ("∅", _NOTHING), ("Σ", f"({'|'.join(sorted(alphabet))})")):
        text = text.replace(ours, theirs)
    try:
        nfa = NFA.from_regex(text, input_symbols=symbols)
    except (AutomatonException, RegexException, IndexError) as error:
        raise Unreadable("it is not a well-formed regular expression") from error
    moves = {(str(state), symbol, str(to)) for state, to, symbol in nfa.iter_transitions() if symbol != _NOTHING}
    return Machine(frozenset(moves), str(nfa.initial_state), frozenset(map(str, nfa.final_states)))


def alphabet_of(machine: Machine) -> frozenset[str]:
    return frozenset(symbol for _, symbol, _ in machine.moves if symbol)


class _Runner:
    """Runs a machine on all its paths at once."""

    def __init__(self, machine: Machine) -> None:
        self.targets: dict[tuple[str, str], list[str]] = defaultdict(list)
        for state, symbol, to in machine.moves:
            self.targets[state, symbol].append(to)
        self.start = self.closure([machine.start])

    def closure(self, states: list[str]) -> frozenset[str]:
        reached = set(states)
        while states:
            new = {*self.targets.get((states.pop(), ""), ())} - reached
            reached |= new
            states += new
        spend(len(reached) + 1)
        return frozenset(reached)

    def after(self, states: frozenset[str], symbol: str) -> frozenset[str]:
        return self.closure([to for state in states for to in self.targets.get((state, symbol), ())])


def witness(target: Machine, given: Machine) -> tuple[str, bool] | None:
    """The shortest string on which they differ, and whether the target accepts it.

    The subsets are built as the search meets them, so that their number, which can be exponential, is counted.
    """
    first, second = _Runner(target), _Runner(given)
    alphabet = sorted(alphabet_of(target) | alphabet_of(given))
    words = {(first.start, second.start): ""}
    queue = deque(words)
    while queue:
        ours, theirs = pair = queue.popleft()
        wanted = not ours.isdisjoint(target.accepting)
        if wanted == theirs.isdisjoint(given.accepting):
            return words[pair], wanted
        for symbol in alphabet:
            following = first.after(ours, symbol), second.after(theirs, symbol)
            if following not in words:
                words[following] = words[pair] + symbol
                queue.append(following)
    return None


def _compared(target: Machine, given: Machine, step: int, verb: str) -> Outcome:
    found = witness(target, given)
    if found is None:
        return Outcome(True, step, "It has exactly the target language.")
    word = f'"{found[0]}"' if found[0] else "the empty string"
    if found[1]:
        return Outcome(False, step, f"It does not {verb} {word}, which is in the language.")
    return Outcome(False, step, f"It {verb}{'es' if verb == 'match' else 's'} {word}, which is not in the language.")


def _nondeterminism(machine: Machine) -> str | None:
    seen = set()
    for state, symbol, _ in sorted(machine.moves):
        if not symbol:
            return f"{state} has an ε-move"
        if (state, symbol) in seen:
            return f"{state} has two moves on {symbol}"
        seen.add((state, symbol))
    return None


def _offered_regexes(lines: Sequence[str], alphabet: frozenset[str]) -> Iterator[tuple[int, list[Machine], bool]]:
    """From the last line up, each regular expression over the alphabet, and whether it ends the script."""
    for step in reversed(range(len(lines))):
        text = _LABEL.sub("", _EXPLANATION.sub("", plain(lines[step])), count=1).strip()
        letters = set(re.findall("[a-z0-9]", _COUNT.sub("", text)))
        an_example = re.search(r"e\.g|example|check|test|accepts|rejects", lines[step], re.I)
        if letters <= alphabet and not an_example and (step == len(lines) - 1 or re.search(r"[*|+]", text)):
            try:
                yield step, regexes(text, alphabet), not any(re.search(r"[*|]", line) for line in lines[step + 1 :])
            except Unreadable:
                continue


def _of_machine(target: Machine, drawn: Drawn, form: Form, alphabet: frozenset[str]) -> Outcome:
    outcome = _compared(target, drawn.machine, drawn.step, "accept")
    if outcome.met and form is Form.DFA and (choice := _nondeterminism(drawn.machine)):
        outcome = Outcome(False, drawn.step, f"Its language is right, but it is not a DFA: {choice}.")
    if not outcome.met and (drawn.doubt or not alphabet_of(drawn.machine) <= alphabet):
        cause = drawn.doubt or "it has symbols that are not in the alphabet"
        return Outcome(None, drawn.step, f"It can't be checked: {cause}.")
    return outcome


def _last_machine(lines: Sequence[str], alphabet: frozenset[str]) -> Drawn | None:
    """The machine under the last heading such as "Subset construction" that has one, or else in the whole script."""
    headings = [step for step, line in enumerate(lines) if _HEADING.search(line)]
    for first in reversed(headings[-3:]):
        with suppress(Unreadable):
            if drawn := machine_in([""] * first + list(lines[first:]), alphabet):
                return drawn
    return machine_in(lines, alphabet)


def _of_regex(target: Machine, lines: Sequence[str], form: Form, alphabet: frozenset[str]) -> Outcome:
    offered = next(_offered_regexes(lines, alphabet), None)
    if offered is None:
        return Outcome(None, None, "No machine or regular expression that we can read was found in it.")
    step, machines, is_last = offered
    if form in (Form.DFA, Form.NFA):
        met = False if len(lines) == 1 else None
        return Outcome(met, step, f"It gives a regular expression, and no {form.upper()} was found in it.")
    outcomes = [_compared(target, machine, step, "match") for machine in machines]
    if not is_last and not any(outcome.met for outcome in outcomes):
        raise Undecided("it ends with something that we can't read")
    return next((outcome for outcome in outcomes if outcome.met), outcomes[0])


def language(target: Machine, form: Form = Form.ANY, alphabet: frozenset[str] = frozenset()) -> Check:
    """A regular expression, DFA or NFA for the target's language. A DFA may leave out its dead state."""
    alphabet |= alphabet_of(target)

    def check(lines: Sequence[str]) -> Outcome:
        drawn = None if form is Form.REGEX else _last_machine(lines, alphabet)
        return _of_machine(target, drawn, form, alphabet) if drawn else _of_regex(target, lines, form, alphabet)

    return check
